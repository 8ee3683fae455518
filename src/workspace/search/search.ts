import { sql } from "kysely";
import type { PlaceKind } from "../../access/places.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { labelOf } from "../conversations/conversations.ts";
import { readUnfiled } from "./filing.ts";
import { authorTerm, factTerm, readLists } from "./postings.ts";
import { Ranking } from "./ranking.ts";
import { reachOf, withoutStatistics } from "./reach.ts";
import { marksIn, snippetOf } from "./snippet.ts";
import { ITEM_KINDS, type ItemKind } from "./tables.ts";
import { termsOfQuery } from "./terms.ts";

export const LONGEST_QUERY = 2000;
const MOST_TERMS = 100;
const LARGEST_PAGE = 2000;

export interface Query {
  /** Plain words, never syntax. Only the first `LONGEST_QUERY` characters count. */
  words: string;
  limit: number;
  kinds?: readonly ItemKind[];
  /** Only this place, and what is inside it. */
  within?: string;
  author?: string;
  from?: number;
  /** Only what is older than this. */
  until?: number;
  /** Items to leave out, such as the question itself. */
  except?: readonly string[];
}

export interface Hit {
  kind: ItemKind;
  id: string;
  place: string;
  sourceSet: string | null;
  author: string | null;
  at: number;
  /** The item's own title or, for a message, its conversation's name. */
  title: string;
  locator: string | null;
  /** The whole passage that matched. */
  text: string;
  /** The few lines of it that match best. */
  snippet: string;
  /** The start and end of each matching word in the snippet. */
  marks: [number, number][];
}

type Passage = Omit<Hit, "snippet" | "marks"> & { seq: number; placeKind: PlaceKind; placeName: string };

const load = prepared(
  (_, $: Slots<{ seqs: readonly number[] }>) => sql<Passage>`
    select s.seq, s.kind, s.item as id, s.place, s.source_set as "sourceSet", s.author, s.at, s.title, s.locator, s.text,
      x.kind as "placeKind", x.name as "placeName"
    from json_each(${$.seqs}) wanted cross join passages s cross join places x
    where s.seq = cast(wanted.value as bigint) and x.id = s.place`,
);

/** Nothing, if no fact has any of the words and only facts are wanted, as at the start of most turns. */
async function rank(ctx: Context, scope: Scope, query: Query): Promise<Ranking | undefined> {
  const { kinds = ITEM_KINDS, within, author, from, until } = query;
  const terms = termsOfQuery(query.words.slice(0, LONGEST_QUERY)).slice(0, MOST_TERMS);
  const onlyFacts = kinds.every((kind) => kind === "fact");
  const spellings = (term: string) => [...(onlyFacts ? [] : [term]), factTerm(term, scope.agent)];
  const byAuthor = author ? [authorTerm(author)] : undefined;

  // The unfiled passages are read first, so one that is filed meanwhile is read twice, and never missed.
  const unfiled = onlyFacts ? Promise.resolve([]) : readUnfiled(ctx);
  const reading = unfiled.then(() => readLists(ctx, [...terms.flatMap(spellings), ...(byAuthor ?? [])]));
  if (onlyFacts && !(await reading).length) return undefined;
  const [lists, reach] = await Promise.all([reading, reachOf(ctx, within ? scope.only([within]) : scope, unfiled)]);

  const sought = (spellings: string[]) => ({
    spellings,
    lists: lists.filter(({ term }) => spellings.includes(term)).map(({ list }) => list),
  });
  const filter = { kinds, from, until, author: byAuthor && sought(byAuthor) };
  const wanted = new Map(terms.map((term) => [term, sought(spellings(term))]));
  return new Ranking(onlyFacts ? withoutStatistics(reach) : reach, wanted, filter);
}

/** The best passage of each of the best items in scope, best first. */
export async function search(ctx: Context, scope: Scope, query: Query): Promise<Hit[]> {
  const ranking = await rank(ctx, scope, query);
  if (!ranking) return [];
  const { weights } = ranking;

  const best = await bestShown(ctx, scope, ranking, query);
  ranking.release();
  return best.map(({ seq: _, placeKind, placeName, ...passage }) => {
    const snippet = snippetOf(passage.text, weights);
    const title = passage.title || labelOf({ kind: placeKind, name: placeName });
    return { ...passage, title, snippet, marks: marksIn(snippet, weights) };
  });
}

/** Walks down the ranking until it has enough, so however many hidden passages it meets, they displace nothing. */
async function bestShown(ctx: Context, scope: Scope, ranking: Ranking, query: Query): Promise<Passage[]> {
  const { limit, from = -Infinity, until = Infinity } = query;
  const taken = new Set(query.except);
  const wanted = ({ id, at }: Passage) => !taken.has(id) && at >= from && at < until;

  const best: Passage[] = [];
  for (let page = limit + 10; best.length < limit; page = Math.min(page * 4, LARGEST_PAGE)) {
    const seqs = ranking.take(page);
    if (!seqs.length) break;
    const loaded = new Map((await load(ctx.db, { seqs })).map((passage) => [passage.seq, passage]));
    for (const passage of await scope.keep(seqs.flatMap((seq) => loaded.get(seq) ?? []).filter(wanted))) {
      if (!taken.has(passage.id)) best.push(passage);
      taken.add(passage.id);
    }
    if (seqs.length < page) break;
  }
  return best.slice(0, limit);
}
