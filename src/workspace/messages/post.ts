import { sql } from "kysely";
import { z } from "zod";
import type { Principal } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { newId } from "../../platform/ids.ts";
import { mirrored } from "../conversations/conversations.ts";
import { followersOf } from "../notifications/alerts.ts";
import { indexItems } from "../search/passages.ts";
import { countReplies, searchable } from "./change.ts";
import { messageCreated, messagePosted, toItsReaders } from "./events.ts";
import { mentionedIn } from "./mentions.ts";
import { type Extras, type StoredMessage, storedMessage } from "./message.ts";

export const LONGEST_MESSAGE = 40_000;
export const MessageText = z
  .string()
  .max(LONGEST_MESSAGE, `A message holds at most ${LONGEST_MESSAGE.toLocaleString("en")} characters`);

export interface NewMessage {
  /** For a message from elsewhere, whose id follows from where it stands there. */
  id?: string;
  conversation: string;
  /** The id of a thread's first message. */
  thread?: string | null;
  author: Principal;
  text: string;
  /** Needed whenever a model wrote the text, or any of its cards. */
  sourceSet?: string | null;
  clientId?: string;
  extras?: Extras;
  /** When it was written, in microseconds, if that was elsewhere. */
  position?: number;
  /** History that is being brought in: it notifies no one and starts no turn. */
  quiet?: boolean;
  /** A person wrote it in Earshot, which a mirror refuses. */
  typedHere?: boolean;
}

export const advancePosition = prepared((db, $: Slots<{ id: string; position: number; step: number }>) =>
  db
    .updateTable("conversations")
    .set({
      last_position: sql`case when last_position < ${$.position} then ${$.position} else last_position + ${$.step} end`,
    })
    .where("id", "=", $.id)
    .returning(["last_position", "mirror", sql<string>`(select kind from places where id = ${$.id})`.as("kind")]),
);

const insert = prepared((db, $: Slots<StoredMessage & { stream: string; clientId?: string; extras?: string }>) =>
  db.insertInto("messages").values({
    id: $.id,
    conversation: $.conversation,
    stream: $.stream,
    position: $.position,
    author: $.author,
    text: $.text,
    source_set: $.sourceSet,
    client_id: $.clientId,
    extras: $.extras,
  }),
);

/** The one way that a new message comes to be. The caller has checked that its author may post there. */
export function postMessage(ctx: Context, input: NewMessage): Promise<StoredMessage> {
  const { conversation, thread = null, author, text, sourceSet = null, clientId, extras, quiet } = input;
  return ctx.db.atomically(async () => {
    const wanted = input.position ?? Date.now() * 1000;
    // Asked together, these cost one round trip.
    const [[advanced], mentioned, followers, head] = await Promise.all([
      advancePosition(ctx.db, { id: conversation, position: wanted, step: input.position ? 0 : 1 }),
      quiet ? [] : mentionedIn(ctx, author, text),
      quiet || thread ? [] : followersOf(ctx, conversation),
      thread ? storedMessage(ctx, thread) : undefined,
    ]);
    const mirror = advanced?.mirror ?? undefined;
    if (mirror && input.typedHere) throw mirrored();
    const position = input.position ?? advanced?.last_position ?? wanted;
    const message = {
      id: input.id ?? newId("message"),
      conversation,
      thread,
      position,
      author: author.id,
      handle: author.handle,
      text,
      sourceSet,
      deleted: false,
      ...extras,
    };

    await insert(ctx.db, {
      ...message,
      stream: thread ?? conversation,
      clientId,
      extras: extras && JSON.stringify(extras),
    });
    if (text) await indexItems(ctx, [searchable(message)]);
    await messageCreated.emit(ctx, { message: message.id, mirror }, toItsReaders(message));
    await countReplies(ctx, head, +1);
    if (!quiet) await messagePosted.emit(ctx, { message, author, mentioned, followers, inDm: advanced?.kind === "dm" });
    return message;
  });
}
