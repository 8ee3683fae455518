import { type RawBuilder, sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { containing } from "../platform/database/containing.ts";
import { firstKept, type Limitable } from "../platform/database/first-kept.ts";
import { itemsOf } from "../platform/database/prepared.ts";
import type { Place } from "./places.ts";
import { ROLES, type Role, reaches } from "./roles.ts";
import type { Scope } from "./scope.ts";

// A long list is shown a page at a time. A query finds the likely places in order, and the scope says which are in it.

const grantedBy = (principals: RawBuilder<unknown>, role: Role) => {
  const granted = sql`(select place from grants where principal in ${principals}
    ${role === "read" ? sql`` : sql`and role >= ${ROLES.indexOf(role)}`})`;
  return sql<boolean>`(coalesce(x.parent, x.id) in ${granted} or (x.shared = 1 and x.id in ${granted}))`;
};

/** A condition on the place `x`. It holds wherever the scope's person has this role, and for few other places. */
export const likelyIn = (scope: Scope, role: Role = "read") =>
  grantedBy(sql`(select team from team_members where person = ${scope.person})`, role);

/** The first `count` places of an ordered query that are in scope, with at least this role. */
export const firstInScope = (scope: Scope, likely: Limitable<{ id: string }>, count: number, role: Role = "read") =>
  firstKept(likely, count, async (rows) => {
    const found = new Map((await scope.find(rows.map(({ id }) => id))).map((place) => [place.id, place]));
    return rows.flatMap(({ id }): Place | [] => found.get(id) ?? []).filter((place) => reaches(place.role, role));
  });

interface Browsing {
  /** A part of the name. */
  find: string;
  /** The id of a channel that the server gave out, or empty to start. */
  after: string;
  limit: number;
  /** Only those that name one of these principals. */
  naming?: readonly string[];
}

export function channelsByName({ db }: Context, scope: Scope, { find, after, limit, naming }: Browsing) {
  const names = (principals: readonly string[]) =>
    sql<boolean>`x.id in (select place from grants where principal in ${itemsOf(principals)})`;
  let likely = db
    .selectFrom("places as x")
    .select("id")
    .where(sql<boolean>`kind in ('public', 'private') and (kind = 'public' or ${likelyIn(scope)})`)
    .where(containing(find, "name"))
    .orderBy(sql`lower(name)`)
    .orderBy("id");
  if (after)
    likely = likely.where(sql<boolean>`(lower(name), id) > (select lower(name), id from places where id = ${after})`);
  if (naming) likely = likely.where(names(naming));
  if (scope.agent) likely = likely.where(sql<boolean>`(kind = 'public' or ${names([scope.agent])})`);
  return firstInScope(scope, likely, limit);
}
