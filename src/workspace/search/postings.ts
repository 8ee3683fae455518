import { sql } from "kysely";
import type { Context } from "../../platform/context.ts";
import { opaque, prepared, type Rows, rowsOf, type Slots } from "../../platform/database/prepared.ts";

// A segment keeps its terms in the order of their hashes, many to a block, since a row costs far more than a short list.

const BLOCK_CHARACTERS = 1000;

/** A passage's author is filed like a word, under a term that no word can be. */
export const authorTerm = (author: string | null) => `@${author ?? ""}`;
/** Facts have terms of their own, for people and for the agent that learned them, so recall reads nothing else. */
export const factTerm = (term: string, agent?: string | null) => `!${agent ?? ""}!${term}`;

/** FNV-1a, in 30 bits. The terms of facts come after all others, so a segment without facts has no block for them. */
function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return (hash >>> 3) | (term[0] === "!" ? 1 << 29 : 0);
}

export interface Line {
  term: string;
  hash: number;
  list: string;
}

export interface Block {
  segment: number;
  /** No term in it has a greater hash, and each has a greater one than the block before. */
  upto: number;
  lines: string;
}

const byHash = (a: Line, b: Line) => a.hash - b.hash;
export const lineOf = (term: string, list: string): Line => ({ term, hash: hashOf(term), list });
export const textOf = (lines: readonly Omit<Line, "hash">[]) =>
  lines.map(({ term, list }) => `\n${term}\t${list}`).join("");

export function linesOf({ lines }: Block): Line[] {
  return lines
    .split("\n")
    .slice(1)
    .map((line) => {
      const tab = line.indexOf("\t");
      return lineOf(line.slice(0, tab), line.slice(tab + 1));
    });
}

/** A long list gets a block to itself, so that no search for another term reads it. */
export function blocksOf(segment: number, lines: Line[]): Block[] {
  const blocks: Block[] = [];
  let [first, size] = [0, 0];
  lines.sort(byHash);
  lines.forEach(({ term, hash, list }, at) => {
    const next = lines[at + 1];
    size += term.length + list.length + 2;
    if (next && (next.hash === hash || size + next.list.length < BLOCK_CHARACTERS)) return;
    blocks.push({ segment, upto: hash, lines: textOf(lines.slice(first, at + 1)) });
    [first, size] = [at + 1, 0];
  });
  return blocks;
}

const put = prepared(
  (db, $: Slots<{ rows: Rows }>) => sql`
    insert into postings select cast(value ->> 0 as bigint), cast(value ->> 1 as integer), value ->> 2
    from ${rowsOf(db, $.rows)} where true
    on conflict (segment, upto) do update set lines = excluded.lines`,
);

const drop = prepared(
  (db, $: Slots<{ rows: Rows }>) => sql`
    delete from postings
    where (segment, upto) in (select cast(value ->> 0 as bigint), cast(value ->> 1 as integer) from ${rowsOf(db, $.rows)})`,
);

/** Adds or replaces blocks, and drops those that are empty. */
export async function saveBlocks({ db }: Context, blocks: readonly Block[]) {
  const rows = blocks.map(({ segment, upto, lines }) => [segment, upto, lines]);
  const [full, empty] = [rows.filter(([, , lines]) => lines), rows.filter(([, , lines]) => !lines)];
  if (full.length) await put(db, { rows: full });
  if (empty.length) await drop(db, { rows: empty });
}

// One statement, so that a merge cannot come between two segments.
const blocksAt = prepared(
  (_, $: Slots<{ hashes: readonly number[]; low: number; high: number }>) => sql<Block>`
    with hashes as materialized (select cast(value as integer) as hash from json_each(${$.hashes})),
    tops as materialized (
      select id, (select max(upto) from postings where segment = s.id) as top
      from segments s where high >= ${opaque($.low)} and low <= ${opaque($.high)}),
    found as materialized (
      select distinct s.id as segment,
        (select upto from postings where segment = s.id and upto >= hash order by upto limit 1) as upto
      from tops s cross join hashes where hash <= top)
    select segment, upto, (select lines from postings p where p.segment = f.segment and p.upto = f.upto) as lines
    from found f`,
);

/** The stored lists of these terms, in the segments that may hold passages from `low` to `high`. */
export async function readLists({ db }: Context, terms: Iterable<string>, low = 0, high = Number.MAX_SAFE_INTEGER) {
  const wanted = Array.from(new Set(terms), (term) => lineOf(term, "")).sort(byHash);
  const blocks = await blocksAt(db, { hashes: wanted.map(({ hash }) => hash), low, high });
  blocks.sort((a, b) => a.segment - b.segment || a.upto - b.upto);

  const found: { block: Block; term: string; list: string }[] = [];
  let next = 0;
  blocks.forEach((block, at) => {
    if (block.segment !== blocks[at - 1]?.segment) next = 0;
    for (let line = wanted[next]; line && line.hash <= block.upto; line = wanted[++next]) {
      const head = textOf([line]);
      const start = block.lines.indexOf(head);
      if (start < 0) continue;
      const end = block.lines.indexOf("\n", start + 1);
      found.push({ block, term: line.term, list: block.lines.slice(start + head.length, end < 0 ? undefined : end) });
    }
  });
  return found;
}

/** Puts another list in the place of a term's. An empty one takes the term with it. */
export function replaceList(block: Block, term: string, old: string, list: string) {
  const start = block.lines.indexOf(textOf([{ term, list: "" }]));
  const end = start + textOf([{ term, list: old }]).length;
  block.lines = block.lines.slice(0, start) + (list && textOf([{ term, list }])) + block.lines.slice(end);
}
