import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { invalid } from "../../platform/errors.ts";
import { Id } from "../../platform/shapes.ts";
import { type Call, chatOf, keyOf } from "../call.ts";
import { batchById, draftBatch, storedBatch, type Ticket, ticketFor } from "../changes/batches.ts";
import { execute, isUnfinished, resultOf } from "../changes/execute.ts";
import { type Item, Items, idempotencyKey } from "../changes/items.ts";
import { previewIn, proposalById } from "../changes/proposals.ts";
import { confirm, propose, undo } from "../changes/service.ts";
import { validate } from "../changes/validate.ts";
import { editableAgent } from "../editable.ts";
import { guideVersion } from "../guide/index.ts";
import { questionCreation } from "../kinds/creation.ts";
import { refusal } from "../refusals.ts";
import { linkById, statusOfLink } from "../setup/links.ts";
import { managementTool } from "../tool.ts";

export const applyChanges = managementTool({
  name: "apply_workspace_changes",
  description:
    "Runs operations in order. Safe ones apply at once. A risky one halts the batch with a proposalId for " +
    "confirm_workspace_change. Send create_agent alone. Never put a credential in an operation.",
  effect: "writes",
  input: z.strictObject({ idempotencyKey, operations: Items }),
  async perform(call, { idempotencyKey, operations }) {
    validate(operations);
    const ticket = ticketFor(call, idempotencyKey, operations);
    const [first] = operations;
    if (first?.kind === "create_agent" && !chatOf(call)?.selfOnly && !(await storedBatch(call.ctx, ticket))) {
      const question = await questionCreation(call, first);
      if (question) return question;
    }
    return (await execute(call, draftBatch(ticket, operations))).result;
  },
});

/** Whether all that an item does is switch one skill on or off, or remove it. A repeat was judged when it first came. */
async function isSkillCommand(call: Call, item: Item, ticket: Ticket) {
  if (item.kind !== "update_agent" || !item.patch.skills || Object.keys(item.patch).length > 1) return false;
  if (await storedBatch(call.ctx, ticket)) return false;
  const wanted = item.patch.skills;
  const { skills } = await editableAgent(call, item.agentId);
  return skills.some(
    (skill) =>
      isDeepStrictEqual(
        wanted,
        skills.filter((each) => each !== skill),
      ) ||
      isDeepStrictEqual(
        wanted,
        skills.map((each) => (each === skill ? { ...each, enabled: !each.enabled } : each)),
      ),
  );
}

export const proposeChanges = managementTool({
  name: "propose_workspace_changes",
  description:
    "Freezes operations as one proposal with a preview, and changes nothing. Use it for edits that you drafted, " +
    "so that the person sees them first. Read the authoring guide before you use it.",
  effect: "writes",
  input: z.strictObject({
    idempotencyKey,
    guideVersion,
    authoringReason: z.enum(["agent_creation", "agent_edit", "skill_creation", "skill_edit", "onboarding"]),
    operations: Items,
  }),
  async perform(call, { idempotencyKey, operations }) {
    const direct = operations.find(({ kind }) => kind === "create_agent" || kind === "request_setup");
    if (direct) throw invalid(`operations: ${direct.kind} cannot be proposed. Send it with apply_workspace_changes.`);
    validate(operations);
    const ticket = ticketFor(call, idempotencyKey, { propose: operations });
    const [only, second] = operations;
    if (only && !second && (await isSkillCommand(call, only, ticket)))
      throw invalid("operations: To enable, disable or remove one skill, use manage_agent_skill.");
    return propose(call, draftBatch(ticket, operations));
  },
});

export const confirmChange = managementTool({
  name: "confirm_workspace_change",
  description: "Runs a proposal exactly as it was frozen. Call it only once the person has seen it and agreed.",
  effect: "destroys",
  input: z.strictObject({ proposalId: Id }),
  perform: async (call, { proposalId }) => (await confirm(call, proposalId)).result,
});

export const undoChange = managementTool({
  name: "undo_workspace_change",
  description: "Reverses one of your changes whose outcome said undoAvailable, if nothing has changed it since.",
  effect: "writes",
  input: z.strictObject({ operationId: Id, idempotencyKey }),
  perform: async (call, input) => (await undo(call, input.operationId, input.idempotencyKey)).result,
});

async function operationCalled(call: Call, id: string) {
  const { ctx } = call;
  const [proposal, link] = [await proposalById(ctx, id), await linkById(ctx, id)];
  const batch = await batchById(ctx, proposal?.batch ?? id);
  const record = proposal ?? link ?? batch;
  if (record && (record.person !== call.me.id || record.origin !== keyOf(call.origin)))
    throw refusal("operation_not_found", "operationId: It was not asked for by you, from here.");
  if (link) return { kind: "setup" as const, ...(await statusOfLink(ctx, link)) };
  if (!batch) return null;
  const result = await resultOf(ctx, batch);
  if (!proposal)
    return {
      kind: "request" as const,
      operationId: id,
      status: isUnfinished(batch) ? "applying" : result.status,
      result,
    };
  const { state: status, digest } = proposal;
  const outcome = status === "completed" ? result : undefined;
  return { kind: "proposal" as const, proposalId: id, status, digest, preview: previewIn(proposal), result: outcome };
}

export const getOperation = managementTool({
  name: "get_operation",
  description:
    "The status and result of one of your requests, proposals or setup links. A proposal comes with its preview.",
  effect: "reads",
  input: z.strictObject({ operationId: Id }),
  perform: async (call, { operationId }) => ({ operation: await operationCalled(call, operationId) }),
});
