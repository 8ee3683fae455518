import * as fc from "fast-check";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { seeded } from "../../../test/support/language.ts";
import { accessAlone, office } from "../../../test/support/office.ts";
import { keysOf, toEntry } from "./entries.ts";
import { BLOCK, fileAudit, filedUpTo, isFiledTruly, lookUp } from "./filing.ts";
import { audit, verifyAudit } from "./log.ts";

const ACTIONS = ["tool.search", "tool.read_doc", "turn.started", "grants.changed", "team.changed", "étrange"];

const file = (ctx, signal = ctx.closing) => fileAudit.run(ctx, null, { signal });

/** Replaces the log with two blocks and a little more: noise, but for `entries`. Each one's time is its number. */
async function writeLog(ctx, entries) {
  const rows = Array.from({ length: 2 * BLOCK + 3 }, (_, n) => ({
    seq: n + 1,
    entry: JSON.stringify({ at: n + 1, action: "noise", ...entries[n + 1] }),
    hash: "",
  }));
  await ctx.db.deleteFrom("audit").execute();
  await ctx.db.insertInto("audit").values(rows).execute();
  return rows;
}

test("an entry is filed under its action, its people and its places", () => {
  expect(keysOf({ action: "bare", by: null, withheld: [] })).toEqual([".bare"]);
  const detail = { target: "t", handle: "h", added: ["x".repeat(201), "é!", "!é", ""], granted: [{ handle: "g" }] };
  const entry = { action: "a", by: "b", asker: "k", agent: "n", place: "p", read: ["r"], withheld: ["w"], detail };
  expect(keysOf(entry).join(" ")).toBe(".a b k n withheld p t r w h g");
});

test("whole blocks are filed, by a job that stops when it is told to", async () => {
  const ctx = await accessAlone();
  expect(ctx.all("jobs")).toContainEqual(expect.objectContaining({ name: "audit.file" }));
  await file(ctx);
  await writeLog(ctx, {});
  await file(ctx, AbortSignal.abort());
  expect(await filedUpTo(ctx)).toBe(0);
  await Promise.all([file(ctx), file(ctx)]);
  expect(await filedUpTo(ctx)).toBe(2 * BLOCK);
});

test("a look-up gives just the entries that have a key of each list, in any number of blocks", async () => {
  const ctx = await accessAlone();
  const blocks = Array.from({ length: 102 }, (_, block) => block);
  const filed = { a: "0,1,499", b: "2", c: "1,2,499", ".x.y": "0", ".y.x": "1" };
  const summaries = blocks.map((block) => ({ block, earliest: block, latest: block + 1, actions: '["x.y","y.x"]' }));
  const keys = blocks.flatMap((block) => Object.entries(filed).map(([key, positions]) => ({ block, key, positions })));
  await ctx.db.insertInto("audit_blocks").values(summaries).execute();
  await ctx.db.insertInto("audit_keys").values(keys).execute();
  async function found(wanted, upTo = BLOCK) {
    const all = [];
    for await (const numbers of lookUp(ctx, { keys: [], ...wanted }, upTo))
      if (all.push(numbers) > blocks.length) throw new Error("It gives a block twice");
    return all;
  }

  expect(await found({ keys: [["a", "b"], ["c"]] })).toEqual([[500, 3, 2]]);
  expect((await found({ keys: [["a"]] }, 501)).flat()).toEqual([501, 500, 2, 1]);
  expect(await found({ keys: [["b"]] }, 102 * BLOCK)).toEqual(blocks.map((block) => [block * BLOCK + 3]).reverse());
  expect(await found({ action: "x." })).toEqual([[1]]);
  for (const wanted of [{ action: "z" }, { keys: [["a"], ["z"]] }, { from: 500 }])
    expect(await found(wanted)).toEqual([]);
  expect(await found({ keys: [["b"]], from: 2, until: 3 }, 9 * BLOCK)).toEqual([[1003], [503]]);
  expect((await found({ keys: [["a"], ["b"]] })).flat()).toEqual([]);
  // What cannot be looked up leaves every entry to be read.
  expect((await found({ keys: [["b", "é"]] })).flat()).toHaveLength(BLOCK);
});

test("an entry that is not filed yet is found by what it is, and not by its text", async () => {
  const { ctx, call, admin } = await office();
  await audit(ctx, { action: 'say"so', detail: { note: "withheld from id-guest" } });
  for (const filter of [{ person: "guest" }, { withheld: true }])
    expect((await call(admin, "audit.list", { action: "say", ...filter })).entries).toEqual([]);
  expect((await call(admin, "audit.list", { action: 'say"s' })).entries).toHaveLength(1);
});

test("each filed block is checked against its entries", async () => {
  const ctx = await accessAlone();
  const rows = (await writeLog(ctx, { 1000: { by: "ann" } })).map(toEntry);
  await file(ctx);
  for (const all of [rows, rows.slice(0, 2 * BLOCK)]) expect(await isFiledTruly(ctx, all, 2 * BLOCK)).toBe(true);
  await ctx.db.updateTable("audit_keys").set({ positions: "0" }).where("key", "=", "ann").execute();
  expect([await isFiledTruly(ctx, rows, BLOCK), await isFiledTruly(ctx, rows, 2 * BLOCK)]).toEqual([true, false]);
});

test("a search reads only the filed entries that the index gives, and the likely ones that are not filed yet", async () => {
  const { ctx, place, call, admin, ann, helper } = await office();
  const room = await place("private", "room");
  const marked = { action: "team.changed", by: ann.id, agent: helper.id, place: room, withheld: [room] };
  await writeLog(ctx, {
    ...{ 2: marked, 3: { action: "grants.changed", place: "elsewhere" }, 4: { action: "tool.other" } },
    ...{ 600: { ...marked, action: "grants.changed" }, 1002: marked },
  });
  await file(ctx);
  const others = ctx.db.updateTable("audit").where("seq", "not in", [2, 600, 1002]);
  await others.set({ entry: "unreadable" }).execute();

  const found = async (filter) => (await call(admin, "audit.list", filter)).entries.map(({ at }) => Date.parse(at));
  for (const filter of [{ person: "ann" }, { agent: "helper" }, { place: room }, { withheld: true }])
    expect(await found(filter)).toEqual([1002, 600, 2]);
  expect(await found({ action: "team." })).toEqual([1002, 2]);
  const { next } = await call(admin, "audit.list", { person: "ann", limit: 2 });
  expect(await found({ person: "ann", before: next })).toEqual([2]);
});

/** Three blocks and a part of one, with times that do not always rise. */
async function longLog() {
  const here = await office();
  const { ctx, place, ann, bob, helper } = here;
  const places = [await place("space", "one"), await place("space", "two"), "endroit é"];
  const random = seeded(5);
  const some = (list) => list[Math.floor(random() ** 0.2 * (list.length + 1))];
  await ctx.db.atomically(async () => {
    for (let n = 0; n < 3.2 * BLOCK; n++)
      await audit(ctx, {
        ...{ action: some(ACTIONS) ?? "other", at: (n % 700 ? n : 2000 - n) * 1000, place: some(places) },
        ...{
          by: some([ann.id]),
          asker: some([bob.id]),
          agent: some([helper.id]),
          detail: { n, handle: some(["ann"]) },
        },
        ...{ read: [some(places) ?? []].flat(), withheld: [some(places) ?? []].flat() },
      });
  });
  return { ...here, places };
}

test("the index changes no answer", async () => {
  const { ctx, call, admin, places } = await longLog();
  const time = fc.integer({ min: 0, max: 1700 }).map((seconds) => new Date(seconds * 1000).toISOString());
  const filter = fc.record(
    {
      ...{ person: fc.constantFrom("ann", "bob"), agent: fc.constant("helper"), place: fc.constantFrom(...places) },
      ...{ action: fc.constantFrom("tool.", "t", "é", "none"), from: time, until: time, withheld: fc.constant(true) },
    },
    { requiredKeys: [] },
  );
  const drawn = await fc.sample(filter, { seed: 1, numRuns: 6 });
  const filters = [
    ...drawn,
    ...drawn.flatMap((each) => Object.entries(each).map(([key, value]) => ({ [key]: value }))),
  ];
  async function answers() {
    const all = [];
    for (const given of new Map(filters.map((each) => [JSON.stringify(each), each])).values()) {
      const found = [];
      for (
        let page = { next: undefined };
        page.next !== null;
        found.push(...page.entries.map(({ detail }) => detail.n))
      )
        page = await call(admin, "audit.list", { ...given, limit: 330, before: page.next });
      all.push([given, found]);
    }
    return all;
  }

  const before = await answers();
  expect(before.filter(([, found]) => found.length).length).toBeGreaterThan(10);
  await Promise.all([file(ctx), file(ctx)]);
  expect(await filedUpTo(ctx)).toBe(3 * BLOCK);
  expect(await answers()).toEqual(before);
});

test.each([
  ["delete from audit_keys where block = 1 and key = 'id-bob'"],
  ["update audit_keys set positions = '0' where block = 2 and key = 'id-bob'"],
  ["update audit_blocks set latest = 0"],
  ["delete from audit_blocks where block = 0"],
  ["insert into audit_blocks values (3, 0, 0, '[]')"],
])("hiding entries from a filter is found out: %s", async (statement) => {
  const { ctx, call, admin } = await longLog();
  const found = () => call(admin, "audit.list", { person: "bob", from: "1970-01-01T00:00:01Z", limit: 500 });
  await file(ctx);
  const { entries } = await found();
  expect(await verifyAudit(ctx)).toMatchObject({ whole: true });
  await sql.raw(statement).execute(ctx.db);
  expect((await found()).entries).not.toEqual(entries);
  expect(await verifyAudit(ctx)).toMatchObject({ whole: false, problem: expect.stringContaining("index") });
});
