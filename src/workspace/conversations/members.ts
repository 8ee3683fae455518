import { z } from "zod";
import { accessPrincipal } from "../../access/directory.ts";
import { pageOfHolders } from "../../access/grants.ts";
import { lostByInviting } from "../../access/narrowing.ts";
import { operation } from "../../access/operation.ts";
import { needToInvite, needToRemove } from "../../access/ownership.ts";
import { PLACE_KINDS } from "../../access/places.ts";
import { scopeOf } from "../../access/scope.ts";
import { invalid } from "../../platform/errors.ts";
import { ByHandle, Next } from "../../platform/pages.ts";
import { HandleRef, Id } from "../../platform/shapes.ts";
import { newcomerArrived } from "../people/people.ts";
import { accessConversation, ConversationRef, isMirror, needUnmirrored } from "./conversations.ts";
import { addMember, isIn, removeMember } from "./membership.ts";
import { OneConversation } from "./operations.ts";
import { presentConversation } from "./present.ts";

const Change = z.strictObject({ conversation: ConversationRef, member: HandleRef });
const JOINERS = ["person", "team", "agent"] as const;

export const listMembers = operation({
  name: "conversations.members",
  description: "The people, teams and agents who are in a conversation. Every member can also read a public channel.",
  who: "person",
  input: ByHandle.extend({ conversation: ConversationRef, kind: z.enum(JOINERS).optional() }),
  output: z.object({
    members: z.array(
      z.object({ handle: z.string(), name: z.string(), kind: z.string(), guest: z.boolean(), manages: z.boolean() }),
    ),
    next: Next,
  }),
  async run({ ctx, scope }, { conversation, kind, ...wanted }) {
    const place = await accessConversation(scope, conversation);
    const { page, next } = await pageOfHolders(ctx, place, kind ? [kind] : JOINERS, wanted);
    return {
      members: page.map(({ handle, name, kind, role, holds }) => ({
        handle,
        name,
        kind,
        guest: role === "guest",
        manages: holds === "admin",
      })),
      next,
    };
  },
});

export const previewInvite = operation({
  name: "conversations.previewInvite",
  description:
    "Those of the caller's places that agents could no longer use in a conversation if this member joined it.",
  who: "member",
  input: Change,
  output: z.object({
    narrows: z.array(z.object({ id: Id, kind: z.enum(PLACE_KINDS), name: z.string() })),
    joined: z.boolean().describe("They are in it already"),
  }),
  async run({ ctx, me, scope }, { conversation, member }) {
    const place = await accessConversation(scope, conversation);
    const invited = await accessPrincipal(ctx, me, member, JOINERS);
    const [lost, joined] = await Promise.all([lostByInviting(ctx, scope, place, invited), isIn(ctx, place, invited)]);
    return {
      narrows: lost.map(({ id, kind, name }) => ({ id, kind, name })).sort((a, b) => a.name.localeCompare(b.name)),
      joined,
    };
  },
});

/** So that a new member's sidebar is not empty. They could read it anyway, which a guest cannot. */
export const joinGeneral = newcomerArrived.on(async (ctx, { person }) => {
  for (const place of await scopeOf(ctx, person.id).named("general", ["public"])) {
    if (!place.archived && !(await isMirror(ctx, place))) await addMember(ctx, place, person, null);
  }
});

export const invite = operation({
  name: "conversations.invite",
  description: "Adds a person, a team or an agent to a channel. Invite yourself to join a public one.",
  who: "person",
  writes: true,
  input: Change,
  output: OneConversation,
  async run(call, { conversation, member }) {
    const { ctx, me, scope } = call;
    const place = await accessConversation(scope, conversation);
    needToInvite(me, place);
    const invited = await accessPrincipal(ctx, me, member, JOINERS);
    if (invited.kind !== "agent") await needUnmirrored(ctx, place);
    await addMember(ctx, place, invited, me.id);
    return presentConversation(call, place.id);
  },
});

export const remove = operation({
  name: "conversations.remove",
  description: "Takes a person, a team or an agent out of a channel. Anyone may remove themselves.",
  who: "person",
  writes: true,
  input: Change,
  output: OneConversation,
  async run(call, { conversation, member }) {
    const { ctx, me, scope } = call;
    const place = await accessConversation(scope, conversation);
    const leaving = await accessPrincipal(ctx, me, member, JOINERS);
    if (place.kind === "dm") throw invalid("A DM keeps its people.");
    if (leaving.kind !== "agent") await needUnmirrored(ctx, place);
    needToRemove(me, place, leaving);

    const before = await presentConversation(call, place.id);
    await removeMember(ctx, place, leaving, me.id);
    return { conversation: { ...before.conversation, joined: before.conversation.joined && leaving.id !== me.id } };
  },
});
