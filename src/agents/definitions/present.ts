import { z } from "zod";
import { editsAgent } from "../../access/ownership.ts";
import type { Person } from "../../access/principals.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { Id } from "../../platform/shapes.ts";
import { repositoriesIn } from "../../workspace/code/repositories.ts";
import { type Agent, definitionOf } from "./agents.ts";
import { Definition } from "./definition.ts";

export const ListedAgent = z.object({
  id: Id,
  handle: z.string(),
  name: z.string(),
  description: z.string(),
  enabled: z.boolean(),
  lifecycle: z.enum(["draft", "active", "needs_attention", "archived"]),
  revision: z.number(),
  skills: z.array(z.string()),
  can: z.object({ edit: z.boolean() }),
});

export function listedAgent(me: Person, agent: Agent): z.infer<typeof ListedAgent> {
  const { id, handle, name, description, enabled, lifecycle, revision } = agent;
  const skills = agent.skills.filter((skill) => skill.enabled).map((skill) => skill.name);
  return { id, handle, name, description, enabled, lifecycle, revision, skills, can: { edit: editsAgent(me, agent) } };
}

type Viewer = { ctx: Context; scope: Scope };

/** Gives the definition of any of these agents, without the grants on places that the viewer cannot read. */
export async function definitionsSeenBy({ ctx, scope }: Viewer, agents: readonly Agent[]) {
  const granted = agents.flatMap(({ spaces, connectionGrants }) => [
    ...Object.keys(spaces),
    ...connectionGrants.map(({ connection }) => connection),
  ]);
  const [readable, known] = await Promise.all([
    scope.covers(granted),
    agents.some(({ repositories }) => repositories.length) ? repositoriesIn(ctx, scope) : [],
  ]);
  const named = new Set(known.map(({ name }) => name.toLowerCase()));
  return (agent: Agent): Definition => ({
    ...definitionOf(agent),
    spaces: Object.fromEntries(Object.entries(agent.spaces).filter(([id]) => readable.has(id))),
    connectionGrants: agent.connectionGrants.filter(({ connection }) => readable.has(connection)),
    // An entry without a role is a wish that an editor typed, and names no place of this workspace.
    repositories: agent.repositories.filter(({ fullName, role }) => !role || named.has(fullName.toLowerCase())),
  });
}

export const visibleDefinition = async (viewer: Viewer, agent: Agent) =>
  (await definitionsSeenBy(viewer, [agent]))(agent);

export const OneAgent = z.object({
  agent: ListedAgent,
  definition: Definition.nullable().describe("For its editors alone"),
});

export const presentAgent = async (call: Viewer & { me: Person }, agent: Agent) => ({
  agent: listedAgent(call.me, agent),
  definition: editsAgent(call.me, agent) ? await visibleDefinition(call, agent) : null,
});
