import { sql } from "kysely";
import { footingChanged } from "../../access/changes.ts";
import { type Context, perContext } from "../../platform/context.ts";
import { itemsOf, prepared, type Rows, rowsOf, type Slots } from "../../platform/database/prepared.ts";
import { enter } from "./catalog.ts";
import { analysed, catchUp, PASSAGES_PER_SEGMENT, selectPassages, unfile } from "./filing.ts";
import { split } from "./split.ts";
import type { ItemKind } from "./tables.ts";

export { ITEM_KINDS, type ItemKind } from "./tables.ts";

/** How much text may wait to be filed. More makes writing cheaper, and searching dearer. */
const USUAL = { characters: 24_000, perSegment: PASSAGES_PER_SEGMENT };
const IN_BULK = { characters: 1_400_000, perSegment: 16_000 };
/** Reading a passage costs a search as much as this many more characters would. */
const OVERHEAD = 64;

export interface Item {
  kind: ItemKind;
  id: string;
  /** The place whose readers may find it: a message's conversation, or a doc or a file itself. */
  place: string;
  sourceSet?: string | null;
  /** A principal. For a fact, the agent that learned it. */
  author?: string | null;
  at: number;
  title?: string;
  /** Its text, in parts where a citation should say which: `{ locator: "page 3", text }`. */
  parts: readonly { locator?: string; text: string }[];
}

const insert = prepared(
  (db, $: Slots<{ rows: Rows }>) => sql`
    insert into passages (kind, item, place, source_set, author, at, title, locator, text)
    select value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, cast(value ->> 5 as bigint),
      value ->> 6, value ->> 7, value ->> 8
    from ${rowsOf(db, $.rows)}`,
);

/** PostgreSQL's JSON holds neither NUL nor half a character. */
export const storable = (text: string) => text.replace(/[\0\p{Cs}]/gu, "\uFFFD");

function passagesOf({ kind, id, place, sourceSet = null, author = null, at, title = "", parts }: Item): Rows {
  const about = [kind, id, place, sourceSet, author, Math.floor(at), storable(title)];
  const passages = (parts.length ? parts : [{ text: "" }]).flatMap(({ locator, text }) =>
    split(storable(text)).map((passage) => [...about, locator ? storable(locator) : null, passage]),
  );
  // The later of two equal passages ranks first. Within one item, that should be its beginning.
  return passages.reverse();
}

function batchesOf<Each>(all: readonly Each[]): Each[][] {
  return Array.from({ length: Math.ceil(all.length / PASSAGES_PER_SEGMENT) }, (_, index) =>
    all.slice(index * PASSAGES_PER_SEGMENT, (index + 1) * PASSAGES_PER_SEGMENT),
  );
}

const waiting = perContext(() => ({ characters: 0, most: USUAL }));

/** For an import of short texts: few large segments take half the work of many small ones. */
export async function indexingInBulk<Result>(ctx: Context, work: () => Promise<Result>): Promise<Result> {
  waiting(ctx).most = IN_BULK;
  const result = await work().finally(() => (waiting(ctx).most = USUAL));
  await catchUp(ctx, IN_BULK.perSegment);
  return result;
}

/** Adds new items to the index. To replace one, remove it first. Many in one call cost less than one at a time. */
export function indexItems(ctx: Context, items: readonly Item[]): Promise<void> {
  return ctx.db.atomically(async () => {
    for (const rows of batchesOf(items.flatMap(passagesOf))) await insert(ctx.db, { rows });
    const backlog = waiting(ctx);
    for (const { parts } of items) for (const { text } of parts) backlog.characters += text.length + OVERHEAD;
    // Facts are filed at once, so that recalling them never has to read what waits.
    if (backlog.characters < backlog.most.characters && !items.some(({ kind }) => kind === "fact")) return;
    backlog.characters = 0;
    await catchUp(ctx, backlog.most.perSegment);
  });
}

type Ids = { ids: readonly string[] };
const ofItems = prepared((db, $: Slots<Ids>) => selectPassages(db).where("s.item", "in", itemsOf($.ids)));
const drop = prepared((db, $: Slots<Ids>) => db.deleteFrom("passages").where("item", "in", itemsOf($.ids)));

export function removeItems(ctx: Context, ids: readonly string[]): Promise<void> {
  return ctx.db.atomically(async () => {
    for (const passages of batchesOf(await ofItems(ctx.db, { ids }))) await unfile(ctx, passages);
    await drop(ctx.db, { ids });
  });
}

/** The catalog says where a passage is shelved and whether it is open, so it follows its place. */
export const followPlace = footingChanged.on(async (ctx, { place, conversation }) => {
  await catchUp(ctx);
  const there = selectPassages(ctx.db)
    .where("s.place", "=", place)
    .$if(!conversation, (query) => query.where("s.kind", "!=", sql.lit("message")));
  for (const passages of batchesOf(await there.execute())) await enter(ctx, passages.map(analysed));
});
