import { expect, test } from "vitest";
import { names, office } from "../../test/support/office.ts";
import { readByAgent } from "./agent-reach.ts";
import { scopeOfAudience } from "./audience.ts";
import { hearersOf } from "./delivery.ts";
import { changeGrants } from "./grants.ts";
import { lostByInviting } from "./narrowing.ts";
import { changeAgentPrincipal, changeStanding, createPrincipal } from "./principals.ts";
import { audienceOf, peopleHearing, readersInCrowd } from "./readers.ts";
import { scopeOfGroup } from "./scope.ts";
import { saveSources } from "./sources.ts";
import { agentsIn, usableIn } from "./usable.ts";

test("a hidden place, a missing one and one of another kind throw alike", async () => {
  const { place, scope, turn, owner, ann, helper } = await office();
  const exec = await place("private", "Exec", { ann: "write" });
  expect((await scope(ann).access(exec, ["private"])).name).toBe("Exec");
  for (const [person, id, kinds] of [
    [owner, exec],
    [owner, "missing"],
    [ann, exec, ["space"]],
  ])
    await expect(scope(person).access(id, kinds)).rejects.toMatchObject({ code: "not_found", target: id });

  await place("space", "exec", { ann: "read" });
  await place("private", "other", { ann: "read" });
  expect(names(await scope(ann).named("EXEC", ["private"]))).toEqual(["Exec"]);
  expect([await scope(ann).find([]), await scope(ann).covers([])]).toEqual([[], new Set()]);
  expect([scope(ann).agent, turn(ann, exec).agent]).toEqual([undefined, helper.id]);
});

test("text is shown only to those who read all its sources, and a set that was not asked about is hidden", async () => {
  const { ctx, place, scope, ann, bob } = await office();
  const [open, exec] = [await place("space", "open", { eng: "read" }), await place("private", "exec", { ann: "read" })];
  const [both, one] = [await saveSources(ctx, [open, exec]), await saveSources(ctx, [open])];
  const sets = [both, one, null];
  expect(sets.map(await scope(ann).shows(sets))).toEqual([true, true, true]);
  expect(sets.map(await scope(bob).shows(sets))).toEqual([false, true, true]);
  expect((await scope(ann).shows([one]))(both)).toBe(false);
  expect([await scope(ann).showsOne(both), await scope(bob).showsOne(both)]).toEqual([true, false]);

  await place("doc", "plain", {}, { parent: open });
  await place("doc", "drawn", {}, { parent: open, sourceSet: both });
  expect(names(await scope(ann).inside(open))).toEqual(["drawn", "plain"]);
  expect(names(await scope(bob).inside(open))).toEqual(["plain"]);

  const items = [{ place: open }, { place: exec }, { place: open, sourceSet: both }];
  expect(await scope(ann).keep(items)).toEqual(items);
  expect(await scopeOfGroup(ctx, [ann.id, bob.id]).keep(items)).toEqual([items[0]]);
});

test("a scope's roots are its places and what is shared on its own, however it is narrowed", async () => {
  const { place, scope, ann, guest } = await office();
  const [a, b] = [await place("space", "a", { eng: "read" }), await place("space", "b", { ann: "read" })];
  const hidden = await place("space", "hidden");
  const shared = await place("doc", "shared", { ann: "read" }, { parent: hidden });
  await place("doc", "inside", {}, { parent: a });
  const roots = async (scope) => new Set(await scope.roots());
  expect(await roots(scope(ann))).toEqual(new Set(["workspace", a, b, shared]));
  expect(await scope(guest).roots()).toEqual([]);
  expect(await roots(scope(ann).for(a))).toEqual(new Set(["workspace", a]));
  expect(await roots(scope(ann).only([a, hidden]))).toEqual(new Set([a, shared]));
  expect(await roots(scope(ann).only([a, b]).only([b, hidden]))).toEqual(new Set([b]));
});

test("a turn reads nothing that its asker cannot, even once the asker is no longer in its audience", async () => {
  const { ctx, place, turn, ann } = await office();
  const room = await place("private", "room", { ann: "write", bob: "write", helper: "write" });
  const bobs = await place("space", "bob's", { bob: "read", helper: "read" });
  const both = await place("space", "both", { eng: "read", helper: "read" });
  const reach = async () => names(await turn(ann, room).find([room, bobs, both]));
  expect(await reach()).toEqual(["both", "room"]);
  await changeGrants(ctx, room, { remove: [ann.id], by: null });
  expect(await reach()).toEqual(["both"]);
  await changeStanding(ctx, ann.id, { suspended: true }, null);
  expect(await reach()).toEqual([]);
});

test("what the audience rules out of an agent's places is withheld", async () => {
  const { place, grant, turn, ann } = await office();
  const general = await place("public", "general", { everyone: "write" });
  const exec = await place("private", "exec", { ann: "write", helper: "write" });
  const room = await place("private", "room", { eng: "write", helper: "write" });
  const connect = await place("private", "connect", { ann: "write", helper: "write" }, { outsiders: true });
  await place("space", "not the agent's", { everyone: "read" });
  // No one reads this, so it is not the audience that rules it out.
  await grant(await place("public", "stale", {}, { vouchedUntil: 1 }), { ann: "read" }, { origin: "slack" });
  await grant(await place("space", "lapsed"), { helper: "read" }, { expiresAt: 1 });
  const withheld = async (conversation) => new Set(await turn(ann, conversation).withheld());

  expect(await withheld(room)).toEqual(new Set([exec, connect]));
  expect(await withheld(connect)).toEqual(new Set([exec, room, general, "workspace"]));
  await grant(room, { guest: "write" });
  expect(await withheld(room)).toEqual(new Set([exec, connect, general, "workspace"]));
  await grant(await place("public", "stale too", {}, { vouchedUntil: 1 }), { everyone: "read" }, { origin: "slack" });
  expect(await withheld(exec)).toEqual(new Set());
});

test("a person is told what an agent could use in a conversation, and what an invite would cost", async () => {
  const { ctx, place, scope, ann, guest, eng, helper } = await office();
  await createPrincipal(ctx, { kind: "agent", handle: "other", name: "Other" }, null);
  const both = { ann: "read", helper: "read" };
  const room = await scope(ann).access(await place("private", "room", both));
  const specs = await place("space", "specs", { eng: "read", helper: "read" });
  await place("doc", "in specs", { guest: "read" }, { parent: specs });
  await place("doc", "on its own", both, { parent: await place("space", "hidden") });
  await place("space", "ann's", { ann: "read" });

  expect(await agentsIn(ctx, ann, room)).toEqual([helper.id]);
  expect(await readByAgent(ctx, helper.id, await scope(ann).list(["space"]))).toMatchObject([{ name: "specs" }]);
  expect(names((await usableIn(ctx, ann, room, helper.id)).places)).toEqual(["on its own", "room", "specs"]);
  expect(await usableIn(ctx, ann, room, helper.id, `${room.id} room`)).toEqual({ places: [], next: null });

  const lost = async (invited) => names(await lostByInviting(ctx, scope(ann), room, invited));
  expect(await lost(helper)).toEqual([]);
  expect(await lost(eng)).toEqual(["ann's", "on its own"]);
  expect(await lost(guest)).toEqual(["ann's", "on its own", "specs"]);

  await place("dm", "theirs", both);
  expect(names((await usableIn(ctx, ann, room, helper.id)).places)).toEqual(["on its own", "room", "specs", "theirs"]);

  await place("space", "open", { everyone: "read" });
  await place("doc", "named above", { ann: "read" }, { parent: await place("space", "its", { helper: "read" }) });
  await changeAgentPrincipal(ctx, helper.id, { ...helper, openSpaces: true });
  expect(names((await usableIn(ctx, ann, room, helper.id)).places)).toEqual(
    expect.arrayContaining(["open", "named above"]),
  );
});

test("a conversation's own scope is what all its active readers can see", async () => {
  const { ctx, place, ann, bob, admin } = await office();
  await place("space", "both", { eng: "read" });
  await place("space", "one", { ann: "read" });
  await place("space", "other", { bob: "read" });
  await changeStanding(ctx, admin.id, { suspended: true }, null);
  const room = await place("private", "room", { admin: "read", helper: "read", eng: "read" });
  const shared = await scopeOfAudience(ctx, room);
  expect([ann.id, bob.id]).toContain(shared.person);
  expect(names(await shared.list(["space"]))).toEqual(["both"]);
  expect(await scopeOfAudience(ctx, await place("dm", "dm", { admin: "read", helper: "read" }))).toBeUndefined();
});

test("those who hear a place are its people, with one stand-in of no rank for any outsiders", async () => {
  const { ctx, place } = await office();
  const hearing = async (...settings) => peopleHearing(ctx, await place("private", "room", ...settings));
  expect(names(await hearing({ eng: "read", helper: "read" }))).toEqual(["ann", "bob"]);
  const open = { everyone: "read", ann: "read", guest: "read" };
  expect(names(await hearing(open))).toEqual(["admin", "ann", "bob", "guest", "owner", "sales"]);
  expect(await audienceOf(ctx, await place("public", "open", open))).toEqual(["everyone", "guest"]);
  expect(await hearing({ ann: "read" }, { outsiders: true })).toEqual([
    expect.objectContaining({ handle: "ann" }),
    { id: "", kind: "person", handle: "", name: "", role: "guest", codeAccess: false, suspended: false },
  ]);
  expect(await peopleHearing(ctx, "missing")).toEqual([]);
});

test("a place's readers are found alike in a small crowd and a large one", async () => {
  const { ctx, place, grant, ann, guest, sales } = await office();
  const room = await place("private", "room", { eng: "read" });
  await grant(room, { sales: "read" }, { expiresAt: 1 });
  const file = await place("file", "file", { guest: "read" }, { parent: room });
  const [open, empty] = [await place("public", "open", { everyone: "read" }), await place("private", "empty")];
  for (const strangers of [0, 30]) {
    const ids = [ann.id, guest.id, sales.id, ...Array.from({ length: strangers }, (_, n) => `stranger${n}`)];
    const readers = async (id) => (await readersInCrowd(ctx, new Map(ids.map((id) => [id, true])), id)).sort();
    expect(await Promise.all([room, file, open, empty].map(readers))).toEqual([
      [ann.id],
      [ann.id, guest.id],
      [ann.id, sales.id],
      [],
    ]);
  }
});

test("an event reaches those online who may hear it, split by whether they read its sources", async () => {
  const { ctx, place, owner, ann, bob, sales, guest } = await office();
  const room = await place("private", "room", { eng: "read", sales: "read", owner: "read" });
  const exec = await place("private", "exec", { ann: "read" });
  const source_set = await saveSources(ctx, [room, exec]);
  const online = new Map([ann, bob, sales, guest].map(({ id }) => [id, true]));
  const groups = async (event) => (await hearersOf(ctx, event, online)).map(({ people }) => people.toSorted());
  const people = JSON.stringify([ann.id, guest.id, owner.id]);

  expect(await groups({ place: room })).toEqual([[ann.id, bob.id, sales.id]]);
  expect(await groups({ people })).toEqual([[ann.id, guest.id]]);
  expect(await groups({ place: room, people })).toEqual([[ann.id]]);
  expect(await groups({})).toEqual([]);
  expect(await groups({ people, source_set })).toEqual([[ann.id], [guest.id]]);
  expect(await groups({ place: room, source_set })).toEqual([[ann.id], [bob.id, sales.id]]);

  const split = await hearersOf(ctx, { place: room, source_set }, online);
  expect(await Promise.all(split.map(({ scope }) => scope.covers([exec])))).toEqual([new Set([exec]), new Set()]);
});

test("clients are told that access or a setting changed, and not where", async () => {
  const { ctx, scope, ann } = await office();
  const shown = ctx.all("presenters").map(({ type, present }) => [type, present(ctx, scope(ann), { place: "secret" })]);
  expect(shown).toEqual([
    ["access.changed", {}],
    ["settings.changed", {}],
  ]);
});
