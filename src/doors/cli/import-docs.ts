import { readdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { Command } from "commander";
import { needRank } from "../../access/callers.ts";
import { accessPrincipal } from "../../access/directory.ts";
import type { Place } from "../../access/places.ts";
import type { Person } from "../../access/principals.ts";
import { scopeOf } from "../../access/scope.ts";
import { shareWithDefaultAgent } from "../../agents/definitions/default-agent.ts";
import type { Context } from "../../platform/context.ts";
import { invalid, parse } from "../../platform/errors.ts";
import { HandleRef } from "../../platform/shapes.ts";
import { type Entry, importEntry, isClutter } from "../../workspace/docs/import.ts";
import { entriesOfZip } from "../../workspace/docs/import-upload.ts";
import { createSpace, findSpace, SpaceName } from "../../workspace/docs/spaces.ts";
import { isZip } from "../../workspace/files/reading/formats.ts";
import { configOf, personCalled, withWorkspace } from "./store.ts";
import { printable, showStatus } from "./terminal.ts";

interface Options {
  space: string;
  as: string;
  readers?: string;
}

const BAR = 24;

const loading = (file: string) => () =>
  readFile(file).catch(({ code }) => {
    throw invalid(`It could not be opened (${code}).`);
  });

/** The files under `root`, without links, which may lead out of the folder. */
async function* entriesIn(root: string, folder = ""): AsyncGenerator<Entry> {
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    const path = folder + entry.name;
    const file = join(root, path);
    if (isClutter(path)) continue;
    if (entry.isDirectory()) yield* entriesIn(root, `${path}/`);
    else if (entry.isFile()) yield { path, size: (await stat(file)).size, load: loading(file) };
  }
}

async function importAll(ctx: Context, me: Person, space: Place, entries: Entry[]) {
  const counts = { added: 0, changed: 0, unchanged: 0, skipped: 0 };
  const problems: string[] = [];
  for (const [done, entry] of entries.entries()) {
    showStatus(
      `${"█".repeat((BAR * done) / entries.length).padEnd(BAR, "░")} ${done}/${entries.length} ${printable(entry.path).slice(-40)}`,
    );
    const { path, outcome, problem, note } = await importEntry(ctx, scopeOf(ctx, me.id), space, entry);
    counts[outcome]++;
    if (problem)
      problems.push(printable(`${outcome === "skipped" ? "Skipped" : "Kept, but could not read"} ${path}: ${problem}`));
    if (note) problems.push(printable(`Check ${path}: ${note}`));
  }
  showStatus("");
  for (const problem of problems) console.error(problem);
  console.log(
    Object.entries(counts)
      .map(([outcome, count]) => `${count} ${outcome}`)
      .join(", "),
  );
}

async function spaceFor(ctx: Context, me: Person, options: Options) {
  const scope = scopeOf(ctx, me.id);
  const existing = await findSpace(scope, options.space);
  if (existing) return existing;

  needRank(me, "member");
  const handles = options.readers?.split(",").map((handle) => parse(HandleRef, handle)) ?? [];
  const readers = await Promise.all(
    handles.map((handle) => accessPrincipal(ctx, me, handle, ["person", "team", "everyone"])),
  );
  const id = await createSpace(ctx, { name: parse(SpaceName, options.space), readers, writers: [me] }, me.id);
  await shareWithDefaultAgent(ctx, me, id);
  const hint = handles.length ? "" : " alone. Share it from Docs in the web app";
  console.log(
    `Created the space "${options.space}", for ${[me.handle, ...handles].map((handle) => `@${handle}`).join(", ")}${hint}.`,
  );
  return scope.access(id);
}

export const importDocsCommand = new Command("docs")
  .description("import a folder or a zip of documents into a space, or refresh it")
  .argument("<folder>")
  .requiredOption("--space <name>", "the space, which is made if there is none")
  .requiredOption("--as <handle>", "the person who imports")
  .option("--readers <handles>", "who else reads a new space, such as: everyone")
  .action(async (folder: string, options: Options, command: Command) => {
    const found = await stat(folder).catch(() => undefined);
    const zipped = found?.isFile() && isZip(folder);
    if (!found?.isDirectory() && !zipped) throw invalid(`${folder} is not a folder or a zip.`);
    await withWorkspace(configOf(command), async (ctx) => {
      const me = await personCalled(ctx, options.as);
      const entries = zipped
        ? await entriesOfZip(ctx, await readFile(folder))
        : await Array.fromAsync(entriesIn(folder));
      await importAll(ctx, me, await spaceFor(ctx, me, options), entries);
    });
  });
