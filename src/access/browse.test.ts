import { expect, test } from "vitest";
import { office } from "../../test/support/office.ts";
import { channelsByName, firstInScope, likelyFor } from "./browse.ts";
import { pageKnownTo } from "./directory.ts";
import { changeGrants, pageOfHolders } from "./grants.ts";
import { changePlace } from "./places.ts";

const inOrder = (things) => things.map(({ handle, name }) => handle ?? name);
const START = { find: "", after: "", limit: 10 };

test("channels come by name, a page at a time, and only those in scope", async () => {
  const { ctx, place, grant, scope, turn, ann, bob, guest, helper } = await office();
  await place("public", "town", { everyone: "write" });
  const crew = await place("private", "Crew", { eng: "write", helper: "read" });
  const board = await place("private", "board", { ann: "write" });
  await grant(board, { bob: "write" }, { expiresAt: 1 });
  await place("private", "école_1", { ann: "write", bob: "write" });
  await place("space", "docs", { everyone: "read" });
  const listed = async (within, wanted) =>
    inOrder((await channelsByName(ctx, within, { ...START, ...wanted })).channels);

  expect(await listed(scope(ann))).toEqual(["board", "Crew", "town", "école_1"]);
  expect(await listed(scope(ann), { limit: 2 })).toEqual(["board", "Crew"]);
  expect(await listed(scope(ann), { find: "W" })).toEqual(["Crew", "town"]);
  expect(await listed(scope(ann), { find: "_" })).toEqual(["école_1"]);
  expect(await listed(scope(ann), { naming: [helper.id] })).toEqual(["Crew"]);
  expect(await listed(scope(bob), { limit: 1 })).toEqual(["Crew"]);
  expect(await listed(scope(guest))).toEqual([]);
  expect(await listed(turn(ann, crew))).toEqual(["Crew", "town"]);
});

test("two channels of one name are on separate pages, and neither is passed over", async () => {
  const { ctx, place, scope, ann } = await office();
  const ids = [];
  for (let n = 0; n < 6; n++) ids.push(await place("private", "deal", { ann: "write" }));
  const pageAfter = (after) => channelsByName(ctx, scope(ann), { find: "", after, limit: 2 });
  const pages = [await pageAfter("")];
  while (pages.at(-1).next) pages.push(await pageAfter(pages.at(-1).next));
  expect(pages).toHaveLength(3);
  expect(pages.flatMap(({ channels }) => channels.map(({ id }) => id))).toEqual(ids.sort());
});

test("a page follows on from the last, whatever has become of the channel that ended it", async () => {
  const { ctx, place, scope, ann } = await office();
  const made = [];
  for (const name of ["a", "B b", "b c", "d"]) made.push(await place("private", name, { ann: "write" }));
  const pageAfter = (after) => channelsByName(ctx, scope(ann), { find: "", after, limit: 2 });
  const { channels, next } = await pageAfter("");
  expect(inOrder(channels)).toEqual(["a", "B b"]);

  await changeGrants(ctx, made[1], { remove: [ann.id], by: null });
  for (const name of ["0 secret", "z secret"]) {
    await changePlace(ctx, made[1], { name }, null);
    expect(inOrder((await pageAfter(next)).channels)).toEqual(["b c", "d"]);
  }
});

test("the likely places are those that a grant reaches, and the scope has the last word", async () => {
  const { ctx, place, grant, scope, ann, guest } = await office();
  const [ours, theirs] = [
    await place("space", "a ours", { eng: "write", guest: "write" }),
    await place("space", "theirs"),
  ];
  await place("doc", "b inside", {}, { parent: ours });
  await place("doc", "c shared", { ann: "read", guest: "read" }, { parent: theirs });
  await place("doc", "hidden", { bob: "write" }, { parent: theirs });
  await grant(await place("space", "a lapsed"), { ann: "write", guest: "write" }, { expiresAt: 1 });
  const all = ctx.db.selectFrom("places as x").select(["id", "name"]).where("kind", "!=", "workspace").orderBy("name");
  for (const person of [ann, guest]) {
    const likely = async (...role) => inOrder(await all.where(likelyFor(person, "x.id", ...role)).execute());
    expect(await likely()).toEqual(["a lapsed", "a ours", "b inside", "c shared"]);
    expect(await likely("write")).toEqual(["a lapsed", "a ours", "b inside"]);
  }
  expect(inOrder(await firstInScope(scope(ann), all, 9))).toEqual(["a ours", "b inside", "c shared"]);
  expect(inOrder(await firstInScope(scope(ann), all, 9, "write"))).toEqual(["a ours", "b inside"]);
  expect(inOrder(await firstInScope(scope(ann), all, 1))).toEqual(["a ours"]);
});

test("people and a place's holders come by handle, a page at a time", async () => {
  const { ctx, place, scope, ann, bob, guest } = await office();
  await ctx.db.updateTable("principals").set({ name: "Émile" }).where("id", "=", bob.id).execute();
  const room = await scope(ann).access(
    await place("private", "room", { ann: "write", bob: "write", guest: "write", eng: "write" }),
  );
  const lists = [
    (wanted) => pageKnownTo(ctx, guest, "person", wanted),
    (wanted) => pageOfHolders(ctx, room, ["person"], wanted),
  ];
  for (const list of lists) {
    const shown = (wanted) => list({ ...START, ...wanted }).then(({ page, next }) => [inOrder(page), next]);
    expect(await shown({ limit: 3 })).toEqual([["ann", "bob", "guest"], null]);
    expect(await shown({ limit: 2 })).toEqual([["ann", "bob"], "bob"]);
    expect(await shown({ after: "bob" })).toEqual([["guest"], null]);
    for (const find of ["BO", "émi", "ÉMI"]) expect(await shown({ find })).toEqual([["bob"], null]);
    expect(await shown({ find: "%" })).toEqual([[], null]);
  }
});
