import { expect, test } from "vitest";
import { office, setClock } from "../../../test/support/office.ts";
import { changeGrants } from "../grants.ts";
import { changeTeam } from "../principals.ts";
import { saveSources } from "../sources.ts";
import { audit } from "./log.ts";
import { firstOf } from "./search.ts";
import { Step, stepsOfTurn } from "./steps.ts";
import { placesCalled } from "./withheld.ts";

const AT = "1970-01-01T00:00:05.000Z";

/** An office in which Ann, Bob and the owner share a room, and Ann and the owner read #exec. */
async function withTurns() {
  const here = await office();
  const { ctx, place, ann, helper } = here;
  const room = await place("private", "room", { eng: "write", owner: "write" });
  const exec = await place("private", "exec", { ann: "write", owner: "write" });
  const wrote = { text: "the query", sourceSet: await saveSources(ctx, [room]) };
  const record = (entry) => audit(ctx, { action: "tool.search", turn: "t", asker: ann.id, agent: helper.id, ...entry });
  const list = async (person, filter) => (await here.call(person, "audit.list", filter)).entries;
  const mention = (id) => ({ id, kind: "private", name: id === room ? "room" : "exec" });
  return { ...here, room, exec, wrote, record, list, mention };
}

test("an entry names only what its viewer reads, and what was withheld only to admins", async () => {
  const { room, exec, wrote, record, list, mention, owner, admin, ann, bob } = await withTurns();
  setClock(5000);
  const detail = { target: exec };
  await record({ by: bob.id, place: room, audience: ["ann"], read: [room], withheld: [exec], detail, wrote });
  const common = { at: AT, action: "tool.search", by: "bob", agent: "helper", asker: "ann", turn: "t", detail };
  const entry = (as, text) => ({
    ...{ ...common, audience: ["ann"], text },
    ...{ place: as(room), target: as(exec), read: [as(room)], withheld: [as(exec)] },
  });
  expect(await list(owner, { turn: "t" })).toEqual([entry(mention, "the query")]);
  expect(await list(admin, { turn: "t" })).toEqual([entry((id) => ({ id }), null)]);
  expect(await list(ann)).toEqual([{ ...entry(mention, "the query"), withheld: [] }]);
  expect(await list(bob)).toEqual([]);
  // Nor does a filter tell.
  expect([await list(ann, { withheld: true }), (await list(admin, { withheld: true })).length]).toEqual([[], 1]);
});

test("an entry with nothing but an action has every field, empty", async () => {
  const { ctx, list, admin } = await withTurns();
  setClock(5000);
  await audit(ctx, { action: "bare" });
  expect(await list(admin, { limit: 1 })).toEqual([
    {
      ...{ at: AT, action: "bare", by: null, agent: null, asker: null, turn: null, place: null, target: null },
      ...{ audience: [], read: [], withheld: [], detail: {}, text: null },
    },
  ]);
});

test("a refused call tells an admin no name that they could not read", async () => {
  const { ctx, place, exec, record, list, owner, admin } = await withTurns();
  const open = await place("public", "open", { everyone: "read" });
  const wrote = { text: "#exec", sourceSet: await saveSources(ctx, [open]) };
  async function seen(viewer, entry) {
    await record({ wrote, detail: { failed: true }, ...entry });
    const [{ withheld, text }] = await list(viewer, { limit: 1 });
    return [withheld.map(({ id }) => id), text];
  }
  const withheld = [open, exec];
  expect(await seen(owner, { withheld })).toEqual([withheld, "#exec"]);
  expect(await seen(admin, { withheld })).toEqual([withheld, null]);
  expect(await seen(admin, { withheld, asker: admin.id })).toEqual([[open], "#exec"]);
  expect(await seen(admin, { withheld, detail: undefined })).toEqual([withheld, "#exec"]);
  expect(await seen(admin, {})).toEqual([[], "#exec"]);
});

test("the log is filtered by turn, agent, action, place and time", async () => {
  const { ctx, room, exec, record, list, admin } = await withTurns();
  const entries = {
    in: { place: room, turn: "other" },
    read: { read: [exec, room] },
    withheld: { withheld: [room] },
    target: { detail: { target: room } },
    mentioned: { agent: undefined, detail: { note: `${room} id-helper` } },
    odd: { place: 'a"b' },
  };
  for (const [n, [name, entry]] of Object.entries(entries).entries()) {
    setClock(n * 1000);
    await record({ action: `x.${name}`, ...entry });
  }
  await audit(ctx, { action: "not.x.at.all" });
  const found = async (filter) =>
    (await list(admin, { action: "x.", ...filter })).map(({ action }) => action.slice(2)).join(" ");
  expect(await found()).toBe("odd mentioned target withheld read in");
  expect(await found({ turn: "other" })).toBe("in");
  expect(await found({ agent: "@helper" })).toBe("odd target withheld read in");
  expect(await found({ place: room })).toBe("target withheld read in");
  expect(await found({ place: 'a"b' })).toBe("odd");
  expect(await found({ from: "1970-01-01T01:00:01+01:00", until: "1970-01-01T00:00:03Z" })).toBe("withheld read");
  await expect(found({ agent: "ann" })).rejects.toThrow("does not exist");
});

test("a person's entries are those that they did, asked for or were the subject of", async () => {
  const { ctx, room, grant, record, list, admin, sales, eng } = await withTurns();
  await record({ action: "asked", asker: sales.id });
  await audit(ctx, { action: "did", by: sales.id });
  await audit(ctx, { action: "unrelated" });
  await grant(room, { sales: "read" });
  await changeGrants(ctx, room, { remove: [sales.id], by: null });
  await changeTeam(ctx, eng, { add: [sales] }, null);
  expect((await list(admin, { person: "sales" })).map(({ action }) => action)).toEqual([
    ...["team.changed", "grants.changed", "grants.changed"],
    ...["did", "asked", "person.created"],
  ]);
});

test("the log comes in pages, however far apart its matches lie", async () => {
  const { ctx, call, admin } = await office();
  await ctx.db.atomically(async () => {
    for (let n = 0; n <= 600; n++) await audit(ctx, { action: n % 200 ? "noise" : `mark.${n}` });
  });
  const page = (more) => call(admin, "audit.list", { action: "mark.", limit: 2, ...more });
  const first = await page();
  const second = await page({ before: first.next });
  expect([...first.entries, ...second.entries].map(({ action }) => action)).toEqual(
    [600, 400, 200, 0].map((n) => `mark.${n}`),
  );
  expect(second.next).toBeNull();
  expect((await page({ limit: 500 })).entries).toHaveLength(4);
  await expect(page({ limit: 501 })).rejects.toThrow("limit");
});

test("a search reads no more of the log than it needs", async () => {
  async function* batches() {
    yield [1, 2];
    throw new Error("It read on");
  }
  expect([await firstOf(batches(), 1), await firstOf(batches(), 2)]).toEqual([[1], [1, 2]]);
});

test("a turn's steps show what the viewer reads, and the calls only to the asker", async () => {
  const { ctx, place, scope, room, exec, wrote, record, mention, ann, bob } = await withTurns();
  const lost = { text: "hidden", sourceSet: await saveSources(ctx, [await place("private", "lost")]) };
  setClock(5000);
  await record({ action: "turn.started" });
  await record({ read: [room, exec], withheld: [exec], wrote });
  await record({ action: "tool.post", detail: { failed: true }, wrote: lost });
  await record({ action: "tool.other", detail: {} });
  await record({ turn: "another" });
  const steps = (read, call) => [
    { at: AT, tool: "search", failed: false, read: read.map(mention), call },
    { at: AT, tool: "post", failed: true, read: [], call: null },
    { at: AT, tool: "other", failed: false, read: [], call: null },
  ];
  const seen = await stepsOfTurn(ctx, scope(ann), "t");
  expect(seen).toEqual(steps([room, exec], "the query"));
  expect(await stepsOfTurn(ctx, scope(bob), "t")).toEqual(steps([room], null));
  expect(seen.map((step) => Step.parse(step))).toEqual(seen);
  expect([Step.shape.tool.description, Step.shape.call.description]).not.toContain("");
});

test("a refused name or id is traced to the places that it could have meant", async () => {
  const { ctx, place, scope, exec, bob } = await withTurns();
  await place("space", "Exec", { bob: "read" });
  const sharp = await place("space", "c#");
  for (const reference of ["#EXEC", "exec", exec])
    expect(await placesCalled(ctx, scope(bob), reference)).toEqual([exec]);
  expect(await placesCalled(ctx, scope(bob), "c#")).toEqual([sharp]);
  expect(await placesCalled(ctx, scope(bob), "nowhere")).toEqual([]);
});

test("a page ends once its audiences hold 50,000 handles, and the next goes on from there", async () => {
  const { ctx, admin, call } = await office();
  const audience = Array.from({ length: 25_000 }, (_, n) => `person${n}`);
  for (const n of [1, 2, 3]) await audit(ctx, { action: `mark.${n}`, audience });
  const first = await call(admin, "audit.list", { action: "mark." });
  const second = await call(admin, "audit.list", { action: "mark.", before: first.next });
  expect([first, second].map(({ entries }) => entries.map(({ action }) => action))).toEqual([
    ["mark.3", "mark.2"],
    ["mark.1"],
  ]);
  expect(second.next).toBe(null);
});
