import { z } from "zod";
import { principalOf } from "../../agents/definitions/agents.ts";
import type { Context } from "../../platform/context.ts";
import { allOf, type Slack } from "../api.ts";
import { refusalOf } from "../faults.ts";
import { defaultAgentOf, inviteAgents } from "../inbound/address.ts";
import { SlackChannel, SlackId } from "../shapes.ts";
import type { ChannelRow } from "../tables.ts";
import { knownChannel, saveChannel, snapshotOf, stopVouching } from "./channels.ts";
import { lookUpUsers } from "./people.ts";

const membersOf = (slack: Slack, channel: string) => allOf(slack, "conversations.members", "members", { channel });

/** What a list of channels, begun at `at`, said of one. */
type Listed = { channel: SlackChannel; at: number };

/** Mirrors what Slack said, in the caller's transaction if there is one. It gives nothing if the channel is gone. */
type Save = () => Promise<ChannelRow | undefined>;

async function ask(ctx: Context, slack: Slack, id: string, at: number, listed?: Listed): Promise<Save> {
  const [info, found] = await Promise.all([
    listed ?? slack.web.conversations.info({ channel: id }),
    listed?.channel.is_im ? [listed.channel.user] : membersOf(slack, id),
  ]);
  const channel = SlackChannel.parse(info.channel);
  const members = z.array(SlackId).parse(found);
  const joined = Boolean(channel.is_im || members.includes(slack.botUser));
  const known = await knownChannel(ctx, id);
  if (!joined && !known) return async () => undefined;

  const people = members.filter((member) => member !== slack.botUser);
  await lookUpUsers(ctx, slack, people);
  const snapshot = snapshotOf(channel, people);
  return () =>
    ctx.db.atomically(async () => {
      const row = await saveChannel(ctx, { channel: id, team: slack.team, snapshot, at, joined });
      // Inviting the app invites the agent that answers for it.
      const agent = joined && !known?.joined && !channel.is_im && (await defaultAgentOf(ctx, slack));
      if (agent) await inviteAgents(ctx, row.conversation, [principalOf(agent)], null);
      return row;
    });
}

/** Asks Slack who reads a channel now. It throws if Slack could not say. */
export function lookUpChannel(ctx: Context, slack: Slack, id: string, listed?: Listed): Promise<Save> {
  const at = listed?.at ?? Date.now();
  return ask(ctx, slack, id, at, listed).catch((error): Save => {
    if (refusalOf(error) !== "channel_not_found") throw error;
    return async () => {
      const known = await knownChannel(ctx, id);
      if (known) await stopVouching(ctx, [known], at);
      return undefined;
    };
  });
}

export const refreshChannel = async (ctx: Context, slack: Slack, id: string, listed?: Listed) =>
  (await lookUpChannel(ctx, slack, id, listed))();

/** The mirror of a person's DM with the app, which is opened if need be. Nothing if they are not in Slack. */
export async function directChannel(ctx: Context, slack: Slack, person: string): Promise<ChannelRow | undefined> {
  const user = await ctx.db
    .selectFrom("slack_users")
    .select("id")
    .where("person", "=", person)
    .where("team", "=", slack.team)
    .where("active", "=", 1)
    .where("standing", "in", ["member", "guest"])
    .executeTakeFirst();
  if (!user) return undefined;
  const at = Date.now();
  const { channel } = await slack.web.conversations.open({ users: user.id });
  const id = SlackId.parse(channel?.id);
  return refreshChannel(ctx, slack, id, { channel: { id, is_im: true, user: user.id }, at });
}
