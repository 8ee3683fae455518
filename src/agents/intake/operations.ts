import { z } from "zod";
import { audit } from "../../access/audit/log.ts";
import { accessPrincipal } from "../../access/directory.ts";
import { needToListen } from "../../access/intake.ts";
import { type Call, operation } from "../../access/operation.ts";
import { needToManage } from "../../access/ownership.ts";
import { handlesOf, principalById } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { invalid } from "../../platform/errors.ts";
import { newId } from "../../platform/ids.ts";
import { Done, HandleRef } from "../../platform/shapes.ts";
import { accessConversation, announceChange, ConversationRef } from "../../workspace/conversations/conversations.ts";
import { postMessage } from "../../workspace/messages/post.ts";
import { hear, listenerIn, stopListening } from "./listening.ts";
import type { Listener } from "./tables.ts";

const Where = z.strictObject({ conversation: ConversationRef });

async function managed({ ctx, me, scope }: Call, reference: string) {
  const { id } = needToManage(me, await accessConversation(scope, reference));
  return { conversation: id, listener: await listenerIn(ctx, id) };
}

/** In the channel itself, so that it also reaches those who read it in Slack, where there is no header. */
const tell = async (ctx: Context, { conversation, agent }: Listener, text: string) =>
  postMessage(ctx, { conversation, author: await principalById(ctx, agent), text: "", extras: { notices: [text] } });

const get = operation({
  name: "listening.get",
  description: "Which agent listens in a channel, if any, and the team that its requests go to.",
  who: "person",
  input: Where,
  output: z.object({
    listening: z
      .object({
        agent: z.string(),
        team: z.string(),
        by: z.string(),
        everyMinutes: z.number(),
        dailyUsd: z.number(),
        problem: z.string().nullable(),
      })
      .nullable(),
  }),
  async run({ ctx, scope }, { conversation }) {
    const listener = await listenerIn(ctx, (await accessConversation(scope, conversation)).id);
    if (!listener) return { listening: null };
    const handleOf = await handlesOf(ctx, [listener], "agent", "team", "asker");
    const { agent, team, asker, every_minutes, daily_cents, problem } = listener;
    const who = { agent: handleOf(agent), team: handleOf(team), by: handleOf(asker) };
    return { listening: { ...who, everyMinutes: every_minutes, dailyUsd: daily_cents / 100, problem } };
  },
});

const start = operation({
  name: "listening.start",
  description:
    "Lets an agent file requests from what people post in a channel from now on, and shares that with a team.",
  who: "member",
  writes: true,
  input: Where.extend({
    agent: HandleRef,
    team: HandleRef,
    everyMinutes: z.number().int().min(1).max(1440).default(10),
    dailyUsd: z.number().min(0).max(1000).default(1),
  }),
  output: Done,
  async run(call, input) {
    const { ctx, me } = call;
    const { conversation, listener: before } = await managed(call, input.conversation);
    const agent = await accessPrincipal(ctx, me, input.agent, ["agent"]);
    const team = await accessPrincipal(ctx, me, input.team, ["team"]);
    const same = before?.agent === agent.id && before.team === team.id;
    const listener = {
      id: same ? before.id : newId("listener"),
      conversation,
      agent: agent.id,
      team: team.id,
      asker: me.id,
      every_minutes: input.everyMinutes,
      daily_cents: Math.round(input.dailyUsd * 100),
      problem: null,
    };
    await needToListen(ctx, listener);
    if (before && !same) await stopListening(ctx, before);
    await ctx.db
      .insertInto("listeners")
      .values(listener)
      .onConflict((row) => row.column("id").doUpdateSet(listener))
      .execute();
    await audit(ctx, {
      action: "listening.started",
      by: me.id,
      agent: agent.id,
      place: conversation,
      detail: { team: team.handle },
    });
    if (!same)
      await tell(
        ctx,
        listener,
        `@${me.handle} has let @${agent.handle} listen here. What people post from now on may go into requests that @${team.handle} reads.`,
      );
    await announceChange(ctx, conversation);
    return {};
  },
});

const stop = operation({
  name: "listening.stop",
  description: "Stops an agent listening. What it has not yet read stays unread.",
  who: "member",
  writes: true,
  input: Where,
  output: Done,
  async run(call, input) {
    const { ctx, me } = call;
    const { listener } = await managed(call, input.conversation);
    if (!listener) return {};
    await stopListening(ctx, listener);
    await audit(ctx, { action: "listening.stopped", by: me.id, agent: listener.agent, place: listener.conversation });
    await tell(ctx, listener, "No agent listens here any more.");
    return {};
  },
});

const check = operation({
  name: "listening.check",
  description: "Has the agent read what is waiting now, and waits until it has.",
  who: "member",
  input: Where,
  output: Done,
  async run(call, input) {
    const { listener } = await managed(call, input.conversation);
    const problem = listener ? await hear(call.ctx, listener, call.ctx.closing, true) : "No agent listens here.";
    if (problem) throw invalid(problem);
    return {};
  },
});

export const listeningOperations = [get, start, stop, check] as const;
