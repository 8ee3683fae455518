import { type RawBuilder, sql } from "kysely";
import type { Database } from "../platform/database/database.ts";
import { opaque, prepared, type Slots } from "../platform/database/prepared.ts";
import { audienceTables, inAudience, unexpired } from "./predicates.ts";
import type { Viewers } from "./scope-queries.ts";

// A scope may hold thousands of places, nearly all for a plain reason. Reading lists of ids from indexes is several
// times faster than looking each place up, and leaves few for the exact check.

type Sql = RawBuilder<unknown>;
type Lists<Name extends string> = Record<Name, string | null>;

export interface Swept {
  sure: string[];
  /** Any other place in scope is among these, or inside one of either list. */
  maybe: readonly string[];
}

const listOf = (ids: Sql) => sql`(select string_agg(id, ',') from (${ids}) listed)`;
const theRow = <Row>([row]: Row[]) => row as Row;
const idsIn = (list: string | null | undefined) => list?.split(",") ?? [];
const setOf = (list: string | null) => new Set(idsIn(list));

const heldBy = (person: Sql, through: Sql, now: Sql) => sql`
  select g.place as id from principals p cross join team_members t cross join grants g
  where p.id = ${person} and p.suspended = 0 and t.person = p.id and ${through}
    and g.principal = t.team and ${unexpired("g", now)}`;

/** Where a grant alone does not settle it. */
const doubtful = (codeMatters: Sql, now: Sql) => sql`
  select id from places where shared = 1
  union all select id from places where vouched_until <= ${opaque(now)}
  union all select id from places where needs_code = 1 and ${codeMatters}`;

const forPerson = prepared(
  (_, { person, now }: Slots<Viewers>) => sql<Lists<"held" | "doubtful">>`
    select ${listOf(heldBy(person, sql`true`, now))} as held,
      ${listOf(doubtful(sql`(select code_access from principals where id = ${person}) = 0`, now))} as doubtful`,
);

async function sweepAlone(db: Database, viewers: Viewers): Promise<Swept> {
  const lists = theRow(await forPerson(db, viewers));
  const held = setOf(lists.held);
  const maybe = idsIn(lists.doubtful).filter((id) => held.delete(id));
  return { sure: [...held], maybe };
}

/** Whatever is in scope, any one listener reads. A guest reads least. It is null if no one but the asker listens. */
const witness = (person: Sql, now: Sql) => sql`witness as materialized (select coalesce((select min(id) from guests), (
  select p.id from grants a cross join team_members m cross join principals p
  where ${inAudience(now)} and m.team = a.principal and p.id = m.person
    and p.kind = 'person' and p.suspended = 0 and p.id != ${person} limit 1)) as id)`;

const forTurn = prepared((_, { person, agent, audience, now }: Slots<Viewers>) => {
  const agents = sql`
    select 'workspace' as id union all select g.place from grants g where g.principal = (select ${agent}) and ${unexpired("g", now)}`;
  const spaces = sql`select id from places where kind = 'space' and (select open_spaces from principals where id = ${agent}) = 1`;
  // 2 equivalent mutants: a longer list only leaves more to the exact check.
  const notListedAsOpen = sql`(t.team != 'everyone' or (select role from principals where id = ${person}) = 'guest')`;
  return sql<
    Lists<"open" | "channels" | "witness" | "witnessed" | "agents" | "spaces" | "doubtful"> & { strangers: number }
  >`
    with ${audienceTables(audience, now)}, ${witness(person, now)}
    select ${listOf(heldBy(person, sql`t.team = 'everyone'`, now))} as open,
      ${listOf(sql`select id from places where kind = 'public'`)} as channels,
      (select id from witness) as witness,
      ${listOf(heldBy(sql`(select coalesce(id, ${person}) from witness)`, notListedAsOpen, now))} as witnessed,
      ${listOf(agents)} as agents,
      ${listOf(spaces)} as spaces,
      ${listOf(doubtful(sql`true`, now))} as doubtful,
      (select max(outsiders) from audience) + (select count(*) from guests) as strangers`;
});

/** Sorts what `everyone` holds, and the public channels, into those that are both and those that are only one. */
function compare({ open, channels }: Lists<"open" | "channels">) {
  const [both, onlyOpen, onlyPublic] = [[] as string[], [] as string[], setOf(channels)];
  for (const id of idsIn(open)) (onlyPublic.delete(id) ? both : onlyOpen).push(id);
  return { open, channels, both, onlyOpen, onlyPublic };
}

// 1 equivalent mutant: the first sweep replaces it.
// Those two lists are long and seldom change. They are read each time, and only the work of comparing them is spared.
let compared = compare({ open: null, channels: null });

async function sweepTurn(db: Database, viewers: Viewers): Promise<Swept> {
  const lists = theRow(await forTurn(db, viewers));
  // Nothing is open to a guest or an outsider for a plain reason.
  if (lists.strangers !== 0) return { sure: [], maybe: idsIn(viewers.audience).concat(idsIn(lists.witnessed)) };

  // 1 equivalent mutant: it compares the same lists again.
  if (lists.open !== compared.open || lists.channels !== compared.channels) compared = compare(lists);
  const agents = setOf(lists.agents).union(compared.onlyPublic);
  const [spaces, doubts] = [setOf(lists.spaces), setOf(lists.doubtful)];
  const sure: string[] = [];
  const maybe = [...doubts].filter((id) => agents.has(id));
  for (const id of compared.both) {
    agents.delete(id);
    (doubts.has(id) ? maybe : sure).push(id);
  }
  for (const id of compared.onlyOpen)
    if (doubts.has(id)) maybe.push(id);
    else if (agents.delete(id) || spaces.delete(id)) sure.push(id);

  const alone = lists.witness === null;
  for (const id of idsIn(lists.witnessed))
    if (doubts.has(id)) maybe.push(id);
    else if (alone && agents.delete(id)) sure.push(id);
    else if (agents.has(id) || spaces.has(id)) maybe.push(id);
  return { sure, maybe };
}

export const sweep = (db: Database, viewers: Viewers) =>
  (viewers.agent === undefined ? sweepAlone : sweepTurn)(db, viewers);
