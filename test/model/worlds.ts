import * as fc from "fast-check";
import { changeGrants } from "../../src/access/grants.ts";
import { changePlace, createPlace } from "../../src/access/places.ts";
import { changeStanding, changeTeam, createPrincipal } from "../../src/access/principals.ts";
import { saveSources } from "../../src/access/sources.ts";
import { accessAlone } from "../support/office.ts";

const HOUR = 3_600_000;
const TIMES = { past: () => Date.now() - HOUR, stale: () => Date.now() - HOUR, later: () => Date.now() + HOUR };

const oneOf = fc.constantFrom;
const evenly = (...values) => fc.noBias(oneOf(...values));
const seldom = evenly(false, false, false, false, true);
const index = fc.noBias(fc.nat(999));
const some = (each, minLength, maxLength) => fc.array(each, { minLength, maxLength, size: "max" });
export const anyRole = evenly("read", "triage", "write", "maintain", "admin");
export const indexes = (most) => some(index, 0, most);
export const pick = (list, index) => list[index % list.length];

const grant = fc.record({
  to: index,
  role: anyRole,
  origin: evenly("here", "here", "slack", "forge"),
  expiry: evenly(null, null, null, "later", "past"),
});

const place = (kinds, levels, mostGrants) =>
  fc.record({
    kind: evenly(...kinds),
    parent: index,
    level: evenly("public", "internal", "confidential", "customer", ...levels),
    needsCode: seldom,
    outsiders: seldom,
    archived: seldom,
    sync: evenly(null, "later", "stale"),
    sources: fc.oneof({ weight: 4, arbitrary: fc.constant(null) }, { weight: 1, arbitrary: some(index, 1, 2) }),
    grants: some(grant, 0, mostGrants),
  });

const plans = fc.record({
  people: some(
    fc.record({ role: evenly("member", "member", "admin", "guest"), suspended: seldom, lacksCode: seldom }),
    2,
    5,
  ),
  teams: some(indexes(4), 1, 3),
  roots: some(place(["public", "private", "dm", "space", "space", "repository"], ["internal"], 6), 3, 7),
  children: some(place(["doc", "file"], [null, null, null], 2), 1, 4),
});

/** Turns a plan's indexes into the things that they name. */
function worldOf(plan) {
  const people = plan.people.map(({ lacksCode, ...person }, n) => ({
    ...person,
    kind: "person",
    handle: `person${n}`,
    codeAccess: !lacksCode,
  }));
  const teams = plan.teams.map((members, n) => ({
    kind: "team",
    handle: `team${n}`,
    members: members.map((index) => pick(people, index)).filter(({ role }) => role !== "guest"),
  }));
  const agents = [false, true].map((openSpaces, n) => ({ kind: "agent", handle: `agent${n}`, openSpaces }));
  const everyone = { kind: "everyone", id: "everyone" };
  const principals = [...people, ...teams, ...agents, ...agents, everyone, everyone];

  const roots = plan.roots.map((root) => ({ ...root, parent: null }));
  const places = [...roots, ...plan.children.map((child) => ({ ...child, parent: pick(roots, child.parent) }))];
  places.forEach((place, n) => {
    const grants = place.grants.map((grant) => ({ ...grant, to: pick(principals, grant.to) }));
    place.name = `place${n}`;
    place.sources &&= place.sources.map((index) => pick(places, index));
    place.grants = [...new Map(grants.map((grant) => [`${grant.to.handle} ${grant.origin}`, grant])).values()];
  });
  return { people, teams, agents, places };
}

export const idsOf = (things) => things.map(({ id }) => id);

/** Stores a world through the functions that the product uses, and notes each thing's id on it. */
async function build(ctx, { people, teams, agents, places }) {
  for (const each of [...people, ...teams, ...agents])
    each.id = (await createPrincipal(ctx, { ...each, name: each.handle }, null)).id;
  for (const team of teams) await changeTeam(ctx, team, { add: team.members }, null);
  for (const { id, suspended } of people) await changeStanding(ctx, id, { suspended }, null);
  for (const { id } of agents.filter(({ openSpaces }) => openSpaces))
    await ctx.db.updateTable("principals").set({ open_spaces: 1 }).where("id", "=", id).execute();

  for (const place of places) {
    place.id = await createPlace(ctx, { ...place, parent: place.parent?.id, vouchedUntil: TIMES[place.sync]?.() });
    for (const { to, role, origin, expiry } of place.grants) {
      const add = [{ principal: to.id, role, expiresAt: TIMES[expiry]?.() }];
      await changeGrants(ctx, place.id, { add, origin, by: null });
    }
  }
  for (const { id, sources } of places.filter(({ sources }) => sources))
    await changePlace(ctx, id, { sourceSet: await saveSources(ctx, idsOf(sources)) }, null);
}

/** Runs `check(ctx, world, extra)` on seeded worlds. Each is built in a transaction that is then rolled back. */
export async function forAllWorlds(extras, check, numRuns = 40, features = []) {
  const ctx = await accessAlone(...features);
  const undo = new Error("undo");
  const property = fc.property(plans, extras, (plan, extra) =>
    ctx.db
      .atomically(async () => {
        const world = worldOf(plan);
        await build(ctx, world);
        await check(ctx, world, extra);
        throw undo;
      })
      .catch((error) => {
        if (error !== undo) throw error;
      }),
  );
  const { WORLDS, SEED } = process.env;
  await fc.assert(property, { seed: Number(SEED ?? 4400), numRuns: Number(WORLDS ?? numRuns), endOnFailure: true });
}
