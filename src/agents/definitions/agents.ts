import { accessPrincipal } from "../../access/directory.ts";
import type { RuntimeBinding } from "../../access/ownership.ts";
import { needToEdit } from "../../access/ownership.ts";
import type { Person, Principal } from "../../access/principals.ts";
import { type Context, perContext } from "../../platform/context.ts";
import type { Database } from "../../platform/database/database.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { NotFound } from "../../platform/errors.ts";
import type { Definition } from "./definition.ts";

export type Lifecycle = "draft" | "active" | "needs_attention" | "archived";
export type Door = "file" | "api" | "web" | "mcp" | "chat" | "cli";

export interface Agent extends Definition {
  id: string;
  handle: string;
  revision: number;
  lifecycle: Lifecycle;
  creator: string | null;
  /** Set if it runs outside Earshot. */
  runtime?: RuntimeBinding;
}

const selectAgents = (db: Database) =>
  db
    .selectFrom("agents as a")
    .innerJoin("principals as p", "p.id", "a.id")
    .innerJoin("agent_revisions as r", "r.agent", "a.id")
    .select(["a.id", "p.handle", "r.revision", "a.lifecycle", "a.creator", "a.runtime", "r.definition"]);

type Row = Omit<Agent, keyof Definition | "runtime"> & { definition: string; runtime: string | null };

const toAgent = ({ definition, runtime, ...row }: Row): Agent =>
  Object.assign(JSON.parse(definition), row, runtime && { runtime: JSON.parse(runtime) });

/** A deleted agent keeps its revisions, for any turn that is under way. */
const selectCurrent = (db: Database) =>
  selectAgents(db).whereRef("r.revision", "=", "a.revision").where("p.suspended", "=", 0).orderBy("p.handle");

const revisions = prepared((db, _: Slots<unknown>) =>
  db
    .selectFrom("agents as a")
    .crossJoin("principals as p")
    .select(["a.id", "a.revision"])
    .whereRef("p.id", "=", "a.id")
    .where("p.suspended", "=", 0)
    .orderBy("p.handle"),
);
const current = prepared((db, $: Slots<{ ids: readonly string[] }>) =>
  selectCurrent(db).where("a.id", "in", itemsOf($.ids)),
);
const atRevision = prepared((db, $: Slots<{ id: string; revision: number }>) =>
  selectAgents(db).where("a.id", "=", $.id).where("r.revision", "=", $.revision),
);

export const agentsById = async ({ db }: Context, ids: readonly string[]) => (await current(db, { ids })).map(toAgent);

/** As it is now, or as it was at a revision. */
export async function agentById(ctx: Context, id: string, revision?: number): Promise<Agent> {
  const [row] = await (revision ? atRevision(ctx.db, { id, revision }) : current(ctx.db, { ids: [id] }));
  if (!row) throw new NotFound();
  return toAgent(row);
}

const lastListed = perContext(() => new Map<string, Agent>());

/** A revision never changes, so only new ones are loaded. One inside a transaction may yet be rolled back. */
export async function allAgents(ctx: Context): Promise<Agent[]> {
  const known = ctx.db.inTransaction ? new Map<string, Agent>() : lastListed(ctx);
  const rows = await revisions(ctx.db, {});
  const changed = rows.filter(({ id, revision }) => known.get(id)?.revision !== revision).map(({ id }) => id);
  if (changed.length) for (const agent of await agentsById(ctx, changed)) known.set(agent.id, agent);
  return rows.flatMap(({ id }) => known.get(id) ?? []);
}

export const accessAgent = async (ctx: Context, me: Person, handle: string) =>
  agentById(ctx, (await accessPrincipal(ctx, me, handle, ["agent"])).id);

/** For what only an agent's editors may see or do. */
export async function accessEditedAgent(ctx: Context, me: Person, handle: string): Promise<Agent> {
  const agent = await accessAgent(ctx, me, handle);
  needToEdit(me, agent);
  return agent;
}

export const isWorking = ({ enabled, lifecycle }: Agent) => enabled && lifecycle !== "archived";

export function definitionOf({
  id: _id,
  handle: _handle,
  revision: _revision,
  lifecycle: _lifecycle,
  creator: _creator,
  runtime: _runtime,
  ...definition
}: Agent): Definition {
  return definition;
}

export function principalOf({ id, handle, name }: Agent): Principal {
  return { id, handle, name, kind: "agent", role: null, codeAccess: true, suspended: false };
}
