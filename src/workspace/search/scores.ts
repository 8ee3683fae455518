import { type Matches, WINDOW } from "./matches.ts";
import type { Reach } from "./reach.ts";

const SATURATION = 1.2;
const LENGTH_MATTERS = 0.75;

/** BM25, with the usual constants. */
export const weightOf = (passages: number, frequency: number) =>
  Math.log(1 + (Math.max(passages - frequency, 0) + 0.5) / (frequency + 0.5));

export const gainOf = (count: number, length: number, perLength: number) =>
  (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_MATTERS) + length * perLength);

export const perLengthOf = ({ length }: Reach) => (SATURATION * LENGTH_MATTERS) / length;

export interface Window {
  first: number;
  found: { term: { weight: number }; matches: Matches }[];
}

interface Taker {
  /** Whatever scores less need not be offered. */
  least: number;
  offer(seq: number, score: number): void;
}

/** Nearly every gain is looked up here, by eight times a length and a count below eight. */
const gains = new Float64Array(256 * 8);
// By slot, for one window.
const scores = new Float64Array(WINDOW);
const shapes = new Uint16Array(WINDOW);
/** The slots whose scores have reached `least`. A score only grows, so each comes once. */
const risen: number[] = [];

function addScores(matches: Matches, weight: number, perLength: number, least: number) {
  for (let at = 0, end = matches.length; at < end; at++) {
    const match = matches[at] as number;
    const slot = match >> 16;
    const count = match & 0xffff;
    const length = (shapes[slot] as number) >> 3;
    const gain = count < 8 && length < 256 ? (gains[length * 8 + count] as number) : gainOf(count, length, perLength);
    const before = scores[slot] as number;
    const score = before + weight * gain;
    scores[slot] = score;
    if (score >= least && before < least) risen.push(slot);
  }
}

/** Scores every match, and offers each passage that may be good enough. */
export function offerScores(windows: readonly Window[], reach: Reach, taker: Taker) {
  const perLength = perLengthOf(reach);
  for (let at = 0; at < gains.length; at++) gains[at] = gainOf(at & 7, at >> 3, perLength);
  for (const { first, found } of windows) {
    scores.fill(0);
    shapes.set(reach.catalog.shapes.subarray(first, first + WINDOW));
    for (const { term, matches } of found) addScores(matches, term.weight, perLength, taker.least);
    for (const slot of risen.splice(0).reverse()) {
      const score = scores[slot] as number;
      if (score >= taker.least) taker.offer(first + slot, score);
    }
  }
}
