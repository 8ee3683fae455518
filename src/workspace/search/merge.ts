import type { Context } from "../../platform/context.ts";
import { opaque, prepared, type Slots } from "../../platform/database/prepared.ts";
import { job } from "../../platform/jobs.ts";
import { decode, encode } from "./lists.ts";
import { type Block, blocksOf, type Line, lineOf, linesOf, saveBlocks, textOf } from "./postings.ts";

// A search looks in every segment, so segments of a like size are merged until they are large.

const SEGMENTS_PER_MERGE = 8;
const MOST_PER_MERGE = 32;
/** In occurrences. A segment above the last is left as it is. */
const SIZES = [500, 30_000, 1_000_000];
/** A merge moves about this many blocks in each transaction, so that no writer and no search waits long. */
const BLOCKS_PER_STEP = 40;

const allSegments = prepared((db) => db.selectFrom("segments").selectAll().orderBy("id"));
type Segment = Awaited<ReturnType<typeof allSegments>>[number];

function dueAmong(segments: Segment[]): Segment[] | undefined {
  const tierOf = ({ size }: Segment) => SIZES.findIndex((most) => size <= most);
  return SIZES.map((_, tier) => segments.filter((segment) => tierOf(segment) === tier))
    .find((like) => like.length >= SEGMENTS_PER_MERGE)
    ?.slice(0, MOST_PER_MERGE);
}

/** The segments of the merge that is under way, which it begins if one is due. */
async function underWay({ db }: Context): Promise<Segment[]> {
  const segments = await allSegments(db, {});
  const merging = segments.filter(({ merging_into }) => merging_into !== null);
  const due = merging.length ? undefined : dueAmong(segments);
  if (!due) return merging;
  const merged = {
    low: Math.min(...due.map(({ low }) => low)),
    high: Math.max(...due.map(({ high }) => high)),
    size: due.reduce((sum, { size }) => sum + size, 0),
  };
  const { id } = await db.insertInto("segments").values(merged).returning("id").executeTakeFirstOrThrow();
  const ids = due.map((segment) => segment.id);
  return db.updateTable("segments").set({ merging_into: id }).where("id", "in", ids).returningAll().execute();
}

const firstBlocks = prepared((db, $: Slots<{ segment: number; after: number; most: number }>) =>
  db
    .selectFrom("postings")
    .selectAll()
    .where("segment", "=", $.segment)
    .where("upto", ">", $.after)
    .orderBy("upto")
    .limit(opaque($.most)),
);

/** One line for each term. */
function joined(lines: readonly Line[]): Line[] {
  const lists = new Map<string, string[]>();
  for (const { term, list } of lines) lists.getOrInsert(term, []).push(list);
  return Array.from(lists, ([term, all]) =>
    lineOf(term, all.length > 1 ? encode(new Int32Array(decode(all)).sort()) : all.join()),
  );
}

/** Moves some terms, whole. An occurrence is always in exactly one segment, so a merge can stop after any step. */
async function step(ctx: Context): Promise<boolean> {
  const { db } = ctx;
  const sources = await underWay(ctx);
  if (!sources[0]?.merging_into) return false;
  const { merging_into: into, merged_to: after } = sources[0];
  const most = Math.ceil(BLOCKS_PER_STEP / sources.length);
  const heads = await Promise.all(sources.map(({ id }) => firstBlocks(db, { segment: id, after, most })));
  // Up to this hash, every source has been read.
  const bound = Math.min(...heads.map((blocks) => blocks[most - 1]?.upto ?? Infinity));

  const moving: Line[] = [];
  const left: Block[] = [];
  for (const blocks of heads) {
    for (const block of blocks) {
      const lines = linesOf(block);
      moving.push(...lines.filter(({ hash }) => hash <= bound));
      left.push({ ...block, lines: textOf(lines.filter(({ hash }) => hash > bound)) });
      if (block.upto >= bound) break;
    }
  }
  await saveBlocks(ctx, [...left, ...blocksOf(into, joined(moving))]);
  if (bound === Infinity) await db.deleteFrom("segments").where("merging_into", "=", into).execute();
  else await db.updateTable("segments").set({ merged_to: bound }).where("merging_into", "=", into).execute();
  return true;
}

export async function mergeSegments(ctx: Context, signal?: AbortSignal) {
  while (await ctx.db.atomically(() => step(ctx))) signal?.throwIfAborted();
}

export const mergeJob = job({
  name: "search.merge",
  concurrency: 1,
  run: (ctx, _, { signal }) => mergeSegments(ctx, signal),
});

export async function mergeIfDue(ctx: Context) {
  if (dueAmong(await allSegments(ctx.db, {}))) await mergeJob.enqueue(ctx, null, { key: "due" });
}
