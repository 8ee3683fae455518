import { dayOf } from "./catalog.ts";
import { decode } from "./lists.ts";
import { Reader, turnTo, WINDOW } from "./matches.ts";
import type { Reach } from "./reach.ts";
import { gainOf, offerScores, perLengthOf, type Window, weightOf } from "./scores.ts";
import { ITEM_KINDS, type ItemKind } from "./tables.ts";

/** A term in each of its spellings, with their lists. */
export interface Sought {
  spellings: readonly string[];
  lists: readonly string[];
}

export interface Filter {
  kinds: readonly ItemKind[];
  from?: number;
  until?: number;
  author?: Sought;
}

interface Scored {
  seq: number;
  score: number;
}

/** Of two equals, the later is the better. */
const bestFirst = (a: Scored, b: Scored) => b.score - a.score || b.seq - a.seq;

/** Keeps the best of the passages that it is offered, that pass, and that rank below `after`. */
class Best {
  readonly #wanted: number;
  readonly #after: Scored;
  readonly #passes: (seq: number) => boolean;
  least = Number.MIN_VALUE;
  /** The passage that scored `least`. Thousands may score the same. */
  #worst = 0;
  #kept: Scored[] = [];

  constructor(wanted: number, after: Scored, passes: (seq: number) => boolean) {
    this.#wanted = wanted;
    this.#after = after;
    this.#passes = passes;
  }

  offer(seq: number, score: number) {
    if ((score === this.least && seq < this.#worst) || !this.#passes(seq)) return;
    const passage = { seq, score };
    if (bestFirst(this.#after, passage) >= 0 || this.#kept.push(passage) < 2 * this.#wanted) return;
    this.#kept = this.all();
    ({ seq: this.#worst, score: this.least } = this.#kept.at(-1) as Scored);
  }

  all() {
    return this.#kept.sort(bestFirst).slice(0, this.#wanted);
  }
}

interface Term {
  spellings: readonly string[];
  readers: Reader[];
  weight: number;
}

/** The windows that have matches, latest first. In each, they are in the order of the terms. */
function matchesOf(terms: readonly Term[], filed: number, reach: Reach): Window[] {
  const lists = terms.flatMap((term) => term.readers.map((reader) => ({ term, reader })));
  const windows: Window[] = [];
  for (let first = 0; first < filed; first += WINDOW) {
    const limit = Math.min(first + WINDOW, filed);
    const due = lists.filter(({ reader }) => reader.next < limit);
    if (due.length) turnTo(first, reach);
    const found = due.map(({ term, reader }) => ({ term, matches: reader.read(first, limit, reach) }));
    if (found.some(({ matches }) => matches.length)) windows.push({ first, found });
  }
  return windows.reverse();
}

/** Matches may take megabytes, and making room anew for each search would keep the collector busy. */
let spare: Int32Array | undefined;

/** Scores the passages in reach. Some of them may be hidden: those have no effect on any other's score. */
export class Ranking {
  readonly #reach: Reach;
  /** The weight of each term. */
  readonly weights = new Map<string, number>();
  readonly #room: Int32Array;
  readonly #windows: Window[];
  /** The scores of the passages that are not filed. */
  readonly #unfiled = new Map<number, number>();
  /** Lists count below this passage. From it on, they may hold what was filed while the search was reading. */
  readonly #filed: number;
  readonly #passes: (seq: number) => boolean;
  #lastTaken: Scored = { seq: 0, score: Infinity };

  constructor(reach: Reach, sought: ReadonlyMap<string, Sought>, filter: Filter) {
    this.#reach = reach;
    const { catalog } = reach;
    const size = [...sought.values()].flatMap(({ lists }) => lists).reduce((sum, list) => sum + list.length, 0);
    this.#room = spare && spare.length >= size ? spare : new Int32Array(size + (size >> 1));
    spare = undefined;
    this.#filed = Math.min(catalog.shelving.length, reach.unfiled[0]?.seq ?? catalog.shelving.length);
    this.#passes = this.#testOf(filter);

    let room = this.#room;
    function readerOf(list: string) {
      const reader = new Reader(list, room);
      room = room.subarray(list.length);
      return reader;
    }
    const terms = new Map<string, Term>();
    for (const [name, { spellings, lists }] of sought)
      terms.set(name, { spellings, readers: lists.map(readerOf), weight: 0 });
    this.#windows = matchesOf([...terms.values()], this.#filed, reach);
    for (const [name, term] of terms) {
      term.weight = this.#weigh(term);
      this.weights.set(name, term.weight);
    }
  }

  /** It also scores the term in the passages that are not filed. */
  #weigh({ spellings, readers }: Term): number {
    const reach = this.#reach;
    const fresh = reach.unfiled.filter(({ terms }) => spellings.some((spelling) => terms.includes(spelling)));
    const frequency = [...readers, ...fresh].reduce((sum, { open }) => sum + open, 0);
    const weight = weightOf(reach.passages, frequency);
    for (const { seq, terms, length } of fresh) {
      const gain = gainOf(terms.filter((term) => spellings.includes(term)).length, length, perLengthOf(reach));
      this.#unfiled.set(seq, (this.#unfiled.get(seq) ?? 0) + weight * gain);
    }
    return weight;
  }

  /** Times are tested only to the day. */
  #testOf({ kinds, from = 0, until = Infinity, author }: Filter) {
    const { catalog } = this.#reach;
    const unfiled = new Map(this.#reach.unfiled.map((passage) => [passage.seq, passage]));
    const [first, last] = [dayOf(from), dayOf(until)];
    const ofKind = ITEM_KINDS.map((kind) => kinds.includes(kind));
    const byAuthor = author && new Uint8Array(this.#filed);
    if (byAuthor) for (const seq of decode(author.lists)) byAuthor[seq] = 1;
    return (seq: number) => {
      const fresh = seq >= this.#filed && unfiled.get(seq);
      if (fresh)
        return kinds.includes(fresh.kind) && (author?.spellings.some((term) => fresh.terms.includes(term)) ?? true);
      const day = catalog.days[seq] as number;
      return ofKind[catalog.kindOf(seq)] === true && day >= first && day <= last && (!byAuthor || byAuthor[seq] === 1);
    };
  }

  /** The best passages that have not been taken yet, best first. */
  take(wanted: number): number[] {
    const best = new Best(wanted, this.#lastTaken, this.#passes);
    for (const [seq, score] of this.#unfiled) best.offer(seq, score);
    offerScores(this.#windows, this.#reach, best);
    const taken = best.all();
    this.#lastTaken = taken.at(-1) ?? this.#lastTaken;
    return taken.map(({ seq }) => seq);
  }

  /** Ends its use. */
  release() {
    spare = this.#room;
  }
}
