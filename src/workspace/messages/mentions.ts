import { sql } from "kysely";
import { findPrincipals } from "../../access/directory.ts";
import { isPerson, type Principal, peopleIn } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { notify } from "../notifications/notify.ts";
import { messagePosted } from "./events.ts";
import { fullText, pathTo } from "./message.ts";

const MOST_MENTIONS = 50;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;
// Not after a Latin word character, a dot or a slash: those are email addresses and URLs.
const MENTION = /(?<![\w./@])@([a-z0-9](?:[a-z0-9_-]{0,78}[a-z0-9])?)/gi;

export function handlesIn(text: string): string[] {
  if (!text.includes("@")) return [];
  const handles = Array.from(text.replace(CODE, " ").matchAll(MENTION), ([, handle = ""]) => handle.toLowerCase());
  return [...new Set(handles)].slice(0, MOST_MENTIONS);
}

/** An agent's mention wakes no one. */
export const mentionedIn = async (ctx: Context, author: Principal, text: string) =>
  isPerson(author) ? findPrincipals(ctx, author, handlesIn(text), ["person", "team", "agent", "everyone"]) : [];

const nextAuthor = (thread: unknown, after: unknown) => sql`(
  select author from messages where stream = ${thread} and stream != conversation and author > ${after}
  order by author limit 1)`;

// It steps from one author to the next, so a long thread costs no more than those who are in it.
const inThread = prepared(
  (_, $: Slots<{ thread: string }>) => sql<{ id: string }>`
    with recursive authors (id) as (
      select ${nextAuthor($.thread, sql`''`)}
      union all select ${nextAuthor($.thread, sql`authors.id`)} from authors where authors.id is not null)
    select id from (select id from authors union select author from messages where id = ${$.thread}) involved
    where (select kind from principals where id = involved.id) = 'person'`,
);

const namedIn = prepared((db, $: Slots<{ conversation: string }>) =>
  db
    .selectFrom("grants as g")
    .crossJoin("principals as p")
    .select("p.id")
    .where("g.place", "=", $.conversation)
    .whereRef("p.id", "=", "g.principal")
    .where("p.kind", "=", "person"),
);

/** Tells those who were mentioned, those who take part in the thread or the DM, and those who want every message. */
export const notifyOfMessage = messagePosted.on(async (ctx, { message, mentioned, followers, inDm }) => {
  const { id, conversation, thread, author, sourceSet } = message;
  const text = fullText(message);
  const notice = { place: conversation, subject: id, thread, actor: author, text, sourceSet, path: pathTo(message) };

  const addressed = mentioned.filter(({ kind }) => kind !== "agent").map(({ id }) => id);
  const named = new Set(addressed.length ? await peopleIn(ctx, addressed) : []);
  if (named.size) await notify(ctx, [...named], { ...notice, kind: "mention" });

  const involved = thread ? await inThread(ctx.db, { thread }) : inDm ? await namedIn(ctx.db, { conversation }) : [];
  const others = involved.map(({ id }) => id).filter((id) => id !== author && !named.has(id));
  if (others.length) await notify(ctx, others, { ...notice, kind: message.turn ? "answer" : thread ? "reply" : "dm" });

  const told = new Set([author, ...named, ...others]);
  const following = followers.filter((id) => !told.has(id));
  if (following.length) await notify(ctx, following, { ...notice, kind: "message" });
});
