import { expect, test } from "vitest";
import { office, setClock } from "../../../test/support/office.ts";
import { changeGrants } from "../grants.ts";
import { changePlace } from "../places.ts";
import { changeStanding, changeTeam, createPrincipal } from "../principals.ts";
import { saveSources } from "../sources.ts";
import { audit } from "./log.ts";

const LATER = "2100-01-01T00:00:00.000Z";

test("a review lists what someone reads and through which grants, with hidden places last and unnamed", async () => {
  const { ctx, place, grant, call, admin, ann, sales } = await office();
  const zebra = await place("space", "zebra", { everyone: "read" });
  const app = await place("repository", "app", { everyone: "read", eng: "maintain" }, { needsCode: true });
  const aardvark = await place("space", "aardvark", { admin: "read" });
  await grant(aardvark, { ann: "write" }, { origin: "slack", expiresAt: Date.parse(LATER) });
  await grant(await place("space", "lapsed"), { ann: "read", eng: "read" }, { expiresAt: 1 });
  const hidden = [];
  for (let n = 0; n < 5; n++) hidden.push(await place("dm", `dm${n}`, { ann: "write" }));

  const { places, ...rest } = await call(admin, "access.review", { handle: "ann" });
  expect(rest).toEqual({
    kind: "person",
    standing: { role: "member", codeAccess: true, suspended: false },
    related: ["eng", "everyone"],
    total: 8,
    next: null,
  });
  expect(places.map(({ place }) => place)).toEqual([
    { id: app, kind: "repository", name: "app" },
    { id: aardvark, kind: "space", name: "aardvark" },
    { id: zebra, kind: "space", name: "zebra" },
    ...hidden.sort((a, b) => a.localeCompare(b)).map((id) => ({ id })),
  ]);
  expect(places[0].role).toBe("maintain");
  expect(places[0].through.map(({ handle, role, expiresAt }) => [handle, role, expiresAt]).sort()).toEqual([
    ["eng", "maintain", null],
    ["everyone", "read", null],
  ]);
  expect(places[1].through).toEqual([{ handle: "ann", role: "write", origin: "slack", expiresAt: LATER }]);

  const reads = async (handle) => (await call(admin, "access.review", { handle })).places.map(({ place }) => place.id);
  expect(await reads("sales")).toEqual([zebra]);
  await changeStanding(ctx, sales.id, { suspended: true }, null);
  expect(await reads("sales")).toEqual([]);
  await expect(call(ann, "access.review", { handle: "ann" })).rejects.toThrow("Only an admin");
});

test.each([[199], [200], [201], [450]])(
  "a review's pages give each place once, when the admin reads %i",
  async (count) => {
    const { ctx, place, call, admin } = await office();
    const [named, hidden] = [[], []];
    const sourceSet = await saveSources(ctx, [await place("space", "source")]);
    await ctx.db.atomically(async () => {
      for (let n = count; n > 0; n--)
        named.unshift(await place("space", `${n % 2 ? "S" : "s"}pace\n${1000 + n}`, { everyone: "read" }));
      for (let n = 0; n < 299; n++) hidden.push(await place("dm", `dm${n}`, { ann: "read" }));
      hidden.push(await place("space", "drawn", { everyone: "read" }, { sourceSet }));
    });

    const pages = [await call(admin, "access.review", { handle: "ann" })];
    while (pages.at(-1).next)
      pages.push(await call(admin, "access.review", { handle: "ann", after: pages.at(-1).next }));
    expect(pages.flatMap(({ places }) => places.map(({ place }) => place.id))).toEqual([...named, ...hidden.sort()]);
    expect(pages.map(({ total }) => total)).toEqual(Array(Math.ceil((count + 300) / 200)).fill(count + 300));
    expect(JSON.stringify(pages)).not.toMatch(/dm\d|drawn/);
  },
);

test("a place that is lost in the middle of a review is left out", async () => {
  const { ctx, place, call, admin, ann } = await office();
  const [kept, lost] = [await place("dm", "kept", { ann: "read" }), await place("dm", "lost", { ann: "read" })];
  const { read } = ctx.db.engine;
  ctx.db.engine.read = async (statement) => {
    const outcome = await read(statement);
    if (outcome.rows[0]?.keys) await changeGrants(ctx, lost, { remove: [ann.id], by: null });
    return outcome;
  };
  expect(await call(admin, "access.review", { handle: "ann" })).toMatchObject({
    total: 2,
    places: [{ place: { id: kept } }],
  });
});

test("a review of a team gives its people and grants, and of an agent the public channels too", async () => {
  const { place, grant, call, admin } = await office();
  await place("public", "general", { everyone: "write" });
  await place("space", "handbook", { everyone: "read" });
  await place("space", "specs", { admin: "read", eng: "write", helper: "triage" });
  await grant(await place("public", "lapsed", { admin: "read" }), { everyone: "read", eng: "read" }, { expiresAt: 1 });
  async function review(handle) {
    const { places, ...rest } = await call(admin, "access.review", { handle });
    return { ...rest, places: places.map(({ place, role, through }) => `${place.name} ${role} ${through.length}`) };
  }
  expect(await review("eng")).toEqual({
    ...{ kind: "team", standing: null, related: ["ann", "bob"], total: 1, next: null },
    places: ["specs write 1"],
  });
  expect(await review("helper")).toEqual({
    ...{ kind: "agent", standing: null, related: [], total: 2, next: null },
    places: ["general read 1", "specs triage 1"],
  });
});

test("a turn's exposure is who heard it then, who could now, and what changed between", async () => {
  const { ctx, place, grant, call, admin, ann, bob, sales, eng } = await office();
  const room = await place("private", "room", { eng: "read", admin: "read" });
  const space = await place("space", "specs", { eng: "read" });
  const doc = await place("doc", "plan", {}, { parent: space });
  setClock(5000);
  await audit(ctx, { action: "turn.started", turn: "t", place: room, audience: ["bob", "ann"] });
  setClock(6000);
  await audit(ctx, { action: "tool.search", turn: "t", place: room, audience: ["bob", "admin"], read: [doc, room] });
  await audit(ctx, { action: "turn.ended", turn: "t" });
  await grant(space, { guest: "read" });
  await place("doc", "elsewhere", {}, { parent: await place("space", "unrelated", { guest: "read" }) });
  await changePlace(ctx, room, { level: "confidential" }, null);
  await changeTeam(ctx, eng, { add: [sales] }, null);
  await changeStanding(ctx, bob.id, { suspended: true }, null);

  const { changes, ...exposure } = await call(admin, "audit.exposure", { turn: "t" });
  expect(exposure).toEqual({
    needs: [{ id: room, kind: "private", name: "room" }, { id: doc }],
    atTheTime: { at: "1970-01-01T00:00:05.000Z", audience: ["admin", "ann", "bob"] },
    now: ["ann", "sales"],
    more: false,
  });
  expect(changes.map(({ action }) => action)).toEqual([
    ...["person.changed", "team.changed"],
    ...["place.changed", "grants.changed"],
  ]);

  await audit(ctx, { action: "nowhere", turn: "placeless" });
  for (const input of [{ turn: "missing" }, { turn: "placeless" }, { place: "missing" }])
    await expect(call(admin, "audit.exposure", input)).rejects.toThrow("does not exist");
  for (const input of [{}, { turn: "t", place: room }])
    await expect(call(admin, "audit.exposure", input)).rejects.toThrow("either a turn or a place");
  await expect(call(ann, "audit.exposure", { turn: "t" })).rejects.toThrow("Only an admin");
});

test("a place's exposure counts its sources, names guests beside `everyone`, and gives the latest 200 changes", async () => {
  const { ctx, place, grant, call, admin, bob } = await office();
  const source = await place("space", "source", { everyone: "read" });
  const sourceSet = await saveSources(ctx, [source]);
  const id = await place("space", "drawn", { everyone: "read", guest: "read" }, { sourceSet });
  const exposure = () => call(admin, "audit.exposure", { place: id });
  await changeStanding(ctx, bob.id, { suspended: true }, null);
  expect(await exposure()).toMatchObject({ needs: [{ id }, { id: source }], atTheTime: null, now: ["everyone"] });
  await createPrincipal(ctx, { kind: "person", role: "guest", id: "id-later", handle: "caller", name: "" }, null);
  for (const each of [source, id]) await grant(each, { guest: "read", later: "read" });
  const { now, changes } = await exposure();
  expect(now).toEqual(["everyone", "caller", "guest"]);

  await ctx.db.atomically(async () => {
    for (let n = changes.length; n < 200; n++) await audit(ctx, { action: "team.changed" });
  });
  for (const more of [false, true]) {
    const full = await exposure();
    expect([full.changes.length, full.more]).toEqual([200, more]);
    await audit(ctx, { action: "team.changed" });
  }
});
