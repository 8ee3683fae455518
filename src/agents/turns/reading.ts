import type { Place } from "../../access/places.ts";
import { principalsById } from "../../access/principals.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { kindOfCard } from "../../workspace/messages/cards.ts";
import type { StoredMessage } from "../../workspace/messages/message.ts";
import { withoutCitations } from "./citations.ts";
import { notesOf } from "./store.ts";
import type { Turn } from "./turn.ts";

const PLACEHOLDER = "(An answer that is not available here.)";

/** A generous guess that holds for CJK text too. */
export const tokensIn = (text: string) => Math.ceil(Buffer.byteLength(text) / 3);

export const cut = (text: string, longest: number) =>
  text.length > longest ? `${text.slice(0, longest)}\n(Cut here: ${text.length - longest} more characters.)` : text;

export interface ReadMessage extends StoredMessage {
  /** False if all that the model gets is the placeholder. */
  shown: boolean;
}

/** The last is kept whatever its size. */
function latestWithin<Each>(all: Each[], sizeOf: (each: Each) => number, tokens: number, pinFirst: boolean): Each[] {
  const [pinned, rest] = [all.slice(0, Number(pinFirst)), all.slice(Number(pinFirst))];
  let room = tokens - (pinned[0] ? sizeOf(pinned[0]) : 0);
  const from = rest.findLastIndex((each, index) => {
    room -= sizeOf(each) + 10;
    return room < 0 && index < rest.length - 1;
  });
  return [...pinned, ...rest.slice(from + 1)];
}

/** As many of the latest messages as fit in `tokens`, as a model may see them. The first is kept if `pinFirst`. */
export async function readMessages(
  turn: Turn,
  place: Place,
  messages: StoredMessage[],
  tokens: number,
  pinFirst = false,
) {
  const all = messages
    .filter(({ deleted, divider }) => !deleted && !divider)
    .map((message) => ({
      ...message,
      place: place.id,
      text: cut(withoutCitations(message.text, message.citations), tokens),
    }));

  let fitted = all;
  const read = new Set(
    await turn.read(all, (inScope) => {
      const shown = new Set(inScope);
      // A hidden answer takes the room of its placeholder, so that its length shapes nothing.
      fitted = latestWithin(
        all,
        (message) => tokensIn(shown.has(message) ? message.text : PLACEHOLDER),
        tokens,
        pinFirst,
      );
      return fitted;
    }),
  );
  await noteVoices(
    turn,
    // An approval's card holds only the server's words.
    [...read].filter(({ text, cards = [] }) => text || cards.some(({ kind }) => kind !== "approval")),
  );
  const result: ReadMessage[] = [];
  for (const message of fitted) {
    result.push({
      ...message,
      shown: read.has(message),
      text: read.has(message) ? await withCards(turn, message) : PLACEHOLDER,
    });
  }
  return { messages: result, leftOut: fitted.length < all.length };
}

async function withCards({ ctx, scope }: Turn, { text, cards = [] }: StoredMessage): Promise<string> {
  const lines = [text];
  for (const { kind, id } of cards) {
    const cardKind = kindOfCard(ctx, kind);
    const card = await cardKind?.present(ctx, scope, id);
    if (cardKind && card) lines.push(`(${cardKind.describe(card)})`);
  }
  return lines.filter(Boolean).join("\n");
}

/** Notes whether these messages hold anyone's words but the asker's, which ends a standing share. */
export async function noteVoices(turn: Turn, messages: readonly { id: string; author: string | null }[]) {
  const others = messages.filter(({ author }) => author !== turn.asker.id);
  if (!others.length || turn.notes.heardOthers) return;
  const authors = await principalsById(
    turn.ctx,
    others.map(({ author }) => author ?? ""),
  );
  if (others.some(({ author }) => authors.get(author ?? "")?.kind !== "agent")) turn.notes.heardOthers = true;
  else {
    const replies = turn.ctx.db
      .selectFrom("turns")
      .selectAll()
      .where("reply", "in", itemsOf(others.map(({ id }) => id)));
    const own = (await replies.execute()).filter((row) => row.asker === turn.asker.id && !notesOf(row).heardOthers);
    turn.notes.heardOthers = own.length < others.length;
  }
}
