import { type RawBuilder, sql } from "kysely";
import type { Database } from "../platform/database/database.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import type { PlaceKind } from "./places.ts";
import {
  ADMITTED,
  agentReads,
  audienceReads,
  audienceTables,
  LEVEL,
  PLACE,
  personReads,
  rankHeld,
  unexpired,
  vouched,
} from "./predicates.ts";

export interface Viewers {
  person: string;
  agent?: string;
  audience?: string;
  now: number;
}

export interface PlaceRow {
  id: string;
  kind: PlaceKind;
  name: string;
  parent: string | null;
  level: number;
  archived: number;
  outsiders: number;
  source_set: string | null;
  rank: number;
}

type Sql = RawBuilder<unknown>;

/** Wraps a query about the place `x` in the tests of those viewers who are not its person. */
type Bound = (query: Sql) => Sql;

/** A query in three forms: for a person alone, with an agent, and with an audience too. */
function forViewers<Values, Row>(form: ($: Slots<Values> & Slots<Viewers>, bound: Bound) => Sql) {
  const withTests = (tests: ($: Slots<Viewers>) => { tables?: Sql; where: Sql[] }) =>
    prepared<Values & Viewers, Row>((_, slots) => {
      const $ = slots as Slots<Values> & Slots<Viewers>;
      const { tables = sql``, where } = tests($);
      const bound: Bound = (query) => sql`${tables} ${sql.join([query, ...where], sql` and `)}`;
      return form($, bound) as RawBuilder<Row>;
    });
  const alone = withTests(() => ({ where: [] }));
  const withAgent = withTests(($) => ({ where: [agentReads($.agent, $.now)] }));
  const withAudience = withTests(($) => ({
    tables: sql`with ${audienceTables($.audience, $.now)}`,
    where: [agentReads($.agent, $.now), audienceReads($.audience, $.now)],
  }));
  return (db: Database, values: Values & Viewers) =>
    (values.audience !== undefined ? withAudience : values.agent !== undefined ? withAgent : alone)(db, values);
}

/** A query over the places in a scope. */
const inScope = <Values, Row>(parts: ($: Slots<Values> & Slots<Viewers>) => { select: Sql; where: Sql }) =>
  forViewers<Values, Row>(($, bound) => {
    const { select, where } = parts($);
    return bound(sql`select ${select} from principals p cross join ${PLACE}
      where p.id = ${$.person} and ${where} and ${personReads($.now)}`);
  });

const COLUMNS = sql`x.id, x.kind, x.name, x.parent, ${LEVEL} as level, x.archived, x.outsiders, x.source_set`;
const whole = ($: Slots<Viewers>) => sql`${COLUMNS}, ${rankHeld($.person, $.now)} as rank`;

type Ids = readonly string[];

export const idsAmong = inScope<{ ids: Ids }, { id: string }>(($) => ({
  select: sql`x.id`,
  where: sql`x.id in ${itemsOf($.ids)}`,
}));

export const namesAmong = inScope<{ ids: Ids }, Pick<PlaceRow, "id" | "kind" | "name" | "source_set">>(($) => ({
  select: sql`x.id, x.kind, x.name, x.source_set`,
  where: sql`x.id in ${itemsOf($.ids)}`,
}));

export const placeCalled = inScope<{ id: string }, PlaceRow>(($) => ({ select: whole($), where: sql`x.id = ${$.id}` }));

export const placesAmong = inScope<{ ids: Ids }, PlaceRow>(($) => ({
  select: whole($),
  where: sql`x.id in ${itemsOf($.ids)}`,
}));

export const placesNamed = inScope<{ name: string }, PlaceRow>(($) => ({
  select: whole($),
  where: sql`lower(x.name) = lower(${$.name})`,
}));

export const placesInside = inScope<{ parent: string }, PlaceRow>(($) => ({
  select: whole($),
  where: sql`x.parent = ${$.parent}`,
}));

export const sharedOfKinds = inScope<{ kinds: Ids }, PlaceRow>(($) => ({
  select: whole($),
  where: sql`x.shared = 1 and x.kind in ${itemsOf($.kinds)}`,
}));

// 2 equivalent mutants: the test of the kind follows.
/**
 * Goes over a person's grants, which may be thousands, and takes what they prove as given. The first three letters of an
 * id spare it from looking up places of other kinds.
 */
export const parentlessOfKinds = forViewers<{ kinds: Ids; starts: Ids }, PlaceRow>(($, bound) => {
  const rank = sql`case when ${vouched("x", $.now)} then held.highest else held.highest_here end`;
  return bound(sql`select ${COLUMNS}, ${rank} as rank
    from principals p cross join (
      select g.place, max(g.role) as highest, max(g.role) filter (where g.origin = 'here') as highest_here
      from team_members t cross join grants g
      where t.person = ${$.person} and g.principal = t.team and ${unexpired("g", $.now)}
        and case when substr(g.place, 1, 3) in ${itemsOf($.starts)} then true else false end
      group by g.place) held cross join ${PLACE}
    where p.id = ${$.person} and x.id = held.place and x.parent is null and ${rank} is not null
      and ${ADMITTED} and x.kind in ${itemsOf($.kinds)}`);
});

// 2 equivalent mutants: the scope leaves out whatever else this would give.
export const sharedInside = prepared((db, $: Slots<{ parents: Ids }>) =>
  db
    .selectFrom("places")
    .select(["id", "parent"])
    .where("parent", "in", itemsOf($.parents))
    .where("shared", "=", sql.lit(1)),
);

// 1 equivalent mutant: no parent is in no list.
/** Those of these places that have a parent. It tests no one's access. */
export const parentsAmong = prepared(
  (_, $: Slots<{ ids: Ids }>) => sql<{ id: string; parent: string; needs_code: number }>`
    select x.id, x.parent, x.needs_code from places x where x.id in ${itemsOf($.ids)} and x.parent is not null`,
);

export const ruledOut = prepared(
  (_, $: Slots<Viewers>) => sql<{ id: string }>`
    with ${audienceTables($.audience, $.now)}
    select x.id from ${PLACE}
    where x.id in (
        select place from grants where principal = (select ${$.agent})
        union all
        select g.place from (
          select 1 as narrowed where exists (select 1 from guests) or (select max(outsiders) from audience) = 1
        ) once cross join grants g where g.principal = 'everyone')
      and ${agentReads($.agent, $.now)} and not ${audienceReads($.audience, $.now)}`,
);
