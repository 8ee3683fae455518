import type { Context } from "../platform/context.ts";
import { newId } from "../platform/ids.ts";
import { audit } from "./audit/log.ts";
import { accessChanged, footingChanged, levelChanged } from "./changes.ts";
import { type Level, rankOf } from "./levels.ts";
import { AS_OPEN_AS_ITS_ROOT } from "./predicates.ts";
import { peopleHearing, readersAmong } from "./readers.ts";
import type { Role } from "./roles.ts";

/** The place that every member reads, and no guest. Events for the whole workspace go to it. */
export const WORKSPACE = "workspace";

export const CONVERSATION_KINDS = ["public", "private", "dm"] as const;
export const PLACE_KINDS = [
  ...CONVERSATION_KINDS,
  ...(["space", "doc", "file", "repository", "summary", "connection", "request", "workspace"] as const),
] as const;
export type PlaceKind = (typeof PLACE_KINDS)[number];

/** A place that a scope has let through. */
export interface Place {
  id: string;
  kind: PlaceKind;
  name: string;
  parent: string | null;
  level: Level;
  archived: boolean;
  outsiders: boolean;
  sourceSet: string | null;
  /** The role there of the scope's person: the reader, or a turn's asker. */
  role: Role;
}

interface Settings {
  name?: string;
  parent?: string;
  /** Null takes the parent's level. */
  level?: Level | null;
  needsCode?: boolean;
  outsiders?: boolean;
  archived?: boolean;
  /** Grants that came from a sync count only until then. */
  vouchedUntil?: number | null;
  sourceSet?: string | null;
}

const flag = (value?: boolean) => (value === undefined ? undefined : Number(value));

const toColumns = (settings: Settings) => ({
  name: settings.name,
  parent: settings.parent,
  level: settings.level && rankOf(settings.level),
  needs_code: flag(settings.needsCode),
  outsiders: flag(settings.outsiders),
  archived: flag(settings.archived),
  vouched_until: settings.vouchedUntil,
  source_set: settings.sourceSet,
});

/** What the id of such a place begins with. A conversation keeps its id when it changes kind. */
export const prefixesOf = (kind: PlaceKind): [string, ...string[]] =>
  kind === "dm" ? ["dm", "channel"] : kind === "public" || kind === "private" ? ["channel", "dm"] : [kind];

export async function createPlace(
  { db }: Context,
  place: Settings & { kind: PlaceKind; name: string },
): Promise<string> {
  const { kind, name, level = place.parent ? null : "internal" } = place;
  const id = newId(prefixesOf(kind)[0]);
  await db
    .insertInto("places")
    .values({ ...toColumns({ ...place, level }), id, kind, name })
    .execute();
  return id;
}

const footingOf = ({ db }: Context, id: string) =>
  db
    .selectFrom("places as x")
    .select(["kind", "parent", AS_OPEN_AS_ITS_ROOT.as("open")])
    .where("id", "=", id)
    .executeTakeFirst();

async function readersOf(ctx: Context, place: string) {
  const hearing = (await peopleHearing(ctx, place)).map(({ id }) => id);
  return readersAmong(ctx, hearing, [place]);
}

export function changePlace(ctx: Context, id: string, change: Settings & { kind?: PlaceKind }, by: string | null) {
  const { level, parent, needsCode, outsiders, kind } = change;
  return ctx.db.atomically(async () => {
    const before = await footingOf(ctx, id);
    // 1 equivalent mutant: no other change loses anyone.
    const narrows = needsCode || parent;
    const readers = narrows ? await readersOf(ctx, id) : [];
    await ctx.db
      .updateTable("places")
      .set((place) => ({ ...toColumns(change), kind: kind ?? place.ref("kind") }))
      .where("id", "=", id)
      .execute();
    const after = await footingOf(ctx, id);
    // 1 equivalent mutant: a place that is there after was there before.
    if (after && (after.parent !== before?.parent || after.open !== before.open)) {
      const conversation = CONVERSATION_KINDS.some((each) => each === after.kind);
      await footingChanged.emit(ctx, { place: id, conversation });
    }
    if ([level, parent, needsCode, outsiders, kind].every((value) => value === undefined)) return;
    await audit(ctx, { action: "place.changed", by, place: id, detail: { level, parent, needsCode, outsiders, kind } });
    await accessChanged.emit(ctx, { place: id }, { place: id });
    const still = new Set(await readersAmong(ctx, readers, [id]));
    const former = readers.filter((person) => !still.has(person));
    if (former.length) await accessChanged.emit(ctx, { place: id }, { people: former });
    if (level !== undefined || parent !== undefined) await levelChanged.emit(ctx, { place: id });
  });
}
