import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { Id } from "../../platform/shapes.ts";
import { PLACE_KINDS } from "../places.ts";
import type { Scope } from "../scope.ts";

/** A place that the viewer cannot read has an id and nothing else. */
export const Mention = z.object({ id: Id, kind: z.enum(PLACE_KINDS).optional(), name: z.string().optional() });
export type Mention = z.infer<typeof Mention>;

const namesOf = prepared((db, $: Slots<{ ids: readonly string[] }>) =>
  db.selectFrom("places").select(["id", "kind", "name", "source_set"]).where("id", "in", itemsOf($.ids)),
);

/** It keeps what `scope.find` would. A page may mention hundreds of places, and needs no role in any. */
export async function mentionsFor({ db }: Context, scope: Scope, places: Iterable<string>) {
  const rows = await namesOf(db, { ids: [...(await scope.covers(places))] });
  const shown = await scope.shows(rows.map((row) => row.source_set));
  const readable = new Map(
    rows.filter((row) => shown(row.source_set)).map(({ id, kind, name }) => [id, { id, kind, name }]),
  );
  return (id: string): Mention => readable.get(id) ?? { id };
}
