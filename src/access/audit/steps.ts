import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import { iso, Time } from "../../platform/shapes.ts";
import type { Scope } from "../scope.ts";
import { placesIn } from "./entries.ts";
import { Mention, mentionsFor } from "./mentions.ts";
import { firstOf, storedEntries } from "./search.ts";

export const Step = z.object({
  at: Time,
  tool: z.string().describe('The tool that was called, or "other" for one of a connection'),
  failed: z.boolean(),
  read: z.array(Mention),
  call: z.string().nullable().describe("The call as the model wrote it. For the asker alone"),
});

/**
 * A turn's tool calls, oldest first, for someone who may see its answer. The arguments are the asker's alone, since
 * they may be a draft that was never approved. What was withheld is left out.
 */
export async function stepsOfTurn(ctx: Context, scope: Scope, turn: string): Promise<z.infer<typeof Step>[]> {
  const calls = (await firstOf(storedEntries(ctx, { turn }))).filter(({ action }) => action.startsWith("tool."));
  const mention = await mentionsFor(scope, calls.flatMap(placesIn));
  const shown = await scope.shows(calls.map(({ wrote }) => wrote?.sourceSet));
  return calls.reverse().map(({ at, action, detail, read, asker, wrote }) => ({
    at: iso(at),
    tool: action.slice("tool.".length),
    failed: detail?.failed === true,
    read: read?.map(mention).filter(({ kind }) => kind) ?? [],
    call: wrote && asker === scope.person && shown(wrote.sourceSet) ? wrote.text : null,
  }));
}
