import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { accessEditedAgent } from "../../agents/definitions/agents.ts";
import { BLANK, type Definition } from "../../agents/definitions/definition.ts";
import { definitionsSeenBy } from "../../agents/definitions/present.ts";
import { HandleRef, Id, iso, Time } from "../../platform/shapes.ts";
import { forReading } from "../kinds/patches.ts";

const PAGE = 10;

const Revision = z.object({
  revision: z.number(),
  at: Time,
  by: z.string().nullable().describe("A handle, or null for the operator"),
  door: z.string(),
  changes: z.array(z.object({ field: z.string(), before: z.unknown(), after: z.unknown() })),
  undo: Id.nullable().describe("The operationId with which the caller can undo it"),
});

export const agentHistory = operation({
  name: "agents.history",
  description:
    "An agent's revisions, newest first: what changed, who changed it and through which door. For its editors.",
  who: "member",
  input: z.strictObject({ agent: HandleRef, before: z.int32().min(1).optional().describe("A revision") }),
  output: z.object({ revisions: z.array(Revision), next: z.number().nullable() }),
  async run({ ctx, me, scope }, input) {
    const agent = await accessEditedAgent(ctx, me, input.agent);
    const rows = await ctx.db
      .selectFrom("agent_revisions as r")
      .leftJoin("principals as p", "p.id", "r.author")
      .select(["r.revision", "r.definition", "r.door", "r.at", "p.handle"])
      .where("r.agent", "=", agent.id)
      .where("r.revision", "<", input.before ?? agent.revision + 1)
      .orderBy("r.revision", "desc")
      .limit(PAGE + 1)
      .execute();
    const undoable = await ctx.db
      .selectFrom("batches")
      .select("id")
      .where("made", "=", `agent:${agent.id}:${agent.revision}`)
      .where("person", "=", me.id)
      .executeTakeFirst();

    const versions = rows.map(({ definition }) => ({ ...agent, ...JSON.parse(definition) }));
    const seen = versions.map(await definitionsSeenBy({ ctx, scope }, versions));
    const revisions = [];
    for (const [index, { revision, door, at, handle }] of rows.slice(0, PAGE).entries()) {
      const [newer = BLANK, older = { ...BLANK, name: "" }] = seen.slice(index);
      const [before, after] = [await forReading(scope, older, newer), await forReading(scope, newer, older)];
      const changes = (Object.keys(after) as (keyof Definition)[])
        .filter((field) => !isDeepStrictEqual(before[field], after[field]))
        .map((field) => ({ field, before: before[field], after: after[field] }));
      const undo = revision === agent.revision ? (undoable?.id ?? null) : null;
      revisions.push({ revision, at: iso(at), by: handle, door, changes, undo });
    }
    return { revisions, next: rows.length > PAGE ? (revisions.at(-1)?.revision ?? null) : null };
  },
});
