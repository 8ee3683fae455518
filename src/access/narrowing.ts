import { sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import { type Place, WORKSPACE } from "./places.ts";
import { inAudience, NEEDS_CODE, PLACE } from "./predicates.ts";
import { type Principal, peopleIn } from "./principals.ts";
import { readByEach } from "./readers.ts";
import type { Scope } from "./scope.ts";

// Whatever is usable now, any one listener reads, so this starts from one's grants. A grant to a team that holds all
// the newcomers is passed over, unless Code access could still keep one out. Newcomers also get what is inside.
// 22 equivalent mutants: starting from the inviter, or from more grants, only leaves more places to be checked.
const atRisk = prepared(
  (_, $: Slots<{ conversation: string; inviter: string; people: readonly string[]; now: number }>) => sql<{
    id: string;
  }>`
    with audience as (select ${$.conversation} as id),
    listener as materialized (select coalesce((
      select p.id from grants a cross join team_members m cross join principals p
      where ${inAudience($.now)} and m.team = a.principal and p.id = m.person
        and p.kind = 'person' and p.suspended = 0 and p.id != ${$.inviter} limit 1), ${$.inviter}) as id),
    newcomers as materialized (
      select count(*) as count, min(code_access) = 0 as lack_code from principals where id in ${itemsOf($.people)}),
    teams as materialized (
      select t.team, (select count(*) from team_members where team = t.team and person in ${itemsOf($.people)}) as holds
      from team_members t where t.person = (select id from listener)),
    granted as materialized (
      select g.place from teams t cross join newcomers n cross join grants g
      where (t.holds < n.count or n.lack_code) and g.principal = t.team
        and (t.holds < n.count or (select needs_code from places where id = g.place) = 1))
    select place as id from granted
    union select x.id from ${PLACE}
    where x.shared = 1 and (((select lack_code from newcomers) and ${NEEDS_CODE}) or x.parent in (select place from granted))
    except select x.id from ${PLACE}
    where x.parent = ${$.conversation} and not ((select lack_code from newcomers) and ${NEEDS_CODE})`,
);

/**
 * The inviter's own places that agents could no longer use in a conversation once `invited` joined it.
 * It tells them nothing new: whoever reads a place may know whom it names.
 */
export async function lostByInviting(
  ctx: Context,
  inviter: Scope,
  { id: conversation }: Place,
  invited: Principal,
): Promise<Place[]> {
  const people = await peopleIn(ctx, [invited.id]);
  const rows = await atRisk(ctx.db, { conversation, inviter: inviter.person, people, now: Date.now() });
  const likely = rows.map(({ id }) => id).filter((id) => id !== conversation && id !== WORKSPACE);
  const kept = await readByEach(ctx, people, likely);
  return inviter.for(conversation).find(likely.filter((id) => !kept.has(id)));
}
