import { levelChanged } from "../../access/changes.ts";
import { mayBeShared } from "../../access/send.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { EarshotError } from "../../platform/errors.ts";
import { job } from "../../platform/jobs.ts";
import { announceChange } from "../../workspace/conversations/conversations.ts";
import { messagePosted } from "../../workspace/messages/events.ts";
import { hearBatch, MOST_MESSAGES } from "./batch.ts";
import type { Listener } from "./tables.ts";

/** What could not be read for this long, as when the budget is too small, is let go. */
const PATIENCE_MS = 7 * 86_400_000;

const inChannel = prepared((db, $: Slots<{ conversation: string }>) =>
  db.selectFrom("listeners").selectAll().where("conversation", "=", $.conversation),
);

export const listenerIn = async ({ db }: Context, conversation: string): Promise<Listener | undefined> =>
  (await inChannel(db, { conversation }))[0];

const letGo = prepared((db, $: Slots<{ listener: string; before: number }>) =>
  db.deleteFrom("unheard").where("listener", "=", $.listener).where("at", "<", $.before),
);

const waitingFor = ({ db }: Context, { id }: Listener) =>
  db.selectFrom("unheard").where("listener", "=", id).orderBy("at");

const schedule = (ctx: Context, { conversation, every_minutes }: Listener) =>
  hearJob.enqueue(ctx, conversation, { key: conversation, at: Date.now() + every_minutes * 60_000 });

/** A question is not unanswered until it has stood for a while, so a young one waits for the next batch. */
async function due(ctx: Context, listener: Listener, everything: boolean): Promise<string[]> {
  const young = Date.now() - listener.every_minutes * 60_000;
  const rows = await waitingFor(ctx, listener)
    .innerJoin("messages", "id", "message")
    .select("id")
    .where("at", ">=", Date.now() - PATIENCE_MS)
    .$if(!everything, (query) => query.where((row) => row("at", "<=", young).or("text", "not like", "%?")))
    .limit(MOST_MESSAGES)
    .execute();
  return rows.map(({ id }) => id);
}

/** Reads what is waiting, a batch at a time. If it cannot, the messages stay, and the header says why. */
export async function hear(
  ctx: Context,
  listener: Listener,
  signal: AbortSignal,
  everything = false,
): Promise<string | null> {
  const { db } = ctx;
  let problem: string | null = null;
  try {
    for (let ids = await due(ctx, listener, everything); ids.length; ids = await due(ctx, listener, everything)) {
      await hearBatch(ctx, listener, ids, signal);
      if (ids.length < MOST_MESSAGES) break;
    }
  } catch (error) {
    if (!(error instanceof EarshotError) || signal.aborted) throw error;
    problem = error.message;
  }
  await db.atomically(async () => {
    await letGo(db, { listener: listener.id, before: Date.now() - PATIENCE_MS });
    if (await waitingFor(ctx, listener).select("at").limit(1).executeTakeFirst()) await schedule(ctx, listener);
    if (problem === listener.problem) return;
    await db.updateTable("listeners").set({ problem }).where("id", "=", listener.id).execute();
    await announceChange(ctx, listener.conversation);
  });
  return problem;
}

export const hearJob = job<string>({
  name: "listening.hear",
  concurrency: 2,
  async run(ctx, conversation, { signal }): Promise<void> {
    const listener = await listenerIn(ctx, conversation);
    if (listener) await hear(ctx, listener, signal);
  },
  async giveUp(ctx, conversation): Promise<void> {
    const listener = await listenerIn(ctx, conversation);
    if (listener) await schedule(ctx, listener);
  },
});

/** A message that is addressed to an agent gets a turn of its own. */
export const noteForListener = messagePosted.on(async (ctx, { message, author, mentioned }) => {
  if (author.kind !== "person" || !message.text || mentioned.some(({ kind }) => kind === "agent")) return;
  const listener = await listenerIn(ctx, message.conversation);
  if (!listener) return;
  if (!(await waitingFor(ctx, listener).select("at").limit(1).executeTakeFirst())) await schedule(ctx, listener);
  await ctx.db.insertInto("unheard").values({ listener: listener.id, message: message.id, at: Date.now() }).execute();
});

export async function stopListening(ctx: Context, { id, conversation }: Listener) {
  await ctx.db.deleteFrom("unheard").where("listener", "=", id).execute();
  await ctx.db.deleteFrom("listeners").where("id", "=", id).execute();
  await hearJob.cancel(ctx, conversation);
  await announceChange(ctx, conversation);
}

/** Whatever is posted while a channel holds customer data must not be read later, should its level fall again. */
export const stopAtCustomerLevel = levelChanged.on(async (ctx, { place }) => {
  const listener = await listenerIn(ctx, place);
  if (listener && !(await mayBeShared(ctx, [place]))) await stopListening(ctx, listener);
});
