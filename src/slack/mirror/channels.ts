import { changeGrants, type Grant } from "../../access/grants.ts";
import { lapse } from "../../access/lapse.ts";
import { changePlace, createPlace } from "../../access/places.ts";
import { EVERYONE } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { announceChange, nameIsTaken } from "../../workspace/conversations/conversations.ts";
import type { SlackChannel } from "../shapes.ts";
import type { ChannelRow } from "../tables.ts";
import { knownUsers } from "./people.ts";

/** How long Slack's word on a channel's readers holds. The sync renews it long before. */
const VOUCH_MS = 2 * 3_600_000;

export interface Snapshot {
  kind: "public" | "private" | "dm";
  name: string;
  topic: string;
  archived: boolean;
  /** People beyond this Slack workspace can read it, whatever its member list says. */
  shared: boolean;
  creator: string | null;
  members: string[];
}

export function snapshotOf(channel: SlackChannel, members: readonly string[]): Snapshot {
  const kind = channel.is_im || channel.is_mpim ? "dm" : channel.is_private === false ? "public" : "private";
  const external = channel.is_ext_shared || channel.is_pending_ext_shared;
  return {
    kind,
    name: (channel.name ?? channel.id).toLowerCase().normalize().slice(0, 80),
    topic: (channel.topic?.value ?? "").slice(0, 250),
    archived: Boolean(channel.is_archived),
    shared: Boolean(external || (channel.is_org_shared ? kind === "public" : channel.is_shared)),
    creator: channel.creator ?? null,
    members: [...new Set(members)].sort(),
  };
}

export const snapshotIn = (row: ChannelRow): Snapshot => JSON.parse(row.snapshot);

/** One person's DM with the app. */
export function isDirect(row: ChannelRow): boolean {
  const { kind, members } = snapshotIn(row);
  return kind === "dm" && members.length === 1;
}

const byId = prepared((db, $: Slots<{ id: string }>) =>
  db
    .selectFrom("slack_channels")
    .selectAll()
    .where((row) => row("channel", "=", $.id).or("former_id", "=", $.id).or("conversation", "=", $.id)),
);

/** By Slack's id for it, or by its conversation's. */
export const knownChannel = async ({ db }: Context, id: string) => (await byId(db, { id }))[0];

/** Full members read every public channel in Slack, joined or not. These few are not covered by `everyone`. */
const unlikeMembers = prepared((db, $: Slots<{ team: string | null }>) =>
  db
    .selectFrom("principals as p")
    .crossJoin("slack_users as u")
    .select(["u.id", "u.person", "u.active", "p.suspended"])
    .where((p) => p("p.role", "=", "guest").or("p.suspended", "=", p.lit(1)))
    .whereRef("u.person", "=", "p.id")
    .where("u.team", "=", $.team)
    .where("u.standing", "=", "member")
    .where("u.active", "=", 1),
);

const current = prepared((db, $: Slots<{ id: string }>) =>
  db
    .selectFrom("places as x")
    .innerJoin("conversations as c", "c.id", "x.id")
    .select(["x.kind", "x.name", "x.archived", "x.outsiders", "c.topic"])
    .where("x.id", "=", $.id),
);

async function publicName(
  ctx: Context,
  name: string,
  { conversation, channel }: Pick<ChannelRow, "conversation" | "channel">,
) {
  for (const candidate of [name, `${name.slice(0, 74)}-slack`]) {
    if (!(await nameIsTaken(ctx, candidate, conversation))) return candidate;
  }
  return `${name.slice(0, 60)}-${channel.toLowerCase()}`;
}

/** Gives a conversation the name and the readers that its snapshot says. Call it in a transaction. */
export async function applySnapshot(ctx: Context, row: ChannelRow) {
  const { conversation: id } = row;
  const { kind, topic, archived, shared, creator, members, ...snapshot } = snapshotIn(row);
  const listed = [...(await knownUsers(ctx, members)).values()].filter(({ standing }) => standing !== "bot");
  const readers = [...(kind === "public" ? await unlikeMembers(ctx.db, row) : []), ...listed];
  const add = readers.map(
    ({ id, person }): Grant => ({ principal: person, role: id === creator && kind !== "dm" ? "admin" : "write" }),
  );
  if (kind === "public") add.push({ principal: EVERYONE, role: "write" });
  await changeGrants(ctx, id, { add, remove: "others", origin: "slack", by: null });

  // Someone who is suspended here and active there still reads the channel, as no one in this workspace.
  const outsiders = shared || readers.some(({ active, suspended }) => active && suspended);
  const handles = listed.map(({ handle }) => handle).sort();
  const name =
    kind === "dm" ? handles.join(", ") : kind === "public" ? await publicName(ctx, snapshot.name, row) : snapshot.name;
  const [was] = await current(ctx.db, { id });
  const access = was?.kind === kind && was.outsiders === Number(outsiders) ? undefined : { kind, outsiders };
  if (!access && was?.name === name && was.archived === Number(archived) && was.topic === topic) return;
  await changePlace(ctx, id, { ...access, name, archived }, null);
  await ctx.db.updateTable("conversations").set({ topic }).where("id", "=", id).execute();
  await announceChange(ctx, id);
}

export interface Sighting {
  channel: string;
  team: string | null;
  snapshot: Snapshot;
  /** When Slack was asked. Zero for an export, which never overrules Slack itself. */
  at: number;
  joined: boolean;
}

const record = prepared((db, $: Slots<ChannelRow>) =>
  db
    .updateTable("slack_channels")
    .set({ snapshot: $.snapshot, checked_at: $.checked_at, joined: $.joined, team: $.team })
    .where("conversation", "=", $.conversation),
);

/** Creates or updates the conversation that mirrors a channel. Its members must be known users by now. */
export function saveChannel(ctx: Context, { channel, team, snapshot, at, joined }: Sighting): Promise<ChannelRow> {
  const { db } = ctx;
  const seen = { team, snapshot: JSON.stringify(snapshot), checked_at: at, joined: Number(joined) };
  return db.atomically(async () => {
    let row = await knownChannel(ctx, channel);
    if (row && row.checked_at > at) return row;
    if (row) {
      row = { ...row, ...seen };
      await record(db, row);
    } else {
      const conversation = await createPlace(ctx, { kind: snapshot.kind, name: "", outsiders: snapshot.shared });
      await db.insertInto("conversations").values({ id: conversation, mirror: "slack" }).execute();
      const values = { conversation, channel, ...seen };
      row = await db.insertInto("slack_channels").values(values).returningAll().executeTakeFirstOrThrow();
    }
    if (at) await changePlace(ctx, row.conversation, { vouchedUntil: at + VOUCH_MS }, null);
    await applySnapshot(ctx, row);
    return row;
  });
}

const leave = prepared((db, $: Slots<{ conversations: readonly string[]; at: number }>) =>
  db
    .updateTable("slack_channels")
    .set({ checked_at: $.at, joined: 0 })
    .where("conversation", "in", itemsOf($.conversations))
    .where("checked_at", "<=", $.at)
    .returning("conversation"),
);

/** Slack no longer says who reads these, so no one does. One that Slack has spoken of since `at` is left alone. */
export function stopVouching(ctx: Context, channels: readonly Pick<ChannelRow, "conversation">[], at: number) {
  const idsOf = (rows: typeof channels) => rows.map(({ conversation }) => conversation);
  return ctx.db.atomically(async () => lapse(ctx, idsOf(await leave(ctx.db, { conversations: idsOf(channels), at }))));
}
