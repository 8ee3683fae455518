import { sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { containing } from "../platform/database/containing.ts";
import { firstKept, type Limitable } from "../platform/database/first-kept.ts";
import { itemsOf } from "../platform/database/prepared.ts";
import type { Place } from "./places.ts";
import { isGuest, type Person } from "./principals.ts";
import { ROLES, type Role, reaches } from "./roles.ts";
import type { Scope } from "./scope.ts";

// A long list is shown a page at a time. A query finds the likely places in order, and the scope says which are in it.

const grantedTo = (person: string, role: Role) => sql`select place from grants
  where principal in (select team from team_members where person = ${person}) and role >= ${ROLES.indexOf(role)}`;

// 4 equivalent mutants: both forms hold for the same places, and an unknown role is below every other.
/** A condition on a column of ids. It holds wherever this person has the role, and for few other places. */
export function likelyFor(me: Person, column: string, role: Role = "read") {
  const [id, granted] = [sql.ref(column), grantedTo(me.id, role)];
  // A guest has few places, so it starts from those. A member has so many that the first rows tried fill a page.
  if (isGuest(me))
    return sql<boolean>`${id} in (${granted} union all select id from places where parent in (${granted}))`;
  return sql<boolean>`(select coalesce(parent, id) in (${granted}) or (shared = 1 and id in (${granted}))
    from places likely where likely.id = ${id})`;
}

// 2 equivalent mutants: an unknown role is below every other, and a made-up place has none.
/** The first `count` places of an ordered query that are in scope, with at least this role. */
export const firstInScope = (scope: Scope, likely: Limitable<{ id: string }>, count: number, role: Role = "read") =>
  firstKept(likely, count, async (rows) => {
    const found = new Map((await scope.find(rows.map(({ id }) => id))).map((place) => [place.id, place]));
    return rows.flatMap(({ id }): Place | [] => found.get(id) ?? []).filter((place) => reaches(place.role, role));
  });

interface Browsing {
  /** A part of the name. */
  find: string;
  /** The `next` of the page before, or empty to start. */
  after: string;
  limit: number;
  /** Only those that name one of these principals. */
  naming?: readonly string[];
}

const grantsNaming = (principals: readonly string[]) =>
  sql`select place from grants where principal in ${itemsOf(principals)}`;

// 2 equivalent mutants: whoever's grants are tried, that only spares the scope from refusing the other channels.
export async function channelsByName({ db }: Context, scope: Scope, { find, after, limit, naming }: Browsing) {
  const invited = scope.agent ? grantsNaming([scope.agent]) : grantedTo(scope.person, "read");
  let likely = db
    .selectFrom("places")
    .select("id")
    .where(sql<boolean>`kind in ('public', 'private')`)
    // With `or`, SQLite would gather them all and sort them.
    .where(sql<boolean>`case kind when 'public' then true else id in (${invited}) end`)
    .where(containing(find, "name"))
    .orderBy(sql`lower(name)`)
    .orderBy("id");
  // A cursor holds the name that was shown, since by now its channel may be hidden and have another.
  const [id, ...name] = after.split(" ");
  likely = likely.where(sql<boolean>`(lower(name), id) > (lower(${name.join(" ")}), ${id})`);
  if (naming) likely = likely.where(sql<boolean>`id in (${grantsNaming(naming)})`);
  const found = await firstInScope(scope, likely, limit + 1);
  const last = found.length > limit && found[limit - 1];
  return { channels: found.slice(0, limit), next: last ? `${last.id} ${last.name}` : null };
}
