import { z } from "zod";
import { principalById } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { sha256 } from "../../platform/ids.ts";
import { type StoredMessage, storedMessage } from "../../workspace/messages/message.ts";
import { allOf, CALL_TIMEOUT_MS, type Slack } from "../api.ts";
import { isRefusal, isRefusedForGood, refusalOf, retryAfterOf } from "../faults.ts";
import { cameFromSlack } from "../mirror/messages.ts";
import { OWN_MARK, SlackMessage, Ts, tsOf } from "../shapes.ts";
import type { ChannelRow, PostRow } from "../tables.ts";
import type { Part } from "./blocks.ts";
import { appearanceOf } from "./icons.ts";
import { SPACER, unlinked } from "./render.ts";

/** How long a post whose answer was lost is given to show up in Slack, before it is looked for. */
const SETTLING_MS = 2000;
const CLOCK_SKEW_US = 600e6;
const SERVER = { username: "Earshot", icon_emoji: ":information_source:" };

/** One post on its way to Slack. */
export interface Sending {
  ctx: Context;
  slack: Slack;
  channel: ChannelRow;
  post: PostRow;
  message: StoredMessage;
}

/** Nothing can be sent to this channel before `at`. */
export class NotYet extends Error {
  readonly at: number;

  constructor(at: number) {
    super("Not yet");
    this.at = at;
  }
}

export type Sent = { post: string; number: number; ts: string; digest: string };

const sentOf = prepared((db, $: Slots<{ post: string }>) =>
  db.selectFrom("slack_parts").selectAll().where("post", "=", $.post).orderBy("number"),
);
const record = prepared((db, $: Slots<Sent>) =>
  db
    .insertInto("slack_parts")
    .values({ post: $.post, number: $.number, ts: $.ts, digest: $.digest })
    .onConflict((same) => same.columns(["post", "number"]).doUpdateSet({ ts: $.ts, digest: $.digest })),
);
const claim = prepared((db, $: Slots<{ post: string; number: number; until: number }>) =>
  db
    .updateTable("slack_posts")
    .set({ sending_until: $.until })
    .where("id", "=", $.post)
    .where("sending_until", "is", null)
    .where(({ not, exists }) =>
      not(exists(db.selectFrom("slack_parts").select("ts").where("post", "=", $.post).where("number", "=", $.number))),
    )
    .returning("id"),
);
const release = prepared((db, $: Slots<{ post: string; held: number; until: number | null }>) =>
  db
    .updateTable("slack_posts")
    .set({ sending_until: $.until })
    .where("id", "=", $.post)
    .where("sending_until", "=", $.held),
);

/** The timestamp of the thread's first message, whether that came from Slack or went there. */
async function threadTs({ ctx, post, message }: Sending): Promise<string | undefined> {
  const head =
    message.thread && post.conversation === message.conversation && (await storedMessage(ctx, message.thread));
  if (!head) return undefined;
  if (cameFromSlack(head)) return tsOf(head.position);
  const first = await ctx.db
    .selectFrom("slack_posts as p")
    .innerJoin("slack_parts", "post", "p.id")
    .select("ts")
    .where("p.message", "=", head.id)
    .where("p.conversation", "=", post.conversation)
    .orderBy("number")
    .executeTakeFirst();
  return first?.ts;
}

/** Slack cannot be asked to post something only once. So each part carries a mark, by which it can be found. */
const marked = (post: string, number: number, digest: string, { text, blocks }: Part) => ({
  text,
  blocks: blocks.map((block, index) =>
    index ? block : { ...block, block_id: `${OWN_MARK}${post}:${number}:${digest}` },
  ),
  parse: "none" as const,
});

/** Searches Slack for a part whose outcome was never heard, and records it if it is there. */
async function findLostPart(sending: Sending, sentBefore: number) {
  const { ctx, slack, channel, post } = sending;
  const ts = await threadTs(sending);
  const options = { channel: channel.channel, ts, oldest: tsOf(sentBefore * 1000 - CLOCK_SKEW_US) };
  const found = await allOf(slack, ts ? "conversations.replies" : "conversations.history", "messages", options);
  for (const { ts, bot_id, blocks } of z.array(SlackMessage).parse(found)) {
    const [, id, number, digest = ""] = blocks?.[0]?.block_id?.split(":") ?? [];
    if (bot_id === slack.botId && id === post.id)
      await record(ctx.db, { post: id, number: Number(number), ts, digest });
  }
}

/** The parts that stand in Slack. */
export async function sentParts(sending: Sending): Promise<Sent[]> {
  const { ctx, post } = sending;
  const held = post.sending_until;
  if (held !== null) {
    if (held > Date.now()) throw new NotYet(held);
    const letGo = () => release(ctx.db, { post: post.id, held, until: null });
    await findLostPart(sending, held).then(letGo, async (error) => {
      // Slack will never say. The parts that are known must still be open to hiding.
      if (isRefusedForGood(error)) await letGo();
      throw error;
    });
  }
  return sentOf(ctx.db, { post: post.id });
}

async function postPart(sending: Sending, number: number, part: Part) {
  const digest = digestOf(part);
  const { ctx, slack, channel, post, message } = sending;
  const about = {
    ...(post.view === "notices" ? SERVER : await appearanceOf(ctx, await principalById(ctx, message.author))),
    thread_ts: await threadTs(sending),
  };
  const held = Date.now() + CALL_TIMEOUT_MS + SETTLING_MS;
  if (!(await claim(ctx.db, { post: post.id, number, until: held })).length) throw new NotYet(Date.now() + SETTLING_MS);

  const quiet = { unfurl_links: false, unfurl_media: false };
  const { ts } = await slack.web.chat
    .postMessage({ channel: channel.channel, ...marked(post.id, number, digest, part), ...about, ...quiet })
    .catch(async (error) => {
      const until = isRefusal(error) || retryAfterOf(error) ? null : Date.now() + SETTLING_MS;
      await release(ctx.db, { post: post.id, held, until });
      throw error;
    });
  await ctx.db.atomically(async () => {
    await record(ctx.db, { post: post.id, number, ts: Ts.parse(ts), digest });
    await release(ctx.db, { post: post.id, held, until: null });
  });
}

async function deletePart({ ctx, slack, channel }: Sending, { post, number, ts }: Sent) {
  await slack.web.chat.delete({ channel: channel.channel, ts }).catch(unlessGone);
  await ctx.db.deleteFrom("slack_parts").where("post", "=", post).where("number", "=", number).execute();
}

function unlessGone(error: unknown) {
  if (refusalOf(error) !== "message_not_found") throw error;
}

const digestOf = (part: Part) => sha256(JSON.stringify(part)).slice(0, 16);

async function updatePart({ ctx, slack, channel }: Sending, standing: Sent, part: Part) {
  const digest = digestOf(part);
  if (standing.digest === digest) return;
  // Until Slack confirms, it may show either version, so the old digest must not vouch for it.
  await record(ctx.db, { ...standing, digest: "" });
  await slack.web.chat
    .update({
      channel: channel.channel,
      ts: standing.ts,
      attachments: [], // or Slack keeps any previews that it had added
      ...marked(standing.post, standing.number, digest, unlinked(ctx, part)),
    })
    .catch(unlessGone);
  await record(ctx.db, { ...standing, digest });
}

const ifRefused = (instead: () => Promise<void>) => (error: unknown) =>
  isRefusedForGood(error) ? instead() : Promise.reject(error);

/**
 * Makes Slack show these parts, by changing only what differs. What must be `hidden` and cannot be edited is deleted.
 * What cannot be deleted, as Slack says of a post under another name, is emptied.
 */
export async function showParts(sending: Sending, sent: readonly Sent[], parts: readonly Part[], hidden = false) {
  for (const [number, part] of parts.entries()) {
    const standing = sent.find((each) => each.number === number);
    if (!standing) await postPart(sending, number, part);
    else if (hidden) await updatePart(sending, standing, part).catch(ifRefused(() => deletePart(sending, standing)));
    else await updatePart(sending, standing, part);
  }
  for (const surplus of sent.filter(({ number }) => number >= parts.length))
    await deletePart(sending, surplus).catch(ifRefused(() => updatePart(sending, surplus, SPACER)));
}
