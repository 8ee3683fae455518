import { z } from "zod";
import { operationsOf, perform } from "../../access/operation.ts";
import { needToBe } from "../../access/ownership.ts";
import { isActive, type Person, principalById } from "../../access/principals.ts";
import { scopeOf } from "../../access/scope.ts";
import { sourcesOfCopy } from "../../access/sources.ts";
import { agentById, principalOf } from "../../agents/definitions/agents.ts";
import { turnRow } from "../../agents/turns/store.ts";
import type { Context } from "../../platform/context.ts";
import { EarshotError, forbidden, NotFound } from "../../platform/errors.ts";
import { accessMessage } from "../../workspace/messages/message.ts";
import { postMessage } from "../../workspace/messages/post.ts";
import { presentMessage } from "../../workspace/messages/present.ts";
import type { Slack } from "../api.ts";
import { isRefusal } from "../faults.ts";
import { knownUsers } from "../mirror/people.ts";
import { directChannel } from "../mirror/refresh.ts";
import { openPress, type Part, type Press, partsOf } from "../outbound/blocks.ts";
import { ASK_PRIVATELY, renderMessage, SHOW_ME } from "../outbound/render.ts";
import { whisper } from "../outbound/whisper.ts";
import { SlackId, Ts } from "../shapes.ts";
import { escaped } from "../text/to-slack.ts";
import { inviteAgents } from "./address.ts";
import { handler } from "./handler.ts";

async function showMe(ctx: Context, me: Person, id: string): Promise<Part[]> {
  const scope = scopeOf(ctx, me.id);
  const shown = await presentMessage(ctx, scope, (await accessMessage(ctx, scope, id)).message);
  if (shown.hidden) throw forbidden("This draws on something that you cannot read.");
  return renderMessage(ctx, shown, false);
}

/** Asks a turn's question again in its asker's DM with the app, where only their own access bounds the answer. */
async function askPrivately(ctx: Context, slack: Slack, me: Person, id: string): Promise<Part[]> {
  const scope = scopeOf(ctx, me.id);
  const turn = await turnRow(ctx, id);
  await scope.access(turn.conversation);
  needToBe(me, turn.asker, "Only its asker can do that. Write to the app to ask for yourself.");
  const question = turn.message ? (await accessMessage(ctx, scope, turn.message)).message : undefined;
  const dm = await directChannel(ctx, slack, me.id);
  if (!question || question.deleted || !dm) throw new NotFound();

  const { conversation } = dm;
  const agent = principalOf(await agentById(ctx, turn.agent));
  const text = question.text.includes(`@${agent.handle}`) ? question.text : `@${agent.handle} ${question.text}`;
  await ctx.db.atomically(async () => {
    const asked = ctx.db
      .selectFrom("messages")
      .select("id")
      .where("author", "=", me.id)
      .where("conversation", "=", conversation);
    if (await asked.where("client_id", "=", id).executeTakeFirst()) return;
    await inviteAgents(ctx, conversation, [agent], me.id);
    const sourceSet = await sourcesOfCopy(ctx, question, conversation);
    await postMessage(ctx, { conversation, author: me, text, sourceSet, clientId: id });
  });
  return partsOf("Asked in your DM with the app.");
}

/** Does what a control stands for, as the person who used it, and gives what to tell them alone. */
async function carryOut(
  ctx: Context,
  slack: Slack,
  user: string,
  press: Press | undefined,
  typed?: string,
): Promise<Part[]> {
  const linked = (await knownUsers(ctx, [user])).get(user);
  if (!linked?.active || !isActive(linked)) throw forbidden("Your Slack account is linked to no one in Earshot.");
  const person = (await principalById(ctx, linked.person)) as Person;
  if (press?.operation === SHOW_ME) return showMe(ctx, person, String(press.input.message));
  if (press?.operation === ASK_PRIVATELY) return askPrivately(ctx, slack, person, String(press.input.turn));

  const operation = press && operationsOf(ctx).get(press.operation);
  if (!operation) throw forbidden("That control no longer works. Use the web app.");
  const input = press.field ? { ...press.input, [press.field]: typed } : press.input;
  await perform(ctx, operation, { kind: "person", person, credential: `slack:${user}` }, input);
  return [];
}

const Pressed = z.object({
  user: z.object({ id: SlackId }),
  container: z.object({ channel_id: SlackId, thread_ts: Ts.optional() }),
  actions: z.tuple([z.object({ type: z.string(), action_id: z.string(), value: z.string().nullish() })], z.unknown()),
});

export const onPress = handler(Pressed, async (ctx, slack, { user, container, actions: [action] }) => {
  const value = action.value ?? "";
  const press = openPress(ctx, action.type === "button" ? value : action.action_id);
  const reply = await carryOut(ctx, slack, user.id, press, value).catch((error) => {
    if (error instanceof EarshotError) return partsOf(escaped(error.message));
    throw error;
  });
  const to = { channel: container.channel_id, user: user.id, thread_ts: container.thread_ts };
  // Someone who reads a public channel without joining it can press, and cannot be whispered to.
  await whisper(ctx, slack, to, reply).catch((error) => isRefusal(error) || Promise.reject(error));
});
