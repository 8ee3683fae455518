import type { z } from "zod";
import { type Context, perContext } from "../platform/context.ts";
import { parseArguments } from "../platform/errors.ts";
import { admit, admits, type Caller, type Rank, type Who } from "./callers.ts";
import type { Person } from "./principals.ts";
import { type Scope, scopeOf } from "./scope.ts";

/** The other end of an HTTP call, for the few operations that sign it in or out. */
export interface Browser {
  headers: Headers;
  address: string;
  setCookie(cookie: string): void;
}

/** What a handler knows of its call. `signal` aborts if the caller hangs up. */
export type Call<W extends Who = Rank> = {
  ctx: Context;
  caller: Caller;
  readonly signal: AbortSignal;
  /** Throws if another site's page made the call. */
  browser(): Browser;
} & (W extends Rank
  ? { me: Person; scope: Scope; caller: { kind: "person" } }
  : W extends "anyone"
    ? unknown
    : { id: string });

export interface Operation<Name extends string, W extends Who, Input extends z.ZodType, Output extends z.ZodType> {
  name: Name;
  description: string;
  who: W;
  /** Runs the handler in one transaction. Leave it off for reads, and where the handler has to wait for something. */
  writes?: boolean;
  /** Its body is a multipart form, of at most this many bytes. */
  multipart?: number;
  input: Input;
  output: Output;
  run(call: Call<W>, input: z.output<Input>): Promise<z.input<Output>>;
}

export type AnyOperation = Omit<Operation<string, Who, z.ZodType, z.ZodType>, "run"> & {
  run(call: never, input: never): Promise<unknown>;
};

/** The HTTP API, OpenAPI, the typed clients and `earshot call` all derive from these definitions. */
export const operation = <const Name extends string, W extends Who, Input extends z.ZodType, Output extends z.ZodType>(
  definition: Operation<Name, W, Input, Output>,
) => definition;

/** For what cannot be an operation: downloads, redirects, webhooks, and protocols of their own. */
export interface Route {
  method: "GET" | "POST" | "ALL";
  path: string;
  /** The most that its body may hold, in bytes, if not the usual. */
  bodyLimit?: number;
  /** It counts towards its caller's rate limit, as an operation does. */
  counted?: boolean;
  handle(ctx: Context, request: Request, about: RouteCall): Promise<Response> | Response;
}

export interface RouteCall {
  params: Record<string, string>;
  /** The client's network address. */
  address: string;
  caller(): Promise<Caller>;
}

declare module "../platform/feature.ts" {
  interface Feature {
    operations?: readonly AnyOperation[];
    routes?: readonly Route[];
  }
}

export const operationsOf = perContext((ctx) => new Map(ctx.all("operations").map((each) => [each.name, each])));

/** The names of the operations that admit this person, so that a client need know nothing of roles. */
export const operationsFor = (ctx: Context, person: Person) =>
  [...operationsOf(ctx).values()].filter(({ who }) => admits(person, who)).map(({ name }) => name);

export function perform(
  ctx: Context,
  operation: AnyOperation,
  caller: Caller,
  body: unknown,
  signal = () => ctx.closing,
  browser = (): Browser => ({ headers: new Headers(), address: "", setCookie() {} }),
) {
  admit(caller, operation.who);
  const input = parseArguments(operation.input, body);
  const call = {
    ctx,
    caller,
    browser,
    get signal() {
      return signal();
    },
    ...(caller.kind === "person" ? { me: caller.person, scope: scopeOf(ctx, caller.person.id) } : caller),
  };
  const run = () => operation.run(call as never, input as never);
  return operation.writes ? ctx.db.atomically(run) : run();
}
