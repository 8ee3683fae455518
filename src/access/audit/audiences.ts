import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { sha256 } from "../../platform/ids.ts";
import type { StoredEntry } from "./entries.ts";

// A large audience is stored once, under its hash. An entry holds the hash, so the chain still covers every handle.

const MOST_IN_AN_ENTRY = 20;

type Store = Pick<Context, "db">;

const known = prepared((db, $: Slots<{ hash: string }>) =>
  db.selectFrom("audit_audiences").select("hash").where("hash", "=", $.hash),
);
const insert = prepared((db, $: Slots<{ hash: string; handles: string }>) =>
  db.insertInto("audit_audiences").values({ hash: $.hash, handles: $.handles }),
);

/** What stands for an audience in an entry. */
export async function storeAudience({ db }: Store, audience?: readonly string[]): Promise<StoredEntry["audience"]> {
  if (!audience || audience.length <= MOST_IN_AN_ENTRY) return audience;
  const handles = audience.join();
  const hash = sha256(handles);
  if (!(await known(db, { hash })).length) await insert(db, { hash, handles });
  return hash;
}

/** Stored audiences, by hash. One that is lost or was changed is not among them. */
async function load({ db }: Store, hashes: readonly string[]): Promise<Map<string, string[]>> {
  // 2 equivalent mutants: no hashes find nothing, and other audiences are passed over.
  if (!hashes.length) return new Map();
  const rows = await db.selectFrom("audit_audiences").select("handles").where("hash", "in", itemsOf(hashes)).execute();
  return new Map(rows.map(({ handles }) => [sha256(handles), handles.split(",")]));
}

const hashesIn = (entries: readonly StoredEntry[]) => [
  ...new Set(entries.map(({ audience }) => audience).filter((audience) => typeof audience === "string")),
];

/** Gives the handles of the audience of any of these entries. */
export async function audiencesOf(ctx: Store, entries: readonly StoredEntry[]) {
  const stored = await load(ctx, hashesIn(entries));
  return ({ audience = [], seq }: StoredEntry): string[] => {
    if (typeof audience !== "string") return [...audience];
    const handles = stored.get(audience);
    if (!handles) throw new Error(`The audience of audit entry ${seq} was changed or removed`);
    return handles;
  };
}

/** The first of these entries whose audience is no longer what it recorded. */
export async function firstWithLostAudience(ctx: Store, entries: readonly StoredEntry[]) {
  for (const hash of hashesIn(entries))
    if (!(await load(ctx, [hash])).has(hash)) return entries.find(({ audience }) => audience === hash);
}
