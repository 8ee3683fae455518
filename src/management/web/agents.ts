import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { accessAgent, agentById } from "../../agents/definitions/agents.ts";
import { AgentId, BLANK, Patch } from "../../agents/definitions/definition.ts";
import { OneAgent, presentAgent } from "../../agents/definitions/present.ts";
import { TEMPLATES, Template } from "../../agents/definitions/templates.ts";
import { invalid } from "../../platform/errors.ts";
import { newId } from "../../platform/ids.ts";
import { HandleRef, Id } from "../../platform/shapes.ts";
import type { Call } from "../call.ts";
import { draftBatch, ticketFor } from "../changes/batches.ts";
import { execute } from "../changes/execute.ts";
import type { Item } from "../changes/items.ts";
import { needCleanText } from "../changes/validate.ts";
import { refusal } from "../refusals.ts";
import { issueLink } from "../setup/links.ts";
import { setupOf } from "../setup/targets.ts";
import { callOf } from "./operations.ts";

/** For a change that a person makes with their own hands, which is its own confirmation. */
async function applyConfirmed(call: Call, item: Item) {
  const ticket = ticketFor(call, newId("direct"), item);
  const [outcome] = (await execute(call, draftBatch(ticket, [item], { confirmed: 1 }))).result.outcomes;
  if (outcome?.code) throw refusal(outcome.code, outcome.message ?? "");
}

const create = operation({
  name: "agents.create",
  description: "Hires an agent, from a template or from nothing. It is create_agent, already confirmed.",
  who: "member",
  input: z.strictObject({ template: Template.optional(), definition: Patch.default({}) }),
  output: OneAgent,
  async run(request, { template, definition }) {
    const { ctx, me, scope } = request;
    needCleanText(definition, ["definition"]);
    const { name, instructions } = BLANK;
    const agent = { name, instructions, ...(template && TEMPLATES[template]), ...definition, id: newId("agent") };
    await applyConfirmed(await callOf(request), { kind: "create_agent", itemId: "agent", agent });
    return presentAgent({ ctx, me, scope }, await agentById(ctx, agent.id));
  },
});

const update = operation({
  name: "agents.update",
  description: "Changes an agent's definition, from its next turn on. It is update_agent, already confirmed.",
  who: "member",
  input: z.strictObject({
    agent: HandleRef,
    revision: z.int32().describe("The revision that the change was made from"),
    patch: Patch,
  }),
  output: OneAgent,
  async run(request, { agent, revision: expectedRevision, patch }) {
    const { ctx, me, scope } = request;
    if (!Object.keys(patch).length) throw invalid("patch: Name at least one field to change.");
    needCleanText(patch, ["patch"]);
    const { id } = await accessAgent(ctx, me, agent);
    await applyConfirmed(await callOf(request), {
      kind: "update_agent",
      itemId: "agent",
      agentId: id,
      expectedRevision,
      patch,
    });
    return presentAgent({ ctx, me, scope }, await agentById(ctx, id));
  },
});

const connect = operation({
  name: "agents.connect",
  description: "Gives the setup link with which the caller connects a service from the catalog to one agent.",
  who: "member",
  writes: true,
  input: z.strictObject({ agentId: AgentId, connectorId: Id, ownerKind: z.enum(["team", "member"]) }),
  output: z.object({ setupOperationId: Id, setupUrl: z.string().optional() }),
  async run(request, input) {
    const [call, target] = [await callOf(request), { kind: "connector" as const, ...input }];
    return issueLink(call, target, await setupOf(call, target));
  },
});

export const agentChanges = [create, update, connect] as const;
