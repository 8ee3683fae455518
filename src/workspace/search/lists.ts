// A list says in which passages a term occurs, and how often, as steps from one passage's number to the next.
// Each step is one character that JSON leaves alone, so a common term takes little more than that for each passage.

const CHARACTERS = Array.from({ length: 92 }, (_, at) => 0x23 + at).filter((code) => code !== 0x5c);
const FARTHEST_STOP = 32;
const MOST_REPEATS = 8;
const JUMP_DIGITS = 7;

/** By character: how far it moves, how many occurrences it counts, and whether it then stops at a passage. */
export const STEPS = new Int32Array(128);
export const moveOf = (step: number) => step >> 5;
export const countOf = (step: number) => (step >> 1) & 15;
export const stopOf = (step: number) => step & 1;

function step(move: number, count: number, stop: 0 | 1): number {
  const code = CHARACTERS.shift() as number;
  STEPS[code] = (move << 5) | (count << 1) | stop;
  return code;
}

const STOPS = Array.from({ length: FARTHEST_STOP }, (_, at) => step(at + 1, 1, 1));
const REPEATS = Array.from({ length: MOST_REPEATS }, (_, at) => step(0, at + 1, 0));
/** The rest of the way, one step for each octal digit of it that is not 0. */
const JUMPS = Array.from({ length: JUMP_DIGITS }, (_, place) =>
  Array.from({ length: 7 }, (_, at) => step((at + 1) * FARTHEST_STOP * 8 ** place, 0, 0)),
);
const LONGEST_JUMP = 7 * FARTHEST_STOP * 8 ** (JUMP_DIGITS - 1);

/** `seqs` has the number of the passage at each occurrence, in ascending order. */
export function encode(seqs: ArrayLike<number>): string {
  const codes: number[] = [];
  for (let at = 0, last = 0; at < seqs.length;) {
    const seq = seqs[at++] as number;
    let repeats = 0;
    for (; at < seqs.length && seqs[at] === seq; at++) repeats++;
    for (; repeats > 0; repeats -= MOST_REPEATS) codes.push(REPEATS[Math.min(repeats, MOST_REPEATS) - 1] as number);

    let way = seq - last - 1;
    for (; way >= LONGEST_JUMP; way -= LONGEST_JUMP) codes.push(JUMPS[JUMP_DIGITS - 1]?.[6] as number);
    for (let rest = (way / FARTHEST_STOP) | 0, place = 0; rest; rest >>= 3, place++)
      if (rest & 7) codes.push(JUMPS[place]?.[(rest & 7) - 1] as number);
    codes.push(STOPS[way % FARTHEST_STOP] as number);
    last = seq;
  }
  return codes.length < 100 ? String.fromCharCode(...codes) : Buffer.from(codes).toString("latin1");
}

/** The number of the passage at each occurrence, list after list. */
export function decode(lists: readonly string[]): number[] {
  const seqs: number[] = [];
  for (const list of lists) {
    for (let at = 0, seq = 0, count = 0; at < list.length; at++) {
      const step = STEPS[list.charCodeAt(at)] as number;
      seq += moveOf(step);
      count += countOf(step);
      if (stopOf(step)) for (; count; count--) seqs.push(seq);
    }
  }
  return seqs;
}

/** Less some passages, all of them from `low` to `high`. Only that stretch is written anew, as a list may be long. */
export function without(list: string, leaving: ReadonlySet<number>, low: number, high: number): string {
  let [start, end] = [0, 0];
  let [before, seq] = [0, 0];
  while (end < list.length) {
    const step = STEPS[list.charCodeAt(end++)] as number;
    seq += moveOf(step);
    if (!stopOf(step)) continue;
    // The stretch takes in the next passage too, since the steps to that one change.
    if (seq > high) break;
    if (seq < low) {
      start = end;
      before = seq;
    }
  }
  const kept = decode([list.slice(start, end)]).filter((way) => !leaving.has(before + way));
  return list.slice(0, start) + encode(kept) + list.slice(end);
}
