import type { JSONSchema7 } from "@ai-sdk/provider";
import { z } from "zod";
import { digestOf } from "../../platform/digest.ts";
import { EarshotError, invalid } from "../../platform/errors.ts";
import { portableSchema } from "./schemas.ts";

const LONGEST_DESCRIPTION = 2000;

/** A connection's tool, as it is kept and offered. */
export interface OutsideTool {
  name: string;
  description: string;
  schema: JSONSchema7;
  /** Of its definition. */
  digest: string;
  /** The server's own claim, which only pre-fills the form. */
  saysReadOnly: boolean;
  /** Why no model is offered it. */
  unusable?: string;
}

export const ListedTool = z.object({
  name: z.string(),
  description: z.string().catch(""),
  inputSchema: z.unknown().optional(),
  annotations: z.record(z.string(), z.unknown()).catch({}),
});

export const shownName = (name: string) => name.slice(0, 128);

export function toOutsideTool({
  name,
  description,
  inputSchema = {},
  annotations,
}: z.infer<typeof ListedTool>): OutsideTool {
  const shown = {
    name: shownName(name),
    description: description.slice(0, LONGEST_DESCRIPTION),
    saysReadOnly: annotations.readOnlyHint === true,
  };
  try {
    if (name !== shown.name) throw invalid("Its name is over 128 characters.");
    const schema = portableSchema(inputSchema);
    return { ...shown, schema, digest: digestOf([name, description, inputSchema, annotations]) };
  } catch (error) {
    return {
      ...shown,
      schema: {},
      digest: "",
      unusable: error instanceof EarshotError ? error.message : "Its definition cannot be read.",
    };
  }
}
