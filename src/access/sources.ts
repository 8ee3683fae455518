import { sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import { sha256 } from "../platform/ids.ts";
import { type Level, levelAt, rankOf } from "./levels.ts";
import { LEVEL, PLACE } from "./predicates.ts";

type Ids = readonly string[];

const insert = prepared(
  (_, $: Slots<{ id: string; places: Ids }>) => sql`
    insert into source_sets select ${$.id}, value from json_each(${$.places}) where true on conflict do nothing`,
);

const idOf = (places: Ids) => sha256(places.join()).slice(0, 32);
const EMPTY = idOf([]);

/** Stores a set of sources and returns its id. Sets are immutable and shared, and their ids never go out. */
export async function saveSources({ db }: Context, sources: Iterable<string>): Promise<string> {
  const places = [...new Set(sources)].sort();
  const id = idOf(places);
  await insert(db, { id, places });
  return id;
}

const members = prepared(
  (_, $: Slots<{ ids: Ids }>) => sql<{ id: string; places: string }>`
    select id, string_agg(place, ',') as places from source_sets where id in ${itemsOf($.ids)} group by id`,
);

/** The places in each of these sets. Nulls, which mark what a person wrote, are passed over. */
export async function loadSources(
  { db }: Context,
  sets: Iterable<string | null | undefined>,
): Promise<Map<string, string[]>> {
  const found = new Map<string, string[]>();
  // A set that cannot be found stands for a place that no one reads.
  for (const id of sets) if (id) found.set(id, id === EMPTY ? [] : [id]);
  // 1 equivalent mutant: no ids find nothing.
  if (found.size)
    for (const { id, places } of await members(db, { ids: [...found.keys()] })) found.set(id, places.split(","));
  return found;
}

export async function sourcesIn(ctx: Context, ...sets: (string | null | undefined)[]): Promise<string[]> {
  return [...new Set([...(await loadSources(ctx, sets)).values()].flat())];
}

// One row for each level, since a thousand rows cost about as much to hand over as to find.
const levels = prepared(
  (_, $: Slots<{ places: Ids }>) => sql<{ ids: string; level: number }>`
    select ${LEVEL} as level, string_agg(x.id, ',') as ids from ${PLACE} where x.id in ${itemsOf($.places)} group by 1`,
);

/** Levels are read afresh each time, so raising one takes effect on whatever was drawn from it before. */
export async function levelsOf({ db }: Context, places: Iterable<string>): Promise<Map<string, Level>> {
  const rows = await levels(db, { places: [...places] });
  return new Map(rows.flatMap(({ ids, level }) => ids.split(",").map((id) => [id, levelAt(level)])));
}

/** The sources that a person's words need when the server copies them from one place to another, to keep their level. */
export async function sourcesOfCopy(
  ctx: Context,
  { conversation: from, sourceSet }: { conversation: string; sourceSet: string | null },
  to: string,
): Promise<string | null> {
  const levels = await levelsOf(ctx, [from, to]);
  if (rankOf(levels.get(from) ?? "customer") <= rankOf(levels.get(to) ?? "public")) return sourceSet;
  return saveSources(ctx, [from, ...(await sourcesIn(ctx, sourceSet))]);
}

/** Customer data is never remembered. */
export const mayRemember = (levels: Iterable<Level>) => ![...levels].includes("customer");

const lapsed = prepared(
  (_, $: Slots<{ places: Ids; now: number }>) => sql<{ id: string }>`
    select x.id from ${PLACE}
    where x.id in ${itemsOf($.places)} and (x.vouched_until <= ${$.now} or up.vouched_until <= ${$.now})`,
);

/** Those of `places` whose readers are unknown, because their sync has gone stale. */
export async function unvouched({ db }: Context, places: Ids): Promise<Set<string>> {
  return new Set(places.length ? (await lapsed(db, { places, now: Date.now() })).map(({ id }) => id) : []);
}
