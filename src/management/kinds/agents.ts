import { principalWithHandle } from "../../access/principals.ts";
import type { Agent } from "../../agents/definitions/agents.ts";
import { handleFor, type Patch } from "../../agents/definitions/definition.ts";
import { visibleDefinition } from "../../agents/definitions/present.ts";
import { saveAgent } from "../../agents/definitions/save.ts";
import type { Context } from "../../platform/context.ts";
import { invalid } from "../../platform/errors.ts";
import { authorOf, type Call } from "../call.ts";
import { reasonToConfirm } from "../changes/agent-policy.ts";
import type { Changed, Planner } from "../changes/plan.ts";
import { isManager } from "../chat/manager.ts";
import { editableAgent } from "../editable.ts";
import { needRevision, refusal } from "../refusals.ts";
import { missingSetups } from "../setup/targets.ts";
import { reachOf, setGrant } from "./channels.ts";
import { forReading, keepingHidden, withoutServerFields } from "./patches.ts";

export const changedAgent = ({ id, revision }: Agent): Changed => ({ kind: "agent", id, revision });

export async function agentAt(
  call: Call,
  { agentId, expectedRevision }: { agentId: string; expectedRevision: number },
) {
  const agent = await editableAgent(call, agentId);
  needRevision(`The revision of @${agent.handle}`, agent.revision, expectedRevision);
  return agent;
}

export async function needFreeHandle(ctx: Context, handle: string) {
  if (await principalWithHandle(ctx, handle))
    throw refusal("handle_collision", `requestedHandle: @${handle} is taken. Choose another handle.`);
}

const WORDLESS: readonly string[] = ["enabled", "editPolicy", "openSpaces", "may", "budget"];

export const update: Planner<"update_agent"> = async (call, item) => {
  const { ctx, scope } = call;
  const agent = await agentAt(call, item);
  if (agent.lifecycle === "archived") throw invalid(`agentId: @${agent.handle} is archived. Send restore_agent first.`);
  const patch = withoutServerFields(item.patch, agent);
  const handle = handleFor({ ...agent, ...patch });
  if (handle !== agent.handle && isManager(agent)) throw invalid("patch.requestedHandle: @earshot keeps its handle.");
  if (handle !== agent.handle) await needFreeHandle(ctx, handle);
  const visible = await visibleDefinition({ ctx, scope }, agent);
  for (const space of Object.keys(patch.spaces ?? {})) await scope.access(space, ["space"]);
  for (const { connection } of patch.connectionGrants ?? []) await scope.access(connection, ["connection"]);
  const leaving = patch.enabled === false && agent.enabled ? await reachOf(call, agent) : [];

  const fields = Object.keys(patch) as (keyof Patch)[];
  const before: Patch = Object.fromEntries(fields.map((field) => [field, visible[field]]));
  const needsSetup = patch.mcpServers ?? patch.apiConnections ?? patch.repositories ?? patch.model;
  return {
    target: agent.id,
    summary: `Change the ${fields.map((field) => field.replace(/[A-Z]/g, " $&").toLowerCase()).join(", ")} of @${agent.handle}`,
    before: await forReading(scope, before, patch),
    after: await forReading(scope, patch, before),
    reason: item.confirmationReason ?? reasonToConfirm(visible, patch, leaving.length > 0),
    writesTo: fields.every((field) => WORDLESS.includes(field)) ? undefined : { reach: "world" },
    missingSetup: needsSetup
      ? (await missingSetups(call, { ...visible, ...patch }, agent)).map(({ label }) => label)
      : [],
    async run() {
      const saved = await saveAgent(ctx, agent, keepingHidden(patch, agent, visible), authorOf(call));
      const changed = [changedAgent(saved)];
      for (const { id } of leaving) changed.push(await setGrant(call, agent, id, false));
      const inverse = { itemId: "undo", agentId: agent.id, expectedRevision: saved.revision, patch: before };
      return { changed, inverse: { kind: "update_agent", ...inverse } };
    },
  };
};
