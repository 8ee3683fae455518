import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jsonWithRepeats } from "./repeats.ts";

test("an answer with repeated lists is the same text as plain JSON, whatever else it holds", async () => {
  const text = fc.string({ unit: fc.constantFrom('"', "\\", "/", '"\\/"', "é", "😀", "\ud800", "a") });
  const list = fc.array(text, { minLength: 15, maxLength: 25 });
  const property = fc.property(list, list, text, fc.jsonValue(), (one, other, text, rest) => {
    const value = { [text]: [one, text, { one, other, left: undefined }, other.map(() => one.slice(10)), rest], one };
    expect(jsonWithRepeats(value).toString()).toBe(JSON.stringify(value));
  });
  await fc.assert(property, { seed: 4400, numRuns: 50 });
});

test("a list that stands in each of many entries is read once", () => {
  let reads = 0;
  const audience = Object.defineProperty(Array(200).fill("someone"), 199, { get: () => `read ${++reads}` });
  jsonWithRepeats({ entries: Array(200).fill({ audience }) });
  expect(reads).toBe(1);
});
