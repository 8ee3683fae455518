import { sql } from "kysely";
import { z } from "zod";
import type { Place } from "../../access/places.ts";
import type { Scope } from "../../access/scope.ts";
import { type Context, perContext } from "../../platform/context.ts";
import type { Tables } from "../../platform/database/database.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { NotFound } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import { newId } from "../../platform/ids.ts";
import type { Trust } from "../../platform/outgoing.ts";
import { type Endpoint, takesCredential } from "./endpoint.ts";
import type { OutsideTool } from "./outside-tool.ts";

export const ConnectionKind = z.enum(["company", "open"]);

export interface Settings {
  /** What its tools' names start with. */
  prefix: string;
  kind: z.infer<typeof ConnectionKind>;
  /** The one reader of a personal connection. */
  owner: string | null;
  endpoint: Endpoint;
  trust: Trust;
  /** Changes whenever a person gives it a credential. Null while it has none. */
  credential: string | null;
  approvers: string[];
  neverAsker: boolean;
  /** The tools marked read-only, each with the digest that was reviewed. Null takes the first definition seen. */
  readTools: { name: string; digest: string | null }[];
}

export interface Discovery {
  tools?: OutsideTool[];
  checkedAt?: number;
  nextCheckAt?: number;
  failure?: string;
}

export interface Connection extends Settings {
  id: string;
  agent: string | null;
  entry: string | null;
  discovery: Discovery;
}

export const connectionChanged = event("connection.changed").of<{ connection: string }>();

type Row = Pick<Tables["connections"], "id" | "agent" | "entry" | "settings">;

const connectionOf = ({ id, agent, entry, settings }: Row, discovery: Discovery): Connection => ({
  ...JSON.parse(settings),
  id,
  agent,
  entry,
  discovery,
});

export const toConnection = (row: Row & { discovery: string }) => connectionOf(row, JSON.parse(row.discovery));

const byId = prepared((db, $: Slots<{ ids: readonly string[]; versions: readonly string[] }>) =>
  db
    .selectFrom("connections")
    .select(["id", "agent", "entry", "settings", "version"])
    .select(sql<string | null>`case when version in ${itemsOf($.versions)} then null else discovery end`.as("changed"))
    .where("id", "in", itemsOf($.ids)),
);

const lastLoaded = perContext(() => new Map<string, { version: string | null; discovery: Discovery }>());

/** A server's tools can take megabytes and a turn needs them at every step, so they are loaded once a version. */
async function connectionsById(ctx: Context, ids: readonly string[]): Promise<Connection[]> {
  const known = new Map(ids.map((id) => [id, lastLoaded(ctx).get(id)]));
  const versions = [...known.values()].flatMap((each) => each?.version ?? []);
  return (ids.length ? await byId(ctx.db, { ids, versions }) : []).map((row) => {
    const discovery: Discovery = row.changed ? JSON.parse(row.changed) : known.get(row.id)?.discovery;
    lastLoaded(ctx).set(row.id, { version: row.version, discovery });
    return connectionOf(row, discovery);
  });
}

/** For ids that the server stored, or that a scope has let through. */
export async function connectionById(ctx: Context, id: string): Promise<Connection> {
  const [connection] = await connectionsById(ctx, [id]);
  if (!connection) throw new NotFound(id);
  return connection;
}

export interface Reached {
  place: Place;
  connection: Connection;
}

/** The connections of these places, in the same order. A removed one keeps only its place. */
export async function connectionsAt(ctx: Context, places: Place[]): Promise<Reached[]> {
  const found = await connectionsById(
    ctx,
    places.map(({ id }) => id),
  );
  return places.flatMap((place) =>
    found.filter(({ id }) => id === place.id).map((connection) => ({ place, connection })),
  );
}

export async function accessConnection(ctx: Context, scope: Scope, id: string): Promise<Reached> {
  return { place: await scope.access(id, ["connection"]), connection: await connectionById(ctx, id) };
}

/** Call it in the transaction that loaded `connection`. */
export async function storeConnection(ctx: Context, given: Connection): Promise<Connection> {
  const seen = (name: string) => given.discovery.tools?.find((tool) => tool.name === name)?.digest ?? null;
  const connection = {
    ...given,
    readTools: given.readTools.map(({ name, digest }) => ({ name, digest: digest ?? seen(name) })),
  };
  const { id, agent: _agent, entry: _entry, discovery, ...settings } = connection;
  await ctx.db
    .updateTable("connections")
    .set({ settings: JSON.stringify(settings), discovery: JSON.stringify(discovery), version: newId("version") })
    .where("id", "=", id)
    .execute();
  await connectionChanged.emit(ctx, { connection: id }, { place: id });
  return connection;
}

export const lacksCredential = ({ endpoint, credential }: Connection) => takesCredential(endpoint) && !credential;

export const statusOf = (connection: Connection): "pending" | "ready" | "failed" =>
  lacksCredential(connection) ? "pending" : connection.discovery.failure ? "failed" : "ready";

/** A tool counts as a write until someone marks this very definition of it read-only. */
export const isReadOnly = ({ readTools }: Connection, tool: OutsideTool) =>
  readTools.some(({ name, digest }) => name === tool.name && digest === tool.digest);
