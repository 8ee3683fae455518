import { sql } from "kysely";
import { z } from "zod";
import type { Context } from "../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import { conflict, invalid } from "../platform/errors.ts";
import { newId } from "../platform/ids.ts";
import { audit } from "./audit/log.ts";
import { accessChanged, directoryChanged } from "./changes.ts";

export const EVERYONE = "everyone";

export type PrincipalKind = "person" | "team" | "agent" | "everyone";
export const WorkspaceRole = z.enum(["owner", "admin", "member", "guest"]);
export type WorkspaceRole = z.infer<typeof WorkspaceRole>;

export interface Principal {
  id: string;
  kind: PrincipalKind;
  handle: string;
  name: string;
  /** Null for all but people. */
  role: WorkspaceRole | null;
  codeAccess: boolean;
  suspended: boolean;
}

export interface Person extends Principal {
  role: WorkspaceRole;
}

export const isPerson = (principal: Principal | undefined): principal is Person => principal?.kind === "person";
/** Someone who is suspended cannot sign in, act or be sent anything, and neither can what runs in their name. */
export const isActive = ({ suspended }: { suspended: boolean | number }) => !suspended;
export const isGuest = ({ role }: Principal) => role === "guest";
export const isMember = (principal: Principal) => isPerson(principal) && !isGuest(principal);
export const isAdmin = ({ role }: Person) => role === "owner" || role === "admin";

export const PRINCIPAL_COLUMNS = ["id", "kind", "handle", "name", "role", "code_access", "suspended"] as const;
type Row = Omit<Principal, "codeAccess" | "suspended"> & { code_access: number; suspended: number };

export function toPrincipal({ id, kind, handle, name, role, code_access, suspended }: Row): Principal {
  return { id, kind, handle, name, role, codeAccess: code_access === 1, suspended: suspended === 1 };
}

const lookUpBy = (column: "id" | "handle") => {
  const query = prepared((db, $: Slots<{ keys: readonly string[] }>) =>
    db.selectFrom("principals").select(PRINCIPAL_COLUMNS).where(column, "in", itemsOf($.keys)),
  );
  return async ({ db }: Context, keys: readonly string[]): Promise<Map<string, Principal>> =>
    new Map(keys.length ? (await query(db, { keys })).map((row) => [row[column], toPrincipal(row)]) : []);
};

/** For ids that the server stored. Look up what a caller names with `accessPrincipal`. */
export const principalsById = lookUpBy("id");
export const principalsByHandle = lookUpBy("handle");

export const principalWithHandle = async (ctx: Context, handle: string) =>
  (await principalsByHandle(ctx, [handle])).get(handle);

/** For an id that may be unset, or name no one. */
export const principalIfAny = async (ctx: Context, id: string | null | undefined) =>
  id ? (await principalsById(ctx, [id])).get(id) : undefined;

export async function principalById(ctx: Context, id: string): Promise<Principal> {
  const principal = await principalIfAny(ctx, id);
  if (!principal) throw new Error("A stored id names no principal");
  return principal;
}

/** Looks up, in one query, the handles of whoever these rows name in these fields. */
export async function handlesOf<Field extends string>(
  ctx: Context,
  rows: readonly Partial<Record<Field, string | null>>[],
  ...fields: Field[]
): Promise<(id?: string | null) => string> {
  const ids = new Set(rows.flatMap((row) => fields.map((field): string | null | undefined => row[field])));
  // 2 equivalent mutants: a lookup of null finds no one.
  const named: Map<unknown, Principal> = await principalsById(
    ctx,
    [...ids].filter((id) => typeof id === "string"),
  );
  return (id) => named.get(id)?.handle ?? "";
}

type NewPrincipal = { id?: string; handle: string; name: string } & (
  | { kind: "person"; role: WorkspaceRole; codeAccess?: boolean }
  | { kind: "team" | "agent" }
);

/** `by`, here and elsewhere, is the id of the person responsible, or null for the operator or a sync. */
export function createPrincipal(ctx: Context, input: NewPrincipal, by: string | null): Promise<Principal> {
  const { db } = ctx;
  const { kind, handle, name, id = newId(kind) } = input;
  const role = input.kind === "person" ? input.role : null;
  const code_access = Number(input.kind !== "person" || input.codeAccess !== false);
  return db.atomically(async () => {
    const row = { id, kind, handle, name, role, code_access, suspended: 0 };
    const added = await db
      .insertInto("principals")
      .values(row)
      .onConflict((same) => same.doNothing())
      .executeTakeFirst();
    if (!added.numInsertedOrUpdatedRows) throw conflict(`The handle @${handle} is taken.`);

    const teams = kind === "team" ? [] : role && role !== "guest" ? [id, EVERYONE] : [id];
    if (teams.length)
      await db
        .insertInto("team_members")
        .values(teams.map((team) => ({ team, person: id })))
        .execute();
    await audit(ctx, { action: `${kind}.created`, by, detail: { handle, role } });
    if (kind !== "agent") await directoryChanged(ctx);
    return toPrincipal(row);
  });
}

/** A workspace always keeps one owner who can sign in. */
export async function isLastOwner({ db }: Context, { id }: Person): Promise<boolean> {
  const owners = db.selectFrom("principals").select("id").where("role", "=", "owner").where("suspended", "=", 0);
  const [first, second] = await owners.execute();
  return first?.id === id && !second;
}

export type Standing = Partial<Pick<Person, "role" | "codeAccess" | "suspended">>;

/** The one way to change a person's role, Code access or suspension. */
export function changeStanding(ctx: Context, id: string, change: Standing, by: string | null): Promise<Person> {
  const { db } = ctx;
  return db.atomically(async () => {
    const before = await principalById(ctx, id);
    if (!isPerson(before)) throw invalid(`@${before.handle} is not a person.`);
    const { role = before.role, codeAccess = before.codeAccess, suspended = before.suspended } = change;
    if (role === before.role && codeAccess === before.codeAccess && suspended === before.suspended) return before;

    if ((role !== "owner" || suspended) && (await isLastOwner(ctx, before)))
      throw conflict("The last owner cannot be demoted or suspended. Make someone else an owner first.");

    const row = { role, code_access: Number(codeAccess), suspended: Number(suspended) };
    await db.updateTable("principals").set(row).where("id", "=", id).execute();
    if (role === "guest")
      await db.deleteFrom("team_members").where("person", "=", id).where("team", "!=", id).execute();
    else if (before.role === "guest")
      await db.insertInto("team_members").values({ team: EVERYONE, person: id }).execute();

    await audit(ctx, { action: "person.changed", by, detail: { handle: before.handle, role, codeAccess, suspended } });
    await accessChanged.emit(ctx, { people: [id] }, { people: [id] });
    await directoryChanged(ctx, id);
    return { ...before, role, codeAccess, suspended };
  });
}

export function changeTeam(
  ctx: Context,
  team: Principal,
  { add = [], remove = [] }: { add?: readonly Principal[]; remove?: readonly Principal[] },
  by: string | null,
): Promise<void> {
  const { db } = ctx;
  return db.atomically(async () => {
    if (team.kind !== "team") throw invalid(`@${team.handle} is not a team.`);
    for (const { id } of add) {
      const person = await principalById(ctx, id);
      if (!isMember(person)) throw invalid(`Only members can be in a team, and @${person.handle} is not one.`);
      await db
        .insertInto("team_members")
        .values({ team: team.id, person: id })
        .onConflict((same) => same.doNothing())
        .execute();
    }
    const leaving = itemsOf(remove.map(({ id }) => id));
    await db.deleteFrom("team_members").where("team", "=", team.id).where("person", "in", leaving).execute();

    const people = [...add, ...remove].map(({ id }) => id);
    if (!people.length) return;
    const handles = (list: readonly Principal[]) => list.map(({ handle }) => handle);
    await audit(ctx, {
      action: "team.changed",
      by,
      detail: { team: team.handle, added: handles(add), removed: handles(remove) },
    });
    await accessChanged.emit(ctx, { people }, { people });
    await directoryChanged(ctx);
  });
}

// Not a join, which PostgreSQL would begin from all the principals while it has no statistics on them.
const membersOf = prepared(
  (_, $: Slots<{ principals: readonly string[] }>) => sql<{ person: string }>`
    select distinct m.person from team_members m
    where m.team in ${itemsOf($.principals)}
      and (select p.kind = 'person' and p.suspended = 0 from principals p where p.id = m.person)`,
);

/** The people whom these principals stand for: teams expanded, agents and the suspended left out. */
export async function peopleIn({ db }: Context, principals: readonly string[]): Promise<string[]> {
  return (await membersOf(db, { principals })).map(({ person }) => person);
}

export async function changeAgentPrincipal(
  ctx: Context,
  id: string,
  change: { handle: string; name: string; openSpaces: boolean },
) {
  const { handle, name, openSpaces } = change;
  const holder = await principalWithHandle(ctx, handle);
  if (holder && holder.id !== id) throw conflict(`The handle @${handle} is taken.`);
  await ctx.db
    .updateTable("principals")
    .set({ handle, name, open_spaces: Number(openSpaces) })
    .where("id", "=", id)
    .execute();
}

/** A deleted agent stays on as the author of its messages. It holds no role, and its handle is free again. */
export async function retireAgentPrincipal(ctx: Context, { id, handle }: Pick<Principal, "id" | "handle">, by: string) {
  const retired = { handle: newId(`${handle.slice(0, 50)}-deleted`), suspended: 1 };
  await ctx.db.updateTable("principals").set(retired).where("id", "=", id).where("kind", "=", "agent").execute();
  await audit(ctx, { action: "agent.deleted", by, agent: id, detail: { handle } });
}
