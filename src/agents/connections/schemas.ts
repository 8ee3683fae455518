import { unescape as percentDecoded } from "node:querystring";
import type { JSONSchema7 } from "@ai-sdk/provider";
import { invalid } from "../../platform/errors.ts";
import { acceptedByAll, withPlainNames } from "./schema-limits.ts";

type Schema = Record<string, unknown>;

const MOST_VALUES = 5000;
const DEEPEST = 40;
const LONGEST = 40_000;

const SCHEMAS_BY_NAME = new Set(["properties", "patternProperties", "dependentSchemas"]);
const DATA = new Set(["const", "default", "enum", "examples"]);
const DROPPED = new Set([
  "$schema",
  "$id",
  "$anchor",
  "$comment",
  "$defs",
  "definitions",
  "$dynamicRef",
  "$dynamicAnchor",
]);

const isObject = (value: unknown): value is Schema => !!value && typeof value === "object" && !Array.isArray(value);
const objectIn = (value: unknown): Schema => (isObject(value) ? value : {});
const listIn = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/**
 * A tool's schema in the form that every provider takes: an object at the root, with no alternatives there, and no
 * references. It may allow more than the original, which the tool's own server still enforces.
 */
export function portableSchema(original: unknown): JSONSchema7 {
  const schema = acceptedByAll(withPlainNames(asOneObject(objectIn(inlined(objectIn(original))))));
  if (JSON.stringify(schema).length > LONGEST) throw tooLarge();
  return schema;
}

const tooLarge = () => invalid("Its schema is too large, or too deeply nested.");

function inlined(root: Schema): unknown {
  let values = 0;
  function walk(value: unknown, role: "schema" | "names" | "data", path: unknown[]): unknown {
    if (++values > MOST_VALUES || path.length > DEEPEST) throw tooLarge();
    const inner = [...path, value];
    if (Array.isArray(value)) return value.map((item) => walk(item, role, inner));
    if (!isObject(value)) return value;
    if (role !== "schema")
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, walk(item, role === "names" ? "schema" : role, inner)]),
      );

    const { $ref, ...own } = value;
    const target = pointedAt(root, $ref);
    // Where a schema refers to itself, only its type is kept.
    const base =
      target &&
      (inner.includes(target) ? typeof target.type === "string" && { type: target.type } : walk(target, role, inner));
    const entries = Object.entries(own)
      .filter(([key]) => !DROPPED.has(key))
      .map(([key, item]) => [
        key,
        walk(item, DATA.has(key) ? "data" : SCHEMAS_BY_NAME.has(key) ? "names" : role, inner),
      ]);
    return { ...objectIn(base), ...Object.fromEntries(entries) };
  }
  return walk(root, "schema", []);
}

/** What a local reference points to. Any other is never fetched. */
function pointedAt(root: Schema, reference: unknown): Schema | undefined {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  let at: unknown = root;
  for (const part of reference.split("/").slice(1)) {
    const key = percentDecoded(part).replaceAll("~1", "/").replaceAll("~0", "~");
    at = Object.hasOwn(Object(at), key) ? (at as Schema)[key] : undefined;
  }
  return isObject(at) ? at : undefined;
}

function asOneObject(schema: Schema): JSONSchema7 {
  if (schema.type !== undefined && ![schema.type].flat().includes("object"))
    throw invalid("Its arguments are not an object.");
  const branchesOf = (...keys: string[]) =>
    keys
      .flatMap((key) => listIn(schema[key]))
      .map(objectIn)
      .filter(({ type = "object" }) => type === "object")
      .map(asOneObject);
  const [parts, alternatives] = [branchesOf("allOf"), branchesOf("anyOf", "oneOf")];

  const forms = new Map<string, Map<string, unknown>>();
  for (const { properties } of [schema, ...parts, ...alternatives])
    for (const [name, form] of Object.entries(objectIn(properties)))
      forms.getOrInsert(name, new Map()).set(JSON.stringify(form), form);
  const properties = [...forms].map(([name, each]) => [
    name,
    each.size > 1 ? { anyOf: [...each.values()] } : [...each.values()][0],
  ]);

  const always = alternatives[0]?.required?.filter((name: string) =>
    alternatives.every(({ required }) => required?.includes(name)),
  );
  const required = [...listIn(schema.required), ...parts.flatMap(({ required = [] }) => required), ...(always ?? [])];
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required: [...forms.keys()].filter((name) => required.includes(name)),
    ...(isObject(schema.additionalProperties) && { additionalProperties: schema.additionalProperties }),
  };
}
