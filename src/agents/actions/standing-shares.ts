import { standingShareHolds } from "../../access/send.ts";
import { sourcesIn } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import type { Turn } from "../turns/turn.ts";

const keyOf = ({ notes, asker }: Turn, destination: string) => ({
  topic: notes.topic ?? "",
  asker: asker.id,
  destination,
});

export const mayCoverThread = ({ notes }: Turn, destination?: string) =>
  !!destination && !!notes.topic && !notes.heardOthers;

export async function coverThread(turn: Turn, destination: string, extent: string, source_set: string) {
  await turn.ctx.db
    .insertInto("standing_shares")
    .values({ ...keyOf(turn, destination), extent, source_set })
    .onConflict((row) => row.columns(["topic", "asker", "destination"]).doUpdateSet({ extent, source_set }))
    .execute();
}

const shareAt = prepared((db, { topic, asker, destination }: Slots<ReturnType<typeof keyOf>>) =>
  db
    .selectFrom("standing_shares")
    .select(["extent", "source_set"])
    .where((row) => row.and({ topic, asker, destination })),
);

/** Whether the asker's earlier share covers this write. One that no longer holds is ended for good. */
export async function isCovered(
  turn: Turn,
  destination: string,
  extent: string,
  sources: readonly string[],
): Promise<boolean> {
  const { ctx, notes } = turn;
  const key = keyOf(turn, destination);
  const [share] = await shareAt(ctx.db, key);
  if (!share) return false;
  const shared = await sourcesIn(ctx, share.source_set);
  if (share.extent === extent && standingShareHolds({ shared, destination }, sources, notes.heardOthers)) return true;
  await ctx.db
    .deleteFrom("standing_shares")
    .where((row) => row.and(key))
    .execute();
  return false;
}

/** For a destination that now leads somewhere else. */
export async function endSharesTo({ db }: Context, destination: string) {
  await db.deleteFrom("standing_shares").where("destination", "=", destination).execute();
}
