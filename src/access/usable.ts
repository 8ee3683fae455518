import type { Context } from "../platform/context.ts";
import { agentsReading } from "./agent-reach.ts";
import { channelsByName } from "./browse.ts";
import { knownTo } from "./directory.ts";
import { CONVERSATION_KINDS, PLACE_KINDS, type Place } from "./places.ts";
import type { Person } from "./principals.ts";
import { scopeOfTurn } from "./scope.ts";

const CHANNELS_A_PAGE = 50;
const OTHER_KINDS = PLACE_KINDS.filter((kind) => !["workspace", ...CONVERSATION_KINDS].includes(kind));

/** The ids of the agents that read one of this person's conversations. */
export async function agentsIn(ctx: Context, me: Person, conversation: Place): Promise<string[]> {
  const agents = (await knownTo(ctx, me, ["agent"])).map(({ id }) => id);
  return agentsReading(ctx, agents, conversation);
}

// 2 equivalent mutants: the scope would refuse a DM that lacks either of them.
async function dmsOf({ db }: Context, me: Person, agent: string) {
  const shared = db
    .selectFrom("grants as mine")
    .innerJoin("grants as its", "its.place", "mine.place")
    .innerJoin("places", "places.id", "mine.place")
    .select("places.id")
    .where("mine.principal", "=", me.id)
    .where("its.principal", "=", agent)
    .where("kind", "=", "dm");
  return (await shared.execute()).map(({ id }) => id);
}

/**
 * The scope of the turn that this person would start there, and so no more than its answer could tell them. A place
 * that the agent cannot read is left out too, since its presence would say that the whole audience reads it.
 * Channels come a page at a time, and all else with the first.
 */
export async function usableIn(ctx: Context, me: Person, conversation: Place, agent: string, after = "") {
  const scope = scopeOfTurn(ctx, { asker: me.id, agent, conversation: conversation.id });
  const { channels, next } = await channelsByName(ctx, scope, { find: "", after, limit: CHANNELS_A_PAGE });
  const others = after ? [] : [...(await scope.find(await dmsOf(ctx, me, agent))), ...(await scope.list(OTHER_KINDS))];
  // 1 equivalent mutant: a made-up id is in no scope.
  const parents = await scope.covers(others.flatMap(({ parent }) => parent ?? []));
  return { places: [...channels, ...others.filter(({ parent }) => !parent || !parents.has(parent))], next };
}
