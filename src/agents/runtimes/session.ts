import { saveSources, sourcesIn } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { EarshotError } from "../../platform/errors.ts";
import { oneAtATime } from "../../platform/one-at-a-time.ts";
import { turnRow } from "../turns/store.ts";
import { Transcript } from "../turns/transcript.ts";
import { Turn } from "../turns/turn.ts";
import { growSources, runtimeCalled } from "./queries.ts";

const THREAD_TOKENS = 30_000;

/** One thing at a time for each turn, since its steps are numbered. */
export const inOrder = oneAtATime();

/** Makes all that the runtime has ever read a source of this turn, and all that this turn has read one of its own. */
export function pool(turn: Turn): Promise<void> {
  const { ctx, agent, sources } = turn;
  return ctx.db.atomically(async () => {
    const [runtime] = await runtimeCalled(ctx.db, { id: agent.id });
    const known = await sourcesIn(ctx, runtime?.source_set);
    for (const source of known) sources.add(source);
    if (sources.size > known.length)
      await growSources(ctx.db, { id: agent.id, sourceSet: await saveSources(ctx, sources) });
  });
}

export async function loadTurn(ctx: Context, id: string): Promise<Turn> {
  const turn = await Turn.load(ctx, await turnRow(ctx, id), ctx.closing);
  await pool(turn);
  return turn;
}

/** Call it before anything that the turn holds goes to the runtime. */
export async function needClearance(turn: Turn) {
  if ((await turn.model()).kind !== "none") return;
  throw new EarshotError(
    "level_not_cleared",
    "This runtime is not cleared for the level of this conversation, or of something that it read before.",
    403,
  );
}

export const transcriptOf = (turn: Turn) => Transcript.load(turn, () => THREAD_TOKENS);
