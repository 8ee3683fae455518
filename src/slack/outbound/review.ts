import { sql } from "kysely";
import { accessChanged, placesOf } from "../../access/changes.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { job } from "../../platform/jobs.ts";
import { storedMessage } from "../../workspace/messages/message.ts";
import { installation } from "../installation.ts";
import { applySnapshot, knownChannel } from "../mirror/channels.ts";
import type { ChannelRow, PostRow } from "../tables.ts";
import { digestOfCards, judgeFitness, seenByAll } from "./fitness.ts";
import { wakeOutbox } from "./outbox.ts";

const touch = prepared((db, $: Slots<{ ids: readonly string[] }>) =>
  db
    .updateTable("slack_posts")
    .set((row) => ({ pending: row("pending", "+", 1) }))
    .where("id", "in", itemsOf($.ids)),
);

export const touchPosts = (ctx: Context, conversation: string, ids: readonly string[]) =>
  ctx.db.atomically(async () => {
    await touch(ctx.db, { ids });
    await wakeOutbox(ctx, conversation);
  });

async function cardsChanged(ctx: Context, { message, conversation, cards }: PostRow): Promise<boolean> {
  const stored = cards && (await storedMessage(ctx, message));
  const shown = stored && (await seenByAll(ctx, conversation, stored));
  return Boolean(shown && digestOfCards(shown) !== cards);
}

async function reviewChannel(ctx: Context, conversation: string) {
  const channel = (await knownChannel(ctx, conversation)) as ChannelRow;
  const ofChannel = ctx.db.selectFrom("slack_posts").selectAll().where("conversation", "=", conversation);
  const posts = await ofChannel.execute();
  const { audience, fitnessOf } = await judgeFitness(
    ctx,
    channel,
    posts.map(({ source_set }) => source_set),
  );
  const due: string[] = [];
  const stillFit: string[] = [];
  for (const post of posts) {
    const fitness = fitnessOf(post);
    const stands = fitness === "fit" && !post.hidden;
    // One that is on its way may have been judged before the change.
    if (post.pending || fitness === (post.hidden ? "fit" : "unfit") || (stands && (await cardsChanged(ctx, post))))
      due.push(post.id);
    else if (stands && post.audience !== audience) stillFit.push(post.id);
  }
  if (due.length) await touchPosts(ctx, conversation, due);
  if (stillFit.length)
    await ctx.db.updateTable("slack_posts").set({ audience }).where("id", "in", itemsOf(stillFit)).execute();
}

/** The channels with a post that is in this place, or drew on it or on something inside it. */
const touchedBy = prepared(
  (_, $: Slots<{ place: string }>) => sql<{ conversation: string }>`
    select conversation from slack_posts where conversation = ${$.place}
    union select post.conversation
    from (select id from places where id = ${$.place} or parent = ${$.place}) x cross join source_sets s cross join slack_posts post
    where s.place = x.id and post.source_set = s.id`,
);

/** Finds the posts that must become placeholders, or can come back, after a change to one place or to any. */
export const review = job<string | null>({
  name: "slack.review",
  attempts: 12,
  async run(ctx, place) {
    const { db } = ctx;
    const withPosts = db
      .selectFrom("slack_channels as c")
      .select("conversation")
      .where(({ exists, selectFrom }) =>
        exists(selectFrom("slack_posts as post").select("id").whereRef("post.conversation", "=", "c.conversation")),
      );
    const affected = place ? await touchedBy(db, { place }) : await withPosts.execute();
    for (const { conversation } of affected) await reviewChannel(ctx, conversation);
  },
});

export const reviewAll = (ctx: Context) => review.enqueue(ctx, null, { key: "all" });

/** A person's role or suspension here decides how the channels that they read in Slack are mirrored. */
export const regrant = job({
  name: "slack.regrant",
  async run(ctx) {
    for (const { conversation } of await ctx.db.selectFrom("slack_channels").select("conversation").execute()) {
      await ctx.db.atomically(async () => applySnapshot(ctx, (await knownChannel(ctx, conversation)) as ChannelRow));
    }
  },
});

export const reviewOnAccessChange = accessChanged.on(async (ctx, { people, signedOut, ...change }) => {
  if (signedOut || !(await installation.get(ctx))) return;
  if (people) await regrant.enqueue(ctx, null, { key: "all" });
  const [place, another] = placesOf(change);
  await (place && !another ? review.enqueue(ctx, place, { key: place }) : reviewAll(ctx));
});
