import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { features, openEarshot } from "../src/app.ts";
import { readConfig } from "../src/platform/config.ts";
import { sha256 } from "../src/platform/ids.ts";
import { packagePath } from "../src/platform/package.ts";
import { startPostgres } from "../test/support/postgres.ts";
import { fillLarge } from "./large-content.ts";

const SHAPING_FILES = ["bench/large-content.ts", "test/support/language.ts", "src/workspace/search/terms.ts"];

interface Options {
  engine?: "sqlite" | "postgres";
  /** 1 is 5,000 people, 10,000 places, 20,000 docs and a million messages. */
  scale?: number;
}

/** A kept copy serves only while the tables and the generator are as they were. */
function cacheOf(engine, scale) {
  const tables = features.flatMap(({ migrations = [] }) => migrations).map(({ sql }) => sql({ engine, serial: "" }));
  const sources = SHAPING_FILES.map((path) => readFileSync(packagePath(path), "utf8"));
  return join(tmpdir(), `earshot-large-${engine}-${scale}-${sha256([...tables, ...sources].join()).slice(0, 12)}`);
}

const settingsOf = (folder, postgres) => ({
  EARSHOT_DATA: join(folder, "data"),
  EARSHOT_RATE_LIMIT: "0",
  EARSHOT_LOG_LEVEL: "error",
  ...(postgres && { EARSHOT_DATABASE_URL: `${postgres.url}/postgres` }),
});

async function build(cache, engine, scale) {
  const folder = mkdtempSync(`${cache}-building-`);
  const postgres = engine === "postgres" && (await startPostgres("-c fsync=off"));
  try {
    const ctx = await openEarshot(readConfig(settingsOf(folder, postgres)));
    await fillLarge(ctx, scale).finally(() => ctx.close());
  } catch (error) {
    if (postgres) postgres.stop();
    rmSync(folder, { recursive: true });
    throw error;
  }
  if (postgres) postgres.stop(join(folder, "postgres"));
  renameSync(folder, cache);
}

/** A private copy of the large workspace, built on first use: the settings to serve it with, and a way to drop it. */
export async function largeWorkspace({ engine = "sqlite", scale = 1 }: Options = {}) {
  const cache = cacheOf(engine, scale);
  if (!existsSync(cache)) await build(cache, engine, scale);
  const folder = mkdtempSync(join(tmpdir(), "earshot-bench-"));
  cpSync(join(cache, "data"), join(folder, "data"), { recursive: true });
  const postgres = engine === "postgres" && (await startPostgres("", join(cache, "postgres")));
  // Otherwise the disk would still be taking the copy while commits are timed.
  execFileSync("sync");
  return {
    env: settingsOf(folder, postgres),
    drop() {
      if (postgres) postgres.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
