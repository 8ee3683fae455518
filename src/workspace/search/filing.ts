import { sql } from "kysely";
import { AS_OPEN_AS_ITS_ROOT } from "../../access/predicates.ts";
import type { Context } from "../../platform/context.ts";
import type { Database } from "../../platform/database/database.ts";
import { opaque, prepared, type Slots } from "../../platform/database/prepared.ts";
import { enter, LONGEST_PASSAGE, strike } from "./catalog.ts";
import { encode, without } from "./lists.ts";
import { mergeIfDue } from "./merge.ts";
import { authorTerm, type Block, blocksOf, factTerm, lineOf, readLists, replaceList, saveBlocks } from "./postings.ts";
import { termsOfText } from "./terms.ts";

// Passages are stored at once and filed under their terms in batches. A search reads those that wait as they are.

const TITLE_WEIGHT = 2;
export const PASSAGES_PER_SEGMENT = 4000;
/** A search that finds this many waiting, as it may during an import, files them first. */
const MOST_UNFILED = 500;
const FILED = sql<number>`(select coalesce(max(high), 0) from segments)`;

/** Passages as filing needs them. Where they are shelved is read from their place, as it is now. */
export const selectPassages = (db: Database) =>
  db
    .selectFrom("passages as s")
    .leftJoin("places as x", "x.id", "s.place")
    .select(["s.seq", "s.kind", "s.author", "s.at", "s.title", "s.text"])
    .select(sql<string>`coalesce(x.parent, s.place)`.as("root"))
    .select(sql<number>`case when ${OPEN} then 1 else 0 end`.as("open"));
const OPEN = sql`s.source_set is null and s.kind != 'fact' and ${AS_OPEN_AS_ITS_ROOT}`;
type Passage = Awaited<ReturnType<ReturnType<typeof selectPassages>["execute"]>>[number];

export function analysed({ seq, root, kind, open, at, author, title, text }: Passage) {
  let terms = termsOfText(title ? `${title}\n`.repeat(TITLE_WEIGHT) + text : text);
  const length = Math.min(terms.length, LONGEST_PASSAGE);
  if (kind === "fact")
    terms = [...new Set([null, author])].flatMap((agent) => terms.map((term) => factTerm(term, agent)));
  terms.push(authorTerm(author));
  return { seq, root, kind, open, at, length, terms };
}
export type Analysed = ReturnType<typeof analysed>;

const addSegment = prepared((db, $: Slots<{ low: number; high: number; size: number }>) =>
  db.insertInto("segments").values({ low: $.low, high: $.high, size: $.size }).returning("id"),
);

const rangeOf = (passages: readonly Passage[]) => ({
  low: passages.reduce((low, { seq }) => Math.min(low, seq), Number.MAX_SAFE_INTEGER),
  high: passages.reduce((high, { seq }) => Math.max(high, seq), 0),
});

/** Files passages, which ascend, as one new segment. */
async function file(ctx: Context, passages: readonly Passage[]) {
  const entries = passages.map(analysed);
  const lists = new Map<string, number[]>();
  for (const { seq, terms } of entries) for (const term of terms) lists.getOrInsert(term, []).push(seq);

  const size = entries.reduce((sum, { terms }) => sum + terms.length, 0);
  const [{ id = 0 } = {}] = await addSegment(ctx.db, { ...rangeOf(passages), size });
  const lines = Array.from(lists, ([term, seqs]) => lineOf(term, encode(seqs)));
  await saveBlocks(ctx, blocksOf(id, lines));
  await enter(ctx, entries);
  await mergeIfDue(ctx);
}

/** Takes passages out of the index at once, so that it keeps no word of deleted text. */
export async function unfile(ctx: Context, passages: readonly Passage[]) {
  const { low, high } = rangeOf(passages);
  const leaving = new Set(passages.map(({ seq }) => seq));
  const terms = passages.flatMap((passage) => analysed(passage).terms);

  const changed = new Set<Block>();
  for (const { block, term, list } of await readLists(ctx, terms, low, high)) {
    const left = without(list, leaving, low, high);
    if (left === list) continue;
    replaceList(block, term, list, left);
    changed.add(block);
  }
  if (!changed.size) return;
  await saveBlocks(ctx, [...changed]);
  await strike(ctx, passages);
}

const waiting = prepared((db, $: Slots<{ most: number }>) =>
  selectPassages(db).where("s.seq", ">", FILED).orderBy("s.seq").limit(opaque($.most)),
);

/** Files every passage that is stored by now, at most `most` to a segment. */
export async function catchUp(ctx: Context, most = PASSAGES_PER_SEGMENT) {
  for (let more = true; more;) {
    more = await ctx.db.atomically(async () => {
      const passages = await waiting(ctx.db, { most });
      if (passages.length) await file(ctx, passages);
      return passages.length === most;
    });
  }
}

/** The passages that are stored and not filed, in order. */
export async function readUnfiled(ctx: Context): Promise<Analysed[]> {
  const passages = await waiting(ctx.db, { most: MOST_UNFILED });
  if (passages.length < MOST_UNFILED) return passages.map(analysed);
  await catchUp(ctx);
  return [];
}
