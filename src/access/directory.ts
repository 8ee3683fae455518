import { type RawBuilder, sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { containing } from "../platform/database/containing.ts";
import { itemsOf, prepared, type Slots } from "../platform/database/prepared.ts";
import { NotFound } from "../platform/errors.ts";
import { type ByHandle, pageOf } from "../platform/pages.ts";
import { CONVERSATION_KINDS, WORKSPACE } from "./places.ts";
import { any, unexpired } from "./predicates.ts";
import {
  isMember,
  type Person,
  PRINCIPAL_COLUMNS,
  type Principal,
  type PrincipalKind,
  principalsByHandle,
  toPrincipal,
} from "./principals.ts";
import { readByAll } from "./readers.ts";
import { scopeOf } from "./scope.ts";

/**
 * A condition on `principals`. Members know of everyone. A guest knows only of those whom their own conversations
 * name.
 */
export async function knownBy(ctx: Context, me: Person): Promise<RawBuilder<boolean>> {
  if (isMember(me)) return sql`true`;
  const shared = (await scopeOf(ctx, me.id).list(CONVERSATION_KINDS)).map(({ id }) => id);
  return sql`(principals.kind in ('person', 'agent')
    and (principals.id = ${me.id} or principals.id in (select principal from grants where place in ${itemsOf(shared)})))`;
}

const selectPrincipals = ({ db }: Context, kinds: readonly PrincipalKind[]) =>
  db.selectFrom("principals").select(PRINCIPAL_COLUMNS).where("kind", "in", kinds).orderBy("handle");

export async function knownTo(ctx: Context, me: Person, kinds: readonly PrincipalKind[]): Promise<Principal[]> {
  const known = selectPrincipals(ctx, kinds).where(await knownBy(ctx, me));
  return (await known.execute()).map(toPrincipal);
}

/** A page of `knownTo`. */
export async function pageKnownTo(
  ctx: Context,
  me: Person,
  kind: PrincipalKind,
  { find, after, limit }: ByHandle,
  matching = containing(find, "handle", "name"),
) {
  const known = selectPrincipals(ctx, [kind]).where(await knownBy(ctx, me));
  const rows = await known
    .where(matching)
    .where("handle", ">", after)
    .limit(limit + 1)
    .execute();
  return pageOf(rows.map(toPrincipal), limit);
}

const guestsBeside = prepared(
  (_, $: Slots<{ principal: string; kinds: readonly string[]; now: number }>) => sql<{ id: string }>`
    select p.id from principals p where p.role = 'guest' and (p.id = ${$.principal} or ${any(
      sql`grants g where g.principal = p.id and ${unexpired("g", $.now)}
        and ${any(sql`grants a where a.place = g.place and a.principal = ${$.principal}`)}
        and (select kind from places where id = g.place) in ${itemsOf($.kinds)}`,
    )})`,
);

/** The guests to whom `knownTo` gives this person or agent. */
export async function guestsKnowing({ db }: Context, principal: string): Promise<string[]> {
  return (await guestsBeside(db, { principal, kinds: CONVERSATION_KINDS, now: Date.now() })).map(({ id }) => id);
}

/** The agents that everyone in a conversation knows of. With a guest or an outsider there, only those that it names. */
export async function agentsKnownIn(ctx: Context, conversation: string): Promise<string[]> {
  let query = ctx.db.selectFrom("principals").select("id").where("kind", "=", "agent");
  if (!(await readByAll(ctx, conversation, [WORKSPACE])).size)
    query = query.where("id", "in", ctx.db.selectFrom("grants").select("principal").where("place", "=", conversation));
  return (await query.execute()).map(({ id }) => id);
}

/** Those of `handles` that `me` knows of, in the same order. */
export async function findPrincipals(
  ctx: Context,
  me: Person,
  handles: readonly string[],
  kinds: readonly PrincipalKind[],
): Promise<Principal[]> {
  // 2 equivalent mutants: no handles find no one, and neither does a made-up one.
  if (!handles.length) return [];
  const known = isMember(me)
    ? await principalsByHandle(ctx, handles)
    : new Map((await knownTo(ctx, me, kinds)).map((principal) => [principal.handle, principal]));
  return handles.flatMap((handle) => known.get(handle) ?? []).filter(({ kind }) => kinds.includes(kind));
}

/** All of `handles`, in the same order. One that is unknown to `me` and one that is missing throw alike. */
export async function accessPrincipals(
  ctx: Context,
  me: Person,
  handles: readonly string[],
  kinds: readonly PrincipalKind[],
): Promise<Principal[]> {
  const found = await findPrincipals(ctx, me, handles, kinds);
  if (found.length < handles.length) throw new NotFound();
  return found;
}

export const accessPrincipal = async (ctx: Context, me: Person, handle: string, kinds: readonly PrincipalKind[]) =>
  (await accessPrincipals(ctx, me, [handle], kinds))[0] as Principal;

/** For the server's own notices. */
export async function idsRanked({ db }: Context, roles: readonly Person["role"][]): Promise<string[]> {
  return (await db.selectFrom("principals").select("id").where("role", "in", roles).execute()).map(({ id }) => id);
}

export const ownerIds = (ctx: Context) => idsRanked(ctx, ["owner"]);
