import type { InferResult } from "kysely";
import { sql } from "kysely";
import type { Context } from "../platform/context.ts";
import { containing } from "../platform/database/containing.ts";
import type { Database } from "../platform/database/database.ts";
import { itemsOf, prepared, type Rows, rowsOf, type Slots } from "../platform/database/prepared.ts";
import { type ByHandle, pageOf } from "../platform/pages.ts";
import { audit } from "./audit/log.ts";
import { accessChanged } from "./changes.ts";
import type { Place } from "./places.ts";
import {
  EVERYONE,
  handlesOf,
  PRINCIPAL_COLUMNS,
  type Principal,
  type PrincipalKind,
  peopleIn,
  toPrincipal,
} from "./principals.ts";
import { readersAmong } from "./readers.ts";
import { ROLES, type Role, roleAt } from "./roles.ts";

export type Origin = "here" | "slack" | "forge" | "directory";

export interface Grant {
  principal: string;
  role: Role;
  expiresAt?: number | null;
}

interface GrantChange {
  add?: readonly Grant[];
  /** Principals to take off, or "others" for all from this origin that are not in `add`. */
  remove?: readonly string[] | "others";
  origin?: Origin;
  by: string | null;
}

type From = { place: string; origin: Origin };

const selectFrom = (db: Database, $: Slots<From>) =>
  db.selectFrom("grants").selectAll().where("place", "=", $.place).where("origin", "=", $.origin);
const allFrom = prepared(selectFrom);
const someFrom = prepared((db, $: Slots<From & { principals: readonly string[] }>) =>
  selectFrom(db, $).where("principal", "in", itemsOf($.principals)),
);
const withdraw = prepared((db, $: Slots<From & { principals: readonly string[] }>) =>
  db
    .deleteFrom("grants")
    .where("place", "=", $.place)
    .where("origin", "=", $.origin)
    .where("principal", "in", itemsOf($.principals)),
);
const insert = prepared(
  (db, $: Slots<From & { rows: Rows }>) => sql`
    insert into grants (place, origin, principal, role, expires_at)
    select ${$.place}, ${$.origin}, value ->> 0, cast(value ->> 1 as integer), cast(value ->> 2 as bigint) from ${rowsOf(db, $.rows)}`,
);
const markShared = prepared((db, $: Slots<{ place: string }>) =>
  db.updateTable("places").set({ shared: 1 }).where("id", "=", $.place).where("parent", "is not", null),
);

/** The one way to change who reads a place. It writes, audits and announces only what differs. */
export function changeGrants(ctx: Context, place: string, change: GrantChange): Promise<void> {
  const { db } = ctx;
  // 1 equivalent mutant: a made-up id has no grant to remove.
  const { add = [], remove = [], origin = "here", by } = change;
  return db.atomically(async () => {
    const wanted = new Map(
      add.map(({ principal, role, expiresAt = null }) => [
        principal,
        { principal, role: ROLES.indexOf(role), expires_at: expiresAt },
      ]),
    );
    const existing = await (remove === "others"
      ? allFrom(db, { place, origin })
      : someFrom(db, { place, origin, principals: [...wanted.keys(), ...remove] }));
    const current = new Map(existing.map((row) => [row.principal, row]));

    const removed = [...current.keys()].filter((principal) => !wanted.has(principal));
    const written = [...wanted.values()].filter(({ principal, role, expires_at }) => {
      const row = current.get(principal);
      return row?.role !== role || row.expires_at !== expires_at;
    });
    if (!removed.length && !written.length) return;

    const granted = written.map(({ principal }) => principal);
    const formerReaders = removed.length ? await readersAmong(ctx, await peopleIn(ctx, removed), [place]) : null;
    await withdraw(db, { place, origin, principals: [...removed, ...granted] });
    await insert(db, {
      place,
      origin,
      rows: written.map(({ principal, role, expires_at }) => [principal, role, expires_at]),
    });
    await markShared(db, { place });

    const handleOf = await handlesOf(ctx, [...current.values(), ...written], "principal");
    const roles = written.map(({ principal, role }) => ({ handle: handleOf(principal), role: roleAt(role) }));
    await audit(ctx, {
      action: "grants.changed",
      by,
      place,
      detail: { origin, granted: roles, removed: removed.map(handleOf) },
    });

    if (formerReaders) await accessChanged.emit(ctx, { place }, { people: formerReaders });
    if (granted.length) {
      const people = granted.includes(EVERYONE) ? undefined : await peopleIn(ctx, granted);
      await accessChanged.emit(ctx, { place }, people?.length === 0 ? undefined : { place, people });
    }
  });
}

export interface Holder extends Principal {
  holds: Role;
  origin: Origin;
  expiresAt: number | null;
}

const selectHolders = ({ db }: Context, place: string) =>
  db
    .selectFrom("grants")
    .innerJoin("principals as p", "p.id", "principal")
    .select([
      "grants.role as rank",
      "origin",
      "expires_at",
      ...PRINCIPAL_COLUMNS.map((column) => `p.${column}` as const),
    ])
    .where("place", "=", place)
    .where((grant) => grant("expires_at", "is", null).or("expires_at", ">", Date.now()))
    .orderBy("p.handle");

const toHolder = (row: InferResult<ReturnType<typeof selectHolders>>[number]): Holder =>
  Object.assign(toPrincipal(row), { holds: roleAt(row.rank), origin: row.origin, expiresAt: row.expires_at });

/** Whoever can read a place may know whom it names. */
export async function holdersOf(ctx: Context, place: Pick<Place, "id" | "role">, only?: string): Promise<Holder[]> {
  const all = selectHolders(ctx, place.id);
  return (await (only === undefined ? all : all.where("principal", "=", only)).execute()).map(toHolder);
}

/** A page of `holdersOf`. */
export async function pageOfHolders(
  ctx: Context,
  place: Place,
  kinds: readonly PrincipalKind[],
  { find, after, limit }: ByHandle,
) {
  const rows = await selectHolders(ctx, place.id)
    .where("p.kind", "in", kinds)
    .where(containing(find, "p.handle", "p.name"))
    .where("p.handle", ">", after)
    .limit(limit + 1)
    .execute();
  return pageOf(rows.map(toHolder), limit);
}
