import { expect, test } from "vitest";
import { seeded } from "../../../test/support/language.ts";
import { Catalog } from "./catalog.ts";
import { encode } from "./lists.ts";
import { WINDOW } from "./matches.ts";
import { Ranking } from "./ranking.ts";
import { gainOf, perLengthOf, weightOf } from "./scores.ts";
import { ITEM_KINDS } from "./tables.ts";

/** From a list with every passage to one that jumps over whole windows. */
const DENSITIES = [1, 0.3, 0.01, 0.0001, 0.00002];
const COUNTS = [1, 1, 1, 2, 7, 8, 9, 30];
const LENGTHS = [1, 12, 255, 256, 2047];

test.each([1, 2, 3, 4, 5, 6])("each page of a ranking is what plain scoring gives (seed %i)", (seed) => {
  const random = seeded(seed);
  const any = (list) => list[Math.floor(random() * list.length)];
  const size = 3 * WINDOW + any([0, 1, 700]);
  const catalog = Object.assign(new Catalog(), {
    shelving: Int32Array.from({ length: size }, () => any([0, 2, 3, 4, 5, 7])),
    shapes: Uint16Array.from({ length: size }, () => any(LENGTHS) << 3),
    days: new Uint16Array(size),
  });
  const reach = {
    catalog,
    shelves: Uint8Array.of(0, 1, 0, 1),
    loose: new Set(),
    unfiled: [],
    passages: size,
    length: 20,
  };

  const [sought, scores] = [new Map(), new Map()];
  for (const density of DENSITIES.slice(seed % 3)) {
    const seqs = [...catalog.shelving.keys()].filter((seq) => seq && random() < density);
    const counts = new Map(seqs.map((seq) => [seq, any(COUNTS)]));
    // Segments may overlap.
    const lists = Map.groupBy(seqs, () => density < 1 && random() < 0.3)
      .values()
      .map((part) => encode(part.flatMap((seq) => Array(counts.get(seq)).fill(seq))));
    sought.set(String(density), { spellings: [], lists: [...lists] });

    const inReach = seqs.filter((seq) => reach.shelves[catalog.shelving[seq] >> 1]);
    const weight = weightOf(size, inReach.filter((seq) => catalog.shelving[seq] & 1).length);
    for (const seq of inReach)
      scores.set(
        seq,
        (scores.get(seq) ?? 0) + weight * gainOf(counts.get(seq), catalog.lengthOf(seq), perLengthOf(reach)),
      );
  }

  const expected = [...scores.keys()].sort((a, b) => scores.get(b) - scores.get(a) || b - a);
  const ranking = new Ranking(reach, sought, { kinds: ITEM_KINDS });
  expect([1, 20, 80, size].flatMap((page) => ranking.take(page))).toEqual(expected);
});
