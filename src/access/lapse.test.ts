import { expect, test } from "vitest";
import { NO_EFFECTS, office } from "../../test/support/office.ts";
import { placesOf } from "./changes.ts";
import { lapse } from "./lapse.ts";
import { WORKSPACE } from "./places.ts";

async function mirrors() {
  const world = await office();
  async function mirror(name, roles) {
    const id = await world.place("private", name, {}, { vouchedUntil: Date.now() + 60_000 });
    await world.grant(id, roles, { origin: "slack" });
    return id;
  }
  return { ...world, mirror };
}

test("conversations that lapse together are withheld, and those who read any of them are told once", async () => {
  const { ctx, mirror, scope, ann, bob, effectsOf } = await mirrors();
  const places = [await mirror("a", { ann: "write" }), await mirror("b", { eng: "write" })];
  const kept = await mirror("c", { ann: "write", sales: "write" });
  expect((await scope(ann).covers([...places, kept])).size).toBe(3);

  const { emitted, told } = await effectsOf(() => lapse(ctx, places));
  expect(emitted).toEqual([{ "access.changed": { places } }]);
  expect(told).toMatchObject([["access.changed", null, expect.any(Array)]]);
  expect(told[0][2].sort()).toEqual([ann.id, bob.id]);
  expect([...(await scope(ann).covers([...places, kept]))]).toEqual([kept]);
  expect(await effectsOf(() => lapse(ctx, places))).toEqual(NO_EFFECTS);
});

test("members hear as one audience that an open conversation has lapsed", async () => {
  const { ctx, mirror, effectsOf } = await mirrors();
  const places = [await mirror("open", { everyone: "write" })];
  expect(await effectsOf(() => lapse(ctx, places))).toEqual({
    audited: [],
    emitted: [{ "access.changed": { places } }],
    told: [["access.changed", WORKSPACE, null]],
  });
});

test("a change of access is about one place, several or none", () => {
  expect([{ place: "a" }, { places: ["a", "b"] }, {}].map(placesOf)).toEqual([["a"], ["a", "b"], []]);
});
