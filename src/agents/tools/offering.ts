import type { Place } from "../../access/places.ts";
import type { Turn } from "../turns/turn.ts";

const gathering = new WeakMap<Turn, { wanted: string[]; found: Promise<Place[]> }>();

/** `scope.find`, for a tool's `offered`. All tools are asked at once, so they share one test of the audience. */
export async function findForOffer(turn: Turn, ids: readonly string[]): Promise<Place[]> {
  const { wanted, found } = gathering.getOrInsertComputed(turn, () => {
    const wanted: string[] = [];
    const found = Promise.resolve().then(() => {
      gathering.delete(turn);
      return turn.scope.find([...new Set(wanted)]);
    });
    return { wanted, found };
  });
  wanted.push(...ids);
  return (await found).filter(({ id }) => ids.includes(id));
}
