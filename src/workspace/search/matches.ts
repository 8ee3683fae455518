import { countOf, moveOf, STEPS, stopOf } from "./lists.ts";
import { IN_PART, type Reach } from "./reach.ts";

// These loops may run millions of times in a search, so they add 0 or 1 where a branch would often be mispredicted.
// Each is a small function over constant arrays, whose addresses V8 compiles in. Otherwise it runs out of registers.

/** All lists are walked together, this many passages at a time, so that what they look up stays in the CPU's cache. */
export const WINDOW = 16_384;

/** In one window. The high half of each number is a passage's slot there, and the low half counts occurrences. */
export type Matches = Int32Array;

/** Stands after each list, and moves out of any window. */
const END = 0;
const wayOf = (code: number) => (code === END ? Infinity : moveOf(STEPS[code] as number));
/** By character: what it adds to a match. A move is cut to the length of a window, so that it fits. */
const ADDS = STEPS.map((step, code) => (Math.min(wayOf(code), WINDOW) << 16) + countOf(step));
/** By character: -1 if it stops at a passage, and otherwise 0. */
const STOPS = STEPS.map((step) => -stopOf(step));

const found = new Int32Array(WINDOW + 1);
/** The window's part of the catalog's. */
const shelving = new Int32Array(WINDOW);
/** Where `decode` stopped: at which character, and with what match before it. */
const halt = { at: 0, match: 0 };

/** Fills `found` until a match would reach `beyond`, and gives their number. */
function decode(list: Uint8Array, from: number, start: number, beyond: number): number {
  let end = 0;
  let at = from | 0;
  let match = start | 0;
  for (; ; at = (at + 1) | 0) {
    const code = list[at] as number;
    const next = (match + (ADDS[code] as number)) | 0;
    if (next >= beyond) break;
    const stop = STOPS[code] as number;
    found[end] = next;
    end = (end - stop) | 0;
    match = next & ~(stop & 0xffff);
  }
  halt.at = at;
  halt.match = match;
  return end;
}

/** Keeps what is found on these shelves. The low half of the result counts those, and the high half the open ones. */
function keep(size: number, shelves: Uint8Array): number {
  let tally = 0;
  for (let at = 0, end = size | 0; at < end; at++) {
    const match = found[at] as number;
    const where = shelving[match >> 16] as number;
    const kept = (shelves[where >> 1] as number) & 1;
    found[tally & 0xffff] = match;
    tally = (tally + (kept | ((kept & where) << 16))) | 0;
  }
  return tally;
}

/** Comes before any list is read in the window that begins at `first`. */
export const turnTo = (first: number, { catalog }: Reach) =>
  shelving.set(catalog.shelving.subarray(first, first + WINDOW));

/** Reads one list, a window at a time. */
export class Reader {
  /** How many open passages it has matched. */
  open = 0;
  /** Where its next character leads. It has nothing more before this passage. */
  next: number;
  readonly #list: Buffer;
  #at = 0;
  #count = 0;
  #room: Int32Array;

  /** `room` has a number for each character of the list. */
  constructor(list: string, room: Int32Array) {
    this.#list = Buffer.allocUnsafe(list.length + 1);
    this.#list[this.#list.write(list, "latin1")] = END;
    this.#room = room;
    this.next = wayOf(this.#code);
  }

  get #code() {
    return this.#list[this.#at] as number;
  }

  /** The passages in reach from `first` up to `limit`. `next` must lie between the two. */
  read(first: number, limit: number, reach: Reach): Matches {
    const slot = this.next - first - ((ADDS[this.#code] as number) >> 16);
    const size = decode(this.#list, this.#at, (slot << 16) + this.#count, (limit - first) << 16);
    this.#at = halt.at;
    this.#count = halt.match & 0xffff;
    this.next = first + (halt.match >> 16) + wayOf(this.#code);

    const tally = keep(size, reach.shelves);
    this.open += tally >> 16;
    const matches = this.#room.subarray(0, tally & 0xffff);
    matches.set(found.subarray(0, matches.length));
    this.#room = this.#room.subarray(matches.length);
    if (reach.loose.size) this.#keepLoose(matches, first, reach);
    return matches;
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
