import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { emptyStore } from "../../test/support/workspace.ts";
import { readConfig } from "./config.ts";
import { prepared } from "./database/prepared.ts";
import { platform } from "./index.ts";
import { job } from "./jobs.ts";
import { openContext } from "./open.ts";
import { readSecret, saveSecret } from "./secrets.ts";
import { setting } from "./settings.ts";
import { iso } from "./shapes.ts";
import { together } from "./together.ts";

async function open(env, feature = {}) {
  const ctx = await openContext(readConfig({ ...env, EARSHOT_LOG_LEVEL: "silent" }), [platform, feature]);
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= ctx.close());
  onTestFinished(close);
  return { ctx, close };
}

test("transactions that commit together stand or fall apart, and none sees another half done", async () => {
  const { ctx } = await open(await emptyStore());
  const counter = setting("counter", 0);
  const outcomes = await Promise.allSettled(
    Array.from({ length: 100 }, (_, n) =>
      ctx.db.atomically(async () => {
        await counter.set(ctx, (await counter.get(ctx)) + 1);
        if (n % 4 === 0) throw new Error("undone");
      }),
    ),
  );
  expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(75);
  expect(await counter.get(ctx)).toBe(75);
});

test("when one of several steps fails, what the others write later is undone with it", async () => {
  const { ctx } = await open(await emptyStore());
  const counter = setting("counter", 0);
  async function count() {
    for (let n = 0; n < 5; n++) await counter.set(ctx, (await counter.get(ctx)) + 1);
  }
  let counting: Promise<void> | undefined;
  const failing = ctx.db.atomically(() => {
    counting = count();
    return together([counting, Promise.reject(new Error("undone"))]);
  });
  await expect(failing).rejects.toThrow("undone");
  await counting;
  expect(await counter.get(ctx)).toBe(0);
});

test("a write that no one reads the outcome of still fails its own transaction, with its own cause, and no other", async () => {
  const { ctx } = await open(await emptyStore());
  const insert = prepared((db, $) => db.insertInto("settings").values({ name: $.name, value: "1" }));
  const write = (...names) =>
    ctx.db.atomically(async () => {
      for (const name of names) await insert(ctx.db, { name });
    });

  await expect(write("alone", "alone")).rejects.toThrow(/unique/i);
  const unsendable = {};
  unsendable.self = unsendable;
  await expect(write("sent", unsendable)).rejects.toThrow();
  const outcomes = await Promise.allSettled([write("a"), write("b", "a", "c"), write("d"), write("e", "d")]);
  expect(outcomes.map(({ reason }) => reason?.message ?? "stored")).toEqual(
    ["stored", /unique/i, "stored", /unique/i].map((cause) => expect.stringMatching(cause)),
  );
  const stored = await ctx.db.selectFrom("settings").select("name").where("value", "=", "1").orderBy("name").execute();
  expect(stored).toEqual([{ name: "a" }, { name: "d" }]);
});

test("a write that waits for its turn does not hold up the transaction that it waits for", async () => {
  const { db } = (await open(await emptyStore())).ctx;
  const insert = (name) => db.insertInto("settings").values({ name, value: "1" }).execute();
  await Promise.all([db.atomically(() => insert("first")), insert("second")]);
  expect(await db.selectFrom("settings").select("name").where("value", "=", "1").execute()).toHaveLength(2);
});

test("reads that are asked for together each get their own answer, or their own error", async () => {
  const { ctx } = await open(await emptyStore());
  const read = async (sql) => (await ctx.db.run({ sql, parameters: [] }, false)).rows[0].n;
  const asked = Array.from({ length: 200 }, (_, n) => (n % 7 === 3 ? "select n from nowhere" : `select ${n} as n`));
  const outcomes = await Promise.allSettled(asked.map(read));
  expect(outcomes.map(({ value, reason }) => value ?? reason.message)).toEqual(
    asked.map((sql, n) => (sql.includes("nowhere") ? expect.stringContaining("nowhere") : n)),
  );
});

test("a job exists only if its transaction commits, waits for its time, and is retried and then given up", async () => {
  const log = [];
  const flaky = job({
    name: "flaky",
    attempts: 2,
    async run(_, name, { attempt }) {
      log.push(`${name} ${attempt}`);
      if (name === "broken") throw new Error("no");
    },
    giveUp: async (_, name) => log.push(`${name} given up`),
  });
  const { ctx } = await open(await emptyStore(), { jobs: [flaky] });
  await ctx.start();
  await ctx.db
    .atomically(() => flaky.enqueue(ctx, "rolled back").then(() => Promise.reject(new Error())))
    .catch(() => {});
  await flaky.enqueue(ctx, "replaced", { key: "one", at: Date.now() + 60_000 });
  await flaky.enqueue(ctx, "delayed", { key: "one", at: Date.now() + 50 });
  await flaky.enqueue(ctx, "far off", { at: Date.now() + 60_000 });
  await flaky.enqueue(ctx, "broken");
  await expect.poll(() => log.toSorted()).toEqual(["broken 1", "broken 2", "broken given up", "delayed 1"]);
});

test("a backlog from another process is worked off within the job's concurrency, each once", async () => {
  const done = [];
  let [running, peak] = [0, 0];
  const work = job({
    name: "work",
    concurrency: 3,
    async run(_, n) {
      peak = Math.max(peak, ++running);
      await new Promise((resolve) => setTimeout(resolve, 2));
      running--;
      done.push(n);
    },
  });
  const env = await emptyStore();
  const [{ ctx: server }, { ctx: command }] = [await open(env, { jobs: [work] }), await open(env, { jobs: [work] })];
  await server.start();
  await command.db.atomically(async () => {
    for (let n = 0; n < 30; n++) await work.enqueue(command, n);
  });
  await expect.poll(() => done.toSorted((a, b) => a - b)).toEqual([...Array(30).keys()]);
  expect(peak).toBe(3);
});

test("secrets are stored encrypted, and a missing or wrong key stops the start without changing anything", async () => {
  const env = await emptyStore();
  const secret = "the-key-that-they-were-saved-with";
  const first = await open({ ...env, EARSHOT_SECRET: secret });
  await saveSecret(first.ctx, "provider", "sk-plain");
  expect(JSON.stringify(await first.ctx.db.selectFrom("secrets").selectAll().execute())).not.toContain("sk-plain");
  await first.close();

  const file = join(env.EARSHOT_DATA, "secret");
  rmSync(file, { force: true });
  await expect(open(env)).rejects.toThrow("EARSHOT_SECRET is missing");
  await expect(open({ ...env, EARSHOT_SECRET: "some-other-key-altogether" })).rejects.toThrow("not the key");
  expect(existsSync(file)).toBe(false);
  expect(await readSecret((await open({ ...env, EARSHOT_SECRET: secret })).ctx, "provider")).toBe("sk-plain");
});

test("a failed migration leaves nothing half done, and a store from a newer version is refused", async () => {
  const env = await emptyStore();
  const migration = (sql) => ({ migrations: [{ name: "next", sql: () => sql }] });
  await expect(open(env, migration("create table half (a text); nonsense"))).rejects.toThrow();
  await (await open(env, migration("create table half (a text)"))).close();
  await expect(open(env)).rejects.toThrow("newer Earshot");
});

test("times are written exactly as Date writes them", async () => {
  const near = fc.tuple(fc.integer({ min: 0, max: 4e12 }), fc.array(fc.integer({ min: 0, max: 200_000 })));
  await fc.assert(
    fc.property(near, ([base, offsets]) => {
      for (const offset of offsets) expect(iso(base + offset)).toBe(new Date(base + offset).toISOString());
    }),
    { seed: 1 },
  );
});
