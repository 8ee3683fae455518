import type { Input, OperationName, Output, ServerEvent } from "./api.ts";

export type { Card, Input, OperationName, Output, ServerEvent } from "./api.ts";

export type RuntimeEvent = Output<"runtimes.wait">["events"][number];

/** A refusal from the server. Its `code` is "unavailable" if no server answered. */
export class EarshotApiError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status: number) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

const RETRY_MS = 1000;

const isPassing = (error: unknown) => error instanceof EarshotApiError && (error.status >= 500 || error.status === 429);

/** A client of one server, as whoever holds `token`. It needs nothing but `fetch`. */
export function createClient({ url, token }: { url: string; token: string }) {
  async function call<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    signal?: AbortSignal,
  ): Promise<Output<Name>> {
    const request = {
      method: "POST",
      body: JSON.stringify(input),
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      signal,
    };
    const { status, reply } = await fetch(new URL(`/api/v1/${encodeURIComponent(name)}`, url), request)
      .then(async (response) => ({ status: response.status, reply: await response.json() }))
      .catch(() => {
        signal?.throwIfAborted();
        throw new EarshotApiError("unavailable", `No Earshot server answers at ${url}.`, 503);
      });
    if (!reply.ok) throw new EarshotApiError(reply.error.code, reply.error.message, status);
    return reply.result;
  }

  /** Like `call`, but it keeps trying while the server is away or busy. Use it only where a repeat does no harm. */
  async function callPatiently<Name extends OperationName>(
    name: Name,
    input: Input<Name>,
    signal?: AbortSignal,
  ): Promise<Output<Name>> {
    for (;;) {
      try {
        return await call(name, input, signal);
      } catch (error) {
        if (!isPassing(error)) throw error;
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  async function* follow<Name extends "events.wait" | "runtimes.wait">(name: Name, signal?: AbortSignal) {
    // The first call returns at once, so that every later one has a cursor to come back with.
    for (let input: Input<"events.wait"> = { timeoutMs: 0 }; ;) {
      const { events, cursor }: Output<Name> = await callPatiently(name, input as Input<Name>, signal);
      yield* events as Output<Name>["events"][number][];
      input = { after: cursor, timeoutMs: 25_000 };
    }
  }

  return {
    call,
    callPatiently,
    /** A person's events from now on. It reconnects by itself. */
    events: (signal?: AbortSignal) => follow("events.wait", signal) as AsyncGenerator<ServerEvent>,
    /** A runtime's turns and their outcomes, each once. It reconnects by itself. */
    runtimeEvents: (signal?: AbortSignal): AsyncGenerator<RuntimeEvent> => follow("runtimes.wait", signal),
  };
}

export type Client = ReturnType<typeof createClient>;
