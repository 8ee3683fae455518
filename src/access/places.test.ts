import { expect, test } from "vitest";
import { NO_EFFECTS, names, office, setClock } from "../../test/support/office.ts";
import { changeGrants, holdersOf } from "./grants.ts";
import { changePlace, PLACE_KINDS, WORKSPACE } from "./places.ts";
import { saveSources, unvouched } from "./sources.ts";
import { accessTables } from "./tables.ts";

test("a place is internal unless it says otherwise or has a parent, and its id does not tell private from public", async () => {
  const { place, scope, ann } = await office();
  const space = await place("space", "specs", { ann: "write" }, { level: "confidential", outsiders: true });
  const doc = await place("doc", "plan", {}, { parent: space, archived: true });
  expect(await scope(ann).access(doc)).toEqual({
    ...{ id: doc, kind: "doc", name: "plan", parent: space, level: "confidential", role: "write" },
    ...{ archived: true, outsiders: false, sourceSet: null },
  });
  expect(await scope(ann).access(space)).toMatchObject({ archived: false, outsiders: true });

  const prefixes = [];
  for (const kind of PLACE_KINDS) {
    const { id, level } = await scope(ann).access(await place(kind, kind, { ann: "read" }));
    expect(level).toBe("internal");
    prefixes.push(id.split("_")[0]);
  }
  expect(prefixes.join(" ")).toBe("channel channel dm space doc file repository summary connection request workspace");
});

test("every member reads the workspace, and no guest", async () => {
  const { scope, sales, guest } = await office();
  expect(await scope(sales).access(WORKSPACE)).toMatchObject({ kind: "workspace", role: "read" });
  expect(await scope(guest).find([WORKSPACE])).toEqual([]);
});

test("a change to who may read a place, or to its level, is audited and announced", async () => {
  const { ctx, place, scope, ann, effectsOf } = await office();
  const [space, other] = [await place("space", "a", { ann: "read" }), await place("space", "b", { ann: "read" })];
  const [doc, room] = [
    await place("doc", "plan", {}, { parent: space }),
    await place("private", "room", { ann: "read" }),
  ];
  const change = (id, settings) => effectsOf(() => changePlace(ctx, id, settings, ann.id));
  const eventsOf = async (id, settings) => (await change(id, settings)).emitted.flatMap(Object.keys);

  expect(await change(doc, { name: "old plan", archived: true })).toEqual(NO_EFFECTS);
  expect(await change(doc, { level: "customer" })).toEqual({
    audited: [{ action: "place.changed", by: ann.id, place: doc, detail: { level: "customer" } }],
    emitted: [{ "access.changed": { place: doc } }, { "level.changed": { place: doc } }],
    told: [["access.changed", doc, null]],
  });
  expect(await eventsOf(doc, { parent: other })).toEqual(["footing.changed", "access.changed", "level.changed"]);
  expect(await eventsOf(doc, { needsCode: true })).toEqual(["footing.changed", "access.changed"]);
  for (const settings of [{ outsiders: true }, { kind: "public" }, { needsCode: true }])
    expect(await eventsOf(room, settings)).toEqual(["access.changed"]);
  expect(await scope(ann).access(doc)).toMatchObject({ kind: "doc", name: "old plan", parent: other, archived: true });

  expect((await scope(ann).access(room)).kind).toBe("public");

  const sourceSet = await saveSources(ctx, [space]);
  for (const id of [room, other])
    expect((await change(id, { sourceSet })).emitted).toEqual([
      { "footing.changed": { place: id, conversation: id === room } },
    ]);
  expect(await change("no-such-place", { name: "x" })).toEqual(NO_EFFECTS);
});

test("those who lose a place when it changes are told, and no one who never read it", async () => {
  const { ctx, place, bob, sales, effectsOf } = await office();
  const [team, own] = [
    await place("space", "a", { eng: "read", sales: "read" }),
    await place("space", "b", { ann: "read" }),
  ];
  const doc = await place("doc", "plan", {}, { parent: team });
  const losers = async (change) => (await effectsOf(() => changePlace(ctx, doc, change, null))).told.slice(1);
  expect(await losers({ needsCode: true })).toEqual([["access.changed", null, [sales.id]]]);
  expect(await losers({ parent: own })).toEqual([["access.changed", null, [bob.id]]]);
  expect(await losers({ parent: own })).toEqual([]);
  await changePlace(ctx, doc, { parent: team }, null);
  const { emitted } = await effectsOf(() => changePlace(ctx, doc, { parent: own }, null));
  expect(emitted.flatMap((event) => event["access.changed"] ?? [])).toEqual([{ place: doc }, { place: doc }]);
});

test("a change of grants is audited, and told to those who gain or lose", async () => {
  const { ctx, place, owner, ann, bob, guest, helper, effectsOf } = await office();
  const room = await place("private", "room", { ann: "read", bob: "read" });
  const change = (grants) => effectsOf(() => changeGrants(ctx, room, { ...grants, by: owner.id }));
  const writes = (principal, expiresAt) => ({ add: [{ principal, role: "write", expiresAt }] });
  const changed = { "access.changed": { place: room } };

  const detail = { origin: "here", granted: [{ handle: "ann", role: "write" }], removed: ["bob"] };
  expect(await change({ ...writes(ann.id), remove: [bob.id, guest.id] })).toEqual({
    audited: [{ action: "grants.changed", by: owner.id, place: room, detail }],
    emitted: [changed, changed],
    told: [
      ["access.changed", null, [bob.id]],
      ["access.changed", room, [ann.id]],
    ],
  });
  expect(await change({ ...writes(ann.id), remove: [bob.id] })).toEqual(NO_EFFECTS);
  expect((await change(writes(ann.id, Date.now() + 60_000))).told).toEqual([["access.changed", room, [ann.id]]]);
  expect(await change(writes(helper.id))).toMatchObject({ emitted: [changed], told: [] });
  expect((await change(writes("everyone"))).told).toEqual([["access.changed", room, null]]);
  expect((await change({ remove: [ann.id] })).emitted).toEqual([changed]);

  // Someone whose grant had run out has lost nothing, and is told nothing.
  await change(writes(guest.id, 1));
  expect((await change({ remove: [guest.id] })).told).toEqual([]);
});

test("a sync replaces its own grants in that place, and no others", async () => {
  const { ctx, place, grant, ann, bob } = await office();
  const [room, other] = [await place("private", "room", { sales: "read", bob: "read" }), await place("private", "b")];
  for (const id of [room, other]) await grant(id, { ann: "write", bob: "write" }, { origin: "slack" });
  const add = [{ principal: ann.id, role: "write" }];
  await changeGrants(ctx, room, { add, remove: "others", origin: "slack", by: null });

  const held = async (id, only) =>
    (await holdersOf(ctx, { id }, only)).map(({ handle, holds, origin }) => `${handle} ${holds} ${origin}`);
  expect(await held(room)).toEqual(["ann write slack", "bob read here", "sales read here"]);
  expect(await held(other, bob.id)).toEqual(["bob write slack"]);
  await grant(other, { bob: "write" });
  expect((await held(other, bob.id)).sort()).toEqual(["bob write here", "bob write slack"]);
});

test("thousands of grants are written at once", async () => {
  const { ctx, place } = await office();
  const people = Array.from({ length: 7000 }, (_, n) => ({ id: `p${n}`, kind: "person", handle: `p${n}`, name: "" }));
  for (let n = 0; n < 7; n++)
    await ctx.db
      .insertInto("principals")
      .values(people.slice(n * 1000, (n + 1) * 1000))
      .execute();
  const room = await place("private", "crowd");
  await changeGrants(ctx, room, { add: people.map(({ id }) => ({ principal: id, role: "read" })), by: null });
  expect((await holdersOf(ctx, { id: room })).length).toBe(7000);
});

test("a grant ends at its expiry, and a synced one when its sync goes stale", async () => {
  const { ctx, place, grant, scope, ann, bob, sales } = await office();
  const room = await place("private", "room", { sales: "read" }, { vouchedUntil: 5000 });
  const file = await place("file", "file", {}, { parent: room });
  const all = [room, file, WORKSPACE];
  await grant(room, { ann: "read" }, { expiresAt: 5000 });
  await grant(room, { bob: "read" }, { origin: "slack" });
  const reach = () => Promise.all([ann, bob, sales].map(async (each) => (await scope(each).find([room, file])).length));

  setClock(4999);
  expect(await reach()).toEqual([2, 2, 2]);
  expect((await holdersOf(ctx, { id: room })).map(({ expiresAt }) => expiresAt)).toEqual([5000, null, null]);
  expect(await unvouched(ctx, all)).toEqual(new Set());
  setClock(5000);
  expect(await reach()).toEqual([0, 0, 2]);
  expect(names(await holdersOf(ctx, { id: room }))).toEqual(["bob", "sales"]);
  expect(await unvouched(ctx, all)).toEqual(new Set([room, file]));
  expect([await unvouched(ctx, [file]), await unvouched(ctx, [])]).toEqual([new Set([file]), new Set()]);
});

test("the tables keep their migration's name, and are laid out for each engine", () => {
  const layouts = {
    sqlite: [
      "primary key (id, place)) without rowid;",
      "(principal, expires_at, place, origin, role)",
      "seq integer primary",
    ],
    postgres: ["primary key (id, place)) ;", "(principal, place, expires_at, origin, role)", "seq bigint primary"],
  };
  expect(accessTables.name).toBe("access-1");
  for (const [engine, parts] of Object.entries(layouts))
    for (const part of parts) expect(accessTables.sql({ engine })).toContain(part);
});
