import type { Call } from "../call.ts";
import { PLANNERS } from "../kinds/index.ts";
import type { Batch } from "./batches.ts";
import type { Item } from "./items.ts";
import type { Plan } from "./plan.ts";
import { needsConfirming, needsSharing, needToBeA, POLICY, type Reason } from "./policy.ts";

export interface Judged extends Plan {
  item: Item;
  reason: Reason;
  /** Its text would reach people who cannot read the turn's sources. */
  shares: boolean;
}

/** Sorts an item into immediate or to be confirmed, by its reason. One that is denied throws. */
export async function judge(
  call: Call,
  item: Item,
  { ordered, composed }: Partial<Batch["progress"]>,
): Promise<Judged> {
  const [who, usual] = POLICY[item.kind];
  needToBeA(call, who);
  const plan = await PLANNERS[item.kind](call, item as never);
  const shares = !composed && (await needsSharing(call, plan));
  const reason = ordered && plan.reason === "skill_change" ? "explicit_reversible_change" : (plan.reason ?? usual);
  return { ...plan, item, shares, reason: shares && !needsConfirming(reason) ? "share" : reason };
}

class Rehearsed {
  readonly judged: Judged[];

  constructor(judged: Judged[]) {
    this.judged = judged;
  }
}

/**
 * Judges items in order, each as it would find things after those before it. To do that it runs them in a
 * transaction that it then throws away, so it must not be called inside another.
 */
export async function rehearse(call: Call, items: readonly Item[], progress: Batch["progress"]): Promise<Judged[]> {
  const [first, second] = items;
  if (first && !second) return [await judge(call, first, progress)];
  return call.ctx.db
    .atomically(async () => {
      const all: Judged[] = [];
      for (const item of items) {
        const judged = await judge(call, item, progress);
        await judged.run([]);
        all.push(judged);
      }
      throw new Rehearsed(all);
    })
    .catch((thrown) => {
      if (thrown instanceof Rehearsed) return thrown.judged;
      throw thrown;
    });
}
