import { z } from "zod";
import { Cursor } from "./shapes.ts";

/** A part of a name as people type it, with or without its @ or #. */
export const Find = z
  .string()
  .trim()
  .max(120)
  .overwrite((text) => text.replace(/^[@#]/, ""))
  .default("");
export const Limit = z.int().min(1).max(1000);

/** The input of a list that is in order of handle. */
export const ByHandle = z.strictObject({
  find: Find.describe("A part of a name or a handle"),
  after: Cursor.default("").describe("The `next` of the page before"),
  limit: Limit.default(100),
});
export type ByHandle = z.output<typeof ByHandle>;

export const Next = Cursor.nullable().describe("Pass it as `after` for the rest. Null on the last page");

/** Give it one row more than `limit`, if there is one. */
export const pageOf = <Row extends { handle: string }>(rows: Row[], limit: number) => ({
  page: rows.slice(0, limit),
  next: (rows.length > limit && rows[limit - 1]?.handle) || null,
});
