import type { Config } from "./config.ts";
import type { Database } from "./database/database.ts";
import type { Feature } from "./feature.ts";
import type { Log } from "./log.ts";
import type { Vault } from "./vault.ts";

type Lists = { [Key in keyof Feature]-?: NonNullable<Feature[Key]> };

/** One running Earshot. It is the first argument of nearly every function. */
export interface Context {
  config: Config;
  db: Database;
  log: Log;
  vault: Vault;
  /** Aborts when this process begins to shut down. */
  closing: AbortSignal;
  /** What every feature put in one of its lists, such as `ctx.all("tools")`. */
  all<Key extends keyof Lists>(list: Key): Lists[Key];
}

/** State that lives in memory, once for each context, made on first use. */
export function perContext<State>(create: (ctx: Context) => State): (ctx: Context) => State {
  const states = new WeakMap<Context, State>();
  return (ctx) => states.getOrInsertComputed(ctx, create);
}
