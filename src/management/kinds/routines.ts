import { mayReassign } from "../../access/ownership.ts";
import type { Place } from "../../access/places.ts";
import { saveSources } from "../../access/sources.ts";
import { type Agent, isWorking, principalOf } from "../../agents/definitions/agents.ts";
import { visibleDefinition } from "../../agents/definitions/present.ts";
import { callsThatWait } from "../../agents/routines/present.ts";
import { OBSTACLES, obstacleTo, routineInScope, timingOf } from "../../agents/routines/routines.ts";
import { deleteRoutine, resumed, startRun, storeRoutine } from "../../agents/routines/runs.ts";
import { firstDue, inWords } from "../../agents/routines/schedule.ts";
import type { Routine } from "../../agents/routines/tables.ts";
import type { Context } from "../../platform/context.ts";
import { forbidden, invalid } from "../../platform/errors.ts";
import { newId } from "../../platform/ids.ts";
import { accessConversation, labelOf, openDm } from "../../workspace/conversations/conversations.ts";
import { type Call, chatOf } from "../call.ts";
import type { ItemOf } from "../changes/items.ts";
import type { Plan, Planner } from "../changes/plan.ts";
import { editableAgent } from "../editable.ts";
import { needRevision, refusal } from "../refusals.ts";
import { accessChannel } from "./channels.ts";

const MOST_ACTIVE = { here: 20, overall: 10_000 };

async function accessRoutine(call: Call, item: { routineId: string; channelId?: string; expectedVersion?: number }) {
  const { ctx, scope } = call;
  const routine = await routineInScope(ctx, scope, item.routineId);
  if (!routine || (item.channelId && (await accessConversation(scope, item.channelId)).id !== routine.conversation))
    throw refusal("not_found", "routineId: There is no such routine there. inspect_routines lists them.");
  const agent = await editableAgent(call, routine.agent);
  needRevision("The routine's version", routine.version, item.expectedVersion ?? routine.version);
  return { routine, agent, place: await scope.access(routine.conversation) };
}

async function needToRun(ctx: Context, routine: Parameters<typeof obstacleTo>[1]) {
  const obstacle = await obstacleTo(ctx, routine);
  if (obstacle) throw refusal("schedule_authority_missing", `The routine cannot run: ${OBSTACLES[obstacle]}.`);
}

async function activate(ctx: Context, routine: Routine) {
  const others = ctx.db
    .selectFrom("routines")
    .select(({ fn }) => fn.countAll<number>().as("count"))
    .where("state", "=", "active")
    .where("id", "!=", routine.id);
  for (const [where, query] of [
    ["here", others.where("conversation", "=", routine.conversation)],
    ["overall", others],
  ] as const) {
    if (Number((await query.executeTakeFirst())?.count) >= MOST_ACTIVE[where])
      throw invalid(`At most ${MOST_ACTIVE[where]} routines can be active ${where}. Pause or delete one first.`);
  }
  await storeRoutine(ctx, routine);
}

const shown = (routine: Routine) => {
  const { name, description, task: taskText, output_policy: outputPolicy, state, agent: agentId } = routine;
  return { agentId, name, description, taskText, ...timingOf(routine), outputPolicy, state };
};
const changedTo = ({ id }: Routine, revision: number) => ({ changed: [{ kind: "routine", id, revision }] });

/** Where a new routine posts. Undefined stands for the requester's DM with the agent, which may not exist yet. */
async function placeFor(
  call: Call,
  agent: Agent,
  { channelId, destination }: ItemOf<"save_routine">,
): Promise<Place | undefined> {
  const chat = chatOf(call);
  if (destination && !chat)
    throw invalid("destination: It names the current thread, so it is for chat. Give channelId.");
  const here = chat && (await call.scope.access(chat.conversation));
  if (destination || !channelId) return here?.kind !== "dm" || chat?.agent === agent.id ? here : undefined;
  return accessChannel(call, channelId);
}

export const saveRoutine: Planner<"save_routine"> = async (call, item) => {
  const { ctx, me } = call;
  const { routineId, name, description, taskText, schedule, timezone, outputPolicy } = item;
  const agent = await editableAgent(call, item.agentId);
  const existing = routineId ? await accessRoutine(call, { ...item, routineId }) : undefined;
  const old = existing?.routine;
  if (old && old.agent !== agent.id) throw invalid("agentId: The routine belongs to another agent.");
  const place = existing?.place ?? (await placeFor(call, agent, item));
  if (place) await needToRun(ctx, { agent: agent.id, conversation: place.id, sponsor: me.id, source_set: null });

  const due_at = firstDue(item, Date.now());
  const fields = {
    name,
    description,
    task: taskText,
    schedule: JSON.stringify(schedule),
    timezone,
    output_policy: outputPolicy,
  };
  // A pause that a person chose outlasts an edit. One that the server made ends with it: that is a take-over.
  const state = old && !old.paused_for && old.state !== "completed" ? old.state : "active";
  const when = await inWords(item, due_at);
  return {
    target: old?.id ?? "new",
    summary: `Have @${agent.handle} run "${name}" in ${place ? labelOf(place) : "your DM"}: ${when}`,
    before: old ? shown(old) : null,
    after: { agentId: agent.id, name, description, taskText, schedule, timezone, outputPolicy, state },
    writesTo: { reach: "earshot", place: place?.id ?? chatOf(call)?.conversation ?? "" },
    async run(sources) {
      const routine: Routine = {
        id: old?.id ?? newId("routine"),
        conversation: place?.id ?? (await openDm(ctx, [me, principalOf(agent)], me.id)),
        thread: old?.thread ?? (item.destination && !old ? (chatOf(call)?.thread ?? null) : null),
        ...fields,
        agent: agent.id,
        sponsor: me.id,
        state,
        paused_for: null,
        due_at,
        unreviewed: 0,
        version: (old?.version ?? 0) + 1,
        // An edit that leaves a model's words in place leaves their sources too.
        source_set: sources.length ? await saveSources(ctx, sources) : old?.task === taskText ? old.source_set : null,
        last_reply: old?.last_reply ?? null,
      };
      if (!place) await needToRun(ctx, routine);
      await (state === "active" ? activate(ctx, routine) : storeRoutine(ctx, routine));
      const waits = callsThatWait(await visibleDefinition(call, agent));
      const warning = `${when}. A run waits for your approval before ${waits.join(", or ")}.`;
      return { ...changedTo(routine, routine.version), warning };
    },
  };
};

const planFor = (routine: Routine, verb: string, after: object | null, write: () => Promise<unknown>): Plan => ({
  target: routine.id,
  summary: `${verb} the routine "${routine.name}"`,
  before: shown(routine),
  after: after && { ...shown(routine), ...after },
  run: () => write().then(() => changedTo(routine, routine.version + Number(verb !== "Run"))),
});

export const controlRoutine: Planner<"control_routine"> = async (call, item) => {
  const { ctx } = call;
  const { routine } = await accessRoutine(call, item);
  if (routine.state === "completed") throw invalid("action: The routine has had its one run. Save it with a new time.");
  if (item.action === "resume") {
    await needToRun(ctx, routine);
    return planFor(routine, "Resume", { state: "active" }, () => activate(ctx, resumed(routine)));
  }
  const [verb, state] = item.action === "pause" ? (["Pause", "paused"] as const) : (["Disable", "disabled"] as const);
  return planFor(routine, verb, { state }, () =>
    storeRoutine(ctx, { ...routine, state, paused_for: null, version: routine.version + 1 }),
  );
};

export const runRoutine: Planner<"run_routine"> = async (call, item) => {
  const { routine } = await accessRoutine(call, item);
  if (routine.state === "disabled") throw invalid("routineId: The routine is disabled. Resume it first.");
  await needToRun(call.ctx, { ...routine, sponsor: call.me.id });
  return planFor(routine, "Run", {}, () => startRun(call.ctx, routine, call.me.id));
};

export const removeRoutine: Planner<"delete_routine"> = async (call, item) => {
  const { routine } = await accessRoutine(call, item);
  return planFor(routine, "Delete", null, () => deleteRoutine(call.ctx, routine));
};

export const reassignRoutine: Planner<"reassign_routine_agent"> = async (call, item) => {
  const { ctx, me } = call;
  const { routine, place } = await accessRoutine(call, item);
  const chat = chatOf(call);
  if (!chat || !mayReassign(me, place, routine.sponsor, chat.conversation))
    throw forbidden("Only a DM routine's owner can give it to another agent, by asking in that DM.");
  const agent = await editableAgent({ ...call, origin: { ...chat, selfOnly: false } }, item.agentId);
  if (!isWorking(agent)) throw refusal("schedule_authority_missing", `@${agent.handle} is switched off.`);
  return planFor(routine, `Give to @${agent.handle}`, { agentId: agent.id }, async () => {
    const conversation = await openDm(ctx, [me, principalOf(agent)], me.id);
    const moved = { agent: agent.id, conversation, thread: null, last_reply: null, unreviewed: 0 };
    await storeRoutine(ctx, { ...routine, ...moved, version: routine.version + 1 });
  });
};
