import { presenter } from "../../access/delivery.ts";
import { principalById } from "../../access/principals.ts";
import { feature } from "../../platform/feature.ts";
import { workspaceFounded } from "../setup/create.ts";
import { conversationUpdated, createChannel } from "./conversations.ts";
import { invite, joinGeneral, listMembers, previewInvite, remove } from "./members.ts";
import {
  createConversation,
  getConversation,
  listConversations,
  listJoined,
  openConversation,
  updateConversation,
} from "./operations.ts";
import { channelsSection } from "./section.ts";
import { conversationTables } from "./tables.ts";
import { markRead } from "./unread.ts";

const createGeneral = workspaceFounded.on(async (ctx, { owner }) =>
  createChannel(ctx, { name: "general", private: false, members: [await principalById(ctx, owner)] }, owner),
);

export const conversations = feature({
  migrations: [conversationTables],
  sections: [channelsSection],
  subscribers: [createGeneral, joinGeneral],
  operations: [
    listConversations,
    listJoined,
    getConversation,
    createConversation,
    openConversation,
    updateConversation,
    listMembers,
    previewInvite,
    invite,
    remove,
    markRead,
  ],
  presenters: [presenter(conversationUpdated, (_ctx, _scope, { conversation }) => ({ conversation }))],
});
