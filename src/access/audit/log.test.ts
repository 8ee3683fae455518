import { sql } from "kysely";
import { expect, test } from "vitest";
import { accessAlone, office } from "../../../test/support/office.ts";
import { sha256 } from "../../platform/ids.ts";
import { audit, verifyAudit } from "./log.ts";

async function logOf(count) {
  const ctx = await accessAlone();
  await ctx.db.atomically(async () => {
    for (let n = 1; n <= count; n++) await audit(ctx, { action: `step.${n}`, turn: "turn_1", asker: "ann" });
  });
  return ctx;
}

test("each entry's hash covers the one before, so that anyone can check an export", async () => {
  expect(await verifyAudit(await logOf(0))).toEqual({ whole: true, seq: 0, hash: "" });
  const ctx = await logOf(2);
  const [first, second] = await ctx.db.selectFrom("audit").selectAll().orderBy("seq").execute();
  const hash = sha256(`${first.hash}\n2\nturn_1\nann\n${second.entry}`);
  expect(await verifyAudit(ctx)).toEqual({ whole: true, seq: 2, hash });
});

test.each([
  ["editing an entry", "update audit set entry = replace(entry, 'step', 'stop') where seq = 1", "1 was changed"],
  ["hiding an entry from its asker", "update audit set asker = 'someone' where seq = 2", "2 was changed"],
  ["removing an entry", "delete from audit where seq = 3", "3 is missing"],
  ["removing the last entry", "delete from audit where seq = 4", "removed from its end"],
  ["removing the head", "delete from audit_head", "removed from its end"],
  ["filing what is not there", "insert into audit_blocks values (0, 0, 0, '[]')", "names entries that it lacks"],
  ["replacing the head", "update audit_head set hash = 'other'", "last entry was replaced"],
  [
    "reordering entries",
    "update audit set seq = -1 where seq = 2; update audit set seq = 2 where seq = 3; update audit set seq = 3 where seq = -1",
    "2 was changed or moved",
  ],
])("%s breaks the chain", async (_, statements, problem) => {
  const ctx = await logOf(4);
  expect(await verifyAudit(ctx)).toMatchObject({ whole: true });
  for (const statement of statements.split("; ")) await sql.raw(statement).execute(ctx.db);
  expect(await verifyAudit(ctx)).toEqual({ whole: false, problem: expect.stringContaining(problem) });
});

const crowd = (size) => Array.from({ length: size }, (_, n) => `person${10 + n}`);

test("a large audience is stored once, and read back whole", async () => {
  const { ctx, call, place, admin } = await office();
  const room = await place("private", "room");
  const audiences = [crowd(20), crowd(21), crowd(22), crowd(21)];
  for (const audience of audiences) await audit(ctx, { action: "step", turn: "t", place: room, audience });

  expect(await ctx.db.selectFrom("audit_audiences").select("hash").execute()).toHaveLength(2);
  const { entries } = await call(admin, "audit.list", { turn: "t" });
  expect(entries.map(({ audience }) => audience).reverse()).toEqual(audiences);
  expect((await call(admin, "audit.exposure", { turn: "t" })).atTheTime.audience).toEqual(crowd(22));
});

test.each([
  ["update audit_audiences set handles = replace(handles, 'person31', 'another')"],
  ["delete from audit_audiences where handles like '%person31'"],
])("a stored audience is as much a part of the chain: %s", async (statement) => {
  const { ctx, call, admin } = await office();
  await audit(ctx, { action: "step", turn: "whole", audience: crowd(21) });
  await audit(ctx, { action: "step", turn: "spoiled", audience: crowd(22) });
  const { whole, seq } = await verifyAudit(ctx);
  await sql.raw(statement).execute(ctx.db);

  const problem = `the audience of entry ${seq} was changed or removed`;
  expect([whole, await verifyAudit(ctx)]).toEqual([true, { whole: false, problem }]);
  expect((await call(admin, "audit.list", { turn: "whole" })).entries).toHaveLength(1);
  await expect(call(admin, "audit.list", { turn: "spoiled" })).rejects.toThrow(`entry ${seq} was changed`);
});

test("hiding a change from a place's exposure is found out", async () => {
  const { ctx, call, place, admin } = await office();
  const room = await place("private", "room", { ann: "read" });
  const seen = async () => [
    (await call(admin, "audit.exposure", { place: room })).changes.length,
    await verifyAudit(ctx),
  ];
  expect(await seen()).toMatchObject([2, { whole: true }]);
  await ctx.db.updateTable("audit").set({ changed: null }).where("changed", "=", room).execute();
  expect(await seen()).toMatchObject([1, { whole: false, problem: expect.stringContaining("index") }]);
});

test("nothing is recorded, and so nothing is done, once the head is lost", async () => {
  const ctx = await logOf(1);
  await ctx.db.deleteFrom("audit_head").execute();
  await expect(audit(ctx, { action: "step.2" })).rejects.toThrow("lost its head");
});

test("an entry that is appended during a check is no sign of tampering", async () => {
  const ctx = await logOf(2);
  const db = ctx.db.withPlugin({
    transformQuery: ({ node }) => node,
    async transformResult({ result }) {
      if (result.rows[0]?.last) await audit(ctx, { action: "meanwhile" });
      return result;
    },
  });
  expect(await verifyAudit({ db })).toMatchObject({ whole: true, seq: 2 });
  expect(await verifyAudit(ctx)).toMatchObject({ whole: true, seq: 3 });
});
