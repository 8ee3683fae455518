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

/** In one window. The high half of each number is a passage's slot there, and the low half counts occurrences. */
export type Matches = Int32Array;

/** Reads one list, a window at a time. */
export class Reader {
  /** How many open passages it has matched. */
  open = 0;
  /** It has nothing more before this passage. */
  next = 0;
  readonly #list: Uint8Array;
  #at = 0;
  #seq = 0;
  #count = 0;
  #room: Int32Array;

  /** `room` has a number for each character of the list. */
  constructor(list: string, room: Int32Array) {
    this.#list = Buffer.from(list, "latin1");
    this.#room = room;
  }

  /** The passages in reach from `first` up to `limit`. */
  read(first: number, limit: number, reach: Reach): Matches {
    const matches = this.#room.subarray(0, this.#fillRoom(first, limit, reach.catalog.shelving, reach.shelves));
    this.#room = this.#room.subarray(matches.length);
    if (reach.loose.size) this.#keepLoose(matches, first, reach);
    return matches;
  }

  #fillRoom(first: number, limit: number, shelving: Int32Array, shelves: Uint8Array): number {
    const steps = STEPS;
    const list = this.#list;
    const room = this.#room;
    let at = this.#at;
    let seq = this.#seq;
    let count = this.#count;
    let open = this.open;
    let end = 0;
    for (; at < list.length; at++) {
      const step = steps[list[at] as number] as number;
      const next = (seq + moveOf(step)) | 0;
      if (next >= limit) break;
      seq = next;
      const where = shelving[seq] as number;
      const kept = stopOf(step) & (shelves[where >> 1] as number);
      count = (count + countOf(step)) | 0;
      room[end] = ((seq - first) << 16) | count;
      end = (end + kept) | 0;
      open = (open + (kept & where)) | 0;
      count &= stopOf(step) - 1;
    }
    this.#at = at;
    this.#seq = seq;
    this.#count = count;
    this.open = open;
    this.next = at < list.length ? seq + moveOf(steps[list[at] as number] as number) : Infinity;
    return end;
  }

  /** All of a shelf that is in reach only in part has been taken. This leaves the rest with no occurrences. */
  #keepLoose(matches: Matches, first: number, { catalog, shelves, loose }: Reach) {
    for (let at = 0; at < matches.length; at++) {
      const seq = first + ((matches[at] as number) >> 16);
      const where = catalog.shelving[seq] as number;
      if (shelves[where >> 1] !== IN_PART || loose.has(seq)) continue;
      matches[at] = 0;
      this.open -= where & 1;
    }
  }
}

/** Adds to the scores of the window that begins at `first`, by slot. */
export function addScores(matches: Matches, first: number, scores: Float64Array, weight: number, reach: Reach) {
  const { shapes } = reach.catalog;
  const perLength = perLengthOf(reach);
  for (let at = 0; at < matches.length; at++) {
    const match = matches[at] as number;
    const slot = match >> 16;
    const gain = gainOf(match & 0xffff, (shapes[first + slot] as number) >> 3, perLength);
    scores[slot] = (scores[slot] as number) + weight * gain;
  }
}

interface Taker {
  /** Whatever scores less need not be offered. */
  least: number;
  offer(seq: number, score: number): void;
}

/** Clears the scores as it goes, so that each is offered once. */
export function offerScores(matches: Matches, first: number, scores: Float64Array, taker: Taker) {
  for (let at = 0; at < matches.length; at++) {
    const slot = (matches[at] as number) >> 16;
    const score = scores[slot] as number;
    scores[slot] = 0;
    if (score >= taker.least) taker.offer(first + slot, score);
  }
}
