import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { invalid } from "../../platform/errors.ts";
import { itemDeleted } from "../items.ts";
import { reviseNotices } from "../notifications/notify.ts";
import { type Item, indexItems, removeItems } from "../search/passages.ts";
import { messageDeleted, messageUpdated, toItsReaders } from "./events.ts";
import { type StoredMessage, storedMessage, timeOf } from "./message.ts";

// Each of these runs in the transaction that loaded its message.

const MOST_EMOJI = 50;

export function searchable(
  message: Pick<StoredMessage, "id" | "conversation" | "sourceSet" | "author" | "text" | "position">,
): Item {
  const { id, conversation, sourceSet, author, text } = message;
  return { kind: "message", id, place: conversation, sourceSet, author, at: timeOf(message), parts: [{ text }] };
}

const update = prepared((db, $: Slots<{ id: string; text: string; deleted: number; extras: string | null }>) =>
  db.updateTable("messages").set({ text: $.text, deleted: $.deleted, extras: $.extras }).where("id", "=", $.id),
);

async function save(ctx: Context, message: StoredMessage) {
  const { id, text, deleted, citations, cards, notices, turn, reactions, replies, editedAt, divider } = message;
  const kept = deleted ? {} : { citations, cards, notices, turn, reactions, editedAt, divider };
  const extras = JSON.stringify({ ...kept, replies: replies || undefined });
  await update(ctx.db, { id, text, deleted: Number(deleted), extras: extras === "{}" ? null : extras });
  if (deleted && !replies)
    await messageDeleted.emit(
      ctx,
      { id, conversation: message.conversation, thread: message.thread },
      { place: message.conversation },
    );
  else await messageUpdated.emit(ctx, { message: id }, toItsReaders(message));
  return message;
}

/** Sends a message to its readers again, after one of its cards has changed. */
export async function refreshMessage(ctx: Context, id: string) {
  const message = await storedMessage(ctx, id);
  if (message && !message.deleted) await messageUpdated.emit(ctx, { message: id }, toItsReaders(message));
  return message;
}

export async function countReplies(ctx: Context, head: StoredMessage | undefined, change: number) {
  if (head) await save(ctx, { ...head, replies: (head.replies ?? 0) + change });
}

export async function editMessage(
  ctx: Context,
  message: StoredMessage,
  text: string,
  editedAt = Date.now(),
): Promise<StoredMessage> {
  const edited = await save(ctx, { ...message, text, editedAt });
  await removeItems(ctx, [message.id]);
  await indexItems(ctx, [searchable(edited)]);
  await reviseNotices(ctx, message.id, text);
  return edited;
}

/** Its text goes for good. If it heads a thread, an empty message keeps the replies reachable. */
export async function deleteMessage(ctx: Context, message: StoredMessage) {
  if (message.deleted) return;
  await save(ctx, { ...message, text: "", deleted: true });
  await removeItems(ctx, [message.id]);
  await itemDeleted.emit(ctx, { item: message.id, cards: message.cards });
  await reviseNotices(ctx, message.id, null);
  if (message.thread) await countReplies(ctx, await storedMessage(ctx, message.thread), -1);
}

export function react(
  ctx: Context,
  message: StoredMessage,
  handle: string,
  emoji: string,
  on: boolean,
): Promise<StoredMessage> {
  const others = (message.reactions?.[emoji] ?? []).filter((each) => each !== handle);
  const entries = Object.entries({ ...message.reactions, [emoji]: on ? [...others, handle] : others });
  const kept = entries.filter(([, people]) => people.length);
  if (kept.length > MOST_EMOJI) throw invalid(`A message takes at most ${MOST_EMOJI} different reactions.`);
  return save(ctx, { ...message, reactions: kept.length ? Object.fromEntries(kept) : undefined });
}
