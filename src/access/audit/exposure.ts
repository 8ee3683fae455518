import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { NotFound } from "../../platform/errors.ts";
import { Id, iso, Time } from "../../platform/shapes.ts";
import { operation } from "../operation.ts";
import { readersOfAll } from "../readers.ts";
import { sourcesIn } from "../sources.ts";
import { audiencesOf } from "./audiences.ts";
import { ANY_PLACE, toEntry } from "./entries.ts";
import { Mention, mentionsFor } from "./mentions.ts";
import { presentEntries, ShownEntry } from "./read.ts";
import { firstOf, storedEntries } from "./search.ts";

const MOST_CHANGES = 200;

/** What someone must read to see all that a turn wrote, and who was listening while it ran. */
async function ofTurn(ctx: Context, turn: string) {
  const entries = await firstOf(storedEntries(ctx, { turn }));
  const first = entries.at(-1);
  if (!first?.place) throw new NotFound();
  const audience = [...new Set(entries.flatMap(await audiencesOf(ctx, entries)))].sort();
  const needs = [...new Set([first.place, ...entries.flatMap(({ read = [] }) => read)])];
  return { needs, after: first.seq, atTheTime: { at: iso(first.at), audience } };
}

async function ofPlace(ctx: Context, id: string) {
  const place = await ctx.db.selectFrom("places").selectAll().where("id", "=", id).executeTakeFirst();
  if (!place) throw new NotFound();
  const needs = [...new Set([id, ...(await sourcesIn(ctx, place.source_set))])];
  return { needs, after: 0, atTheTime: null };
}

/** The entries after `after` that may have changed who reads these places: the latest, and one more if there is one. */
async function changesTo({ db }: Context, places: string[], after: number) {
  const rows = await db.selectFrom("places").select("parent").where("id", "in", itemsOf(places)).execute();
  // 1 equivalent mutant: a made-up id has no changes.
  const watched = [ANY_PLACE, ...places, ...rows.flatMap(({ parent }) => parent ?? [])];
  const latest = db
    .selectFrom("audit")
    .select("seq")
    .where("changed", "in", itemsOf(watched))
    .where("seq", ">", after)
    .orderBy("seq", "desc")
    .limit(MOST_CHANGES + 1);
  const entries = db.selectFrom("audit").select(["seq", "entry"]).where("seq", "in", latest);
  return (await entries.orderBy("seq", "desc").execute()).map(toEntry);
}

export const exposure = operation({
  name: "audit.exposure",
  description:
    "Who could have seen a turn's answer, or a place: the audience at the time, who can now, and the changes between.",
  who: "admin",
  input: z
    .strictObject({ turn: Id.optional(), place: Id.optional() })
    .refine(({ turn, place }) => !turn !== !place, "Give either a turn or a place"),
  output: z.object({
    needs: z.array(Mention).describe("The places that someone must read to see it"),
    atTheTime: z.object({ at: Time, audience: z.array(z.string()) }).nullable(),
    now: z.array(z.string()).describe("Handles, with `everyone` standing for all members"),
    changes: z.array(ShownEntry).describe("To those places, to any team, and to anyone's standing. Newest first"),
    more: z.boolean(),
  }),
  // 1 equivalent mutant: without a place there is a turn.
  async run({ ctx, me, scope }, { turn, place = "" }) {
    const { needs, after, atTheTime } = await (turn ? ofTurn(ctx, turn) : ofPlace(ctx, place));
    const changes = await changesTo(ctx, needs, after);
    return {
      needs: needs.map(await mentionsFor(scope, needs)),
      atTheTime,
      now: await readersOfAll(ctx, needs),
      changes: await presentEntries(ctx, me, changes.slice(0, MOST_CHANGES)),
      more: changes.length > MOST_CHANGES,
    };
  },
});
