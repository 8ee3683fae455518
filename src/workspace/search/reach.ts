import { sql } from "kysely";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { type Catalog, readCatalog } from "./catalog.ts";
import type { Analysed } from "./filing.ts";

// Both are odd, so that one bit says whether a shelf is worth a look.
const WHOLE = 1;
export const IN_PART = 3;

/** The part of the index that a scope reads, with the statistics of its open passages and of no others. */
export interface Reach {
  catalog: Catalog;
  /** By the id of each shelf: whether it is in scope `WHOLE`, `IN_PART` or not at all. */
  shelves: Uint8Array;
  /** The passages of docs and files that are in scope although their shelf is not. */
  loose: Set<number>;
  unfiled: Analysed[];
  passages: number;
  /** Their mean length. */
  length: number;
}

const USUAL_LENGTH = 100;

/** For a search that skips the passages that wait. How many those are depends on what is written anywhere. */
export const withoutStatistics = (reach: Reach): Reach => ({ ...reach, passages: 0, length: USUAL_LENGTH });

type Ids = { ids: readonly string[] };

const parentsOf = prepared((db, $: Slots<Ids>) =>
  db.selectFrom("places").select(["id", "parent"]).where("id", "in", itemsOf($.ids)).where("parent", "is not", null),
);

const passagesIn = prepared(
  (_, $: Slots<Ids>) => sql<{ seq: number }>`
    select s.seq from places x cross join passages s
    where x.id in ${itemsOf($.ids)} and s.place = x.id and s.kind != 'message'`,
);

/** The catalog is read once `unfiled` is known, so that it has every other passage. */
export async function reachOf(ctx: Context, scope: Scope, unfiled: Promise<Analysed[]>): Promise<Reach> {
  const { db } = ctx;
  const [roots, waiting, catalog] = await Promise.all([scope.roots(), unfiled, unfiled.then(() => readCatalog(ctx))]);
  const shelves = new Uint8Array(catalog.lastShelf + 1);
  const unshelved = new Set<string>();
  let [passages, words] = [0, 0];
  for (const root of roots) {
    const shelf = catalog.shelves.get(root);
    if (shelf) {
      shelves[shelf.id] = WHOLE;
      passages += shelf.passages;
      words += shelf.words;
    } else unshelved.add(root);
  }
  const isRoot = (id: string) => unshelved.has(id) || shelves[catalog.shelves.get(id)?.id ?? 0] === WHOLE;
  // One that has been filed since it was read is counted with its shelf.
  const uncounted = waiting.filter(({ seq, open }) => open && !catalog.shelving[seq]);

  const children = unshelved.size ? await parentsOf(db, { ids: [...unshelved] }) : [];
  const alone = children.filter(({ parent }) => !isRoot(parent ?? "")).map(({ id }) => id);
  const loose = new Set(alone.length ? (await passagesIn(db, { ids: alone })).map(({ seq }) => seq) : []);
  const inReach = ({ root, seq }: Analysed) => isRoot(root) || loose.has(seq);

  const lengths = uncounted.filter(inReach).map(({ length }) => length);
  for (const seq of loose) {
    const where = catalog.shelving[seq] ?? 0;
    if (where) shelves[where >> 1] ||= IN_PART;
    if (where & 1) lengths.push(catalog.lengthOf(seq));
  }
  passages += lengths.length;
  words += lengths.reduce((sum, length) => sum + length, 0);
  return {
    catalog,
    shelves,
    loose,
    unfiled: waiting.filter(inReach),
    passages,
    length: words ? words / passages : USUAL_LENGTH,
  };
}
