import type { JSONSchema7, LanguageModelV4FunctionTool, LanguageModelV4ToolResultOutput } from "@ai-sdk/provider";
import { z } from "zod";
import type { Turn } from "../turns/turn.ts";

/** A tool gives this back while it waits for a person. It is run again, with the same key, whenever the turn wakes. */
export const WAITING = Symbol("waiting");

/** A result that is more than text, such as one with an image. It goes to the model as it is. */
export class RichResult {
  readonly output: LanguageModelV4ToolResultOutput;

  constructor(output: LanguageModelV4ToolResultOutput) {
    this.output = output;
  }
}

export interface ToolCall {
  /** Names this call for good. Keyed by it, a tool that runs again after a wait or a crash repeats nothing. */
  key: string;
  /** All that the model had read when it wrote these arguments: the sources of anything made from them. */
  sourceSet: string;
  /** Places that the audience ruled out, for the audit log. */
  withheld: string[];
}

export interface Tool<Input extends z.ZodType> {
  name: string;
  /** Keep it short: every prompt pays for it. */
  description: string;
  input: Input;
  /** What the model is shown, where that is not derived from `input`. */
  schema?: JSONSchema7;
  /** The server's words for the conversation while it runs, if it may take a while. */
  progress?: string;
  /** It must depend only on what is in the turn's scope. */
  offered?(turn: Turn): Promise<boolean> | boolean;
  /** Keeps a tool that is offered out of the prompt until it is needed. It can be called either way. */
  listed?(turn: Turn): boolean;
  /** Runs in the transaction that stores its result, so that it happens exactly once. It must not wait. */
  writes?: boolean;
  /** Content in the result must have passed `turn.read` or `turn.open`. An EarshotError goes to the model as an error. */
  run(turn: Turn, input: z.output<Input>, call: ToolCall): Promise<string | object | typeof WAITING>;
}

export type AnyTool = Tool<z.ZodType>;

declare module "../../platform/feature.ts" {
  interface Feature {
    tools?: readonly AnyTool[];
    /** Tools that are not known ahead, such as a connection's. They come last, so they give way at the cap. */
    toolsets?: readonly ((turn: Turn, room: number) => Promise<AnyTool[]>)[];
  }
}

export const tool = <Input extends z.ZodType>(definition: Tool<Input>) => definition as unknown as AnyTool;

// Limits are enforced when a call is checked. In the prompt they would only cost tokens.
const UNSAID = new Set(["$schema", "minLength", "maxLength", "maximum", "additionalProperties"]);
const schemas = new WeakMap<z.ZodType, JSONSchema7>();

export function declarationOf({ name, description, input, schema }: AnyTool): LanguageModelV4FunctionTool {
  if (!schema && !schemas.has(input)) {
    const full = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
    schemas.set(
      input,
      JSON.parse(
        JSON.stringify(full, (key, value) => (UNSAID.has(key) && typeof value !== "object" ? undefined : value)),
      ),
    );
  }
  return { type: "function", name, description, inputSchema: schema ?? schemas.get(input) ?? {} };
}
