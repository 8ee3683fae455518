import { type RawBuilder, sql } from "kysely";
import { byEngine } from "../platform/database/dialects.ts";

// Who reads what, as SQL. Each predicate is about the place `x`, whose parent, if it has one, is `up`.
// `cross join` fixes the order of a join on SQLite, and is an ordinary join on PostgreSQL.

type Sql = RawBuilder<unknown>;

// 6 equivalent mutants: they are tried on SQLite, which never runs the second form.
// Left to choose, PostgreSQL may read every place to find the parents of a few.
export const PLACE = byEngine({
  sqlite: sql`places x left join places up on up.id = x.parent`,
  postgres: sql`places x left join lateral (select * from places where x.parent is not null and id = x.parent offset 0) up on true`,
});
export const LEVEL = sql<number>`coalesce(x.level, up.level)`;
export const NEEDS_CODE = sql`(x.needs_code = 1 or coalesce(up.needs_code, 0) = 1)`;

/** Whoever has `x` or its parent among their roots may be shown `x`. */
export const AS_OPEN_AS_ITS_ROOT = sql`(x.source_set is null and (x.parent is null or x.needs_code = 0))`;

export const unexpired = (grant: "g" | "a", now: Sql) => sql`coalesce(${sql.raw(grant)}.expires_at > ${now}, true)`;

/** A grant that came from a sync counts only while the sync vouches for its place. */
export const vouched = (place: "x" | "up", now: Sql) => sql`coalesce(${sql.raw(place)}.vouched_until > ${now}, true)`;

export const live = (place: "x" | "up", now: Sql) =>
  sql`g.place = ${sql.raw(place)}.id and ${unexpired("g", now)} and (g.origin = 'here' or ${vouched(place, now)})`;

/** The offset keeps PostgreSQL from making a join or a hash of it, either of which may read thousands of grants. */
export const any = (rows: Sql) => sql`exists (select 1 from ${rows} limit 1 offset 0)`;

const granted = (principal: Sql, place: "x" | "up", now: Sql) =>
  any(sql`grants g where g.principal = ${principal} and ${live(place, now)}`);

// 4 equivalent mutants: with no parent there is no grant above, and a place that is not shared has none of its own.
const hereOrAbove = (test: (place: "x" | "up") => Sql) =>
  sql`(((x.parent is null or x.shared = 1) and ${test("x")}) or (x.parent is not null and ${test("up")}))`;

/** A grant names this very principal. */
const names = (principal: Sql, now: Sql) => hereOrAbove((place) => granted(principal, place, now));

const grantsFor = (person: Sql, place: "x" | "up", now: Sql) =>
  sql`team_members t cross join grants g where t.person = ${person} and g.principal = t.team and ${live(place, now)}`;

/** A grant names this person, one of their teams, or `everyone` if they are a member. */
const reaches = (person: Sql, now: Sql) =>
  hereOrAbove((place) => any(sql`team_members t where t.person = ${person} and ${granted(sql`t.team`, place, now)}`));

/** The rank of the highest role that reaches this person or agent, or null. */
export const rankHeld = (person: Sql, now: Sql) => sql<number | null>`(
  select max(role) from (
    select g.role from ${grantsFor(person, "x", now)} union all select g.role from ${grantsFor(person, "up", now)}
  ) held)`;

/** The principal `p` is allowed in, if a grant reaches them. */
export const ADMITTED = sql`p.suspended = 0 and (p.code_access = 1 or not ${NEEDS_CODE})`;

/** The principal `p` reads `x`. */
export const personReads = (now: Sql) => sql`(${ADMITTED} and ${reaches(sql`p.id`, now)})`;

export const agentReads = (agent: Sql, now: Sql) => sql`(
  coalesce(up.kind, x.kind) in ('public', 'workspace')
  or ${names(agent, now)}
  or (coalesce(up.kind, x.kind) = 'space' and (select open_spaces from principals where id = ${agent}) = 1
      and ${names(sql`'everyone'`, now)}))`;

// An audience counts stale grants too: those people may still be listening.
export const inAudience = (now: Sql) => sql`a.place in (select id from audience) and ${unexpired("a", now)}`;

/** Some grant `a` of the audience passes this test. */
const someListening = (test: Sql, now: Sql) =>
  any(sql`audience where ${any(sql`grants a where a.place = audience.id and ${unexpired("a", now)} and ${test}`)}`);

const FEW_GRANTS = sql.lit(100);
const IS_GUEST = sql`p.role = 'guest' and p.suspended = 0`;

// 2 equivalent mutants: either search finds only guests who listen.
/** The tables that `audienceReads` needs, to follow `with`. It looks for guests from the grants, unless those are many. */
export const audienceTables = (place: Sql, now: Sql) => sql`
  audience as materialized (
    select id, outsiders from places where id = ${place} or id = (select parent from places where id = ${place})),
  first_named as materialized (
    select a.principal from audience cross join grants a
    where a.place = audience.id and ${unexpired("a", now)} limit ${FEW_GRANTS}),
  guests as materialized (
    select principal as id from first_named
    where (select count(*) from first_named) < ${FEW_GRANTS} and (select ${IS_GUEST} from principals p where p.id = principal)
    union all select p.id from principals p
    where (select count(*) from first_named) = ${FEW_GRANTS} and ${IS_GUEST} and ${someListening(sql`a.principal = p.id`, now)})`;

const LACKS_CODE = sql`p.code_access = 0 and p.suspended = 0`;

// 2 equivalent mutants: the first test only spares the second.
const someoneLacksCode = (now: Sql) =>
  sql`(${any(sql`principals where code_access = 0`)} and ${someListening(
    any(
      sql`team_members m where m.team = a.principal and (select ${LACKS_CODE} from principals p where p.id = m.person)`,
    ),
    now,
  )})`;

// 9 equivalent mutants: they are tried on SQLite, which never runs the second form.
/** A grant on `x` names the member `m`. To try all of `everyone`, PostgreSQL is twice as quick with a set of them. */
const namesMember = (now: Sql) =>
  byEngine({
    sqlite: granted(sql`m.person`, "x", now),
    postgres: sql`case when m.team = 'everyone' then m.person in (select g.principal from grants g where ${live("x", now)})
      else ${granted(sql`m.person`, "x", now)} end`,
  });

// 1 equivalent mutant: a grant of their own is only the quickest way to be reached.
/** One of those whom the grant `a` stands for does not read `x`. */
const leavesOut = (now: Sql) =>
  any(sql`team_members m where m.team = a.principal
    and case when ${namesMember(now)} or ${reaches(sql`m.person`, now)} then false
      else (select p.kind = 'person' and p.suspended = 0 from principals p where p.id = m.person) end`);

// 3 equivalent mutants: three of these tests only spare the walk, which would agree with them.
/**
 * Every reader of `place` reads `x`: exactly, at any size. Guests and people without Code access are few, so
 * they are tried first. The rest are skipped a whole team at a time, and the walk ends at the first who cannot.
 */
export const audienceReads = (place: Sql, now: Sql) => sql`(
  x.id = ${place} or (coalesce(x.parent = ${place}, false) and x.needs_code = 0) or (
    (select max(outsiders) from audience) = 0
    and (not ${NEEDS_CODE} or not ${someoneLacksCode(now)})
    and (not exists (select 1 from guests) or not ${any(sql`guests where not ${names(sql`guests.id`, now)}`)})
    and (${names(sql`'everyone'`, now)} or not ${someListening(
      sql`case when ${names(sql`a.principal`, now)} then false else ${leavesOut(now)} end`,
      now,
    )})))`;
