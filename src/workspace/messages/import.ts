import { sql } from "kysely";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Rows, rowsOf, type Slots } from "../../platform/database/prepared.ts";
import { announceChange } from "../conversations/conversations.ts";
import { indexItems, storable } from "../search/passages.ts";
import { countReplies, deleteMessage, editMessage, searchable } from "./change.ts";
import { storedMessage } from "./message.ts";
import { advancePosition } from "./post.ts";

export interface Imported {
  id: string;
  thread: string | null;
  position: number;
  author: string;
  text: string;
  editedAt?: number;
  /** "deleted" stays so for good. "awaited" holds the place of a thread's first message until that comes too. */
  state?: "deleted" | "awaited";
}

const awaitedMark = (id: string) => `awaited:${id}`;

/** Follows a later edit or a deletion of a message that is here already. */
async function revise(ctx: Context, { id, text, editedAt = 0, state }: Imported) {
  const stored = await storedMessage(ctx, id);
  if (!stored || stored.deleted) return;
  if (state === "deleted") await deleteMessage(ctx, stored);
  else if (editedAt > (stored.editedAt ?? 0) && text !== stored.text) await editMessage(ctx, stored, text, editedAt);
}

const insert = prepared(
  (db, $: Slots<{ conversation: string; rows: Rows }>) => sql`
    insert into messages (conversation, id, stream, position, author, text, client_id, deleted, extras)
    select ${$.conversation}, value ->> 0, value ->> 1, cast(value ->> 2 as bigint), value ->> 3, value ->> 4,
      value ->> 5, cast(value ->> 6 as integer), value ->> 7
    from ${rowsOf(db, $.rows)}`,
);

/** Those of a batch that are to be written, each once. The others are here already, and may be revised. */
async function sift(ctx: Context, batch: readonly Imported[], replies: Map<string, number>) {
  const ids = itemsOf(batch.map(({ id }) => id));
  const rows = await ctx.db.selectFrom("messages").select(["id", "client_id"]).where("id", "in", ids).execute();
  const isAwaited = new Map(rows.map(({ id, client_id }) => [id, client_id === awaitedMark(id)]));
  const fresh = new Map<string, Imported>();

  for (const each of batch) {
    const { id, state, editedAt } = each;
    if (isAwaited.get(id) && state !== "awaited") {
      replies.set(id, (await storedMessage(ctx, id))?.replies ?? 0);
      await ctx.db.deleteFrom("messages").where("id", "=", id).execute();
      isAwaited.delete(id);
    }
    if (isAwaited.has(id)) {
      if (state === "deleted" || editedAt) await revise(ctx, each);
    } else if (!fresh.has(id) || state === "deleted" || fresh.get(id)?.state === "awaited") fresh.set(id, each);
  }
  return fresh;
}

/**
 * Stores a batch of messages that were written elsewhere, in one transaction. It notifies no one and starts no turn,
 * and what it has stored before it leaves alone. It gives the number that were new.
 */
export function importMessages(ctx: Context, conversation: string, batch: readonly Imported[]): Promise<number> {
  const { db } = ctx;
  return db.atomically(async () => {
    const replies = new Map<string, number>();
    const fresh = await sift(ctx, batch, replies);
    if (!fresh.size) return 0;
    const said = [...fresh.values()].filter(({ state }) => !state);
    for (const { thread } of said) if (thread) replies.set(thread, (replies.get(thread) ?? 0) + 1);

    const rows = Array.from(fresh.values(), ({ id, thread, position, author, text, editedAt, state }) => {
      const extras = JSON.stringify({ replies: replies.get(id) || undefined, editedAt: state ? undefined : editedAt });
      const mark = state === "awaited" ? awaitedMark(id) : null;
      return [
        id,
        thread ?? conversation,
        position,
        author,
        state ? "" : storable(text),
        mark,
        Number(!!state),
        extras === "{}" ? null : extras,
      ];
    });
    await insert(db, { conversation, rows });
    for (const [thread, count] of replies)
      if (!fresh.has(thread)) await countReplies(ctx, await storedMessage(ctx, thread), count);
    if (!said.length) return 0;

    const items = said.flatMap(({ id, author, text, position }) =>
      text ? searchable({ id, conversation, sourceSet: null, author, text, position }) : [],
    );
    await indexItems(ctx, items);
    const position = said.reduce((latest, { position }) => Math.max(latest, position), 0);
    await advancePosition(db, { id: conversation, position, step: 0 });
    await announceChange(ctx, conversation);
    return said.length;
  });
}
