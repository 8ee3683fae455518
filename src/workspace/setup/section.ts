import type { z } from "zod";
import { type Principal, type PrincipalKind, principalsByHandle } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { EarshotError, invalid, pathOf } from "../../platform/errors.ts";

/** A key of the workspace file, and how its value becomes rows. */
export interface Section<Schema extends z.ZodType = z.ZodType> {
  key: string;
  /** Sections apply in rising order, so that each can name what an earlier one made. */
  order: number;
  schema: Schema;
  apply(ctx: Context, value: NonNullable<z.output<Schema>>, at: Position): Promise<unknown>;
}

declare module "../../platform/feature.ts" {
  interface Feature {
    sections?: readonly Section[];
  }
}

export const section = <Schema extends z.ZodType>(definition: Section<Schema>) => definition as unknown as Section;

class Misplaced extends EarshotError {}

/** A place in the workspace file, so that every refusal names the path to its value. */
export class Position {
  readonly #ctx: Context;
  /** The folder that relative paths in the file start from. */
  readonly folder: string;
  readonly #path: readonly PropertyKey[];

  constructor(ctx: Context, folder: string, path: readonly PropertyKey[]) {
    this.#ctx = ctx;
    this.folder = folder;
    this.#path = path;
  }

  to(...keys: PropertyKey[]): Position {
    return new Position(this.#ctx, this.folder, [...this.#path, ...keys]);
  }

  refuse(message: string): never {
    throw new Misplaced("invalid_request", `${pathOf(this.#path)}: ${message}`);
  }

  /** Runs `work`, and blames this position for whatever it refuses. */
  async blamed<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof EarshotError && !(error instanceof Misplaced)) this.refuse(error.message);
      throw error;
    }
  }

  async each<Item, Result>(
    items: readonly Item[],
    work: (item: Item, at: Position) => Promise<Result>,
  ): Promise<Result[]> {
    const results: Result[] = [];
    for (const [index, item] of items.entries())
      results.push(await this.to(index).blamed(() => work(item, this.to(index))));
    return results;
  }

  /** Refuses two items with the same value of `key`, whatever its case. */
  unique<Key extends string>(items: readonly Record<Key, string>[], key: Key) {
    const seen = new Set<string>();
    for (const [index, { [key]: value }] of items.entries()) {
      if (seen.has(value.toLowerCase())) this.to(index, key).refuse(`"${value}" is given twice.`);
      seen.add(value.toLowerCase());
    }
  }

  async principal(handle: string, kinds: readonly PrincipalKind[]): Promise<Principal> {
    const principal = (await principalsByHandle(this.#ctx, [handle])).get(handle);
    if (!principal) this.refuse(`No one has the handle "${handle}".`);
    if (!kinds.includes(principal.kind))
      this.refuse(`"${handle}" cannot stand here: it takes a ${kinds.join(" or ")}.`);
    return principal;
  }

  principals(handles: readonly string[], kinds: readonly PrincipalKind[] = ["person", "team", "everyone"]) {
    return this.each(handles, async (handle, at) => {
      if (handles.indexOf(handle) !== at.#path.at(-1)) throw invalid(`"${handle}" is given twice.`);
      return at.principal(handle, kinds);
    });
  }
}
