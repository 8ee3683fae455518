import { sql } from "kysely";
import { type Context, perContext } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { audienceOf } from "../readers.ts";
import { ANY_PLACE } from "./entries.ts";
import { type AuditEntry, audit } from "./log.ts";

/** A smaller audience is as quickly listed again. */
const FEWEST_KEPT = 200;
const MOST_PLACES = 100;

const latestFor = (place: unknown) => sql`(select max(seq) from audit where changed = ${place})`;

// A hash stands for the whole log before it, so a change that was rolled back cannot be taken for another.
const lastChange = prepared(
  (_, $: Slots<{ conversation: string }>) => sql<{ hash: string }>`
    select hash from audit where seq in (${latestFor($.conversation)}, ${latestFor(ANY_PLACE)}) order by seq desc limit 1`,
);

const expiring = prepared((db, $: Slots<{ conversation: string }>) =>
  db
    .selectFrom("grants")
    .select("place")
    .where("place", "=", $.conversation)
    .where("expires_at", "is not", null)
    .limit(1),
);

const listed = perContext(() => new Map<string, { asOf: string; handles: readonly string[] }>());

/**
 * `audienceOf` a conversation, in the transaction of an audit entry. Every change of readers is itself in the log,
 * but for an expiry. So a long list is used again for just as long as the log, asked each time, shows no change since.
 */
export async function audienceToRecord(ctx: Context, conversation: string): Promise<readonly string[]> {
  const kept = listed(ctx);
  const asOfNow = async () => (await lastChange(ctx.db, { conversation })).map(({ hash }) => hash).join();
  const earlier = kept.get(conversation);
  if (earlier && earlier.asOf === (await asOfNow())) return earlier.handles;

  const handles = await audienceOf(ctx, conversation);
  // Outside a transaction, a change could come between the list and the look at the log.
  if (handles.length >= FEWEST_KEPT && ctx.db.inTransaction && !(await expiring(ctx.db, { conversation })).length) {
    // 5 equivalent mutants: they change only how many are kept.
    if (kept.size >= MOST_PLACES) kept.clear();
    kept.set(conversation, { asOf: await asOfNow(), handles });
  }
  return handles;
}

/** `audit`, for what happens in a conversation. Its audience and the log's head are read in one round trip. */
export function auditWithAudience(ctx: Context, entry: AuditEntry & { place: string }): Promise<void> {
  const withAudience = async () => ({ ...entry, audience: await audienceToRecord(ctx, entry.place) });
  return ctx.db.atomically(() => audit(ctx, withAudience()));
}
