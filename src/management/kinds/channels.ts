import { changeGrants } from "../../access/grants.ts";
import { mayInvite } from "../../access/ownership.ts";
import type { Place } from "../../access/places.ts";
import { type Agent, principalOf } from "../../agents/definitions/agents.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { invalid, NotFound } from "../../platform/errors.ts";
import { accessConversation, announceChange, membership } from "../../workspace/conversations/conversations.ts";
import type { Call } from "../call.ts";
import type { ItemOf } from "../changes/items.ts";
import type { Plan } from "../changes/plan.ts";
import { editableAgent } from "../editable.ts";
import { needRevision, refusal } from "../refusals.ts";

export const isChannel = ({ kind }: Place) => kind === "public" || kind === "private";

const grantsOn = prepared((db, $: Slots<{ principals: readonly string[]; places: readonly string[] }>) =>
  db
    .selectFrom("grants")
    .select(["place", "principal"])
    .distinct()
    .where("place", "in", itemsOf($.places))
    .where("principal", "in", itemsOf($.principals))
    .orderBy("principal"),
);
const labelsOf = prepared((db, $: Slots<{ ids: readonly string[] }>) =>
  db.selectFrom("channel_labels").selectAll().where("conversation", "in", itemsOf($.ids)),
);

const idsOf = (things: readonly { id: string }[]) => things.map(({ id }) => id);

/** The grants that name any of these people or agents in any of these places. */
export const grantsAmong = ({ db }: Context, principals: readonly { id: string }[], places: readonly Place[]) =>
  grantsOn(db, { principals: idsOf(principals), places: idsOf(places) });

/** The channels in scope that an agent was invited to. Others do not count, so that nothing gives them away. */
export async function reachOf({ ctx, scope }: Call, agent: Agent) {
  const grants = await ctx.db.selectFrom("grants").select("place").where("principal", "=", agent.id).execute();
  return (await scope.find(grants.map(({ place }) => place))).filter(isChannel);
}

export async function describeChannels({ db }: Context, channels: readonly Place[]) {
  const rows = await labelsOf(db, { ids: channels.map(({ id }) => id) });
  const stored = new Map(rows.map((row) => [row.conversation, row]));
  return ({ id, name, archived }: Place) => {
    const row = stored.get(id);
    // Archiving it from its own settings counts as a revision too.
    const revision = (row?.revision ?? 1) + Number(archived !== !!row?.archived);
    return { revision, label: row?.label ?? name, lifecycle: archived ? ("archived" as const) : ("active" as const) };
  };
}

export const findChannel = ({ scope }: Call, reference: string) =>
  accessConversation(scope, reference).then(
    (place) => (isChannel(place) ? place : undefined),
    (error) => (error instanceof NotFound ? undefined : Promise.reject(error)),
  );

export const notInChannel = () =>
  refusal("channel_membership_required", "channelId: That is not a channel that you are in. Give its id or #name.");

export async function accessChannel(call: Call, reference: string): Promise<Place> {
  const channel = await findChannel(call, reference);
  if (!channel || !mayInvite(call.me, { ...channel, archived: false })) throw notInChannel();
  return channel;
}

/** Invites an agent, or takes it out. */
export async function setGrant({ ctx, me }: Call, agent: Agent, channel: string, granted: boolean) {
  const change = granted ? { add: [membership(principalOf(agent))] } : { remove: [agent.id] };
  await changeGrants(ctx, channel, { ...change, by: me.id });
  await announceChange(ctx, channel);
  return { kind: "channel_grant", id: `${channel}:${agent.id}`, revision: Number(granted) };
}

export async function planGrant(
  call: Call,
  item: ItemOf<"grant_agent_channel" | "revoke_agent_channel">,
): Promise<Plan> {
  const agent = await editableAgent(call, item.agentId ?? "");
  const channel = await accessChannel(call, item.channelId);
  const granted = item.kind === "grant_agent_channel";
  const held = (await grantsAmong(call.ctx, [agent], [channel])).length > 0;
  needRevision("The grant's revision", Number(held), item.expectedRevision);
  if (!granted && !held) throw refusal("not_found", `@${agent.handle} is not in #${channel.name}.`);
  if (granted && (channel.archived || agent.lifecycle === "archived"))
    throw invalid(`${channel.archived ? `#${channel.name}` : `@${agent.handle}`} is archived. Restore it first.`);
  return {
    target: `${channel.id}:${agent.id}`,
    summary: granted ? `Add @${agent.handle} to #${channel.name}` : `Take @${agent.handle} out of #${channel.name}`,
    before: { granted: held, agentRevision: agent.revision },
    after: { granted, agentRevision: agent.revision },
    run: async () => ({ changed: [await setGrant(call, agent, channel.id, granted)] }),
  };
}
