import { mayAsk } from "../../access/ownership.ts";
import { saveSources } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { forbidden } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import { newId } from "../../platform/ids.ts";
import type { Agent } from "../definitions/agents.ts";
import { runTurn } from "./job.ts";
import { announceTurn, countWake, insertTurn, NO_NOTES, type Notes, notesOf, putTurn, type TurnRow } from "./store.ts";
import { auditTurn } from "./turn.ts";

export const runtimeTurnStarted = event("turn.started.runtime").of<{ turn: TurnRow }>();
export const runtimeTurnWoken = event("turn.woken.runtime").of<{ turn: TurnRow }>();

export interface NewTurn extends Partial<Pick<TurnRow, "thread" | "message" | "brief" | "task" | "hops">> {
  agent: Agent;
  asker: string;
  conversation: string;
  /** What the brief was drawn from. */
  sources?: Iterable<string>;
  notes?: Partial<Notes>;
}

/** Starts a turn in the current transaction, so that it exists exactly when its cause does. */
export function startTurn(ctx: Context, { agent, sources = [], notes, ...given }: NewTurn): Promise<TurnRow> {
  const id = newId("turn");
  const { asker, conversation, thread = null, message = null, brief = null, task = id, hops = 0 } = given;
  const read = [...new Set([conversation, ...sources])];
  return ctx.db.atomically(async () => {
    if (!mayAsk(agent, asker, conversation))
      throw forbidden(`@${agent.handle} answers only its operator, in its own conversation.`);
    const row: TurnRow = {
      id,
      agent: agent.id,
      revision: agent.revision,
      asker,
      conversation,
      thread,
      message,
      brief,
      task,
      hops,
      state: "running",
      wakes: 0,
      draft: "",
      progress: "",
      reply: null,
      started_at: Date.now(),
      ended_at: null,
      source_set: await saveSources(ctx, read),
      notes: JSON.stringify({ ...NO_NOTES, ...notes, ...(agent.runtime && { runtime: true, heardOthers: true }) }),
    };
    await insertTurn(ctx.db, row);
    await auditTurn(ctx, row, { action: "turn.started", read });
    await announceTurn(ctx, row);
    await (agent.runtime
      ? runtimeTurnStarted.emit(ctx, { turn: row })
      : runTurn.enqueue(ctx, { turn: id }, { lane: row.asker }));
    return row;
  });
}

/** Something that a turn waits for has been settled. It looks again at each call that has no result. */
export function wakeTurn(ctx: Context, id: string): Promise<void> {
  const { db } = ctx;
  return db.atomically(async () => {
    const [row] = await countWake(db, { id });
    if (row?.state === "waiting") {
      await putTurn(db, { ...row, state: "running" });
      await announceTurn(ctx, row);
    }
    if (row && notesOf(row).runtime) await runtimeTurnWoken.emit(ctx, { turn: row });
    else if (row?.state === "waiting") await runTurn.enqueue(ctx, { turn: id }, { lane: row.asker });
  });
}
