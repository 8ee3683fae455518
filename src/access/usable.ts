import { sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { prepared, type Slots } from "../platform/database/prepared.ts";
import { agentsReading } from "./agent-reach.ts";
import { channelsByName } from "./browse.ts";
import { knownTo } from "./directory.ts";
import type { Place } from "./places.ts";
import type { Person } from "./principals.ts";
import { scopeOfTurn } from "./scope.ts";

const CHANNELS_A_PAGE = 50;

/** The ids of the agents that read one of this person's conversations. */
export async function agentsIn(ctx: Context, me: Person, conversation: Place): Promise<string[]> {
  const agents = (await knownTo(ctx, me, ["agent"])).map(({ id }) => id);
  return agentsReading(ctx, agents, conversation);
}

// 7 equivalent mutants: the scope refuses whatever is named in excess.
/** Beyond channels, an agent reads only where it is named, open spaces, and what is inside something that it reads. */
const likelyOthers = prepared(
  (_, $: Slots<{ person: string; agent: string }>) => sql<{ id: string }>`
    select x.id from grants its cross join places x
    where its.principal = ${$.agent} and x.id = its.place and x.kind not in ('public', 'private')
      and (x.kind != 'dm' or exists (select 1 from grants where place = x.id and principal = ${$.person}))
    union select id from places where kind = 'space' and (select open_spaces from principals where id = ${$.agent}) = 1
    union select id from places where shared = 1`,
);

/**
 * The scope of the turn that this person would start there, and so no more than its answer could tell them. A place
 * that the agent cannot read is left out too, since its presence would say that the whole audience reads it.
 * Channels come a page at a time, and all else with the first.
 */
export async function usableIn(ctx: Context, me: Person, conversation: Place, agent: string, after = "") {
  const scope = scopeOfTurn(ctx, { asker: me.id, agent, conversation: conversation.id });
  const { channels, next } = await channelsByName(ctx, scope, { find: "", after, limit: CHANNELS_A_PAGE });
  // 2 equivalent mutants: a made-up id is in no scope.
  const likely = after ? [] : await likelyOthers(ctx.db, { person: me.id, agent });
  const others = await scope.find(likely.map(({ id }) => id));
  const parents = await scope.covers(others.flatMap(({ parent }) => parent ?? []));
  return { places: [...channels, ...others.filter(({ parent }) => !parent || !parents.has(parent))], next };
}
