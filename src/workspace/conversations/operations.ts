import { z } from "zod";
import { accessPrincipals } from "../../access/directory.ts";
import { Level } from "../../access/levels.ts";
import { operation } from "../../access/operation.ts";
import { needToManage } from "../../access/ownership.ts";
import { changePlace } from "../../access/places.ts";
import { Limit } from "../../platform/pages.ts";
import { HandleRef } from "../../platform/shapes.ts";
import {
  accessConversation,
  announceChange,
  ChannelName,
  ConversationRef,
  createChannel,
  needFreeName,
  needUnmirrored,
  openDm,
} from "./conversations.ts";
import {
  Conversation,
  joinedConversations,
  ListedConversation,
  presentConversation,
  readableConversations,
} from "./present.ts";

export const Topic = z.string().trim().max(250);
export const OneConversation = z.object({ conversation: Conversation });

export const listConversations = operation({
  name: "conversations.list",
  description: "Every conversation that the caller can read.",
  who: "person",
  input: z.strictObject({}),
  output: z.object({ conversations: z.array(ListedConversation) }),
  run: async (call) => ({ conversations: await readableConversations(call) }),
});

export const listJoined = operation({
  name: "conversations.joined",
  description: "The conversations that the caller is in, with unread counts.",
  who: "person",
  input: z.strictObject({
    limit: Limit.default(100).describe("It keeps those with a mention, then unread DMs, then the latest to be active"),
  }),
  output: z.object({
    conversations: z.array(Conversation),
    more: z.boolean().describe("The limit left some out. `conversations.list` has them all"),
  }),
  run: (call, { limit }) => joinedConversations(call, limit),
});

export const getConversation = operation({
  name: "conversations.get",
  description: "One conversation.",
  who: "person",
  input: z.strictObject({ conversation: ConversationRef }),
  output: OneConversation,
  run: async (call, { conversation }) =>
    presentConversation(call, (await accessConversation(call.scope, conversation)).id),
});

export const createConversation = operation({
  name: "conversations.create",
  description: "Creates a channel, which the caller then manages.",
  who: "member",
  writes: true,
  input: z.strictObject({
    name: ChannelName,
    private: z.boolean().default(false),
    topic: Topic.optional(),
    level: Level.optional(),
    members: z.array(HandleRef).max(1000).default([]),
  }),
  output: OneConversation,
  async run(call, channel) {
    const { ctx, me } = call;
    const members = [me, ...(await accessPrincipals(ctx, me, channel.members, ["person", "team", "agent"]))];
    return presentConversation(call, await createChannel(ctx, { ...channel, members }, me.id));
  },
});

export const openConversation = operation({
  name: "conversations.open",
  description: "The caller's DM with these people and agents, which is made if there is none.",
  who: "person",
  writes: true,
  input: z.strictObject({ with: z.array(HandleRef).max(20) }),
  output: OneConversation,
  async run(call, input) {
    const { ctx, me } = call;
    return presentConversation(
      call,
      await openDm(ctx, [me, ...(await accessPrincipals(ctx, me, input.with, ["person", "agent"]))], me.id),
    );
  },
});

export const updateConversation = operation({
  name: "conversations.update",
  description: "Changes a channel's name, topic or level, or archives it. For those who manage it.",
  who: "member",
  writes: true,
  input: z.strictObject({
    conversation: ConversationRef,
    name: ChannelName.optional(),
    topic: Topic.optional(),
    level: Level.optional(),
    archived: z.boolean().optional(),
  }),
  output: OneConversation,
  async run(call, { conversation, topic, ...change }) {
    const { ctx, me, scope } = call;
    const { id, kind } = needToManage(me, await accessConversation(scope, conversation));
    if ((change.name ?? topic ?? change.archived) !== undefined) await needUnmirrored(ctx, { id });
    if (change.name && kind === "public") await needFreeName(ctx, change.name, id);
    await changePlace(ctx, id, change, me.id);
    if (topic !== undefined) await ctx.db.updateTable("conversations").set({ topic }).where("id", "=", id).execute();
    await announceChange(ctx, id);
    return presentConversation(call, id);
  },
});
