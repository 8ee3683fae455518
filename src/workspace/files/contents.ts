import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Context } from "../../platform/context.ts";
import type { Tables } from "../../platform/database/database.ts";
import { NotFound } from "../../platform/errors.ts";
import { newId } from "../../platform/ids.ts";
import { job } from "../../platform/jobs.ts";
import type { StoredFile } from "./files.ts";
import type { Part } from "./reading/content.ts";

// Contents are written and read a piece at a time, so that a large file never holds up anyone else.

const PIECE = 1 << 20;
const ABANDONED_AFTER_MS = 3_600_000;

type Kind = Tables["file_chunks"]["kind"];

/** Whole characters in each piece, or the database would store a mark for each half. */
const boundaryAt = (text: string, at: number) => ((text.codePointAt(at - 1) ?? 0) > 0xffff ? at + 1 : at);

export async function dropContent({ db }: Context, content: string) {
  await db.deleteFrom("file_chunks").where("content", "=", content).execute();
  await db.deleteFrom("file_texts").where("content", "=", content).execute();
}

export const sweepContent = job<string>({ name: "files.sweep", run: dropContent });

/** Stores contents that belong to no file yet. They are swept away unless `sweepContent` is cancelled for them. */
export async function stageContent(ctx: Context, text: string, blobs: Record<Kind, Uint8Array | undefined>) {
  const { db } = ctx;
  const content = newId("content");
  const writes: { execute(): Promise<unknown> }[] = [];
  for (const kind of ["original", "database"] as const) {
    const blob = blobs[kind] ?? new Uint8Array();
    for (let seq = 0; seq * PIECE < blob.length; seq++) {
      const bytes = Buffer.from(blob.buffer, blob.byteOffset, blob.length).subarray(seq * PIECE, (seq + 1) * PIECE);
      writes.push(db.insertInto("file_chunks").values({ content, kind, seq, bytes }));
    }
  }
  for (let start = 0, finish = 0; start < text.length; start = finish) {
    finish = Math.min(boundaryAt(text, start + PIECE / 4), text.length);
    writes.push(db.insertInto("file_texts").values({ content, start, finish, text: text.slice(start, finish) }));
  }

  const at = Date.now() + ABANDONED_AFTER_MS;
  writes.unshift({ execute: () => sweepContent.enqueue(ctx, content, { key: content, at }) });
  while (writes.length) {
    await db.atomically(async () => {
      for (const write of writes.splice(0, 8)) await write.execute();
    });
    await letOthersRun();
  }
  return content;
}

export async function* chunksOf(
  { db }: Context,
  content: string,
  kind: Kind,
  size: number,
): AsyncGenerator<Uint8Array> {
  const chunks = db.selectFrom("file_chunks").select("bytes").where("content", "=", content).where("kind", "=", kind);
  for (let seq = 0; seq * PIECE < size; seq++) {
    const chunk = await chunks.where("seq", "=", seq).executeTakeFirst();
    if (!chunk) throw new NotFound(); // it was deleted meanwhile
    yield chunk.bytes;
  }
}

/** Loads the pieces around a stretch of text, and gives a way to slice it by offsets into the whole. */
async function slicer({ db }: Context, content: string, from: number, to: number) {
  const pieces = await db
    .selectFrom("file_texts")
    .select(["start", "text"])
    .where("content", "=", content)
    .where("start", "<=", to)
    .where("finish", ">", from)
    .orderBy("start")
    .execute();
  const base = pieces[0]?.start ?? 0;
  const text = pieces.map((piece) => piece.text).join("");
  return (start: number, end: number) => text.slice(boundaryAt(text, start - base), boundaryAt(text, end - base));
}

/** A stretch of a file's text, cut where each page, slide or sheet begins. */
export async function partsBetween(
  ctx: Context,
  { content, locators }: Pick<StoredFile, "content" | "locators">,
  from: number,
  to: number,
): Promise<Part[]> {
  if (from >= to) return [];
  const slice = await slicer(ctx, content, from, to);
  const first = [locators.findLast(([, start]) => start <= from)?.[0], from] as const;
  const starts = [first, ...locators.filter(([, start]) => start > from && start < to)];
  return starts.map(([locator, start], index) => ({ locator, text: slice(start, starts[index + 1]?.[1] ?? to) }));
}
