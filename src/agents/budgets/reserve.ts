import { sql } from "kysely";
import type { Context } from "../../platform/context.ts";
import type { Tables } from "../../platform/database/database.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { newId } from "../../platform/ids.ts";
import { together } from "../../platform/together.ts";
import type { Model } from "../models/choose.ts";
import { promptTokens, type Tokens } from "../models/tokens.ts";
import { accountsOf, limitsOn, type Payer, today } from "./accounts.ts";
import { storedBudgets, toMicros, weightOf } from "./budgets.ts";
import { askForPrice, overBudget, warnOf } from "./notices.ts";
import { tariffOf } from "./prices.ts";
import { AMOUNTS, type Amounts } from "./tables.ts";

const WARNING_SHARE = 0.8;

const amounts = (of: (name: keyof Amounts) => number) =>
  Object.fromEntries(AMOUNTS.map((name) => [name, of(name)])) as Amounts;
const NOTHING = amounts(() => 0);

const each = (write: (name: string) => string) => sql.raw(AMOUNTS.map(write).join(", "));
const given = ($: Slots<Amounts>) => sql.join(AMOUNTS.map((name) => $[name]));

const add = prepared(
  (_, $: Slots<Amounts & { accounts: readonly string[] }>) => sql<
    Amounts & { account: string; warned_at_limit: number }
  >`
    insert into spending (account, ${each(String)}) select value, ${given($)} from json_each(${$.accounts}) where true
    on conflict (account) do update set ${each((name) => `${name} = spending.${name} + excluded.${name}`)}
    returning *`,
);

const record = prepared(
  (_, $: Slots<Tables["usage"]>) => sql`
    insert into usage (id, day, agent, asker, task, model, ${each(String)})
    values (${$.id}, ${$.day}, ${$.agent}, ${$.asker}, ${$.task}, ${$.model}, ${given($)})
    on conflict (id) do update set ${each((name) => `${name} = excluded.${name}`)}`,
);

export interface Reservation {
  /** Replaces the reservation with what the call used. */
  settle(used: Tokens, estimated: boolean): Promise<void>;
  /** For a call that the provider never took on. */
  release(): Promise<void>;
}

/**
 * Takes the most that a call can cost out of every budget, or refuses it. If the server dies before the call is
 * settled, that amount stands, as an estimate.
 */
export async function reserve(ctx: Context, model: Model, payer: Payer, most: Tokens): Promise<Reservation> {
  const { db } = ctx;
  const budgets = await storedBudgets.get(ctx);
  const tariff = await tariffOf(budgets, model);
  const call = {
    id: newId("call"),
    day: today(),
    agent: payer.agent ?? "",
    asker: payer.asker,
    task: payer.task,
    model: model.ref,
  };

  const costOf = (tokens: Tokens, estimated: boolean): Amounts => ({
    ...tariff(tokens),
    calls: 1,
    input: promptTokens(tokens),
    output: tokens.output,
    estimated: Number(estimated),
  });

  /** Changes what the call is charged, and tells how much of each limit is then used. */
  async function charge(from: Amounts, to: Amounts) {
    await (to.calls ? record(db, { ...call, ...to }) : db.deleteFrom("usage").where("id", "=", call.id).execute());
    const totals = await add(db, { ...amounts((name) => to[name] - from[name]), accounts: accountsOf(call) });
    return limitsOn(call, budgets, payer.limits).flatMap((limit) =>
      totals
        .filter(({ account }) => account === limit.account)
        .map((total) => ({
          limit,
          allowed: toMicros(limit.usd),
          used: weightOf(total),
          warnedAt: total.warned_at_limit,
        })),
    );
  }

  const [plain, cached] = [costOf(most, true), costOf({ ...most, input: 0, cacheWrite: most.input }, true)];
  const held = cached.micros > plain.micros ? cached : plain;
  await db.atomically(async () => {
    const over = (await charge(NOTHING, held)).find(({ used, allowed }) => used > allowed);
    if (over && weightOf(held) > 0) throw overBudget(over.limit, held.unpriced > 0);
  });

  return {
    settle: (tokens, estimated) =>
      db.atomically(async () => {
        const cost = costOf(tokens, estimated);
        const [limits] = await together([charge(held, cost), cost.unpriced && askForPrice(ctx, model.ref)]);
        for (const { limit, allowed, used, warnedAt } of limits) {
          if (limit.kind === "task" || used < allowed * WARNING_SHARE || warnedAt === allowed) continue;
          await db
            .updateTable("spending")
            .set({ warned_at_limit: allowed })
            .where("account", "=", limit.account)
            .execute();
          await warnOf(ctx, limit, payer);
        }
      }),
    release: () => db.atomically(async () => void (await charge(held, NOTHING))),
  };
}
