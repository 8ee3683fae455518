import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withCitations, withoutCitations } from "./citations.ts";

const references = [1, 2, 3, 4].map((number) => ({ number, id: `item${number}` }));

test("citations are numbered from 1 in order of use, each mark keeps its item, and nothing else changes", async () => {
  const piece = fc.oneof(
    fc.integer({ min: 1, max: 4 }),
    fc.constantFrom("word", "`a[1]`", "\n```\nb[2]\n```\n", "[3](link)", "[77]", "[x]", "日本語"),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const write = (mark) => pieces.map((each) => (typeof each === "number" ? mark(each) : each)).join(",");
      const order = [...new Set(pieces.filter((each) => typeof each === "number"))];
      const { text, citations } = withCitations(
        write((n) => `[${n}]`),
        references,
      );
      expect(citations).toEqual(order.map((n, index) => ({ number: index + 1, id: `item${n}` })));
      expect(text).toBe(write((n) => `[${order.indexOf(n) + 1}]`));
      expect(withoutCitations(text, citations)).toBe(write(() => ""));
    }),
    { seed: 1 },
  );
});
