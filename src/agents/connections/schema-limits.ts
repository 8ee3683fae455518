import type { JSONSchema7, JSONSchema7Definition } from "@ai-sdk/provider";
import { invalid } from "../../platform/errors.ts";

// A provider refuses a whole request for one tool's schema. These loosen a schema until none has cause to.

const isPlain = (name: string) => /^[\w.-]{1,64}$/.test(name);

/** Anthropic takes no argument with a name such as `$filter`. */
export function withPlainNames(schema: JSONSchema7): JSONSchema7 {
  if (!schema.required?.every(isPlain)) throw invalid("It needs an argument whose name some providers refuse.");
  const plain = Object.entries(schema.properties ?? {}).filter(([name]) => isPlain(name));
  return { ...schema, properties: Object.fromEntries(plain) };
}

/** Gemini takes a choice only among strings, numbers or booleans, all of the declared type. */
function isUniform(choices: unknown, { type }: JSONSchema7): boolean {
  const declared = (name: string) => !type || [type].flat().some((each) => each === name);
  const values = Array.isArray(choices) ? choices.filter((value) => value !== null || !declared("null")) : [];
  const all = (kind: string) => declared(kind) && values.every((value) => typeof value === kind);
  const integers = declared("integer") && values.every(Number.isInteger);
  return values.length > 0 && (["string", "number", "boolean"].some(all) || integers);
}

export function acceptedByAll(given: JSONSchema7Definition | undefined): JSONSchema7 {
  if (!given || typeof given !== "object" || Array.isArray(given)) return {};
  const schema = { ...given };
  const { properties, required, items, additionalProperties } = given;

  if (properties) {
    schema.properties = Object.fromEntries(
      Object.entries(properties).map(([name, each]) => [name, acceptedByAll(each)]),
    );
  }
  if (typeof additionalProperties === "object") schema.additionalProperties = acceptedByAll(additionalProperties);
  for (const key of ["allOf", "anyOf", "oneOf"] as const) {
    const branches = given[key];
    if (Array.isArray(branches)) schema[key] = branches.map(acceptedByAll);
    else delete schema[key];
  }
  // OpenAI refuses an array that says nothing of its items, and Anthropic the forms of drafts before 2020.
  if (items || [given.type].flat().includes("array"))
    schema.items = acceptedByAll(Array.isArray(items) ? { anyOf: items } : items);
  for (const key of ["exclusiveMinimum", "exclusiveMaximum"] as const)
    if (typeof given[key] !== "number") delete schema[key];
  // Gemini refuses to require what is not described.
  if (Array.isArray(required)) schema.required = required.filter((name) => Object.hasOwn(properties ?? {}, name));
  else delete schema.required;
  if (!isUniform(given.enum, given)) delete schema.enum;
  if (!isUniform([given.const], given)) delete schema.const;
  return schema;
}
