import { sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import { accessChanged } from "./changes.ts";
import { WORKSPACE } from "./places.ts";
import { live } from "./predicates.ts";
import { EVERYONE, peopleIn } from "./principals.ts";

type Ids = readonly string[];

const holders = prepared(
  (_, $: Slots<{ places: Ids; now: number }>) => sql<{ principal: string }>`
    select distinct g.principal from places x cross join grants g
    where x.id in ${itemsOf($.places)} and ${live("x", $.now)}`,
);

const expire = prepared((db, $: Slots<{ places: Ids }>) =>
  db.updateTable("places").set({ vouched_until: 0 }).where("id", "in", itemsOf($.places)),
);

/** Their sync no longer says who reads these conversations, so its grants stop counting. Readers are told once. */
export function lapse(ctx: Context, places: Ids): Promise<void> {
  return ctx.db.atomically(async () => {
    const held = (await holders(ctx.db, { places, now: Date.now() })).map(({ principal }) => principal);
    await expire(ctx.db, { places });
    // Members hear as one audience, since listing thousands of them takes too long.
    if (held.includes(EVERYONE)) await accessChanged.emit(ctx, { places }, { place: WORKSPACE });
    const people = await peopleIn(
      ctx,
      held.filter((id) => id !== EVERYONE),
    );
    if (people.length) await accessChanged.emit(ctx, { places }, { people });
  });
}
