import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { isActive, isPerson, type Person, principalWithHandle } from "../../access/principals.ts";
import { openEarshot } from "../../app.ts";
import { type Config, readConfig } from "../../platform/config.ts";
import type { Context } from "../../platform/context.ts";
import { invalid, parse } from "../../platform/errors.ts";
import type { OpenContext } from "../../platform/open.ts";
import { HandleRef } from "../../platform/shapes.ts";
import { workspaceName } from "../../workspace/setup/create.ts";

export const configOf = (command: Command) => readConfig(process.env, command.optsWithGlobals());

export async function closing<Result>(ctx: OpenContext, work: (ctx: Context) => Promise<Result>): Promise<Result> {
  try {
    return await work(ctx);
  } finally {
    await ctx.close();
  }
}

/** Opens the workspace for one command, beside a running server or not. A mistyped folder must not pass for the real one. */
export async function withWorkspace<Result>(
  config: Config,
  work: (ctx: Context) => Promise<Result>,
  open: (config: Config) => Promise<OpenContext> = openEarshot,
): Promise<Result> {
  const { databaseUrl, dataDir } = config;
  const empty = invalid(
    `${databaseUrl ? "This database" : dataDir} holds no workspace. Check --data or EARSHOT_DATABASE_URL, or make one with \`earshot serve\`.`,
  );
  if (!databaseUrl && !existsSync(join(dataDir, "earshot.db"))) throw empty;
  return closing(await open(config), async (ctx) =>
    (await workspaceName.get(ctx)) ? work(ctx) : Promise.reject(empty),
  );
}

export async function personCalled(ctx: Context, name: string): Promise<Person> {
  const handle = parse(HandleRef, name);
  const person = await principalWithHandle(ctx, handle);
  if (!isPerson(person)) throw invalid(`No person has the handle "${handle}".`);
  if (!isActive(person)) throw invalid(`@${handle} is suspended.`);
  return person;
}
