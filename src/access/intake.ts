import type { Context } from "../platform/context.ts";
import { itemsOf } from "../platform/database/prepared.ts";
import { forbidden } from "../platform/errors.ts";
import { isMember, type Principal, peopleIn } from "./principals.ts";
import { readersAmong } from "./readers.ts";
import { scopeOfGroup, scopeOfTurn } from "./scope.ts";

type Listener = { asker: string; agent: string; conversation: string; team: string };

/** Gives the channel and the team's people, if the agent may listen there for them. */
export async function needToListen(ctx: Context, listener: Listener) {
  const [channel] = await scopeOfTurn(ctx, listener).find([listener.conversation]);
  if (!channel) throw forbidden("The agent, and whoever lets it listen, must both be in this channel.");
  if (channel.level === "customer") throw forbidden("No agent listens in a channel that holds customer data.");
  if (channel.outsiders) throw forbidden("No agent listens in a channel that is shared with another organisation.");
  const [member, ...others] = await peopleIn(ctx, [listener.team]);
  if (!member) throw forbidden("That team has no members to read the requests.");
  return { channel, team: [member, ...others] as const };
}

/**
 * What a listening turn may read: its channel, the requests filed from there, and the summaries that both the
 * channel and the team can read, from among `likely`. Nothing at level `customer` is ever shared this way.
 */
export async function scopeOfListener(ctx: Context, listener: Listener, likely: readonly string[]) {
  const turn = scopeOfTurn(ctx, listener);
  const [{ channel, team }, found] = await Promise.all([needToListen(ctx, listener), turn.find(likely)]);
  const summaries = found.filter(({ kind, level }) => kind === "summary" && level !== "customer").map(({ id }) => id);
  const shared = await scopeOfGroup(ctx, team).covers(summaries);
  return { channel, scope: turn.only([channel.id, ...shared]) };
}

/**
 * Whether a request that a model drafted from `sources` may go to these people. The asker's confirmation can stand in
 * for a role in a repository, but not for Code access.
 */
export async function judgeDraftFromCode(ctx: Context, sources: readonly string[], readers: readonly Principal[]) {
  const places = ctx.db.selectFrom("places").select("id").where("id", "in", itemsOf(sources));
  const code = (await places.where("needs_code", "=", 1).execute()).map(({ id }) => id);
  if (code.length && readers.some(({ codeAccess }) => !codeAccess)) return "own_words";
  const able = await readersAmong(
    ctx,
    readers.map(({ id }) => id),
    code,
  );
  return able.length < readers.length ? "warn" : "go";
}

/** A guest knows of no team to send a request to. */
export const mayFileRequests = (asker: Principal) => isMember(asker);

/** A request goes to a team or a member, never to a guest, and only if someone there can read it. */
export const mayTakeRequests = async (ctx: Context, taker: Principal) =>
  (taker.kind === "team" || isMember(taker)) && (await peopleIn(ctx, [taker.id])).length > 0;
