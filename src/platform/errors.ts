import type { z } from "zod";

const STATUS = {
  invalid_request: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  unavailable: 503,
} as const;

/** The one error whose message is meant for people and models. Anything else is a bug, and is shown as one. */
export class EarshotError extends Error {
  readonly code: keyof typeof STATUS | (string & {});
  readonly status: number;

  constructor(
    code: keyof typeof STATUS | (string & {}),
    message: string,
    status: number = STATUS[code as keyof typeof STATUS] ?? 400,
  ) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

/** Hidden and missing things throw alike. `target` is for the audit log and never goes to the caller. */
export class NotFound extends EarshotError {
  readonly target?: string;

  constructor(target?: string) {
    super("not_found", "That does not exist, or it is not available here.");
    this.target = target;
  }
}

export const invalid = (message: string) => new EarshotError("invalid_request", message);
export const forbidden = (message: string) => new EarshotError("forbidden", message);
export const conflict = (message: string) => new EarshotError("conflict", message);

/** Writes a path as people would type it: `channels[0].members[2]`. */
export const pathOf = (path: readonly PropertyKey[]) =>
  path.map((key, index) => (typeof key === "number" ? `[${key}]` : `${index ? "." : ""}${String(key)}`)).join("");

/** Parses input, or throws an error that names each wrong value. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.slice(0, 5);
  throw invalid(
    problems.map(({ path, message }) => (path.length ? `${pathOf(path)}: ${message}` : message)).join("; "),
  );
}

/** As `parse`, for what scripts and models send: they write null for a field that they mean to leave out. */
export function parseArguments<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  for (const { path } of parsed.error.issues) {
    const holder = path.slice(0, -1).reduce((inner, key) => inner?.[key], value as Fields | undefined);
    const key = path.at(-1);
    if (typeof key === "string" && holder?.[key] === null) delete holder[key];
  }
  return parse(schema, value);
}

type Fields = { [key: PropertyKey]: Fields | undefined };
