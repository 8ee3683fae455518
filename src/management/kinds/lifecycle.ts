import { mayInvite } from "../../access/ownership.ts";
import { retireAgentPrincipal } from "../../access/principals.ts";
import { type Agent, isWorking, principalOf } from "../../agents/definitions/agents.ts";
import { defaultAgentId } from "../../agents/definitions/default-agent.ts";
import { BLANK } from "../../agents/definitions/definition.ts";
import { saveAgent } from "../../agents/definitions/save.ts";
import { deleteRoutine } from "../../agents/routines/runs.ts";
import { routinesOf } from "../../agents/routines/watch.ts";
import { invalid } from "../../platform/errors.ts";
import { leaveEveryChannel } from "../../workspace/conversations/membership.ts";
import { authorOf, type Call } from "../call.ts";
import type { Planner } from "../changes/plan.ts";
import { isManager } from "../chat/manager.ts";
import { editableAgent } from "../editable.ts";
import { refusal } from "../refusals.ts";
import { agentAt, changedAgent } from "./agents.ts";
import { reachOf, setGrant } from "./channels.ts";

const namesOf = (channels: readonly { name: string }[]) => channels.map(({ name }) => `#${name}`).sort();

async function successorTo(call: Call, agent: Agent, replacement?: string) {
  if ((await defaultAgentId.get(call.ctx)) !== agent.id) return undefined;
  const successor = replacement && replacement !== agent.id ? await editableAgent(call, replacement) : undefined;
  if (successor && isWorking(successor)) return successor;
  throw refusal(
    "still_referenced",
    `@${agent.handle} is the default agent. Archive it with replacementDefaultAgentId set to another enabled agent.`,
  );
}

export const archive: Planner<"archive_agent"> = async (call, item) => {
  const { ctx } = call;
  const agent = await agentAt(call, item);
  if (agent.lifecycle === "archived") throw invalid(`agentId: @${agent.handle} is already archived.`);
  const successor = await successorTo(call, agent, item.replacementDefaultAgentId);
  const channels = await reachOf(call, agent);
  return {
    target: agent.id,
    summary: `Archive @${agent.handle}${successor ? ` and make @${successor.handle} the default agent` : ""}`,
    before: { lifecycle: agent.lifecycle, channels: namesOf(channels) },
    after: { lifecycle: "archived", channels: [] },
    async run() {
      const changed = [
        changedAgent(await saveAgent(ctx, agent, { enabled: false, lifecycle: "archived" }, authorOf(call))),
      ];
      if (successor) await defaultAgentId.set(ctx, successor.id);
      await ctx.db.deleteFrom("shelved_grants").where("agent", "=", agent.id).execute();
      for (const { id } of channels) {
        changed.push(await setGrant(call, agent, id, false));
        await ctx.db.insertInto("shelved_grants").values({ agent: agent.id, conversation: id }).execute();
      }
      return { changed };
    },
  };
};

export const restore: Planner<"restore_agent"> = async (call, item) => {
  const { ctx, me, scope } = call;
  const agent = await agentAt(call, item);
  if (agent.lifecycle !== "archived") throw invalid(`agentId: @${agent.handle} is not archived.`);
  const shelved = await ctx.db.selectFrom("shelved_grants").selectAll().where("agent", "=", agent.id).execute();
  // Going back is an invite like any other, so it returns only where the requester could invite it.
  const channels = (await scope.find(shelved.map(({ conversation }) => conversation))).filter((each) =>
    mayInvite(me, each),
  );
  return {
    target: agent.id,
    summary: `Restore @${agent.handle}`,
    before: { lifecycle: agent.lifecycle, channels: [] },
    after: { lifecycle: "active", channels: namesOf(channels) },
    async run() {
      const grants = [];
      for (const { id } of channels) grants.push(await setGrant(call, agent, id, true));
      const saved = await saveAgent(ctx, agent, { enabled: true, lifecycle: "active" }, authorOf(call));
      return { changed: [changedAgent(saved), ...grants] };
    },
  };
};

export const remove: Planner<"delete_agent"> = async (call, item) => {
  const { ctx } = call;
  const agent = await agentAt(call, item);
  const channels = await reachOf(call, agent);
  if (channels.length)
    throw refusal("still_referenced", `@${agent.handle} is still in a channel. Take it out, or archive it, first.`);
  if (isManager(agent)) throw invalid("agentId: @earshot is built in. It can be switched off, but not deleted.");
  await successorTo(call, agent);
  return {
    target: agent.id,
    summary: `Delete @${agent.handle}`,
    before: { name: agent.name, revision: agent.revision },
    after: null,
    async run() {
      for (const routine of await routinesOf(ctx, agent.id)) await deleteRoutine(ctx, routine);
      // Saving it empty lets each feature drop what the agent held, such as its connections' secrets.
      const emptied = { ...BLANK, name: agent.name, requestedHandle: agent.handle, enabled: false };
      const saved = await saveAgent(ctx, agent, { ...emptied, lifecycle: "archived" }, authorOf(call));
      await leaveEveryChannel(ctx, principalOf(agent), call.me.id);
      await retireAgentPrincipal(ctx, agent, call.me.id);
      return { changed: [changedAgent(saved)] };
    },
  };
};
