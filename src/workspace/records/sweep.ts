import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import { changePlace } from "../../access/places.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { deleteFile } from "../files/files.ts";
import { kindOfCard } from "../messages/cards.ts";
import { type StoredMessage, storedMessage } from "../messages/message.ts";

const PAGE = 200;
/** Other writers wait for one batch at most. */
const LONGEST_BATCH_MS = 4;

export interface Sweep {
  ctx: Context;
  signal: AbortSignal;
}

/** Changes each row, in short transactions. Whatever is cut short can simply be run again. */
export async function inBatches<Row>(
  { ctx, signal }: Sweep,
  rows: readonly Row[],
  change: (row: Row) => Promise<unknown>,
) {
  for (let next = 0; next < rows.length;) {
    signal.throwIfAborted();
    await ctx.db.atomically(async () => {
      const until = performance.now() + LONGEST_BATCH_MS;
      do await change(rows[next++] as Row);
      while (next < rows.length && performance.now() < until);
    });
  }
}

const messagesAfter = prepared((db, $: Slots<{ after: string }>) =>
  db
    .selectFrom("messages")
    .select(["id", "position", "author", "deleted", "extras"])
    .where("id", ">", $.after)
    .orderBy("id")
    .limit(sql.lit(PAGE)),
);

/** Changes the messages that are `wanted`. It pages through them all, so posting pays for no index of their age or author. */
export async function sweepMessages(
  sweep: Sweep,
  wanted: (row: { position: number; author: string; extras: string | null }) => boolean,
  change: (message: StoredMessage) => Promise<unknown>,
) {
  const { ctx, signal } = sweep;
  for (let after: string | undefined = ""; after !== undefined; await setImmediate()) {
    signal.throwIfAborted();
    const rows = await messagesAfter(ctx.db, { after });
    await inBatches(
      sweep,
      rows.filter((row) => !row.deleted && wanted(row)),
      async ({ id }) => {
        const message = await storedMessage(ctx, id);
        if (message && !message.deleted) await change(message);
      },
    );
    after = rows.at(-1)?.id;
  }
}

/** Whether it is the record of an approval or a ruling. */
export const lasts = (ctx: Context, { cards = [] }: StoredMessage) =>
  cards.some(({ kind }) => kindOfCard(ctx, kind)?.lasting);

export const selectFiles = ({ db }: Context) =>
  db
    .selectFrom("files as f")
    .innerJoin("places as p", "p.id", "f.id")
    .innerJoin("places as home", "home.id", "p.parent")
    .select("f.id");

/** Its name goes too. */
export async function purgeFile(ctx: Context, id: string, by: string | null) {
  await deleteFile(ctx, id, by);
  await changePlace(ctx, id, { name: "Deleted file" }, by);
}
