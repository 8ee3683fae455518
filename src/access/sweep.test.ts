import { expect, test } from "vitest";
import { office } from "../../test/support/office.ts";
import { changeGrants } from "./grants.ts";
import { changePlace } from "./places.ts";
import { changeAgentPrincipal, changeStanding, createPrincipal, EVERYONE, peopleIn } from "./principals.ts";
import { scopeOfTurn } from "./scope.ts";
import { saveSources } from "./sources.ts";
import { sweep } from "./sweep.ts";

test("a sweep settles the plain places, and leaves to the exact check only those that could be in scope", async () => {
  const { ctx, place, ann, sales, helper } = await office();
  const open = { everyone: "read", helper: "read" };
  const ids = {
    workspace: "workspace",
    general: await place("public", "general", { ...open, eng: "write" }, { vouchedUntil: Date.now() + 60_000 }),
    lapsed: await place("public", "lapsed", { everyone: "write" }, { vouchedUntil: 1 }),
    handbook: await place("space", "handbook", open),
    code: await place("repository", "code", open, { needsCode: true }),
    room: await place("private", "room", { eng: "write", helper: "read" }),
    visited: await place("private", "visited", { ann: "write", guest: "write", helper: "read" }),
    own: await place("private", "own", { ann: "write", helper: "read" }),
    withoutAgent: await place("private", "withoutAgent", { ann: "write" }),
    withoutAnn: await place("private", "withoutAnn", { helper: "read" }),
    othersCode: await place("repository", "othersCode", { owner: "read" }, { needsCode: true }),
  };
  ids.annsDoc = await place("doc", "annsDoc", { ann: "read" }, { parent: ids.withoutAnn });
  ids.agentsDoc = await place("doc", "agentsDoc", { helper: "read" }, { parent: ids.withoutAgent });

  const nameOf = (id) => Object.keys(ids).find((name) => ids[name] === id) ?? id;
  async function swept(person, audience?) {
    const viewers = { person: person.id, now: Date.now(), ...(audience && { agent: helper.id, audience }) };
    const { sure, maybe } = await sweep(ctx.db, viewers);
    return [sure, maybe].map((list) => [...new Set(list)].map(nameOf).sort().join(" "));
  }
  expect(await swept(ann)).toEqual(["code general handbook own room visited withoutAgent workspace", "annsDoc lapsed"]);
  expect(await swept(sales)).toEqual(["general handbook workspace", "code lapsed"]);
  expect(await swept(ann, ids.room)).toEqual(["general handbook workspace", "agentsDoc code lapsed room"]);
  expect(await swept(ann, ids.own)).toEqual([
    "general handbook own room visited workspace",
    "agentsDoc annsDoc code lapsed",
  ]);
  expect(await swept(ann, ids.visited)).toEqual(["", "visited"]);
});

test("an agent that reads open spaces is sure of no other, even where its asker alone listens", async () => {
  const { ctx, place, ann, helper } = await office();
  await changeAgentPrincipal(ctx, helper.id, { ...helper, openSpaces: true });
  const [open, closed] = [
    await place("space", "open", { everyone: "read", ann: "write" }),
    await place("space", "closed", { ann: "read" }),
  ];
  const audience = await place("dm", "dm", { ann: "write", helper: "read" });
  const { sure, maybe } = await sweep(ctx.db, { person: ann.id, agent: helper.id, audience, now: Date.now() });
  expect([new Set(sure), maybe]).toEqual([new Set(["workspace", open, audience]), [closed]]);
});

test("a suspended member of the audience rules nothing out", async () => {
  const { ctx, place, ann, admin, helper } = await office();
  const specs = await place("space", "specs", { eng: "read", helper: "read" });
  const audience = await place("private", "room", { admin: "write", eng: "write", helper: "read" });
  const roots = () => scopeOfTurn(ctx, { asker: ann.id, agent: helper.id, conversation: audience }).roots();
  expect(await roots()).not.toContain(specs);
  await changeStanding(ctx, admin.id, { suspended: true }, null);
  expect(await roots()).toContain(specs);
});

test("what a guest holds by name, an audience of members may read as everyone does", async () => {
  const { ctx, place, guest, helper } = await office();
  const handbook = await place("space", "handbook", { everyone: "read", guest: "read", helper: "read" });
  const conversation = await place("private", "room", { eng: "write", helper: "read" });
  expect(await scopeOfTurn(ctx, { asker: guest.id, agent: helper.id, conversation }).roots()).toEqual([handbook]);
});

test("a doc that is shared on its own is listed once", async () => {
  const { place, scope, ann } = await office();
  const doc = await place("doc", "plan", { ann: "read" }, { parent: await place("space", "specs") });
  expect(await scope(ann).list(["doc"])).toMatchObject([{ id: doc }]);
});

test("a conversation is listed under the kind that it has now", async () => {
  const { ctx, place, scope, ann } = await office();
  const listed = async (kind) => (await scope(ann).list([kind])).map(({ id }) => id);
  const [dm, channel] = [await place("dm", "a", { ann: "write" }), await place("private", "b", { ann: "write" })];
  expect([dm, channel].map((id) => id.split("_")[0])).toEqual(["dm", "channel"]);
  expect([await listed("dm"), await listed("private")]).toEqual([[dm], [channel]]);
  await changePlace(ctx, dm, { kind: "private" }, null);
  await changePlace(ctx, channel, { kind: "dm" }, null);
  expect([await listed("dm"), await listed("private")]).toEqual([[channel], [dm]]);
});

test("text whose source set has been lost is withheld, and text with no sources is not", async () => {
  const { ctx, scope, ann } = await office();
  const [lost, empty] = [await saveSources(ctx, ["workspace"]), await saveSources(ctx, [])];
  const shown = async () => [lost, empty].map(await scope(ann).shows([lost, empty]));
  expect(await shown()).toEqual([true, true]);
  await ctx.db.deleteFrom("source_sets").execute();
  expect(await shown()).toEqual([false, true]);
});

test("a channel that stops being public leaves an agent's scope at once, though everyone still reads it", async () => {
  const { ctx, place, ann, helper } = await office();
  const news = await place("public", "news", { everyone: "read" });
  const audience = await place("dm", "dm", { ann: "write", helper: "read" });
  const roots = () => scopeOfTurn(ctx, { asker: ann.id, agent: helper.id, conversation: audience }).roots();
  expect(await roots()).toContain(news);
  await changePlace(ctx, news, { kind: "private" }, null);
  expect(await roots()).not.toContain(news);
});

test("a place that names people one by one is for a public audience only while it names every member", async () => {
  const { ctx, place, ann, helper } = await office();
  const members = (await peopleIn(ctx, [EVERYONE])).map((principal) => ({ principal, role: "read" }));
  const [audience, named] = [
    await place("public", "general", { everyone: "write" }),
    await place("space", "named", { helper: "read" }),
  ];
  const roots = () => scopeOfTurn(ctx, { asker: ann.id, agent: helper.id, conversation: audience }).roots();
  await changeGrants(ctx, named, { add: members, by: null });
  expect(await roots()).toContain(named);
  for (const member of members) {
    await changeGrants(ctx, named, { add: [{ ...member, expiresAt: 1 }], by: null });
    expect(await roots()).not.toContain(named);
    await changeGrants(ctx, named, { add: [member], by: null });
  }
});

test("a guest narrows an audience of any size, wherever they come among its grants, and only while they are in it", async () => {
  const { ctx, place, grant, turn, ann, guest } = await office();
  const news = await place("public", "news", { everyone: "read" });
  const room = await place("private", "room", { ann: "write", helper: "read" });
  await place("private", "elsewhere", { guest: "write" });
  const sees = async () => (await turn(ann, room).covers([news])).has(news);
  await ctx.db.atomically(async () => {
    for (let n = 1; n <= 102; n++) {
      await createPrincipal(ctx, { kind: "person", role: "member", id: `id-${n}`, handle: `${n}`, name: "" }, null);
      await grant(room, { [n]: "write" });
      if (n < 95) continue;
      await grant(room, { guest: "write" });
      expect(await sees()).toBe(false);
      await changeStanding(ctx, guest.id, { suspended: true }, null);
      expect(await sees()).toBe(true);
      await changeStanding(ctx, guest.id, { suspended: false }, null);
      await grant(room, { guest: "write" }, { expiresAt: 1 });
      expect(await sees()).toBe(true);
    }
  });
});
