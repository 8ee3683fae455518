import { type RawBuilder, sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import {
  ADMITTED,
  any,
  audienceReads,
  audienceTables,
  inAudience,
  live,
  NEEDS_CODE,
  PLACE,
  personReads,
  rankHeld,
} from "./predicates.ts";
import { EVERYONE, isPerson, type Person, peopleIn, principalsByHandle, principalsById } from "./principals.ts";
import { type Role, roleAt } from "./roles.ts";

// Questions that the server asks about other people. Their answers never go to a caller or a model as they are.

const SMALL_CROWD = 20;

type Ids = readonly string[];

const readingAll = prepared(
  (_, $: Slots<{ people: Ids; places: Ids; count: number; now: number }>) => sql<{ id: string }>`
    select p.id from ${PLACE} cross join principals p
    where x.id in ${itemsOf($.places)} and p.id in ${itemsOf($.people)} and ${personReads($.now)}
    group by p.id having count(*) = ${$.count}`,
);

/** Those of `people` who can read every one of `places`. */
export async function readersAmong({ db }: Context, people: Ids, places: Ids): Promise<string[]> {
  if (!people.length || !places.length) return [...people];
  const rows = await readingAll(db, { people, places, count: new Set(places).size, now: Date.now() });
  return rows.map(({ id }) => id);
}

const readByPeople = prepared(
  (_, $: Slots<{ people: Ids; places: Ids; now: number }>) => sql<{ id: string }>`
    with wanted as materialized (select value from json_each(${$.people}))
    select x.id from ${PLACE} where x.id in ${itemsOf($.places)} and not ${any(
      sql`wanted where not ${any(sql`principals p where p.id = wanted.value and ${personReads($.now)}`)}`,
    )}`,
);

/** Those of `places` that every one of `people` can read. */
export async function readByEach({ db }: Context, people: Ids, places: Ids): Promise<Set<string>> {
  const rows = places.length ? await readByPeople(db, { people, places, now: Date.now() }) : [];
  return new Set(rows.map(({ id }) => id));
}

const listed = (joined?: string | null) => joined?.split(",") ?? [];

const reachedAtAll = (places: RawBuilder<unknown>) => sql`(not exists (select 1 from ${places}) or p.id in (
  select person from reached where place in (select place from ${places})
  group by person having count(distinct place) = (select count(*) from ${places})))`;

// It starts from the grants, so a place that names `everyone` costs no walk. Only a guest needs another grant there.
// 4 equivalent mutants: other places and principals are not counted, and walking `everyone` finds the same.
const readersByRole = prepared(
  (_, $: Slots<{ places: Ids; now: number }>) => sql<{ guests: string | null; members: string | null; total: number }>`
    with needed as materialized (select distinct value as place from json_each(${$.places})),
    named as materialized (
      select x.id as place, g.principal from ${PLACE} cross join grants g
      where x.id in ${itemsOf($.places)} and ${live("x", $.now)}
      union all select x.id, g.principal from ${PLACE} cross join grants g
      where x.id in ${itemsOf($.places)} and ${live("up", $.now)}),
    closed as materialized (select place from needed except select place from named where principal = 'everyone'),
    reached as materialized (
      select n.place, m.person from named n cross join team_members m where n.principal != 'everyone' and m.team = n.principal)
    select string_agg(p.handle, ',') filter (where p.role = 'guest') as guests,
      string_agg(p.handle, ',') filter (where p.role != 'guest') as members,
      (select count(*) from principals where role != 'guest' and suspended = 0) as total
    from principals p
    where p.kind = 'person' and p.suspended = 0
      and (p.code_access = 1 or not exists (select 1 from ${PLACE} where x.id in ${itemsOf($.places)} and ${NEEDS_CODE}))
      and case when p.role = 'guest' then ${reachedAtAll(sql`needed`)} else ${reachedAtAll(sql`closed`)} end`,
);

/** The handles of all who can read every one of `places`, with `everyone` standing for all members. */
export async function readersOfAll({ db }: Context, places: Ids): Promise<string[]> {
  // 3 equivalent mutants: there is always one row.
  const [found] = await readersByRole(db, { places, now: Date.now() });
  const [guests, members] = [listed(found?.guests), listed(found?.members)];
  return members.length === found?.total ? [EVERYONE, ...guests.sort()] : [...guests, ...members].sort();
}

// Only whether a grant could reach them. A place that names `everyone` gives null, and so costs no walk.
// 10 equivalent mutants: naming too many, or giving null, only leaves more people to be checked.
const namedBy = prepared(
  (_, $: Slots<{ place: string }>) => sql<{ people: string | null }>`
    with here as (select id from places where id = ${$.place} or id = (select parent from places where id = ${$.place}))
    select case when exists (select 1 from grants where place in (select id from here) and principal = 'everyone') then null
      else coalesce((select string_agg(m.person, ',') from grants g cross join team_members m
        where g.place in (select id from here) and m.team = g.principal), '') end as people`,
);

/** Those of a crowd who can read a place. Most places have few readers, so it starts from them. */
export async function readersInCrowd(
  ctx: Context,
  crowd: ReadonlyMap<string, unknown>,
  place: string,
): Promise<string[]> {
  // 5 equivalent mutants: both ways give the same readers.
  const [named] = crowd.size > SMALL_CROWD ? await namedBy(ctx.db, { place }) : [];
  const likely = named?.people?.split(",").filter((id) => crowd.has(id));
  return readersAmong(ctx, likely ?? [...crowd.keys()], [place]);
}

const readByAudience = prepared(
  (_, $: Slots<{ audience: string; places: Ids; now: number }>) => sql<{ id: string }>`
    with ${audienceTables($.audience, $.now)}
    select x.id from ${PLACE} where x.id in ${itemsOf($.places)} and ${audienceReads($.audience, $.now)}`,
);

/** Those of `places` that every reader of the place `audience` can read. */
export async function readByAll({ db }: Context, audience: string, places: Ids): Promise<Set<string>> {
  const rows = places.length ? await readByAudience(db, { audience, places, now: Date.now() }) : [];
  return new Set(rows.map(({ id }) => id));
}

const ranks = prepared(
  (_, $: Slots<{ principals: Ids; place: string; now: number }>) => sql<{ id: string; rank: number | null }>`
    select p.id, ${rankHeld(sql`p.id`, $.now)} as rank from ${PLACE} cross join principals p
    where x.id = ${$.place} and p.id in ${itemsOf($.principals)} and ${ADMITTED}`,
);

/** The role that each of these people or agents holds in a place now. */
export async function rolesIn({ db }: Context, place: string, principals: Ids): Promise<Map<string, Role | undefined>> {
  const rows = await ranks(db, { principals, place, now: Date.now() });
  return new Map(rows.map(({ id, rank }) => [id, rank === null ? undefined : roleAt(rank)]));
}

// One row, since thousands cost more to hand over than to find. It may give someone twice.
const listening = prepared(
  (_, $: Slots<{ place: string; now: number }>) => sql<{ handles: string | null }>`
    with ${audienceTables($.place, $.now)}
    select case when exists (select 1 from grants a where a.principal = 'everyone' and ${inAudience($.now)})
      then (select string_agg(handle, ',') from principals where id in (select id from guests union all select 'everyone'))
      else (
        select string_agg(case named.kind when 'person' then named.handle when 'team' then (
          select string_agg(p.handle, ',') from team_members m cross join principals p
          where m.team = named.id and p.id = m.person and p.suspended = 0) end, ',')
        from grants a cross join principals named
        where ${inAudience($.now)} and named.id = a.principal and named.suspended = 0)
      end as handles`,
);

/** The handles of a place's readers now, with `everyone` standing for all members. */
export async function audienceOf({ db }: Context, place: string): Promise<string[]> {
  // 1 equivalent mutant: there is always one row.
  const [found] = await listening(db, { place, now: Date.now() });
  return [...new Set(listed(found?.handles))].sort();
}

/** Stands for a place's readers who are no one in this workspace. Like a guest, it holds no rank. */
const OUTSIDER: Person = {
  id: "",
  kind: "person",
  handle: "",
  name: "",
  role: "guest",
  codeAccess: false,
  suspended: false,
};

const withOutsiders = prepared((db, $: Slots<{ place: string }>) =>
  db.selectFrom("places").select("id").where("id", "=", $.place).where("outsiders", "=", 1),
);

/** A place's readers now, for a rule that goes by what each of them is rather than by what they can read. */
export async function peopleHearing(ctx: Context, place: string): Promise<Person[]> {
  const [handles, shared] = await Promise.all([audienceOf(ctx, place), withOutsiders(ctx.db, { place })]);
  // 1 equivalent mutant: a made-up id names no one.
  const members = await principalsById(ctx, handles.includes(EVERYONE) ? await peopleIn(ctx, [EVERYONE]) : []);
  const people = [...members.values(), ...(await principalsByHandle(ctx, handles)).values()].filter(isPerson);
  return shared.length ? [...people, OUTSIDER] : people;
}
