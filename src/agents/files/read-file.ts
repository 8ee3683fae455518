import { z } from "zod";
import { NotFound } from "../../platform/errors.ts";
import { partsBetween } from "../../workspace/files/contents.ts";
import type { StoredFile } from "../../workspace/files/files.ts";
import { readDoc } from "../tools/read.ts";
import { RichResult, tool } from "../tools/tool.ts";
import type { Turn } from "../turns/turn.ts";
import { BLIND, citeFile, fileFor, imageOf, summaryOf } from "./reading.ts";

const PAGE_CHARACTERS = 16_000;
const MOST_PARTS = 40;
/** Enough of a long table to see what its rows look like. Questions about it are for SQL. */
const TABLE_PREVIEW = 2000;

/** Each page or slide in a stretch has a reference of its own. */
async function stretchOf(turn: Turn, file: StoredFile, offset: number) {
  const { locators, characters, tables } = file;
  const length = tables.length && !offset && characters > PAGE_CHARACTERS ? TABLE_PREVIEW : PAGE_CHARACTERS;
  const tooMany = locators.filter(([, start]) => start > offset)[MOST_PARTS - 1]?.[1];
  const end = Math.min(offset + length, tooMany ?? characters, characters);
  const parts = (await partsBetween(turn.ctx, file, offset, end)).map(({ locator, text }) => ({
    ref: citeFile(turn, file, locator),
    text,
  }));
  return { parts, nextOffset: end < characters ? end : undefined };
}

export const readFile = tool({
  name: "read_file",
  description: "Reads a file or an image, a stretch at a time.",
  progress: "Reading a file",
  input: z.object({
    file: z.string().max(1000).describe("A reference, an id or its name"),
    offset: z.int().min(0).nullish(),
  }),
  async run(turn, input, call) {
    const file = await fileFor(turn, input.file).catch((error) => {
      if (!(error instanceof NotFound)) throw error;
    });
    // Imported Markdown and text are docs, which a model cannot tell from their names.
    if (!file) return readDoc.run(turn, { doc: input.file, offset: input.offset ?? 0 }, call);
    const summary = summaryOf(turn, file);
    if (file.problem) return summary;
    if (file.image) {
      const image = await imageOf(turn, file);
      if (!image) return { ...summary, unreadable: BLIND };
      const text = JSON.stringify(summary);
      return new RichResult({
        type: "content",
        value: [{ type: "text", text }, image],
      });
    }
    const cited = file.locators.find(([locator]) => locator === turn.referenced(input.file)?.locator);
    return { ...summary, ...(await stretchOf(turn, file, input.offset ?? cited?.[1] ?? 0)) };
  },
});
