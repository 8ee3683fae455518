import { z } from "zod";
import { handlesOf } from "../../access/principals.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { Id, iso, Time } from "../../platform/shapes.ts";
import { Message, presentById } from "../../workspace/messages/present.ts";
import { withCitations } from "./citations.ts";
import { notesOf, type TurnRow } from "./store.ts";

export const ShownTurn = z.object({
  id: Id,
  agent: z.string(),
  asker: z.string(),
  conversation: Id,
  thread: Id.nullable(),
  message: Id.nullable().describe("The message that started it"),
  state: z.enum(["running", "waiting", "done", "failed"]),
  startedAt: Time,
  hidden: z.boolean().describe("It draws on something that the viewer cannot read"),
  text: z.string().describe("What it has written so far. Empty once it has ended"),
  progress: z.string().describe('What it is doing, such as "Searching"'),
  reply: Message.nullable(),
});
export type ShownTurn = z.infer<typeof ShownTurn>;

/** Applies Show. The turns' conversation must have been found through the same scope. */
export async function presentTurns(ctx: Context, scope: Scope, rows: readonly TurnRow[]): Promise<ShownTurn[]> {
  const [shown, handleOf, replies] = await Promise.all([
    scope.shows(rows.map((row) => row.source_set)),
    handlesOf(ctx, rows, "agent", "asker"),
    Promise.all(rows.map(({ reply }) => presentById(ctx, scope, reply))),
  ]);
  return rows.map((row, index) => {
    const { id, conversation, thread, message, state, draft } = row;
    const hidden = !shown(row.source_set);
    return {
      id,
      conversation,
      thread,
      message,
      state,
      hidden,
      agent: handleOf(row.agent),
      asker: handleOf(row.asker),
      startedAt: iso(row.started_at),
      text: hidden || !draft ? "" : withCitations(draft, notesOf(row).references).text,
      progress: hidden ? "" : row.progress,
      reply: replies[index] ?? null,
    };
  });
}
