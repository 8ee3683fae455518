import { sql } from "kysely";
import { audit } from "../../access/audit/log.ts";
import { levelChanged } from "../../access/changes.ts";
import type { Scope } from "../../access/scope.ts";
import { levelsOf, mayRemember, sourcesIn } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import type { Database } from "../../platform/database/database.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { forbidden, NotFound } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import { newId } from "../../platform/ids.ts";
import { contentErased, itemDeleted } from "../../workspace/items.ts";
import { indexItems, removeItems } from "../../workspace/search/passages.ts";
import type { Turn } from "../turns/turn.ts";

export const factsChanged = event("facts.changed").of<{ sourceSet: string }>();

export const selectFacts = (db: Database) =>
  db.selectFrom("facts").select(["seq", "id", "agent", "asker", "place", "source_set as sourceSet", "text", "at"]);

export async function accessFact({ db }: Context, scope: Scope, id: string) {
  const [fact] = await scope.keep(await selectFacts(db).where("id", "=", id).execute());
  if (!fact) throw new NotFound();
  return fact;
}

/** Stores a fact with the sources of the words that it is made of. It runs in a transaction. */
export async function learn({ ctx, row, notes }: Turn, text: string, sourceSet: string) {
  const { db } = ctx;
  const { agent, asker, conversation: place } = row;
  if (!mayRemember((await levelsOf(ctx, await sourcesIn(ctx, sourceSet))).values())) {
    throw forbidden("This conversation has drawn on customer data, which is never remembered.");
  }
  const same = selectFacts(db).where("source_set", "=", sourceSet).where("agent", "=", agent).where("text", "=", text);
  if (await same.executeTakeFirst()) return;

  const [id, at] = [newId("fact"), Date.now()];
  await db.insertInto("facts").values({ id, agent, asker, place, source_set: sourceSet, text, at }).execute();
  // It may restate a fact that was recalled, so it hangs on what that one hangs on.
  const inherited = await db
    .selectFrom("fact_items")
    .select("item")
    .where("fact", "in", itemsOf(notes.items))
    .execute();
  const items = [...new Set([...notes.items, ...inherited.map(({ item }) => item)])];
  await sql`insert into fact_items select ${id}, value from ${itemsOf(items)} items`.execute(db);
  await indexItems(ctx, [
    { kind: "fact", id, place, sourceSet, author: agent, at, title: "Remembered fact", parts: [{ text }] },
  ]);
  await factsChanged.emit(ctx, { sourceSet }, { place, sourceSet });
}

type Fact = Awaited<ReturnType<typeof accessFact>>;

export async function forget(ctx: Context, facts: readonly Fact[], by: string | null) {
  for (const { id, agent, place, sourceSet } of facts) {
    await ctx.db.deleteFrom("facts").where("id", "=", id).execute();
    await ctx.db.deleteFrom("fact_items").where("fact", "=", id).execute();
    await removeItems(ctx, [id]);
    await audit(ctx, { action: "fact.forgotten", by, agent, place });
    await factsChanged.emit(ctx, { sourceSet }, { place, sourceSet });
  }
}

const drawnFrom = (db: Database, places: readonly string[]) =>
  selectFacts(db).where(
    "source_set",
    "in",
    db.selectFrom("source_sets").select("id").where("place", "in", itemsOf(places)),
  );

export const forgetWithItem = itemDeleted.on(async (ctx, { item }) => {
  const { db } = ctx;
  await forget(
    ctx,
    await selectFacts(db)
      .where("id", "in", db.selectFrom("fact_items").select("fact").where("item", "=", item))
      .execute(),
    null,
  );
  // A doc or a file is a source too, which a turn may have had only through an earlier answer.
  if ((await levelsOf(ctx, [item])).size) await forget(ctx, await drawnFrom(db, [item]).execute(), null);
});

export const forgetWithAsker = contentErased.on(async (ctx, { person, until }) =>
  forget(ctx, await selectFacts(ctx.db).where("asker", "=", person).where("at", "<=", until).execute(), null),
);

export const forgetCustomerData = levelChanged.on(async (ctx, { place }) => {
  const inside = await ctx.db.selectFrom("places").select("id").where("parent", "=", place).execute();
  const levels = await levelsOf(ctx, [place, ...inside.map(({ id }) => id)]);
  const barred = [...levels].flatMap(([id, level]) => (mayRemember([level]) ? [] : id));
  if (barred.length) await forget(ctx, await drawnFrom(ctx.db, barred).execute(), null);
});
