import { z } from "zod";
import { knownTo } from "../../access/directory.ts";
import { operation } from "../../access/operation.ts";
import { HandleRef } from "../../platform/shapes.ts";
import { accessAgent, agentsById } from "./agents.ts";
import { defaultAgentId } from "./default-agent.ts";
import { Patch } from "./definition.ts";
import { ListedAgent, listedAgent, OneAgent, presentAgent } from "./present.ts";
import { TEMPLATES, Template } from "./templates.ts";

const list = operation({
  name: "agents.list",
  description: "The agents that the caller knows of.",
  who: "person",
  input: z.strictObject({}),
  output: z.object({
    agents: z.array(ListedAgent),
    default: z.string().nullable().describe("The default agent's handle"),
  }),
  async run({ ctx, me }) {
    const agents = await agentsById(
      ctx,
      (await knownTo(ctx, me, ["agent"])).map(({ id }) => id),
    );
    const preferred = await defaultAgentId.get(ctx);
    return {
      agents: agents.map((agent) => listedAgent(me, agent)),
      default: agents.find(({ id }) => id === preferred)?.handle ?? null,
    };
  },
});

const get = operation({
  name: "agents.get",
  description: "One agent and, for its editors, its definition.",
  who: "person",
  input: z.strictObject({ agent: HandleRef }),
  output: OneAgent,
  run: async ({ ctx, me, scope }, { agent }) => presentAgent({ ctx, me, scope }, await accessAgent(ctx, me, agent)),
});

const templates = operation({
  name: "agents.templates",
  description: "The templates that an agent can be hired from.",
  who: "member",
  input: z.strictObject({}),
  output: z.object({ templates: z.array(z.object({ id: Template, definition: Patch })) }),
  run: async () => ({ templates: Template.options.map((id) => ({ id, definition: TEMPLATES[id] })) }),
});

export const agentOperations = [list, get, templates] as const;
