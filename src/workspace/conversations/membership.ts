import { changeGrants, holdersOf } from "../../access/grants.ts";
import { successor } from "../../access/ownership.ts";
import type { Place } from "../../access/places.ts";
import type { Principal } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { announceChange, membership } from "./conversations.ts";
import { markAllRead } from "./unread.ts";

export const isIn = async (ctx: Context, place: Place, member: Principal) =>
  (await holdersOf(ctx, place, member.id)).length > 0;

export async function addMember(ctx: Context, place: Place, member: Principal, by: string | null) {
  if (await isIn(ctx, place, member)) return;
  await changeGrants(ctx, place.id, { add: [membership(member)], by });
  if (member.kind === "person") await markAllRead(ctx, member.id, place.id);
  await announceChange(ctx, place.id);
}

export async function removeMember(ctx: Context, place: Pick<Place, "id" | "kind">, member: Principal, by: string) {
  const holders = await holdersOf(ctx, { id: place.id, role: "read" });
  await changeGrants(ctx, place.id, { remove: [member.id], add: successor(place, member, holders), by });
  await announceChange(ctx, place.id);
}

/** For someone who is gone for good. It says nothing of where they were. */
export async function leaveEveryChannel(ctx: Context, member: Principal, by: string) {
  const channels = ctx.db
    .selectFrom("grants")
    .innerJoin("places", "places.id", "place")
    .select(["places.id", "kind"])
    .where("principal", "=", member.id)
    .where("origin", "=", "here")
    .where("kind", "in", ["public", "private"]);
  for (const channel of await channels.execute()) await removeMember(ctx, channel, member, by);
}
