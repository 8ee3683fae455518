import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, inject, test } from "vitest";
import { features } from "../src/app.ts";
import { readConfig } from "../src/platform/config.ts";
import { openContext } from "../src/platform/open.ts";
import { packagePath } from "../src/platform/package.ts";
import { createWorkspace } from "../src/workspace/setup/create.ts";
import { acmeFile } from "./support/acme-file.ts";
import { earshot, spawnServer } from "./support/process.ts";
import { clientsFor, emptyStore } from "./support/workspace.ts";

const migrations = features.flatMap((feature) => feature.migrations ?? []);
/** What this release adds to the one before it. */
const ADDED = migrations.slice(-2);
const earlier = features.map((feature) => ({
  ...feature,
  migrations: feature.migrations?.filter((migration) => !ADDED.includes(migration)),
}));

/** Acme, as the release before this one left it. */
async function earlierStore() {
  const env = await emptyStore();
  /** That release refuses a store with any migration that it does not know. */
  async function inEarlierRelease(work) {
    const ctx = await openContext(readConfig(env), earlier);
    return work(ctx).finally(() => ctx.close());
  }
  let origin: string;
  const { founder } = await inEarlierRelease(async (ctx) => {
    const file = acmeFile("http://127.0.0.1:1");
    await createWorkspace(ctx, file, env.EARSHOT_DATA);
    return clientsFor(ctx, file, () => origin);
  });
  async function expectUpgraded({ url }) {
    origin = url;
    expect(JSON.stringify(await founder.history("#exec"))).toContain("4.2 million");
    await founder.call("mcp.clients");
    expect((await founder.fetch("/scim/v2/Users", { headers: await asScim(founder) })).status).toBe(200);
  }
  return { env, inEarlierRelease, expectUpgraded };
}

const asScim = async (owner) => ({ authorization: `Bearer ${(await owner.call("scim.makeToken")).token}` });

test("a server that is killed between two migrations leaves the store as it was, and the next one upgrades it", async () => {
  const { env, inEarlierRelease, expectUpgraded } = await earlierStore();
  // It starts as a server does, but loads no feature, which keeps it quick.
  const doomed = `
    import { readConfig } from "./src/platform/config.ts";
    import { openContext } from "./src/platform/open.ts";
    const scripts = ${JSON.stringify(migrations.map((each) => [each.name, each === ADDED[0] && each.sql({})]))};
    const migrations = scripts.map(([name, sql]) => ({ name, sql: () => sql || process.kill(process.pid, "SIGKILL") }));
    await openContext(readConfig(process.env), [{ migrations }]);`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", doomed], {
    cwd: packagePath(),
    env,
    stdio: "inherit",
  });
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);

  await inEarlierRelease(async () => {});
  await expectUpgraded(await spawnServer(env));
});

test("a server whose migration fails says which, serves nothing, and leaves the store as it was", async () => {
  const { env, inEarlierRelease, expectUpgraded } = await earlierStore();
  const last = ADDED.at(-1);
  const [, table] = /create table (\w+)/.exec(last.sql({}));
  const run = (sql) => inEarlierRelease(({ db }) => db.atomically(async () => db.engine.script(sql)));

  await run(`create table ${table} (in_the_way text)`);
  expect(await earshot(env, "serve", "--port", "0")).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(`^earshot: The migration ${last.name} failed.*${table}`),
  });
  await run(`drop table ${table}`);
  await expectUpgraded(await spawnServer(env));
});

/** A SQLite folder has one server, so there the other must say so. */
async function startTwo(env) {
  const outcomes = await Promise.allSettled([spawnServer(env), spawnServer(env)]);
  expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual(
    inject("postgres") ? [] : [expect.stringContaining("Another Earshot server is using")],
  );
  return outcomes.flatMap(({ value }) => value ?? []);
}

test("two servers that start together upgrade the store once", async () => {
  const { env, expectUpgraded } = await earlierStore();
  for (const server of await startTwo(env)) await expectUpgraded(server);
});

test("two servers that start together on an empty store make it once", async () => {
  for (const { url } of await startTwo(await emptyStore())) expect((await fetch(`${url}/readyz`)).status).toBe(200);
});
