import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import { openCursor, sealCursor } from "../../platform/cursors.ts";
import { Cursor, Id, iso, Time } from "../../platform/shapes.ts";
import { operation } from "../operation.ts";
import { handlesOf, type Person } from "../principals.ts";
import { scopeOf } from "../scope.ts";
import { audiencesOf } from "./audiences.ts";
import { placesIn, type StoredEntry } from "./entries.ts";
import { Mention, mentionsFor } from "./mentions.ts";
import { AuditFilter, firstOf, searchAudit } from "./search.ts";

export const ShownEntry = z.object({
  at: Time,
  action: z.string(),
  by: z.string().nullable(),
  agent: z.string().nullable(),
  asker: z.string().nullable(),
  turn: Id.nullable(),
  place: Mention.nullable(),
  target: Mention.nullable().describe("Where an action wrote"),
  audience: z.array(z.string()),
  read: z.array(Mention),
  withheld: z.array(Mention),
  detail: z.record(z.string(), z.unknown()),
  text: z.string().nullable(),
});

/** A turn's entries must have come through `searchAudit`. */
export async function presentEntries(ctx: Context, me: Person, entries: readonly StoredEntry[]) {
  const scope = scopeOf(ctx, me.id);
  const [mention, shown, handleOf, audienceOf] = await Promise.all([
    mentionsFor(scope, entries.flatMap(placesIn)),
    scope.shows(entries.map(({ wrote }) => wrote?.sourceSet)),
    handlesOf(ctx, entries, "by", "agent", "asker"),
    audiencesOf(ctx, entries),
  ]);

  return entries.map(
    (entry): z.infer<typeof ShownEntry> => ({
      at: iso(entry.at),
      action: entry.action,
      by: handleOf(entry.by) || null,
      agent: handleOf(entry.agent) || null,
      asker: handleOf(entry.asker) || null,
      turn: entry.turn ?? null,
      place: entry.place ? mention(entry.place) : null,
      target: typeof entry.detail?.target === "string" ? mention(entry.detail.target) : null,
      audience: audienceOf(entry),
      read: (entry.read ?? []).map(mention),
      withheld: (entry.withheld ?? []).map(mention),
      detail: entry.detail ?? {},
      text: entry.wrote && shown(entry.wrote.sourceSet) ? entry.wrote.text : null,
    }),
  );
}

/** About half a megabyte. A hundred entries that 5,000 people heard would be ten times that. */
const HANDLES_PER_PAGE = 50_000;

function onePage(entries: z.infer<typeof ShownEntry>[]) {
  let handles = 0;
  return entries.filter(({ audience }) => {
    const fits = handles < HANDLES_PER_PAGE;
    handles += audience.length;
    return fits;
  });
}

export const listAudit = operation({
  name: "audit.list",
  description:
    "The audit log, newest first. Admins get all of it; anyone else gets the entries of their own turns. A page of large audiences may end before `limit`, so follow `next`.",
  who: "person",
  input: AuditFilter.extend({ before: Cursor.optional(), limit: z.number().int().min(1).max(500).default(100) }),
  output: z.object({ entries: z.array(ShownEntry), next: Cursor.nullable() }),
  async run({ ctx, me }, { before, limit, ...filter }) {
    const start = before ? openCursor(ctx, "audit", before) : undefined;
    const found = await firstOf(await searchAudit(ctx, me, filter, start), limit + 1);
    const entries = onePage(await presentEntries(ctx, me, found.slice(0, limit)));
    const last = found.length > entries.length ? found[entries.length - 1] : undefined;
    return { entries, next: last ? sealCursor(ctx, "audit", last.seq) : null };
  },
});
