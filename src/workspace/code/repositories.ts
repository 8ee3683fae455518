import { z } from "zod";
import type { Place, PlaceKind } from "../../access/places.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import type { Database } from "../../platform/database/database.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { invalid, NotFound } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import type { Settings } from "./settings.ts";

export const RepositoryRef = z.string().min(1).max(200);

/** Its code, work or settings have changed, so clients load it again. */
export const repositoryChanged = event("repository.changed").of<{ repository: string }>();

/** Its readers may not read the code, so they hear only of what changes the summary itself. */
export const summaryChanged = (ctx: Context, { summary }: { summary: string }) =>
  repositoryChanged.emit(ctx, { repository: summary }, { place: summary });

const select = (db: Database) =>
  db
    .selectFrom("repositories as r")
    .crossJoin("places as x") // or SQLite would go through every place
    .leftJoin("forges as f", "f.id", "r.forge")
    .selectAll("r")
    .select(["x.name", "x.archived", "x.vouched_until", "f.kind as forge_kind"])
    .whereRef("x.id", "=", "r.id")
    .orderBy("x.name");

function toRepository(row: Awaited<ReturnType<ReturnType<typeof select>["executeTakeFirstOrThrow"]>>) {
  const { id, name, summary, forge, url, head, refs, problem } = row;
  return {
    id,
    name,
    summary,
    forge,
    url,
    head,
    refs,
    problem,
    ...(JSON.parse(row.settings) as Settings),
    kind: row.forge_kind ?? ("git" as const),
    private: row.private === 1,
    archived: row.archived === 1,
    alerted: row.alerted === 1,
    defaultBranch: row.default_branch,
    indexed: row.indexed_as,
    triedAt: row.tried_at,
    syncedAt: row.synced_at,
    vouchedUntil: row.vouched_until,
  };
}

export type Repository = ReturnType<typeof toRepository>;

/** All that is needed to ask GitHub or Gitea about one. */
export type OnForge = Pick<Repository, "id" | "name" | "environments">;

/** A repository, with the place through which a scope found it: itself, or its summary. */
export type Found = Repository & { place: Place };

const byPlaces = prepared((db, $: Slots<{ ids: readonly string[] }>) =>
  select(db).where((r) => r("r.id", "in", itemsOf($.ids)).or("r.summary", "in", itemsOf($.ids))),
);

/** For the server's own use of an id that it stored: a repository's, or its summary's. */
export async function storedRepository({ db }: Context, id: string): Promise<Repository> {
  const [row] = await byPlaces(db, { ids: [id] });
  if (!row) throw new NotFound();
  return toRepository(row);
}

export const allRepositories = async ({ db }: Context) => (await select(db).execute()).map(toRepository);

async function behind({ db }: Context, places: readonly Place[]): Promise<Found[]> {
  const byId = new Map(places.map((place) => [place.id, place]));
  const rows = places.length ? await byPlaces(db, { ids: [...byId.keys()] }) : [];
  return rows.map((row) => ({ ...toRepository(row), place: (byId.get(row.id) ?? byId.get(row.summary)) as Place }));
}

type Kinds = readonly Extract<PlaceKind, "repository" | "summary">[];
export const EITHER: Kinds = ["repository", "summary"];

const everyPlace = prepared((db, _: Slots<unknown>) =>
  db.selectFrom("repositories").select(["id as repository", "summary"]),
);

/** The ids of every repository's places of these kinds, for a scope to choose from. */
export const repositoryPlaces = async ({ db }: Context, kinds: Kinds) =>
  (await everyPlace(db, {})).flatMap((places) => kinds.map((kind) => places[kind]));

/** It starts from the repositories, which are far fewer than the grants that someone may hold. */
export async function repositoriesIn(ctx: Context, scope: Scope, kinds: Kinds = ["repository"]) {
  return behind(ctx, await scope.find(await repositoryPlaces(ctx, kinds)));
}

/** Finds a repository by its name or id, through itself or else its summary. Hidden and missing throw alike. */
export async function accessRepository(ctx: Context, scope: Scope, reference: string, kinds: Kinds = ["repository"]) {
  let places = await scope.named(reference, kinds);
  if (!places.length) {
    const [row] = await byPlaces(ctx.db, { ids: [reference] });
    places = (await scope.find(row ? [row.id, row.summary] : [])).filter(({ kind }) => kinds.some((k) => k === kind));
  }
  const [found, another] = await behind(ctx, places);
  if (another) throw invalid(`Several repositories here are named ${reference}. Give the id of the one you mean.`);
  if (!found) throw new NotFound(reference);
  return found;
}

export const accessSummary = (ctx: Context, scope: Scope, reference: string) =>
  accessRepository(ctx, scope, reference, ["summary"]);
