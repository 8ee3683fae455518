import { WORKSPACE } from "../../access/places.ts";
import { EarshotError } from "../../platform/errors.ts";
import { together } from "../../platform/together.ts";
import { type ApprovalRow, approvalsFor } from "../approvals/approvals.ts";
import { type ToolCall, WAITING } from "../tools/tool.ts";
import type { Turn } from "../turns/turn.ts";
import type { Action, Authority } from "./action.ts";
import { clear, notRun } from "./clearance.ts";
import { beginEffect, type Effect, effectCalled, endEffect } from "./effects.ts";

const UNKNOWN = "It was sent, but whether it took effect is unknown. It will not be tried again: ask someone to check.";

type Outcome = Pick<Effect, "place" | "state" | "result">;

/** The one way for a turn to have a side effect: Act, Send, approval, execution and audit. */
export async function takeAction<Input, Args>(turn: Turn, call: ToolCall, action: Action<Input, Args>, input: Input) {
  const { db } = turn.ctx;
  const id = call.key;

  function end(place: string, state: Effect["state"], value: unknown): Promise<Outcome> {
    return db.atomically(async () => {
      const result = JSON.stringify(value);
      await endEffect(db, { id, state, result });
      await turn.audit({ action: `action.${state}`, detail: { action: action.name, class: action.class } });
      return { place, state, result };
    });
  }

  const [[earlier], approvals] = await Promise.all([effectCalled(db, { id }), approvalsFor(db, { subject: id })]);
  if (earlier)
    return outcomeOf(turn, earlier.state === "running" ? await end(earlier.place, "unknown", UNKNOWN) : earlier);

  if (approvals.some(({ state }) => state === "flagged")) return WAITING;
  for (const approval of approvals) refuseUnlessApproved(approval);

  const plan = await action.plan(turn, input);
  if (plan.place.id !== WORKSPACE) await turn.open(plan.place);

  const begun = await db.atomically(async (): Promise<Outcome | Authority | undefined> => {
    // Saving fails the transaction, so a turn that was stopped does nothing more.
    const [, leave] = await together([turn.save(), clear(turn, call, action.class, plan, approvals)]);
    if (!leave) return;
    const { owner, sourceSet, ...detail } = leave;
    await beginEffect(db, { id, turn: turn.id, action: action.name, place: plan.place.id, at: Date.now() });
    await turn.audit({
      action: "action.started",
      by: owner,
      detail: { ...detail, action: action.name, class: action.class, target: plan.place.id },
    });
    const authority = { turn, owner, sourceSet, key: id };
    return action.external ? authority : end(plan.place.id, "done", await action.run(plan.args, authority));
  });
  if (!begun) return WAITING;
  if ("state" in begun) return outcomeOf(turn, begun);

  const [state, result] = await action.run(plan.args, begun).then(
    (result) => ["done", result] as const,
    (error) => (error instanceof EarshotError ? (["failed", error.message] as const) : (["unknown", UNKNOWN] as const)),
  );
  return outcomeOf(turn, await end(plan.place.id, state, result));
}

function refuseUnlessApproved({ state, verdict, expires_at }: ApprovalRow) {
  if (verdict === "declined") throw notRun("Its owner declined it. Do not ask again.");
  if (state === "moot") throw notRun("Its approval is moot: the target, the grant or someone's access is gone.");
  if (state === "expired" || expires_at <= Date.now())
    throw notRun('Its approval expired. The asker can press "Ask again".');
}

/** A result is read within the turn's scope as it is now, like anything else. */
async function outcomeOf(turn: Turn, { state, place, result }: Outcome): Promise<string | object> {
  if (state === "unknown") {
    turn.notice("The outcome of one action is unknown. It was not tried again.");
    throw new EarshotError("outcome_unknown", UNKNOWN);
  }
  const readable = place === WORKSPACE || (await turn.read([{ place }])).length > 0;
  const value = readable
    ? JSON.parse(result ?? "null")
    : `It ${state === "done" ? "ran" : "failed"}, but its result cannot be read here.`;
  if (state === "failed") throw new EarshotError("action_failed", value);
  return value;
}
