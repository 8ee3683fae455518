import { principalById } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { type EarshotError, NotFound } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import type { StoredMessage } from "../../workspace/messages/message.ts";
import { postMessage } from "../../workspace/messages/post.ts";
import { withCitations } from "./citations.ts";
import { announceTurn, deleteSteps, notesOf, putTurn, type TurnRow, turnRow, updateTurn } from "./store.ts";

export interface Ending {
  state: "done" | "failed";
  /** Without it, the reply is whatever had been streamed. */
  text?: string;
  notice?: string;
}

/** A subscriber may set `reply.wanted` to false, as a routine does whose answer has not changed. */
export const turnEnding = event("turn.ending").of<{
  turn: TurnRow;
  state: Ending["state"];
  notice?: string;
  reply: { text: string; wanted: boolean };
}>();
export const turnEnded = event("turn.ended").of<{ turn: TurnRow; reply?: StoredMessage }>();

/** What a turn says, from what is stored of it: its text with its citations, and the server's notices. */
async function replyOf(ctx: Context, row: TurnRow, { state, text, notice }: Partial<Ending>) {
  const { references, cards, ...notes } = notesOf(row);
  const notices = notice ? [...new Set([...notes.notices, notice])] : notes.notices;
  const { citations, ...written } = withCitations((text ?? row.draft).trim(), references);
  const some = <Item>(list: Item[]) => (list.length ? list : undefined);
  const [asker, author] = await Promise.all([principalById(ctx, row.asker), principalById(ctx, row.agent)]);
  const turn = { id: row.id, asker: asker.handle, failed: state === "failed" };
  return {
    conversation: row.conversation,
    thread: row.thread,
    text: written.text,
    sourceSet: row.source_set,
    author,
    extras: { turn, citations: some(citations), notices: some(notices), cards: some(cards) },
  };
}

/** Posts a turn's reply, given its id or its row as this transaction has it. One that has ended is left alone. */
export function endTurn(ctx: Context, turn: string | TurnRow, ending: Ending): Promise<void> {
  const { state, notice } = ending;
  return ctx.db.atomically(async () => {
    const row = typeof turn === "string" ? await turnRow(ctx, turn) : turn;
    if (row.ended_at !== null) return;
    const message = await replyOf(ctx, row, ending);
    const answer = { text: message.text, wanted: true };
    await turnEnding.emit(ctx, { turn: row, state, notice, reply: answer });
    const reply = answer.wanted ? await postMessage(ctx, { ...message, text: answer.text }) : undefined;

    const ended = {
      ...row,
      state,
      brief: null,
      draft: "",
      progress: "",
      reply: reply?.id ?? null,
      ended_at: Date.now(),
    };
    await putTurn(ctx.db, ended);
    await deleteSteps(ctx.db, { turn: row.id });
    await announceTurn(ctx, ended);
    await turnEnded.emit(ctx, { turn: ended, reply });
  });
}

export const failTurn = (ctx: Context, id: string, notice: string) => endTurn(ctx, id, { state: "failed", notice });

/** For a refusal that trying again would only repeat. */
export function failTurnWith(ctx: Context, id: string, refusal: EarshotError) {
  const lostAccess = "Stopped: the asker or the agent can no longer read this conversation.";
  return failTurn(ctx, id, refusal instanceof NotFound ? lostAccess : refusal.message);
}

/** Sets a turn waiting, with a reply for the meantime if it has anything to say. */
export async function parkWithReply(ctx: Context, id: string, words: Pick<Ending, "text" | "notice">) {
  const row = await turnRow(ctx, id);
  const message = await replyOf(ctx, row, words);
  const reply = message.text || words.notice ? (await postMessage(ctx, message)).id : row.reply;
  const [parked] = await updateTurn(ctx.db, { ...row, state: "waiting", draft: "", progress: "", reply });
  if (parked) await announceTurn(ctx, parked);
}
