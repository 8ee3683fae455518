import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as model from "../../test/model/rules.ts";
import { scopesIn } from "../../test/model/scopes.ts";
import { anyRole, forAllWorlds, idsOf, indexes, pick } from "../../test/model/worlds.ts";
import { judgeAct } from "./act.ts";
import { lostByInviting } from "./narrowing.ts";
import { PLACE_KINDS } from "./places.ts";
import { audienceOf, readByAll, readByEach, readersAmong, readersOfAll, rolesIn } from "./readers.ts";
import { scopeOf, scopeOfGroup } from "./scope.ts";
import { judgeSend } from "./send.ts";
import { saveSources } from "./sources.ts";

const lists = (count, longest) => fc.array(indexes(longest), { minLength: count, maxLength: count });
const MADE_UP = Array.from({ length: 400 }, (_, n) => `doc_${n}`);
const named = (list, indexes) => [...new Set(indexes.map((index) => pick(list, index)))];

/** The names of those of `all` whose ids are given, so that a disagreement can be read. */
function namesOf(all, found) {
  const ids = [...found].map((each) => each.id ?? each);
  return all.filter(({ id }) => ids.includes(id)).map(({ name, handle }) => handle ?? name);
}

/** Each outcome must have come up, or agreement would mean little. */
const sorted = (outcomes) => [...outcomes].sort();

test("Read: every way into a scope gives the places that the plain model gives", async () => {
  const outcomes = new Set();
  await forAllWorlds(indexes(3), async (ctx, world, chosen) => {
    const { places } = world;
    const allowed = named(places, chosen);
    const destination = allowed.find(({ parent, grants }) => !parent || grants.length) ?? places[0];
    for (const { viewers, scope: whole, label } of scopesIn(ctx, world)) {
      const narrowings = [
        ["whole", whole, () => true],
        ["for", whole.for(destination.id), (place) => model.readByAll(world, destination, place)],
        ["only", whole.only(idsOf(allowed)), (place) => allowed.includes(place) || allowed.includes(place.parent)],
      ];
      for (const [how, scope, keeps] of narrowings) {
        const agrees = (what, found, expected) =>
          expect(namesOf(places, found), `${label}, ${how}: ${what}`).toEqual(namesOf(places, expected));
        const covered = places.filter((place) => model.inScope(world, viewers, place) && keeps(place));
        const visible = covered.filter(({ sources }) => (sources ?? []).every((source) => covered.includes(source)));
        const roots = await scope.roots();
        const underRoots = places.filter(
          ({ id, parent, needsCode }) => roots.includes(id) || (roots.includes(parent?.id) && !needsCode),
        );

        agrees("covers", await scope.covers(idsOf(places)), covered);
        agrees("covers, among many", await scope.covers([...idsOf(places), ...MADE_UP]), covered);
        agrees("find", await scope.find(idsOf(places)), visible);
        expect(covered, `${label}, ${how}: roots`).toEqual(expect.arrayContaining(underRoots));
        expect(covered.every(({ id, parent }) => roots.includes(id) || roots.includes(parent?.id))).toBe(true);
        if (how !== "whole") continue;

        const [{ id: first, name }] = places;
        agrees(
          "named",
          await scope.named(name.toUpperCase(), PLACE_KINDS),
          visible.filter(({ id }) => id === first),
        );
        agrees(
          "inside",
          await scope.inside(first),
          visible.filter(({ parent }) => parent?.id === first),
        );
        agrees(
          "list",
          await scope.list(PLACE_KINDS),
          visible.filter(({ parent, grants }) => !parent || grants.length),
        );
        if (!viewers.agent) continue;
        for (const place of places.filter((each) => each !== viewers.room && model.reads(viewers.person, each)))
          if (model.agentReads(viewers.agent, place)) outcomes.add(covered.includes(place));
      }
    }
  });
  expect(sorted(outcomes)).toEqual([false, true]);
});

test("Show: text is kept just where its place and all its sources are in scope, for one viewer or several", async () => {
  const outcomes = new Set();
  await forAllWorlds(lists(8, 2), async (ctx, world, sets) => {
    const items = [];
    for (const [n, set] of sets.entries()) {
      const [home, sources] = [pick(world.places, n), named(world.places, set)];
      const sourceSet = sources.length ? await saveSources(ctx, idsOf(sources)) : null;
      items.push({ n, home, sources, place: home.id, sourceSet });
    }
    const sees = (viewers, { home, sources }) =>
      model.visible(world, viewers, home) && model.shown(world, viewers, sources);
    const numbers = (list) => list.map(({ n }) => n);

    for (const { viewers, scope, label } of scopesIn(ctx, world)) {
      expect(numbers(await scope.keep(items)), label).toEqual(numbers(items.filter((item) => sees(viewers, item))));
      for (const item of items)
        if (item.sourceSet && model.visible(world, viewers, item.home)) outcomes.add(sees(viewers, item));
    }
    const pair = world.people.slice(0, 2);
    expect(numbers(await scopeOfGroup(ctx, idsOf(pair)).keep(items))).toEqual(
      numbers(items.filter((item) => pair.every((person) => sees({ person }, item)))),
    );
  });
  expect(sorted(outcomes)).toEqual([false, true]);
});

test("an invitation loses the places that the plain model loses", async () => {
  let lost = 0;
  await forAllWorlds(fc.constant(null), async (ctx, world) => {
    const { people, teams, places } = world;
    for (const { viewers, label } of scopesIn(ctx, world).filter(({ viewers }) => viewers.room)) {
      const { person, room } = viewers;
      const isUsable = (place) => model.reads(person, place) && model.readByAll(world, room, place);
      const usable = places.filter(
        (place) =>
          place !== room && (!place.parent || place.grants.length) && [place, ...(place.sources ?? [])].every(isUsable),
      );
      for (const invited of [...people, ...teams]) {
        const keeps = (newcomer, place) =>
          place.parent === room
            ? newcomer.codeAccess || !(place.needsCode || room.needsCode)
            : model.reads(newcomer, place);
        const newcomers = (invited.members ?? [invited]).filter(({ suspended }) => !suspended);
        const expected = usable.filter((place) => !newcomers.every((newcomer) => keeps(newcomer, place)));
        const found = await lostByInviting(ctx, scopeOf(ctx, person.id), room, invited);
        expect(namesOf(places, found), `${label}, inviting ${invited.handle}`).toEqual(namesOf(places, expected));
        lost += found.length;
      }
    }
  });
  expect(lost).toBeGreaterThan(20);
});

test("readers, roles and audiences are those of the plain model", async () => {
  await forAllWorlds(lists(3, 3), async (ctx, world, sets) => {
    const { people, agents, places } = world;
    const members = people.filter(({ role, suspended }) => role !== "guest" && !suspended);
    for (const wanted of [
      ...places.map((place) => [place]),
      ...sets.map((set) => set.map((index) => pick(places, index))),
    ]) {
      const readers = people.filter(
        (person) => !person.suspended && wanted.every((place) => model.reads(person, place)),
      );
      const open = members.every((member) => readers.includes(member));
      expect(await readersOfAll(ctx, idsOf(wanted))).toEqual(
        open
          ? [
              "everyone",
              ...namesOf(
                people,
                readers.filter((each) => !members.includes(each)),
              ),
            ]
          : namesOf(people, readers),
      );
      expect(namesOf(people, await readersAmong(ctx, idsOf(people), idsOf(wanted)))).toEqual(
        namesOf(
          people,
          people.filter((person) => wanted.every((place) => model.reads(person, place))),
        ),
      );
    }
    for (const group of sets.map((set) => named(people, set)))
      expect(namesOf(places, await readByEach(ctx, idsOf(group), idsOf(places)))).toEqual(
        namesOf(
          places,
          places.filter((place) => group.every((person) => model.reads(person, place))),
        ),
      );
    for (const room of places) {
      const roles = await rolesIn(ctx, room.id, idsOf([...people, ...agents]));
      expect(await rolesIn(ctx, room.id, [])).toEqual(new Map());
      for (const each of [...people, ...agents]) expect(roles.get(each.id)).toBe(model.roleOf(each, room));

      const audience = (await audienceOf(ctx, room.id)).flatMap((handle) =>
        handle === "everyone" ? namesOf(people, members) : handle,
      );
      expect(audience.sort(), room.name).toEqual(namesOf(people, model.audienceOf(world, room)));

      expect(namesOf(places, await readByAll(ctx, room.id, idsOf(places))), room.name).toEqual(
        namesOf(
          places,
          places.filter((place) => model.readByAll(world, room, place)),
        ),
      );
    }
  });
});

test("Act gives the plain model's verdict", async () => {
  const attempt = fc.record({
    needs: anyRole,
    agentNeeds: fc.option(anyRole, { nil: undefined, freq: 2 }),
    may: fc.constantFrom("alone", "ask", "never"),
    guarded: fc.boolean(),
  });
  const outcomes = new Set();
  await forAllWorlds(fc.array(attempt, { minLength: 3, maxLength: 3 }), async (ctx, world, attempts) => {
    for (const [n, person] of world.people.entries()) {
      const agent = pick(world.agents, n);
      for (const found of await scopeOf(ctx, person.id).find(idsOf(world.places))) {
        const place = world.places.find(({ id }) => id === found.id);
        expect([found.role, found.level]).toEqual([model.roleOf(person, place), model.levelOf(place)]);
        for (const attempt of attempts) {
          const verdict = await judgeAct(ctx, { ...attempt, agent: agent.id, place: found });
          expect(verdict).toBe(model.act({ ...attempt, person, agent, place }));
          outcomes.add(verdict);
        }
      }
    }
  });
  expect(sorted(outcomes)).toEqual(["agent_may_not", "ask", "asker_may_not", "go"]);
});

test("Send gives the plain model's verdict", async () => {
  const outcomes = new Set();
  await forAllWorlds(fc.tuple(lists(2, 3), indexes(2)), async (ctx, world, [sets, waivers]) => {
    const waived = named(world.places, waivers);
    const destinations = ["earshot", "company", "world"].flatMap((reach) =>
      world.places.map((place) => ({ reach, place })),
    );
    for (const sources of sets.map((set) => named(world.places, set))) {
      for (const { reach, place } of [...destinations, { reach: "world" }]) {
        const verdict = await judgeSend(ctx, idsOf(sources), { reach, place: place?.id }, idsOf(waived));
        expect(verdict, `${namesOf(world.places, sources)} to ${place?.name} (${reach})`).toBe(
          model.send(world, sources, { reach, place }, waived),
        );
        if (sources.some((source) => source !== place)) outcomes.add(`${reach} ${verdict}`);
      }
    }
  });
  expect(outcomes.size).toBe(9);
});
