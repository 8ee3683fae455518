import { sql } from "kysely";
import { accessChanged, placesOf } from "../../access/changes.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { agentSaved } from "../definitions/save.ts";
import { obstacleTo } from "./routines.ts";
import { pauseIfBlocked, resumed, storeRoutine } from "./runs.ts";
import type { Routine } from "./tables.ts";

const touched = prepared(
  (_, $: Slots<{ places: readonly string[]; people: readonly string[] }>) => sql<Routine>`
    select * from routines where conversation in ${itemsOf($.places)} and state = 'active'
    union select * from routines where sponsor in ${itemsOf($.people)} and state = 'active'`,
);
const ofAgent = prepared((db, $: Slots<{ agent: string }>) =>
  db.selectFrom("routines").selectAll().where("agent", "=", $.agent).where("state", "!=", "deleted"),
);
const markUnreviewed = prepared((db, $: Slots<{ agent: string; by: string }>) =>
  db.updateTable("routines").set({ unreviewed: 1 }).where("agent", "=", $.agent).where("sponsor", "!=", $.by),
);

export const routinesOf = ({ db }: Context, agent: string) => ofAgent(db, { agent });

/** A sponsor vouched for the agent as it was. Until they save again, what it writes in their name needs approval. */
export const noteEditOf = ({ db }: Context, agent: string, by?: string) => markUnreviewed(db, { agent, by: by ?? "" });

export const pauseOnLostAccess = accessChanged.on(async (ctx, { people = [], ...change }) => {
  for (const routine of await touched(ctx.db, { places: placesOf(change), people })) await pauseIfBlocked(ctx, routine);
});

export const followAgent = agentSaved.on(async (ctx, { before, after, by }) => {
  if (!before) return;
  await noteEditOf(ctx, after.id, by?.id);
  if (before.enabled === after.enabled && before.lifecycle === after.lifecycle) return;
  for (const routine of await routinesOf(ctx, after.id)) {
    if (routine.state === "active") await pauseIfBlocked(ctx, routine);
    else if (routine.paused_for === "agent") {
      const paused_for = await obstacleTo(ctx, routine);
      await storeRoutine(ctx, paused_for ? { ...routine, paused_for } : resumed(routine));
    }
  }
});
