import type { Context } from "../../platform/context.ts";
import { NotFound } from "../../platform/errors.ts";
import { endTurn, parkWithReply, turnEnded } from "../turns/ending.ts";
import { runtimeTurnStarted } from "../turns/start.ts";
import { announceTurn, notesOf } from "../turns/store.ts";
import { send } from "./mail.ts";
import { isOnline } from "./presence.ts";
import { dropLeg, legOf, putLeg, runtimeCalled } from "./queries.ts";
import { loadTurn } from "./session.ts";
import type { LegRow } from "./tables.ts";

export async function queueLeg(ctx: Context, turn: string, runtime: string, number: number) {
  await putLeg(ctx.db, { turn, runtime, number, state: "queued", waited: 0 });
  await send(ctx, runtime, number === 1 ? "turn.started" : "turn.resumed", turn, { leg: number });
  const [row] = await runtimeCalled(ctx.db, { id: runtime });
  if (!row || !isOnline(row))
    await parkWithReply(ctx, turn, { text: "", notice: "This agent is offline. It will get this when it is back." });
}

export const queueFirstLeg = runtimeTurnStarted.on((ctx, { turn }) => queueLeg(ctx, turn.id, turn.agent, 1));

/** With its leg goes its token. */
export const closeLeg = turnEnded.on(async (ctx, { turn }) => {
  const [leg] = notesOf(turn).runtime ? await dropLeg(ctx.db, { turn: turn.id }) : [];
  if (leg?.state === "taken") await send(ctx, leg.runtime, "turn.ended", turn.id);
});

export async function takenLeg({ db }: Context, runtime: string, turn: string): Promise<LegRow> {
  const [leg] = await legOf(db, { turn });
  if (leg?.runtime !== runtime || leg.state !== "taken") throw new NotFound();
  return leg;
}

export async function streamLeg(ctx: Context, { turn: id }: LegRow, draft: string) {
  const turn = await loadTurn(ctx, id);
  await turn.save({ draft, progress: "" });
  await announceTurn(ctx, turn.row);
}

export interface Finish {
  text: string;
  error?: string;
  final: boolean;
}

/** Ends the turn or, if a call had to wait, posts what there is and keeps the turn for its next leg. */
export async function finishLeg(
  ctx: Context,
  leg: LegRow,
  { text, error, final }: Finish,
): Promise<"ended" | "parked"> {
  await (await loadTurn(ctx, leg.turn)).save();
  await putLeg(ctx.db, { ...leg, state: "parked" });
  if (leg.waited && !error && !final) return parkWithReply(ctx, leg.turn, { text }).then(() => "parked");

  // The runtime's words about a failure are its own, so they go in the text and not in the server's notice.
  const failure = error ?? (text.trim() ? undefined : "It gave no answer.");
  const reply = [text, failure].filter(Boolean).join("\n\n");
  await endTurn(
    ctx,
    leg.turn,
    failure ? { state: "failed", text: reply, notice: "The runtime failed." } : { state: "done", text },
  );
  return "ended";
}
