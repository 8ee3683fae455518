import { setImmediate } from "node:timers/promises";
import { sql } from "kysely";
import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { HandleRef, Id } from "../../platform/shapes.ts";
import { accessPrincipal } from "../directory.ts";
import { isAdmin, type Person } from "../principals.ts";
import { scopeOf } from "../scope.ts";
import { placesIn, type StoredEntry, subjectsOf, toEntry, WITHHELD } from "./entries.ts";
import { filedUpTo, lookUp, type Wanted } from "./filing.ts";

const BATCH = 125;

const Moment = z.iso.datetime({ offset: true });

/** None of these looks at what a model wrote, or at a place's name, so a match gives away nothing that is hidden. */
export const AuditFilter = z.strictObject({
  turn: Id.optional(),
  person: HandleRef.optional().describe("Who did it, asked for it, or had their access changed by it"),
  agent: HandleRef.optional(),
  action: z.string().max(100).optional().describe('How its action starts, such as "tool." or "person.signed_in"'),
  place: Id.optional().describe("A place where it happened, or that was read, written to or withheld"),
  from: Moment.optional(),
  until: Moment.optional(),
  withheld: z.boolean().optional().describe("Only entries in which something was withheld"),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

interface Range {
  turn?: string;
  asker?: string;
  before?: number;
  after?: number;
  /** Its text holds one word from each list. */
  words?: string[][];
}

/** The log as it is stored, newest first, a batch at a time. It is not yet fit for any viewer. */
export async function* storedEntries({ db }: Context, { turn, asker, before, after, words = [] }: Range) {
  let query = db.selectFrom("audit").select(["seq", "entry"]).orderBy("seq", "desc").limit(BATCH);
  if (turn) query = query.where("turn", "=", turn);
  if (asker) query = query.where("asker", "=", asker);
  if (after) query = query.where("seq", ">", after);
  for (const list of words) query = query.where((row) => row.or(list.map((word) => row("entry", "like", `%${word}%`))));
  for (;;) {
    const rows = await (before === undefined ? query : query.where("seq", "<", before)).execute();
    yield rows.map(toEntry);
    before = rows[BATCH - 1]?.seq;
    if (before === undefined) return;
    await setImmediate(); // SQLite answers without waiting, so a long search would hold up everyone else
  }
}

/** It stands unchanged in JSON. */
const isPlain = (word: string) => /^[\w.-]+$/.test(word);

const numbered = prepared(
  (_, $: Slots<{ numbers: readonly number[] }>) => sql<{ seq: number; entry: string }>`
    select seq, entry from audit where seq in (select cast(value as bigint) from json_each(${$.numbers})) order by seq desc`,
);

/** Like `storedEntries`, but it passes over most of those that are not wanted. */
async function* likelyEntries(ctx: Context, wanted: Wanted, before = Number.MAX_SAFE_INTEGER) {
  const filed = await filedUpTo(ctx);
  // 2 equivalent mutants: a list is all plain or all odd, and an odd one is passed over.
  const words = [...wanted.keys, [wanted.action ?? ""]].filter((list) => list.every(isPlain));
  yield* storedEntries(ctx, { before, after: filed, words });

  // 3 equivalent mutants: where one batch ends changes no answer.
  const found: number[] = [];
  const read = async () => (await numbered(ctx.db, { numbers: found.splice(0, BATCH) })).map(toEntry);
  for await (const numbers of lookUp(ctx, wanted, Math.min(filed, before - 1))) {
    for (found.push(...numbers); found.length >= BATCH; await setImmediate()) yield await read();
  }
  if (found.length) yield await read();
}

type Batches = AsyncIterable<StoredEntry[]>;

async function* matching(batches: Batches, test: (entry: StoredEntry) => boolean) {
  for await (const batch of batches) yield batch.filter(test);
}

export async function firstOf(batches: Batches, count = Infinity): Promise<StoredEntry[]> {
  const found: StoredEntry[] = [];
  for await (const batch of batches) if (found.push(...batch) >= count) break;
  return found.slice(0, count);
}

/** Takes out what this viewer may not know was withheld. It comes before the filters, which could otherwise tell. */
async function* censored(ctx: Context, me: Person, batches: Batches) {
  for await (const batch of batches) {
    if (!isAdmin(me)) for (const entry of batch) entry.withheld = [];
    // A call that was refused names its target. Nor may an admin learn that a name exists by having an agent try it.
    const refused = batch.filter(({ detail }) => detail?.failed);
    const targets = await scopeOf(ctx, me.id).find(refused.flatMap(placesIn));
    const readable = new Set(targets.map(({ id }) => id));
    for (const entry of refused) {
      if (!entry.withheld?.some((id) => !readable.has(id))) continue;
      if (entry.asker === me.id) entry.withheld = entry.withheld.filter((id) => readable.has(id));
      else entry.wrote = undefined;
    }
    yield batch;
  }
}

/** Admins search all of the log. Anyone else searches their own turns. */
export async function searchAudit(ctx: Context, me: Person, filter: AuditFilter, before?: number): Promise<Batches> {
  const { turn, action = "", place, withheld } = filter;
  const person = filter.person && (await accessPrincipal(ctx, me, filter.person, ["person"]));
  const agent = filter.agent && (await accessPrincipal(ctx, me, filter.agent, ["agent"])).id;
  const from = filter.from ? Date.parse(filter.from) : 0;
  const until = filter.until ? Date.parse(filter.until) : Number.MAX_SAFE_INTEGER;
  const asker = isAdmin(me) ? undefined : me.id;

  const keys = [person && [person.id, person.handle], agent && [agent], place && [place], withheld && [WITHHELD]];
  const stored =
    turn || asker
      ? storedEntries(ctx, { turn, asker, before })
      : likelyEntries(ctx, { keys: keys.filter((list) => !!list), action, from, until }, before);
  return matching(censored(ctx, me, stored), (entry) => {
    return (
      entry.at >= from &&
      entry.at < until &&
      entry.action.startsWith(action) &&
      (!agent || entry.agent === agent) &&
      (!place || placesIn(entry).includes(place)) &&
      (!withheld || Boolean(entry.withheld?.length)) &&
      (!person || entry.by === person.id || entry.asker === person.id || subjectsOf(entry).includes(person.handle))
    );
  });
}
