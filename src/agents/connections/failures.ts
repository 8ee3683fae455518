import { EarshotError } from "../../platform/errors.ts";
import { neverConnected } from "../../platform/outgoing.ts";

/** `mayHaveRun` if the request was sent and no answer says what became of it. */
export class ConnectionFailure extends EarshotError {
  readonly mayHaveRun: boolean;

  constructor(
    code: "unreachable" | "timeout" | "unauthorized" | "refused" | "too_large" | "bad_reply",
    message: string,
    mayHaveRun = false,
  ) {
    super(code, message, 502);
    this.mayHaveRun = mayHaveRun;
  }
}

export const needsSignIn = () =>
  new ConnectionFailure(
    "unauthorized",
    "The connection has no credential that works. Whoever manages it can give it one.",
  );

export const timedOut = (ms: number) =>
  new ConnectionFailure("timeout", `The connection did not answer within ${Math.ceil(ms / 1000)} seconds.`, true);

export function failureOfStatus(status: number): ConnectionFailure {
  if (status === 401 || status === 403) return needsSignIn();
  if (status >= 500) return new ConnectionFailure("bad_reply", `The connection failed with HTTP ${status}.`, true);
  const hint = status < 400 ? " A redirect to another host is not followed." : "";
  return new ConnectionFailure("refused", `The connection answered HTTP ${status}.${hint}`);
}

/** Any error of a request, in Earshot's own words. The MCP client wraps what `fetch` throws. */
export function failureOf(error: unknown): ConnectionFailure {
  for (let cause = error; cause instanceof Error; cause = cause.cause ?? Object(cause).data?.cause) {
    if (cause instanceof ConnectionFailure) return cause;
    if (cause instanceof EarshotError) return new ConnectionFailure("refused", cause.message);
    if (neverConnected(cause)) return new ConnectionFailure("unreachable", "The connection could not be reached.");
  }
  const { status, code } = Object(error);
  const answered = [status, code].find((value) => value >= 300 && value < 600);
  return answered
    ? failureOfStatus(answered)
    : new ConnectionFailure("bad_reply", "The connection broke off, or its reply made no sense.", true);
}
