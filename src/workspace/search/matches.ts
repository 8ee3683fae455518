import { countOf, moveOf, STEPS, stopOf } from "./lists.ts";
import { IN_PART, type Reach } from "./reach.ts";

// These loops may run millions of times in a search, so they add 0 or 1 where a branch would often be mispredicted.

const SATURATION = 1.2;
const LENGTH_MATTERS = 0.75;

/** BM25, with the usual constants. */
export const weightOf = (passages: number, frequency: number) =>
  Math.log(1 + (Math.max(passages - frequency, 0) + 0.5) / (frequency + 0.5));

export const gainOf = (count: number, length: number, perLength: number) =>
  (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_MATTERS) + length * perLength);

export const perLengthOf = ({ length }: Reach) => (SATURATION * LENGTH_MATTERS) / length;

/** All lists are walked together, this many passages at a time, so that what they look up stays in the CPU's cache. */
export const WINDOW = 16_384;

/** The passages in reach that one list names. */
export class Matches {
  /** How many of them are open. */
  open = 0;
  readonly #list: Uint8Array;
  /** Where the reading of the list has got to. */
  #at = 0;
  #seq = 0;
  #count = 0;
  /** The high half of each match is its passage's slot in its window, and the low half counts the occurrences. */
  readonly #found: Int32Array;
  /** Where the matches of each window start. */
  readonly #starts = [0];

  /** `room` has a number for each character of the list. */
  constructor(list: string, room: Int32Array) {
    this.#list = Buffer.from(list, "latin1");
    this.#found = room;
  }

  /** Reads the next window, but no passage from `limit` on. */
  find(window: number, limit: number, { catalog, shelves }: Reach) {
    const { shelving } = catalog;
    const steps = STEPS;
    const list = this.#list;
    const found = this.#found;
    let at = this.#at;
    let seq = this.#seq;
    let count = this.#count;
    let end = this.#starts[window] as number;
    let open = this.open;
    for (; at < list.length; at++) {
      const step = steps[list[at] as number] as number;
      const next = (seq + moveOf(step)) | 0;
      if (next >= limit) break;
      seq = next;
      const where = shelving[seq] as number;
      const kept = stopOf(step) & (shelves[where >> 1] as number);
      count = (count + countOf(step)) | 0;
      found[end] = ((seq & (WINDOW - 1)) << 16) | count;
      end = (end + kept) | 0;
      open = (open + (kept & where)) | 0;
      count &= stopOf(step) - 1;
    }
    this.#at = at;
    this.#seq = seq;
    this.#count = count;
    this.open = open;
    this.#starts.push(end);
  }

  /** `find` takes all of a shelf that is in reach only in part. This leaves the rest with no occurrences. */
  keepLoose(window: number, { catalog, shelves, loose }: Reach) {
    const { shelving } = catalog;
    const found = this.#found;
    for (let at = this.#starts[window] as number, end = this.#starts[window + 1] as number; at < end; at++) {
      const seq = window * WINDOW + ((found[at] as number) >> 16);
      const where = shelving[seq] as number;
      if (shelves[where >> 1] !== IN_PART || loose.has(seq)) continue;
      found[at] = 0;
      this.open -= where & 1;
    }
  }

  /** Adds to the scores of a window, by slot. */
  score(window: number, scores: Float64Array, weight: number, reach: Reach) {
    const { shapes } = reach.catalog;
    const perLength = perLengthOf(reach);
    const found = this.#found;
    const first = window * WINDOW;
    for (let at = this.#starts[window] as number, end = this.#starts[window + 1] as number; at < end; at++) {
      const match = found[at] as number;
      const slot = match >> 16;
      const gain = gainOf(match & 0xffff, (shapes[first + slot] as number) >> 3, perLength);
      scores[slot] = (scores[slot] as number) + weight * gain;
    }
  }

  /** Offers those that it has scored, unless another list has, and clears their scores. */
  collect(window: number, scores: Float64Array, best: { least: number; offer(seq: number, score: number): void }) {
    const found = this.#found;
    for (let at = this.#starts[window] as number, end = this.#starts[window + 1] as number; at < end; at++) {
      const slot = (found[at] as number) >> 16;
      const score = scores[slot] as number;
      scores[slot] = 0;
      if (score >= best.least) best.offer(window * WINDOW + slot, score);
    }
  }
}
