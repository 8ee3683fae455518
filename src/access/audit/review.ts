import { type RawBuilder, sql } from "kysely";
import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { HandleRef, iso, Time } from "../../platform/shapes.ts";
import { accessPrincipal } from "../directory.ts";
import { operation } from "../operation.ts";
import { WORKSPACE } from "../places.ts";
import { ADMITTED, agentReads, live, PLACE } from "../predicates.ts";
import { type Principal, WorkspaceRole } from "../principals.ts";
import { Role, roleAt } from "../roles.ts";
import type { Scope } from "../scope.ts";
import { Mention, mentionsFor } from "./mentions.ts";

const PAGE = 200;
/** It sorts after every kind of place. */
const HIDDEN = "~";

type Whose = { id: string; now: number };
type Held = { place: string; handle: string; rank: number; origin: string; expires_at: number | null };

/** The grants `g` that give the principal something now, and the places `x` that they are on. */
const held = ($: Slots<Whose>, select: RawBuilder<unknown>, where: RawBuilder<unknown>) => sql`
  select ${select}, g.role as rank
  from principals p cross join (select team from team_members where person = ${$.id} union select ${$.id}) t
    cross join grants g cross join ${PLACE}
  where p.id = ${$.id} and g.principal = t.team and ${live("x", $.now)} and ${ADMITTED} and ${where}
  union all select ${select}, 0 from principals p cross join grants g cross join ${PLACE}
  where p.id = ${$.id} and p.kind = 'agent' and g.principal = 'everyone' and ${live("x", $.now)}
    and ${agentReads($.id, $.now)} and ${where}`;

// One row, since thousands cost more to hand over than to find.
const sortKeys = prepared(
  (_, $: Slots<Whose>) => sql<{ keys: string | null }>`
    select string_agg(key, ${"\n"}) as keys from (${held(
      $,
      sql`x.kind || ' ' || replace(lower(substr(x.name, 1, 100)), ${"\n"}, ' ') || ' ' || x.id as key`,
      sql`x.id != ${WORKSPACE}`,
    )}) held`,
);
const idIn = (key: string) => key.slice(key.lastIndexOf(" ") + 1);

const grantsOn = prepared(
  (_, $: Slots<Whose & { places: readonly string[] }>) =>
    sql<Held>`${held(
      $,
      sql`g.place, (select handle from principals where id = g.principal) as handle, g.origin, g.expires_at`,
      // As a mere test, or PostgreSQL would read every grant on each place.
      sql`(g.place in ${itemsOf($.places)}) is true`,
    )}`,
);

/**
 * At least a page of the places after `after`, and one more, if there are so many. Those that the viewer reads come
 * first, by kind and name. The rest go by id, so the order says nothing of a hidden name.
 */
async function placesAfter(scope: Scope, keys: readonly string[], after: string) {
  async function mentioned(some: readonly string[]) {
    const mention = await mentionsFor(scope, some.map(idIn));
    return some.map((key) => ({ key, place: mention(idIn(key)) }));
  }

  // 3 equivalent mutants: both tests only spare work on places past this page.
  const later = keys.filter((key) => key > after).sort();
  const named: { key: string; place: Mention }[] = [];
  while (later.length && named.length <= PAGE)
    named.push(...(await mentioned(later.splice(0, 1.25 * PAGE))).filter(({ place }) => place.kind));
  if (named.length > PAGE) return named;

  const hidden = (await mentioned(keys)).filter(({ place }) => !place.kind).map(({ place }) => `${HIDDEN} ${place.id}`);
  return [
    ...named,
    ...hidden
      .filter((key) => key > after)
      .sort()
      .map((key) => ({ key, place: { id: idIn(key) } })),
  ];
}

/** A person's teams, or a team's people. */
async function related({ db }: Context, { id, kind }: Principal) {
  const [own, other] = kind === "team" ? (["team", "person"] as const) : (["person", "team"] as const);
  const ids = db.selectFrom("team_members").select(other).where(own, "=", id);
  const rows = db.selectFrom("principals").select("handle").where("id", "in", ids).where("id", "!=", id);
  return (await rows.orderBy("handle").execute()).map(({ handle }) => handle);
}

const Through = z.object({ handle: z.string(), role: Role, origin: z.string(), expiresAt: Time.nullable() });

export const reviewAccess = operation({
  name: "access.review",
  description: `The places that a person, a team or an agent reads, and through which grants, ${PAGE} at a time. One that the caller cannot read has only its id.`,
  who: "admin",
  // 2 equivalent mutants: every key sorts after a capital, and there is always one row of keys.
  input: z.strictObject({
    handle: HandleRef,
    after: z.string().max(500).default("").describe("The `next` of the page before"),
  }),
  output: z.object({
    kind: z.string(),
    standing: z.object({ role: WorkspaceRole, codeAccess: z.boolean(), suspended: z.boolean() }).nullable(),
    related: z.array(z.string()).describe("A person's teams, or a team's people"),
    total: z.number().describe("How many places it reads in all"),
    places: z.array(z.object({ place: Mention, role: Role, through: z.array(Through) })),
    next: z.string().nullable(),
  }),
  async run({ ctx, me, scope }, { handle, after }) {
    const principal = await accessPrincipal(ctx, me, handle, ["person", "team", "agent"]);
    const whose = { id: principal.id, now: Date.now() };
    const keys = [...new Set((await sortKeys(ctx.db, whose))[0]?.keys?.split("\n"))];
    const found = await placesAfter(scope, keys, after);
    const page = found.slice(0, PAGE);
    const grants = await grantsOn(ctx.db, { ...whose, places: page.map(({ place }) => place.id) });

    const places = page.flatMap(({ place }) => {
      const here = grants.filter((grant) => grant.place === place.id);
      const through = here.map(({ handle, rank, origin, expires_at }) => ({
        ...{ handle, origin, role: roleAt(rank) },
        expiresAt: expires_at === null ? null : iso(expires_at),
      }));
      // Its last grant may have gone meanwhile.
      return here.length ? { place, role: roleAt(Math.max(...here.map(({ rank }) => rank))), through } : [];
    });
    // 1 equivalent mutant: a page with one after it is not empty.
    const { kind, role, codeAccess, suspended } = principal;
    return {
      ...{ kind, standing: role && { role, codeAccess, suspended }, related: await related(ctx, principal) },
      ...{ total: keys.length, places, next: (found[PAGE] && page.at(-1)?.key) ?? null },
    };
  },
});
