import { highest } from "../../access/levels.ts";
import { levelsOf } from "../../access/sources.ts";
import { EarshotError } from "../../platform/errors.ts";
import { callModel, type ModelReply } from "../models/call.ts";
import type { Choice, Model } from "../models/choose.ts";
import { callTool, toolsOf } from "../tools/gate.ts";
import { type AnyTool, declarationOf } from "../tools/tool.ts";
import { type Ending, endTurn } from "./ending.ts";
import { tokensIn } from "./reading.ts";
import { respond } from "./responder.ts";
import { announceTurn } from "./store.ts";
import { stream } from "./streaming.ts";
import { Transcript } from "./transcript.ts";
import { levelNotice, type Turn } from "./turn.ts";

export const MOST_STEPS = 24;
const MOST_THREAD_TOKENS = 40_000;

const roomOf = (choice: Choice | { kind: "runtime" }) =>
  choice.kind === "model" ? choice.model.contextTokens - choice.model.outputTokens : 200_000;
const textOf = ({ content }: ModelReply) => content.map((part) => (part.type === "text" ? part.text : "")).join("");

/** Runs a turn until it has replied, or has to wait for someone. It picks up wherever the stored steps end. */
export async function runLoop(turn: Turn, abort: (reason: unknown) => void): Promise<void> {
  const { ctx } = turn;
  const transcript = await Transcript.load(turn, async () =>
    Math.min(roomOf(await turn.model()) / 3, MOST_THREAD_TOKENS),
  );
  if (turn.owesAudit) await ctx.db.atomically(() => turn.audit({ action: "turn.recalled" }));

  for (;;) {
    const wakes = turn.row.wakes;
    for (const call of transcript.unanswered())
      await callTool(turn, call, (result) => transcript.addResult(call, result));
    if (transcript.unanswered().length) {
      if (await park(turn, wakes)) return;
      continue;
    }

    const [choice] = await Promise.all([
      turn.model(),
      transcript.steps.length && turn.scope.access(turn.conversation.id),
    ]);
    if (transcript.steps.length >= MOST_STEPS)
      return end(turn, {
        state: "failed",
        notice: `Stopped at the limit of ${MOST_STEPS} steps. Try a narrower question.`,
      });
    if (choice.kind === "none") {
      return end(turn, {
        state: "done",
        text: "",
        notice: levelNotice(highest((await levelsOf(ctx, turn.sources)).values())),
      });
    }

    const reply: ModelReply =
      choice.kind !== "model"
        ? { content: respond(turn, transcript), malformed: [], cutOff: false }
        : await ask(turn, choice.model, await toolsOf(turn), transcript, abort);
    const text = textOf(reply);
    if (!reply.content.some(({ type }) => type === "tool-call")) {
      if (!text.trim() && !transcript.steps.length)
        throw new EarshotError("model_failed", "The model gave an empty answer. Try again.");
      return end(turn, {
        state: "done",
        text: text.trim() || "Done.",
        notice: reply.cutOff ? "The answer reached the model's length limit." : undefined,
      });
    }

    await transcript.addStep(reply, { draft: text });
  }
}

async function ask(
  turn: Turn,
  model: Model,
  tools: AnyTool[],
  transcript: Transcript,
  abort: (reason: unknown) => void,
) {
  const { ctx, agent, asker, row, signal } = turn;
  const declarations = tools.map(declarationOf);
  const toolTokens = transcript.steps.length ? tokensIn(JSON.stringify(declarations)) : 0;
  const prompt = transcript.prompt(model.contextTokens - model.outputTokens - toolTokens);
  const payer = { agent: agent.id, asker: asker.id, task: row.task, limits: agent.budget };
  const draft = stream(turn, abort);
  turn.notes.model = model.ref;
  try {
    return await callModel(ctx, model, {
      prompt,
      tools: declarations,
      payer,
      signal,
      writesNext: true,
      onText: (text) => draft.write({ draft: text, progress: "" }),
    });
  } finally {
    await draft.end();
  }
}

const end = (turn: Turn, ending: Ending) =>
  turn.ctx.db.atomically(async () => {
    await turn.save();
    await endTurn(turn.ctx, turn.row, ending);
  });

/** Sets the turn waiting, unless something that it waits for was settled since it last looked. */
const park = (turn: Turn, wakes: number) =>
  turn.ctx.db.atomically(async () => {
    await turn.save({ state: "waiting", progress: "" });
    const waits = turn.row.wakes === wakes;
    await (waits ? announceTurn(turn.ctx, turn.row) : turn.save({ state: "running" }));
    return waits;
  });
