import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { needToEdit } from "../../access/ownership.ts";
import { NotFound } from "../../platform/errors.ts";
import { HandleRef, Id, iso, Time, Timezone } from "../../platform/shapes.ts";
import { accessEditedAgent, agentById } from "../definitions/agents.ts";
import { visibleDefinition } from "../definitions/present.ts";
import { callsThatWait, presentRoutines, ShownRoutine } from "./present.ts";
import { routineInScope, selectRoutines } from "./routines.ts";
import { dueTimes, firstDue, inWords, localTime, Schedule } from "./schedule.ts";

const RUNS_SHOWN_AHEAD = 3;

const list = operation({
  name: "routines.list",
  description: "An agent's routines in the conversations that the caller can read. For its editors.",
  who: "member",
  input: z.strictObject({ agent: HandleRef }),
  output: z.object({ routines: z.array(ShownRoutine) }),
  async run({ ctx, me, scope }, input) {
    const agent = await accessEditedAgent(ctx, me, input.agent);
    const routines = await selectRoutines(ctx).where("agent", "=", agent.id).orderBy("name").execute();
    return { routines: await presentRoutines(ctx, scope, routines) };
  },
});

const preview = operation({
  name: "routines.preview",
  description: "A schedule in plain words, its next runs, and the calls at which this agent's runs would wait.",
  who: "member",
  input: z.strictObject({ agent: HandleRef, schedule: Schedule, timezone: Timezone }),
  output: z.object({ inWords: z.string(), nextRuns: z.array(z.string()), waitsFor: z.array(z.string()) }),
  async run({ ctx, me, scope }, { agent: handle, ...timing }) {
    const agent = await accessEditedAgent(ctx, me, handle);
    const now = Date.now();
    return {
      inWords: await inWords(timing, firstDue(timing, now)),
      nextRuns: dueTimes(timing, now, RUNS_SHOWN_AHEAD).map((time) => localTime(time, timing.timezone)),
      waitsFor: callsThatWait(await visibleDefinition({ ctx, scope }, agent)),
    };
  },
});

const Run = z.object({
  id: Id,
  at: Time,
  outcome: z.enum(["running", "waiting", "posted", "unchanged", "failed", "missed"]),
  missed: z.number().describe("How many due times passed while the server was down"),
  manual: z.boolean(),
  reply: Id.nullable(),
});

const runs = operation({
  name: "routines.runs",
  description: "A routine's latest runs, newest first. For its agent's editors.",
  who: "member",
  input: z.strictObject({ routine: Id }),
  output: z.object({ runs: z.array(Run) }),
  async run({ ctx, me, scope }, input) {
    const routine = await routineInScope(ctx, scope, input.routine);
    if (!routine) throw new NotFound();
    needToEdit(me, await agentById(ctx, routine.agent));
    const rows = await ctx.db
      .selectFrom("routine_runs as r")
      .leftJoin("turns as t", "t.id", "r.turn")
      .select(["r.id", "r.at", "r.manual", "r.missed", "t.state", "t.reply"])
      .where("r.routine", "=", routine.id)
      .orderBy("r.at", "desc")
      .execute();
    return {
      runs: rows.map(
        ({ state, at, manual, ...run }): z.infer<typeof Run> => ({
          ...run,
          at: iso(at),
          manual: manual === 1,
          outcome: state === "done" ? (run.reply ? "posted" : "unchanged") : (state ?? "missed"),
        }),
      ),
    };
  },
});

export const routineOperations = [list, preview, runs] as const;
