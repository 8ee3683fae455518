import { expect, test } from "vitest";
import { office, setClock } from "../../../test/support/office.ts";
import { changeGrants } from "../grants.ts";
import { changeStanding, changeTeam, createPrincipal } from "../principals.ts";
import { audienceToRecord, auditWithAudience } from "./recorded-audience.ts";

const recorded = (ctx, room) => ctx.db.atomically(() => audienceToRecord(ctx, room));

/** A room of 200: @eng, and a crowd. */
async function largeRoom() {
  const here = await office();
  const { ctx, place } = here;
  const roles = { eng: "read" };
  await ctx.db.atomically(async () => {
    for (let n = 0; n < 198; n++) {
      await createPrincipal(ctx, { kind: "person", role: "member", id: `id-${n}`, handle: `${n}`, name: "" }, null);
      roles[n] = "read";
    }
  });
  const room = await place("private", "room", roles);
  const named = async () => (await recorded(ctx, room)).slice(198);
  return { ...here, room, named };
}

test("a long list is made once, for as long as nothing bears on it", async () => {
  const { ctx, place, room, bob, eng } = await largeRoom();
  const first = await recorded(ctx, room);
  expect(await recorded(ctx, await place("private", "other", { ann: "read" }))).toEqual(["ann"]);
  expect(await recorded(ctx, room)).toBe(first);

  await changeTeam(ctx, eng, { remove: [bob] }, null);
  expect(await recorded(ctx, room)).not.toBe(await recorded(ctx, room));
});

test("each change of readers is in the very next entry, even after one that was rolled back", async () => {
  const { ctx, grant, room, named, ann, sales, eng } = await largeRoom();
  expect(await named()).toEqual(["ann", "bob"]);
  await changeTeam(ctx, eng, { add: [sales] }, null);
  expect(await named()).toEqual(["ann", "bob", "sales"]);
  await changeStanding(ctx, ann.id, { suspended: true }, null);
  expect(await named()).toEqual(["bob", "sales"]);

  const undone = ctx.db.atomically(async () => {
    await grant(room, { admin: "read" });
    throw new Error((await named()).join());
  });
  await expect(undone).rejects.toThrow("admin,bob,sales");
  await grant(room, { guest: "read" });
  expect(await named()).toEqual(["bob", "guest", "sales"]);
  await changeGrants(ctx, room, { remove: ["id-guest"], by: null });
  expect(await named()).toEqual(["bob", "sales"]);
});

test("so is an expiry, which makes no entry", async () => {
  const { ctx, place, grant, room, named } = await largeRoom();
  await grant(await place("private", "other"), { admin: "read" }, { expiresAt: 1 });
  expect(await recorded(ctx, room)).toBe(await recorded(ctx, room));
  setClock(1000);
  await grant(room, { guest: "read" }, { expiresAt: 2000 });
  expect(await named()).toEqual(["ann", "bob", "guest"]);
  setClock(2000);
  expect(await named()).toEqual(["ann", "bob"]);
});

test("a list that was made outside a transaction is not kept, since a change may have come right after it", async () => {
  const { ctx, grant, room, named } = await largeRoom();
  const { engine } = ctx.db;
  const { read } = engine;
  engine.read = async (statement) => {
    engine.read = read;
    const listed = await read(statement);
    await grant(room, { guest: "read" });
    return listed;
  };
  expect((await audienceToRecord(ctx, room)).slice(198)).toEqual(["ann", "bob"]);
  expect(await named()).toEqual(["ann", "bob", "guest"]);
});

test("an entry about a conversation holds its readers", async () => {
  const { ctx, place, effectsOf } = await office();
  const entry = { action: "turn.started", place: await place("private", "room", { eng: "read" }) };
  const { audited } = await effectsOf(() => auditWithAudience(ctx, entry));
  expect(audited).toEqual([{ ...entry, audience: ["ann", "bob"] }]);
});
