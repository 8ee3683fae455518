import { feature } from "../../platform/feature.ts";
import { readCatalog } from "./catalog.ts";
import { mergeJob } from "./merge.ts";
import { searchQuery } from "./operations.ts";
import { followPlace } from "./passages.ts";
import { searchTables } from "./tables.ts";

export const searching = feature({
  migrations: [searchTables],
  operations: [searchQuery],
  jobs: [mergeJob],
  subscribers: [followPlace],
  onStart: [async (ctx) => void (await readCatalog(ctx))],
});
