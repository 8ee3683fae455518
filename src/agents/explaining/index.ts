import { z } from "zod";
import { Step, stepsOfTurn } from "../../access/audit/steps.ts";
import { Level } from "../../access/levels.ts";
import { operation } from "../../access/operation.ts";
import { mayAsk } from "../../access/ownership.ts";
import { PLACE_KINDS, type Place, WORKSPACE } from "../../access/places.ts";
import { sourcesIn } from "../../access/sources.ts";
import { agentsIn, usableIn } from "../../access/usable.ts";
import { NotFound } from "../../platform/errors.ts";
import { feature } from "../../platform/feature.ts";
import { Next } from "../../platform/pages.ts";
import { Cursor, HandleRef, Id, iso, Time } from "../../platform/shapes.ts";
import { accessConversation, ConversationRef } from "../../workspace/conversations/conversations.ts";
import { Usage, usageOf } from "../budgets/usage.ts";
import { agentsById, isWorking } from "../definitions/agents.ts";
import { notesOf, turnRow } from "../turns/store.ts";

const Places = z.array(z.object({ id: Id, kind: z.enum(PLACE_KINDS), name: z.string(), level: Level }));

const listed = (places: Place[]) =>
  places
    .filter(({ id }) => id !== WORKSPACE)
    .map(({ id, kind, name, level }) => ({ id, kind, name, level }))
    .sort((a, b) => a.name.localeCompare(b.name));

const usable = operation({
  name: "conversations.usable",
  description: "The agents that answer in a conversation, and those of the caller's places that one can use there.",
  who: "person",
  input: z.strictObject({ conversation: ConversationRef, agent: HandleRef.optional(), after: Cursor.optional() }),
  output: z.object({ agents: z.array(z.string()), agent: z.string().nullable(), places: Places, next: Next }),
  async run({ ctx, me, scope }, input) {
    const conversation = await accessConversation(scope, input.conversation);
    const agents = (await agentsById(ctx, await agentsIn(ctx, me, conversation)))
      .filter((agent) => isWorking(agent) && mayAsk(agent, me.id, conversation.id))
      // The built-in agent manages the others, so it is seldom the one that is meant.
      .sort(
        (a, b) => Number(a.handle === "earshot") - Number(b.handle === "earshot") || a.handle.localeCompare(b.handle),
      );
    const agent = input.agent ? agents.find(({ handle }) => handle === input.agent) : agents[0];
    if (input.agent && !agent) throw new NotFound();
    const { places = [], next = null } = agent ? await usableIn(ctx, me, conversation, agent.id, input.after) : {};
    return {
      agents: agents.map(({ handle }) => handle),
      agent: agent?.handle ?? null,
      places: listed(places),
      next,
    };
  },
});

const Making = z.object({
  sources: Places,
  steps: z.array(Step),
  model: z.string().nullable().describe("The last one that it called. Null if it called none"),
  runtime: z.boolean().describe("It ran on its operator's own machine"),
  usage: Usage.describe("Of its whole task, which hand-offs share"),
  startedAt: Time,
  endedAt: Time.nullable(),
});

const explain = operation({
  name: "turns.explain",
  description: "How an answer was made: its sources, steps, model, cost and time.",
  who: "person",
  input: z.strictObject({ turn: Id }),
  output: z.object({ making: Making.nullable().describe("Null if it draws on something that the caller cannot read") }),
  async run({ ctx, scope }, { turn }) {
    const row = await turnRow(ctx, turn);
    await scope.access(row.conversation);
    // Steps first: a running turn may take another, and its sources must be checked as they are after that.
    const steps = await stepsOfTurn(ctx, scope, turn);
    const latest = await turnRow(ctx, turn);
    if (!(await scope.showsOne(latest.source_set))) return { making: null };
    const { model = null, runtime = false } = notesOf(latest);
    return {
      making: {
        steps,
        model,
        runtime,
        sources: listed(await scope.find(await sourcesIn(ctx, latest.source_set))),
        usage: await usageOf(ctx, row.task),
        startedAt: iso(row.started_at),
        endedAt: latest.ended_at === null ? null : iso(latest.ended_at),
      },
    };
  },
});

/** The rules made visible: what an agent can use in a conversation, and what it did use. */
export const explaining = feature({ operations: [usable, explain] });
