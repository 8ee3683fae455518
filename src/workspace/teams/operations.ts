import { z } from "zod";
import { accessPrincipal, accessPrincipals, pageKnownTo } from "../../access/directory.ts";
import { type Call, operation } from "../../access/operation.ts";
import { changeTeam, createPrincipal, type Principal } from "../../access/principals.ts";
import { ByHandle, Limit, Next } from "../../platform/pages.ts";
import { Handle, HandleRef } from "../../platform/shapes.ts";
import { Name, rename } from "../people/people.ts";
import { presentTeams, Team } from "./teams.ts";

const Handles = z.array(HandleRef).max(5000).default([]);

async function staff({ ctx, me }: Call, team: Principal, add: string[], remove: string[] = []) {
  const people = (handles: string[]) => accessPrincipals(ctx, me, handles, ["person"]);
  await changeTeam(ctx, team, { add: await people(add), remove: await people(remove) }, me.id);
  return { team: (await presentTeams(ctx, [team]))[0] as z.infer<typeof Team> };
}

export const listTeams = operation({
  name: "teams.list",
  description: "The teams, with the handles of their members. A guest knows of none.",
  who: "person",
  input: ByHandle.extend({ limit: Limit.default(50) }),
  output: z.object({ teams: z.array(Team), next: Next }),
  async run({ ctx, me }, wanted) {
    const { page, next } = await pageKnownTo(ctx, me, "team", wanted);
    return { teams: await presentTeams(ctx, page), next };
  },
});

export const createTeam = operation({
  name: "teams.create",
  description: "Creates a team. Guests cannot be in one.",
  who: "admin",
  writes: true,
  input: z.strictObject({ handle: Handle, name: Name.optional(), members: Handles }),
  output: z.object({ team: Team }),
  run: async (call, { handle, name = handle, members }) =>
    staff(call, await createPrincipal(call.ctx, { kind: "team", handle, name }, call.me.id), members),
});

export const updateTeam = operation({
  name: "teams.update",
  description: "Renames a team, or adds and removes members, who gain or lose at once whatever the team may read.",
  who: "admin",
  writes: true,
  input: z.strictObject({ team: HandleRef, name: Name.optional(), add: Handles, remove: Handles }),
  output: z.object({ team: Team }),
  async run(call, { add, remove, ...input }) {
    const team = await accessPrincipal(call.ctx, call.me, input.team, ["team"]);
    const { name = team.name } = input;
    await rename(call.ctx, team, name, call.me.id);
    return staff(call, { ...team, name }, add, remove);
  },
});
