import type { Context } from "../../platform/context.ts";
import { EarshotError, invalid, NotFound } from "../../platform/errors.ts";
import { job } from "../../platform/jobs.ts";
import { askDecision } from "../decisions/ask.ts";
import { callTool, MOST_CALLS, toolsOf } from "../tools/gate.ts";
import { declarationOf } from "../tools/tool.ts";
import { failTurnWith, parkWithReply } from "../turns/ending.ts";
import { runtimeTurnWoken } from "../turns/start.ts";
import type { Call, Result, Transcript } from "../turns/transcript.ts";
import { type Turn, TurnOver } from "../turns/turn.ts";
import { queueLeg } from "./legs.ts";
import { send } from "./mail.ts";
import { legOf } from "./queries.ts";
import { inOrder, loadTurn, needClearance, pool, transcriptOf } from "./session.ts";

const WAITS: Result = {
  type: "text",
  value: JSON.stringify({
    waiting: true,
    next: "A person has to answer first. Say so and finish: you will be run again with the outcome.",
  }),
};

export async function toolsOfTurn(ctx: Context, id: string) {
  return (await toolsOf(await loadTurn(ctx, id))).map(declarationOf);
}

const throughGate = (turn: Turn, transcript: Transcript, call: Call, more?: () => Promise<void>) =>
  callTool(turn, call, async (result) => {
    await transcript.addResult(call, result);
    await pool(turn);
    await more?.();
  });

/** A runtime's call is a step of its turn like a model's, and goes through the same gate. */
export function callAsRuntime(ctx: Context, id: string, toolName: string, input: unknown): Promise<Result> {
  return inOrder(ctx, id, async () => {
    const turn = await loadTurn(ctx, id);
    await needClearance(turn);
    const transcript = await transcriptOf(turn);
    const index = transcript.steps.length;
    if (index >= MOST_CALLS) throw invalid(`A turn makes at most ${MOST_CALLS} calls. Answer with what you have.`);
    const content = [{ type: "tool-call" as const, toolCallId: `${index}`, toolName, input }];
    await transcript.addStep({ content, malformed: [] });

    const call = transcript.calls(index)[0] as Call;
    await throughGate(turn, transcript, call);
    await needClearance(turn);
    const result = transcript.resultOf(call);
    if (!result) await ctx.db.updateTable("runtime_legs").set({ waited: 1 }).where("turn", "=", id).execute();
    return result ?? WAITS;
  }).catch((error) => {
    throw error instanceof TurnOver ? new EarshotError("unauthenticated", "This turn has ended.") : error;
  });
}

/** Runs the calls that were waiting, tells the runtime how each ended, and resumes the turn once none is left. */
export const settleCalls = job<{ turn: string }>({
  name: "runtimes.settle",
  concurrency: 20,
  run: (ctx, { turn: id }) =>
    inOrder(ctx, id, async () => {
      if (!(await legOf(ctx.db, { turn: id })).length) return;
      const turn = await loadTurn(ctx, id);
      const transcript = await transcriptOf(turn);
      for (const call of transcript.unanswered()) {
        const type = call.toolName === askDecision.name ? "decision.ruled" : "approval.resolved";
        await throughGate(turn, transcript, call, () => send(ctx, turn.agent.id, type, id, { call: call.key }));
      }
      await ctx.db.atomically(async () => {
        const [leg] = await legOf(ctx.db, { turn: id });
        if (leg?.state !== "parked") return;
        if (transcript.unanswered().length) await parkWithReply(ctx, id, { text: "" });
        else await queueLeg(ctx, id, leg.runtime, leg.number + 1);
      });
    }).catch((error) => {
      if (error instanceof NotFound) return failTurnWith(ctx, id, error);
      if (!(error instanceof TurnOver)) throw error;
    }),
});

export const settleWhenWoken = runtimeTurnWoken.on((ctx, { turn }) => settleCalls.enqueue(ctx, { turn: turn.id }));
