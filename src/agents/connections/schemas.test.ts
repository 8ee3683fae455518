import * as fc from "fast-check";
import { expect, test } from "vitest";
import { withModel } from "../../../test/support/calls.ts";
import { providerStandIn, STREAMS } from "../../../test/support/providers.ts";
import { EarshotError } from "../../platform/errors.ts";
import { portableSchema } from "./schemas.ts";

const text = { type: "string" };

test("references are inlined, with their siblings, and a cycle ends at its type", () => {
  const $defs = { "a/b c": text, node: { type: "object", properties: { next: { $ref: "#/$defs/node" } } } };
  const properties = {
    name: { $ref: "#/$defs/a~1b%20c", description: "Who" },
    list: { $ref: "#/$defs/node" },
    far: { $ref: "https://a.test/s" },
    all: { $ref: "#" },
  };
  expect(portableSchema({ type: "object", properties, $defs }).properties).toEqual({
    name: { type: "string", description: "Who" },
    list: { type: "object", properties: { next: { type: "object" } } },
    far: {},
    all: { type: "object" },
  });
});

test("an argument that is named like a keyword is kept", () => {
  const properties = { definitions: text, properties: { type: "array" }, default: { examples: [{ $id: 1 }] } };
  expect(portableSchema({ properties }).properties).toEqual({
    ...properties,
    properties: { type: "array", items: {} },
  });
});

test("alternatives at the root become one object, which requires only what all of them do", () => {
  const by = (kind, name) => ({ properties: { kind: { const: kind }, [name]: text }, required: ["kind", name] });
  expect(
    portableSchema({
      allOf: [{ properties: { team: text }, required: ["team"] }],
      oneOf: [by(1, "id"), by(2, "name")],
    }),
  ).toEqual({
    type: "object",
    properties: { team: text, kind: { anyOf: [{ const: 1 }, { const: 2 }] }, id: text, name: text },
    required: ["team", "kind"],
  });
});

const AWKWARD = {
  properties: {
    $filter: text,
    size: { enum: [1, "auto"] },
    state: { type: ["string", "null"], enum: ["open", null] },
    pair: { type: "array", items: [text, { type: "number", minimum: 0, exclusiveMinimum: true }] },
    owner: { type: "object", properties: { id: { ...text, required: true } }, required: ["id", "name"] },
    anything: true,
  },
};

test("what any one provider would refuse is loosened, or costs only its tool", () => {
  expect(portableSchema(AWKWARD).properties).toEqual({
    size: {},
    state: AWKWARD.properties.state,
    pair: { type: "array", items: { anyOf: [text, { type: "number", minimum: 0 }] } },
    owner: { type: "object", properties: { id: text }, required: ["id"] },
    anything: {},
  });
  expect(() => portableSchema({ ...AWKWARD, required: ["$filter"] })).toThrow("whose name");
});

test("Gemini is sent the portable form unchanged", async () => {
  const { url: baseUrl, requests } = await providerStandIn(STREAMS.google);
  const { call } = await withModel({ providers: [{ id: "p", kind: "google", baseUrl }], models: { default: "p/any" } });
  const inputSchema = portableSchema(AWKWARD);
  await call({ tools: [{ type: "function", name: "search", inputSchema }] });
  expect(requests[0].body.tools[0].functionDeclarations[0].parametersJsonSchema).toEqual(inputSchema);
});

test("references that double at every step are refused, not expanded", () => {
  const $defs = Array.from({ length: 15 }, (_, n) => ({ anyOf: Array(4).fill({ $ref: `#/$defs/${n + 1}` }) }));
  expect(() => portableSchema({ properties: { a: { $ref: "#/$defs/0" } }, $defs })).toThrow("too large");
});

test("any schema comes out as an object with no references, or is refused in words", async () => {
  const { schema } = fc.letrec((tie) => {
    const named = fc.dictionary(fc.constantFrom("a", "b", "type"), tie("schema"), { maxKeys: 3 });
    const list = fc.array(tie("schema"), { maxLength: 2 });
    const keywords = {
      type: fc.constantFrom("object", "object", "array", ["object", "null"]),
      $ref: fc.constantFrom("#", "#/$defs/a", "#/$defs/b", "#/properties/a", "#/%", "#/constructor", "other.json"),
      required: fc.constantFrom(["a"], "a", null),
      ...{ properties: named, $defs: named, items: tie("schema"), oneOf: list, anyOf: list, allOf: list },
    };
    return {
      schema: fc.oneof({ maxDepth: 2 }, fc.constantFrom(text, true, null), fc.record(keywords, { requiredKeys: [] })),
    };
  });
  let portable = 0;
  const check = (original) => {
    let result: object;
    try {
      result = portableSchema(original);
    } catch (error) {
      return expect(error).toBeInstanceOf(EarshotError);
    }
    portable++;
    expect(result).toMatchObject({ type: "object" });
    expect(Object.keys(result)).toEqual(["type", "properties", "required"]);
    expect(JSON.stringify(result)).not.toMatch(/\$ref|\$defs/);
  };
  await fc.assert(
    fc.property(schema, (original) => void check(original)),
    { seed: 18, numRuns: 300 },
  );
  expect(portable).toBeGreaterThan(100);
});
