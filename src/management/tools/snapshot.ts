import { z } from "zod";
import { channelsByName } from "../../access/browse.ts";
import { hasRank, type Rank } from "../../access/callers.ts";
import { pageKnownTo } from "../../access/directory.ts";
import { type Place, WORKSPACE } from "../../access/places.ts";
import { isPerson } from "../../access/principals.ts";
import { scopeOfTurn } from "../../access/scope.ts";
import { type Agent, isWorking } from "../../agents/definitions/agents.ts";
import type { Definition } from "../../agents/definitions/definition.ts";
import { definitionsSeenBy } from "../../agents/definitions/present.ts";
import { splitRef } from "../../agents/models/providers.ts";
import type { Context } from "../../platform/context.ts";
import { notIssued } from "../../platform/cursors.ts";
import { Find } from "../../platform/pages.ts";
import { type Call, chatOf } from "../call.ts";
import { effectiveRevision } from "../changes/execute.ts";
import { editableAgents } from "../editable.ts";
import { describeChannels, grantsAmong } from "../kinds/channels.ts";
import { describeMembers } from "../kinds/members.ts";
import { knownProviders } from "../kinds/providers.ts";
import { CONNECTORS, connectionStates } from "../setup/connections.ts";
import { managementTool } from "../tool.ts";

const PAGE = 50;

const allAre = (call: Call, rank: Rank) => !chatOf(call)?.selfOnly && call.viewers.every((each) => hasRank(each, rank));

/** In chat, naming a place makes it a source of the turn. */
export const readable = async (call: Call, places: readonly Place[]) =>
  (await chatOf(call)?.read(places.map((place) => ({ ...place, place: place.id })))) ?? places;

const hasAccess = ({ spaces, connectionGrants, repositories, mcpServers, apiConnections }: Agent) =>
  connectionGrants.length +
    repositories.length +
    mcpServers.length +
    apiConnections.length +
    Object.keys(spaces).length >
  0;

/** An agent that holds no access looks the same to every editor, for as long as its revision stands. */
const described = new WeakMap<Agent, DescribedAgent>();
type DescribedAgent = ReturnType<typeof describeAgent>;

function describeAgent(
  agent: Agent,
  { model, ...definition }: Definition,
  state: ReturnType<Awaited<ReturnType<typeof connectionStates>>>,
) {
  const { id, handle, revision, lifecycle, creator } = agent;
  const slackPresence = { handle, health: isWorking(agent) ? "healthy" : "disabled" };
  return {
    id,
    ...definition,
    ...(model && { model }),
    ...state,
    revision,
    lifecycle,
    creatorMembershipId: creator,
    slackPresence,
  };
}

async function describeAgents(call: Call, agents: readonly Agent[]) {
  const fresh = agents.filter((agent) => !described.has(agent));
  const [seen, stated] = await Promise.all([definitionsSeenBy(call, fresh), connectionStates(call, fresh)]);
  return agents.map((agent) => {
    const description = described.get(agent) ?? describeAgent(agent, seen(agent), stated(agent));
    if (!hasAccess(agent)) described.set(agent, description);
    return description;
  });
}

/** Admins get every channel in scope, and others those that their agents are in. */
async function describeReach(call: Call, agents: readonly Agent[], find: string, after: string) {
  const { ctx, me } = call;
  const chat = chatOf(call);
  const scope = chat ? scopeOfTurn(ctx, { ...chat, asker: me.id }) : call.scope;
  const naming = allAre(call, "admin") ? undefined : agents.map(({ id }) => id);
  const { channels, next } = await channelsByName(ctx, scope, { find, after, limit: PAGE, naming });
  const places = await readable(call, channels);
  const [describe, grants] = await Promise.all([describeChannels(ctx, places), grantsAmong(ctx, agents, places)]);
  return {
    page: places.map((place) => ({
      workspaceId: WORKSPACE,
      channelId: place.id,
      name: place.name,
      isPrivate: place.kind === "private",
      ...describe(place),
      grants: grants
        .filter((grant) => grant.place === place.id)
        .map(({ principal }) => ({ agentId: principal, revision: 1, status: "active" })),
    })),
    next,
  };
}

async function describeTeam({ ctx, me }: Call, find: string, after: string) {
  const { page, next } = await pageKnownTo(ctx, me, "person", { find, after, limit: PAGE });
  return { page: await describeMembers(ctx, page.filter(isPerson)), next };
}

async function describeProviders({ ctx }: Call, agents: readonly Agent[]) {
  const { providers, defaultModel } = await knownProviders(ctx);
  const using = (id: string) => agents.filter(({ model }) => splitRef(model ?? defaultModel ?? "").provider === id);
  return providers.map(({ id, source, mutable }) => ({
    id,
    source,
    mutable,
    affectedAgents: using(id).map(({ id, name }) => ({ id, name })),
  }));
}

const CURSOR = "cursor:workspace";
const ENDED = { page: [], next: null };

/** How far each list has got: empty at its start, and null past its end. */
function positionsAt({ vault }: Context, cursor?: string): [channels: string | null, team: string | null] {
  const positions = cursor ? vault.open(CURSOR, cursor) : '["", ""]';
  if (!positions) throw notIssued();
  return JSON.parse(positions);
}

export const inspectWorkspace = managementTool({
  name: "inspect_workspace",
  description:
    "Start here. The agents that you edit with their revisions, their channels and the connector catalog; " +
    "for admins the model providers, and for owners the team. It holds no secrets. " +
    `Channels and members come ${PAGE} at a time: if \`next\` is set, use \`find\`, or pass it as \`after\`.`,
  effect: "reads",
  input: z.strictObject({
    find: Find.describe("Only the agents, channels and members with this in their name or handle"),
    after: z
      .string()
      .max(1000)
      .optional()
      .describe("The `next` of the page before. Agents are on the first page alone"),
  }),
  async perform(call, { find, after }) {
    const { ctx } = call;
    const [channelsAfter, teamAfter] = positionsAt(ctx, after);
    const agents = await editableAgents(call);
    const wanted = find.toLowerCase();
    const listed = agents.filter(({ handle, name }) => !after && `${handle} ${name}`.toLowerCase().includes(wanted));
    const [revision, channels, team, shown, providers] = await Promise.all([
      effectiveRevision(ctx),
      channelsAfter === null ? ENDED : describeReach(call, agents, find, channelsAfter),
      teamAfter === null || !allAre(call, "owner") ? ENDED : describeTeam(call, find, teamAfter),
      describeAgents(call, listed),
      allAre(call, "admin") ? describeProviders(call, agents) : undefined,
    ]);
    const positions = [channels.next, team.next];
    // A turn cuts a long result, so what has no limit comes last.
    return {
      organizationId: WORKSPACE,
      workspaceId: WORKSPACE,
      effectiveRevision: revision,
      next: positions.some(Boolean) ? ctx.vault.seal(CURSOR, JSON.stringify(positions)) : null,
      connectors: CONNECTORS,
      channels: channels.page,
      team: allAre(call, "owner") ? { members: team.page } : undefined,
      agents: shown,
      providers,
    };
  },
});
