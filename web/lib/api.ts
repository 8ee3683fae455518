import type { Input, OperationName, Output } from "../../src/api.ts";

export type { Card as AnyCard, Input, OperationName, Output, ServerEvent } from "../../src/api.ts";
export type Message = Output<"messages.get">["message"];
export type Conversation = Output<"conversations.get">["conversation"];
export type Level = Conversation["level"];

/** A refusal in the server's words. `status` is 0 if the server could not be reached. */
export class ApiError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status: number) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export const unreachable = () =>
  new ApiError("unreachable", "Earshot cannot be reached. Check your connection and try again.", 0);

export const isPassing = (error: unknown) => error instanceof ApiError && (error.status === 0 || error.status >= 502);

export const call = <Name extends OperationName>(name: Name, input: Input<Name> | FormData, signal?: AbortSignal) =>
  post<Output<Name>>(`/api/v1/${name}`, input, signal);

/** For the few routes that answer like an operation without being one. */
export async function post<Result>(path: string, input: unknown, signal?: AbortSignal): Promise<Result> {
  const body = input instanceof FormData ? input : JSON.stringify(input);
  const headers = input instanceof FormData ? undefined : { "content-type": "application/json" };
  const { status, reply } = await fetch(path, { method: "POST", headers, body, signal })
    .then(async (response) => ({ status: response.status, reply: await response.json() }))
    .catch(() => {
      throw unreachable();
    });
  if (reply.ok) return reply.result;
  throw new ApiError(reply.error.code, reply.error.message, status);
}

/** Makes a retry safe. Not `randomUUID`, which a page served over plain HTTP does not have. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Tabs share a cookie. If another has signed in as someone else, this one starts again, and not under the old name. */
export async function isStill(id: string) {
  const me = await call("people.me", {}).catch(() => undefined);
  if (me && me.person?.id !== id) location.reload();
  return me?.person?.id === id;
}
