import { sql } from "kysely";
import { accessChanged } from "../../access/changes.ts";
import { knownTo } from "../../access/directory.ts";
import { changeStanding, changeTeam, isPerson, type Person, principalIfAny } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { leaveEveryChannel } from "../../workspace/conversations/membership.ts";
import { teamsOf } from "../../workspace/teams/teams.ts";
import type { Call } from "../call.ts";
import type { Planner } from "../changes/plan.ts";
import { refusal } from "../refusals.ts";

/** A person's revision follows their role, standing and teams, whichever door changed them. */
export const countMemberChange = accessChanged.on(async ({ db }, { people }) => {
  if (!people?.length) return;
  await sql`
    insert into member_revisions select id, 2, 0 from principals where id in ${itemsOf(people)}
    on conflict (person) do update set revision = member_revisions.revision + 1, removed = 0`.execute(db);
});

export async function describeMembers({ db }: Context, people: readonly Person[]) {
  const ids = itemsOf(people.map(({ id }) => id));
  const rows = await db.selectFrom("member_revisions").selectAll().where("person", "in", ids).execute();
  const stored = new Map(rows.map((row) => [row.person, row]));
  return people.map(({ id, handle, name, role, codeAccess, suspended }) => ({
    id,
    userId: id,
    handle,
    displayName: name,
    role,
    codeAccess,
    status: suspended ? (stored.get(id)?.removed ? "removed" : "suspended") : "active",
    revision: stored.get(id)?.revision ?? 1,
  }));
}

/** Beyond suspending them: they leave their teams and channels, so coming back starts afresh. */
async function remove({ ctx, me }: Call, person: Person) {
  const teams = await teamsOf(ctx, person.id);
  for (const team of await knownTo(ctx, me, ["team"]))
    if (teams.includes(team.id)) await changeTeam(ctx, team, { remove: [person] }, me.id);
  await leaveEveryChannel(ctx, person, me.id);
}

export const updateMember: Planner<"update_member"> = async (call, { membershipId: id, role, status, codeAccess }) => {
  const { ctx, me } = call;
  const person = await principalIfAny(ctx, id);
  if (!isPerson(person))
    throw refusal("not_found", "membershipId: No one has that id. inspect_workspace finds people by name.");
  const [before] = await describeMembers(ctx, [person]);
  const after = {
    role: role ?? person.role,
    status: status ?? before?.status,
    codeAccess: codeAccess ?? person.codeAccess,
  };
  return {
    target: id,
    summary: `Make @${person.handle} ${after.role}, ${after.status}, ${after.codeAccess ? "with" : "without"} Code access`,
    before,
    after: { ...before, ...after },
    async run() {
      await changeStanding(ctx, id, { role, codeAccess, suspended: status && status !== "active" }, me.id);
      if (status === "removed") await remove(call, person);
      const removed = Number(after.status === "removed");
      await ctx.db.updateTable("member_revisions").set({ removed }).where("person", "=", id).execute();
      const [now] = await describeMembers(ctx, [person]);
      return { changed: [{ kind: "membership", id, revision: now?.revision ?? 1 }] };
    },
  };
};
