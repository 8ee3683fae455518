import { z } from "zod";
import { type Call, operation } from "../../access/operation.ts";
import { needToBe } from "../../access/ownership.ts";
import { need } from "../../access/scope.ts";
import { sourcesOfCopy } from "../../access/sources.ts";
import { conflict, NotFound } from "../../platform/errors.ts";
import { Id, Timeout } from "../../platform/shapes.ts";
import { accessConversation, ConversationRef, openDm } from "../../workspace/conversations/conversations.ts";
import { accessMessage } from "../../workspace/messages/message.ts";
import { postMessage } from "../../workspace/messages/post.ts";
import { Message, presentMessage } from "../../workspace/messages/present.ts";
import { agentById, isWorking, principalOf } from "../definitions/agents.ts";
import { endTurn } from "./ending.ts";
import { presentTurns, ShownTurn } from "./present.ts";
import { startTurn } from "./start.ts";
import { turnRow, turnsStartedBy } from "./store.ts";
import { settledTurns } from "./waiting.ts";

const Turns = z.object({ turns: z.array(ShownTurn) });
const OneTurn = z.strictObject({ turn: Id });

/** A turn is found through its conversation, and only its asker may steer it. */
async function ownTurn({ ctx, me, scope }: Call, id: string) {
  const row = await turnRow(ctx, id);
  const place = await scope.access(row.conversation);
  needToBe(me, row.asker, "Only its asker can do that.");
  return { row, place };
}

async function questionOf({ ctx, scope }: Call, id: string | null) {
  const question = id ? (await accessMessage(ctx, scope, id)).message : undefined;
  if (!question || question.deleted) throw new NotFound();
  return question;
}

const wait = operation({
  name: "turns.wait",
  description: "The turns that a message started, as soon as none of them is running.",
  who: "person",
  input: z.strictObject({ message: Id, timeoutMs: Timeout }),
  output: Turns,
  async run({ ctx, scope, signal }, { message, timeoutMs }) {
    const { place } = await accessMessage(ctx, scope, message);
    const rows = await settledTurns(ctx, message, timeoutMs, signal);
    // Access may have ended during the wait.
    const [turns] = await Promise.all([presentTurns(ctx, scope, rows), scope.access(place.id)]);
    return { turns };
  },
});

const list = operation({
  name: "turns.list",
  description: "The turns that are running or waiting in a conversation, with what they have written so far.",
  who: "person",
  input: z.strictObject({ conversation: ConversationRef }),
  output: Turns,
  async run({ ctx, scope }, { conversation }) {
    const { id } = await accessConversation(scope, conversation);
    const underWay = ctx.db
      .selectFrom("turns")
      .selectAll()
      .where("conversation", "=", id)
      .where("ended_at", "is", null);
    return { turns: await presentTurns(ctx, scope, await underWay.orderBy("started_at").execute()) };
  },
});

const stop = operation({
  name: "turns.stop",
  description: "Stops a turn, and any that it handed off to. What it had written stays as its reply. For its asker.",
  who: "person",
  writes: true,
  input: OneTurn,
  output: Turns,
  async run(call, { turn }) {
    const { ctx, scope } = call;
    const { row } = await ownTurn(call, turn);
    const chain = row.message
      ? (await turnsStartedBy(ctx.db, { message: row.message })).filter(({ task }) => task === row.task)
      : [row];
    for (const { id } of chain) await endTurn(ctx, id, { state: "done", notice: "Stopped by the asker." });
    return { turns: await presentTurns(ctx, scope, [await turnRow(ctx, turn)]) };
  },
});

const retry = operation({
  name: "turns.retry",
  description: "Asks a turn's question again, in the same place. For its asker.",
  who: "person",
  writes: true,
  input: OneTurn,
  output: Turns,
  async run(call, { turn }) {
    const { ctx, me, scope } = call;
    const { row, place } = await ownTurn(call, turn);
    const { conversation, id: message } = await questionOf(call, row.message);
    const agent = await agentById(ctx, (await turnRow(ctx, row.task)).agent);
    need(place, "write");
    if (!isWorking(agent)) throw conflict(`@${agent.handle} is switched off.`);
    if (
      (await turnsStartedBy(ctx.db, { message })).some((other) => other.agent === agent.id && other.state === "running")
    ) {
      throw conflict(`@${agent.handle} is already working on that.`);
    }
    return {
      turns: await presentTurns(ctx, scope, [
        await startTurn(ctx, { agent, asker: me.id, conversation, thread: row.thread, message }),
      ]),
    };
  },
});

const askPrivately = operation({
  name: "turns.askPrivately",
  description:
    "Asks a turn's question again in its asker's DM with the agent, where only their own access bounds the answer.",
  who: "person",
  writes: true,
  input: OneTurn,
  output: z.object({ message: Message }),
  async run(call, { turn }) {
    const { ctx, me, scope } = call;
    const { row } = await ownTurn(call, turn);
    const question = await questionOf(call, row.message);
    const { text, cards } = question;
    const conversation = await openDm(ctx, [me, principalOf(await agentById(ctx, row.agent))], me.id);
    const sourceSet = await sourcesOfCopy(ctx, question, conversation);
    return {
      message: await presentMessage(
        ctx,
        scope,
        await postMessage(ctx, { conversation, author: me, text, sourceSet, extras: cards && { cards } }),
      ),
    };
  },
});

export const turnOperations = [wait, list, stop, retry, askPrivately] as const;
