import { sql } from "kysely";
import { z } from "zod";
import { audit } from "../../access/audit/log.ts";
import { ownerIds } from "../../access/directory.ts";
import { changeGrants, type Grant } from "../../access/grants.ts";
import type { Level } from "../../access/levels.ts";
import { createPlace, type Place } from "../../access/places.ts";
import { type Principal, peopleIn } from "../../access/principals.ts";
import { allows, type Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { forbidden } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import { notify } from "../notifications/notify.ts";
import { indexItems } from "../search/passages.ts";
import { termsOfQuery } from "../search/terms.ts";

export const RequestKind = z.enum(["bug", "feature", "question"]);
export type RequestKind = z.infer<typeof RequestKind>;
export const RequestState = z.enum(["new", "triaged", "scheduled", "merged", "shipped", "declined"]);
export type RequestState = z.infer<typeof RequestState>;
export const OPEN: readonly RequestState[] = ["new", "triaged", "scheduled"];

export const Title = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^\P{Cc}*$/u, "A title is one line");
export const Body = z
  .string()
  .max(20_000)
  .regex(/^[^\0]*$/, "Text cannot hold a NUL");

/** The role of those whose queue a request is in. Whoever asked can only read it. */
export const TRIAGES = "maintain";

export const requestChanged = event("request.changed").of<{ request: string }>();
export const announce = (ctx: Context, request: string) => requestChanged.emit(ctx, { request }, { place: request });

export const pathToRequest = (id: string) => `/requests/${id}`;

export const selectRequests = ({ db }: Pick<Context, "db">) =>
  db
    .selectFrom("requests as r")
    .innerJoin("places as x", "x.id", "r.id")
    .leftJoin("principals as t", "t.id", "r.team")
    .selectAll("r")
    .select(["x.name as title", "x.parent as channel", "x.source_set as sourceSet", "t.handle"]);

export type StoredRequest = Awaited<ReturnType<ReturnType<typeof selectRequests>["executeTakeFirstOrThrow"]>>;

const byId = prepared((db, $: Slots<{ id: string }>) => selectRequests({ db }).where("r.id", "=", $.id));

/** For an id that the server stored, or that a scope has let through. */
export const storedRequest = async ({ db }: Context, id: string) => (await byId(db, { id }))[0] as StoredRequest;

const outlines = prepared((db, $: Slots<{ ids: readonly string[] }>) =>
  db
    .selectFrom("requests as r")
    .select(["id", "kind", "state", "team", "updated_at"])
    .select(sql<string | null>`(select handle from principals where id = r.team)`.as("handle"))
    .where("id", "in", itemsOf($.ids))
    .orderBy("updated_at", "desc"),
);

/** The requests among these places, without their text, last changed first. */
export async function requestsAt({ db }: Context, places: readonly Place[]) {
  const placed = new Map(places.map((place) => [place.id, place]));
  return (await outlines(db, { ids: [...placed.keys()] })).map((row) => {
    const place = placed.get(row.id) as Place;
    return Object.assign(row, { place, title: place.name });
  });
}

export type ListedRequest = Awaited<ReturnType<typeof requestsAt>>[number];
export type FoundRequest = StoredRequest & { place: Place };

export async function accessRequest(ctx: Context, scope: Scope, id: string): Promise<FoundRequest> {
  const place = await scope.access(id, ["request"]);
  return { ...(await storedRequest(ctx, id)), place };
}

export async function accessQueued(ctx: Context, scope: Scope, id: string) {
  const request = await accessRequest(ctx, scope, id);
  if (!allows(request.place, TRIAGES)) throw forbidden("Only the team that has this request can do that.");
  return request;
}

export const queueOf = async (ctx: Context, team: Principal | null) => (team ? [team.id] : ownerIds(ctx));

export interface NewRequest {
  kind: RequestKind;
  title: string;
  body: string;
  repository?: string;
  team: Principal | null;
  agent?: string;
  sourceSet?: string | null;
  level?: Level;
  /** Where an agent heard it. That channel's readers read it too. */
  channel?: string;
}

export interface Asker {
  person: string;
  message?: string;
}

const insertAsker = prepared((db, $: Slots<{ request: string; person: string; message: string }>) =>
  db
    .insertInto("request_askers")
    .values({ request: $.request, person: $.person, message: $.message })
    .onConflict((same) => same.doNothing()),
);

export async function addAskers(ctx: Context, request: string, askers: readonly Asker[]) {
  for (const { person, message = "" } of askers) await insertAsker(ctx.db, { request, person, message });
  await announce(ctx, request);
}

async function tellQueue(
  ctx: Context,
  id: string,
  queue: readonly string[],
  { title, sourceSet }: Pick<NewRequest, "title" | "sourceSet">,
) {
  const notice = { kind: "request", place: id, subject: id, sourceSet, path: pathToRequest(id) };
  await notify(ctx, await peopleIn(ctx, queue), { ...notice, text: `New request: ${title}` });
}

const insert = prepared(
  (
    _,
    $: Slots<Pick<NewRequest, "kind" | "body" | "repository" | "agent"> & { id: string; team?: string; at: number }>,
  ) => sql`
    insert into requests (id, kind, body, repository, team, agent, state, created_at, updated_at)
    values (${$.id}, ${$.kind}, ${$.body}, ${$.repository}, ${$.team}, ${$.agent}, 'new', ${$.at}, ${$.at})`,
);
const insertTerms = prepared(
  (_, $: Slots<{ id: string; terms: readonly string[]; count: number }>) => sql`
    insert into request_terms select value, ${$.id}, ${$.count} from json_each(${$.terms})`,
);

/** The one way that a request comes to be. Its text has been confirmed, or is covered by a standing share. */
export function createRequest(
  ctx: Context,
  request: NewRequest,
  askers: readonly Asker[],
  by: string,
): Promise<string> {
  const { kind, title, body, repository, team, agent, sourceSet, level, channel } = request;
  return ctx.db.atomically(async () => {
    const id = await createPlace(ctx, { kind: "request", name: title, parent: channel, sourceSet, level });
    const at = Date.now();
    await insert(ctx.db, { id, kind, body, repository, team: team?.id, agent, at });
    const terms = termsOfQuery(title);
    await insertTerms(ctx.db, { id, terms, count: terms.length });

    const queue = await queueOf(ctx, team);
    const readers = channel ? [] : [...askers.map(({ person }) => person), ...(agent ? [agent] : [])];
    const add = readers.map((principal): Grant => ({ principal, role: "read" }));
    await changeGrants(ctx, id, {
      add: [...add, ...queue.map((principal): Grant => ({ principal, role: TRIAGES }))],
      by,
    });
    await addAskers(ctx, id, askers);
    await indexItems(ctx, [{ kind: "request", id, place: id, sourceSet, at, title, parts: [{ text: body }] }]);
    await audit(ctx, { action: "request.filed", by, agent, place: id });
    await tellQueue(ctx, id, queue, request);
    return id;
  });
}

const alike = prepared(
  (_, $: Slots<{ terms: readonly string[]; count: number }>) => sql<{ id: string }>`
    select r.id from (
      select request, terms, count(*) as shared from request_terms where term in ${itemsOf($.terms)} group by request, terms
    ) t cross join requests r
    where (2 * t.shared >= t.terms or 2 * t.shared >= ${$.count}) and r.id = t.request and r.state in (${sql.join(OPEN)})
    order by t.shared desc, t.terms, r.created_at desc`,
);

/** The open request in scope whose title is most like this one, if they share at least half the words of either. */
export async function similarRequest(ctx: Context, scope: Scope, title: string): Promise<ListedRequest | undefined> {
  const terms = termsOfQuery(title);
  const ids = (await alike(ctx.db, { terms, count: terms.length })).map(({ id }) => id);
  const readable = new Map((await scope.find(ids)).map((place) => [place.id, place]));
  const best = ids.map((id) => readable.get(id)).find((place) => place);
  return best && (await requestsAt(ctx, [best]))[0];
}
