import { sourcesIn } from "../../access/sources.ts";
import { agentPosting } from "../../agents/actions/post-message.ts";
import { approvalFlagged, approvalRow, footingOf } from "../../agents/approvals/approvals.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { conflict } from "../../platform/errors.ts";
import { job } from "../../platform/jobs.ts";
import { messageCreated, messageDeleted, messagePosted, messageUpdated } from "../../workspace/messages/events.ts";
import { storedMessage } from "../../workspace/messages/message.ts";
import { connectedSlack } from "../api.ts";
import { installation } from "../installation.ts";
import { knownChannel } from "../mirror/channels.ts";
import { cameFromSlack } from "../mirror/messages.ts";
import { directChannel } from "../mirror/refresh.ts";
import { queuePost } from "./outbox.ts";
import { touchPosts } from "./review.ts";

const mirrorOf = prepared((db, $: Slots<{ message: string }>) =>
  db
    .selectFrom("messages as m")
    .innerJoin("slack_channels as c", "c.conversation", "m.conversation")
    .select("c.joined")
    .where("m.id", "=", $.message),
);

/** Whatever is said in a mirrored conversation, and was not said in Slack, goes there. */
const postNew = messageCreated.on(async (ctx, data) => {
  const [mirror] = data.mirror ? await mirrorOf(ctx.db, data) : [];
  const message = mirror?.joined ? await storedMessage(ctx, data.message) : undefined;
  if (message && !cameFromSlack(message)) await queuePost(ctx, message, "message");
});

const needTheApp = agentPosting.on(async (ctx, { conversation }) => {
  const mirror = await knownChannel(ctx, conversation);
  if (mirror && !mirror.joined) throw conflict("The Slack app is not in that conversation. Invite it there first.");
});

const postsOf = prepared((db, $: Slots<{ message: string }>) =>
  db.selectFrom("slack_posts").select(["id", "conversation"]).where("message", "=", $.message),
);

async function follow(ctx: Context, message: string) {
  for (const { id, conversation } of await postsOf(ctx.db, { message })) await touchPosts(ctx, conversation, [id]);
}

/** Sends an approval's details to its owner's DM. Only what was asked for in Slack goes there. */
export const tellOwner = job<string>({
  name: "slack.tellOwner",
  attempts: 10,
  async run(ctx, id) {
    const [slack, approval] = [await connectedSlack(ctx), await approvalRow(ctx, id)];
    const dm = slack && approval.state === "flagged" && (await directChannel(ctx, slack, approval.owner));
    const card = dm && (await storedMessage(ctx, approval.message));
    const { place, sources } = footingOf(approval);
    if (dm && card)
      await queuePost(ctx, card, "approval", { conversation: dm.conversation, sources: [place, ...sources] });
  },
});

const mirrorOfApproval = prepared((db, $: Slots<{ approval: string }>) =>
  db
    .selectFrom("approvals as a")
    .innerJoin("slack_channels as c", "c.conversation", "a.conversation")
    .select("c.joined")
    .where("a.id", "=", $.approval),
);

const onFlagged = approvalFlagged.on(async (ctx, { approval }) => {
  const [mirror] = await mirrorOfApproval(ctx.db, { approval });
  if (mirror?.joined) await tellOwner.enqueue(ctx, approval);
});

/** Copies an agent's news, such as of a request, from a DM here to Slack, if that is where its reader last asked. */
export const forwardNews = job<string>({
  name: "slack.forwardNews",
  attempts: 10,
  async run(ctx, id) {
    const [slack, news] = [await connectedSlack(ctx), await storedMessage(ctx, id)];
    if (!slack || !news) return;
    const { db } = ctx;
    const inDm = db
      .selectFrom("grants")
      .innerJoin("conversations as c", "c.id", "place")
      .select("principal")
      .where("place", "=", news.conversation)
      .where("c.dm_key", "is not", null);
    const last = await db
      .selectFrom("turns")
      .select(["asker", "conversation"])
      .where("asker", "in", inDm)
      .orderBy("started_at", "desc")
      .limit(1)
      .executeTakeFirst();
    const dm = last && (await knownChannel(ctx, last.conversation)) && (await directChannel(ctx, slack, last.asker));
    const sources = [news.conversation, ...(await sourcesIn(ctx, news.sourceSet))];
    if (dm) await queuePost(ctx, news, "message", { conversation: dm.conversation, sources });
  },
});

const onNews = messagePosted.on(async (ctx, { message, author }) => {
  const isNews = author.kind === "agent" && !message.turn;
  if (isNews && (await installation.get(ctx))) await forwardNews.enqueue(ctx, message.id);
});

export const outboxSubscribers = [
  needTheApp,
  onNews,
  onFlagged,
  postNew,
  messageUpdated.on((ctx, { message }) => follow(ctx, message)),
  messageDeleted.on((ctx, { id }) => follow(ctx, id)),
];
