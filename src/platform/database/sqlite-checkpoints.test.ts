import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openDatabase } from "./database.ts";

test("SQLite's log reaches the main file before it is full, and a close leaves one whole file", async () => {
  const dataDir = mkdtempSync(join(tmpdir(), "earshot-test-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  const [file, warnings, size] = [join(dataDir, "earshot.db"), [], 3_000_000];
  const open = () => openDatabase({ dataDir }, { warn: (about) => warnings.push(about) });

  const db = await open();
  await db.atomically(async () => db.engine.script("create table notes (text text)"));
  for (const round of [1, 2]) {
    expect(statSync(file).size).toBeLessThan(round * size);
    await db
      .insertInto("notes")
      .values({ text: "x".repeat(size) })
      .execute();
    await expect
      .poll(async () => {
        await db.atomically(async () => {}); // a commit that finds the thread busy leaves it to the next
        return statSync(file).size;
      })
      .toBeGreaterThan(round * size);
  }
  await db.close();
  expect(existsSync(`${file}-wal`)).toBe(false);

  const again = await open();
  expect((await again.selectFrom("notes").selectAll().execute()).map(({ text }) => text.length)).toEqual([size, size]);
  await again.close();
  expect(warnings).toEqual([]);
});
