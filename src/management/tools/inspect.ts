import { z } from "zod";
import { AgentId } from "../../agents/definitions/definition.ts";
import { memoryOf } from "../../agents/memory/body.ts";
import { presentRoutines } from "../../agents/routines/present.ts";
import { routinesInScope, selectRoutines } from "../../agents/routines/routines.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { invalid } from "../../platform/errors.ts";
import { Id } from "../../platform/shapes.ts";
import { accessConversation, ConversationRef } from "../../workspace/conversations/conversations.ts";
import { type Call, chatOf } from "../call.ts";
import { workspaceId } from "../changes/items.ts";
import { editableAgent, editableAgents } from "../editable.ts";
import { grantsAmong } from "../kinds/channels.ts";
import { managementTool } from "../tool.ts";
import { readable } from "./snapshot.ts";

const MOST_SLACK_CHANNELS = 2000;

export const inspectMemory = managementTool({
  name: "inspect_memory",
  description: "The body of an agent's memory, with the revision that update_agent_memory needs.",
  effect: "reads",
  input: z.strictObject({ agentId: AgentId }),
  async perform(call, { agentId }) {
    await editableAgent(call, agentId, call.viewers);
    return { agentId, ...(await memoryOf(call.ctx, agentId)) };
  },
});

export const inspectRoutines = managementTool({
  name: "inspect_routines",
  description: "The routines of the agents that you edit, with their versions and next runs.",
  effect: "reads",
  input: z.strictObject({ workspaceId, channelId: ConversationRef.optional(), routineId: Id.optional() }),
  async perform(call, { channelId, routineId }) {
    const { ctx, scope } = call;
    const chat = chatOf(call);
    let query = selectRoutines(ctx).where("agent", "in", itemsOf((await editableAgents(call)).map(({ id }) => id)));
    if (channelId) query = query.where("conversation", "=", (await accessConversation(scope, channelId)).id);
    if (routineId) query = query.where("id", "=", routineId);
    const found = await routinesInScope(scope, await query.orderBy("id").execute());
    const shown = await presentRoutines(ctx, scope, (await chat?.read(found)) ?? found);
    return {
      // What a private conversation's routine says is shown in that conversation, and on the agent's page.
      routines: shown.map((routine) =>
        routine.contentAccess === "public" || routine.channelId === chat?.conversation
          ? routine
          : { ...routine, name: null, description: null, taskText: null },
      ),
    };
  },
});

export const discoverSlackChannels = managementTool({
  name: "discover_slack_channels",
  description: "Slack's public channels, and the private ones that you are in. Each id works as a channelId.",
  effect: "reads",
  input: z.strictObject({ refresh: z.boolean().default(false).describe("Ask Slack again first") }),
  async perform(call, { refresh }) {
    const { ctx, me, scope } = call;
    const [slack] = ctx.all("channelMirrors");
    const teamId = await slack?.(ctx, refresh);
    if (!teamId) throw invalid("Slack is not connected. inspect_workspace lists Earshot's own channels.");
    const mirrored = await ctx.db.selectFrom("conversations").select("id").where("mirror", "=", "slack").execute();
    const all = (await scope.find(mirrored.map(({ id }) => id)))
      .filter(({ kind, archived }) => kind !== "dm" && !archived)
      .sort((a, b) => a.name.localeCompare(b.name));
    const joined = new Set((await grantsAmong(ctx, [me], all)).map(({ place }) => place));
    const channels = (await readable(call, all.slice(0, MOST_SLACK_CHANNELS))).map(({ id, name, kind }) => ({
      id,
      name,
      isPrivate: kind === "private",
      isMember: joined.has(id),
    }));
    return { teamId, truncated: all.length > MOST_SLACK_CHANNELS, channels };
  },
});

declare module "../../platform/feature.ts" {
  interface Feature {
    /** Gives the id of the Slack team that is mirrored, if one is, after syncing its channels if asked to. */
    channelMirrors?: readonly ((ctx: Call["ctx"], refresh: boolean) => Promise<string | undefined>)[];
  }
}
