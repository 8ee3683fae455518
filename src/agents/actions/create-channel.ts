import { z } from "zod";
import { WORKSPACE } from "../../access/places.ts";
import { ChannelName, createChannel } from "../../workspace/conversations/conversations.ts";
import { Topic } from "../../workspace/conversations/operations.ts";
import { principalOf } from "../definitions/agents.ts";
import { findForOffer } from "../tools/offering.ts";
import { actionTool } from "./action-tool.ts";

const Input = z.object({ name: ChannelName, private: z.boolean().default(false), topic: Topic.default("") });

export const createChannelTool = actionTool({
  name: "create_channel",
  description: "Creates a channel that the asker manages.",
  input: Input,
  offered: async (turn) => (await findForOffer(turn, [WORKSPACE])).length > 0,
  class: "create_channel",
  plan: async (turn, args) => ({
    args,
    place: await turn.scope.access(WORKSPACE),
    needs: "read",
    // Show cannot follow a name, and anyone may be invited later: so it is judged as if every member read it.
    destination: { reach: "company", place: WORKSPACE },
    title: `Create a ${args.private ? "private" : "public"} channel`,
    preview: [{ label: "Name", text: `#${args.name}` }, ...(args.topic ? [{ label: "Topic", text: args.topic }] : [])],
    readers: args.private ? [turn.asker.handle] : undefined,
  }),
  async run(channel, { turn: { ctx, asker, agent }, owner }) {
    await createChannel(ctx, { ...channel, members: [asker, principalOf(agent)] }, owner);
    return `Created #${channel.name}.`;
  },
});
