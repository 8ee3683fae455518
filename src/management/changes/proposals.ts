import { type Selectable, sql } from "kysely";
import { mayContinue } from "../../access/ownership.ts";
import type { Context } from "../../platform/context.ts";
import type { Tables } from "../../platform/database/database.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { digestOf } from "../../platform/digest.ts";
import { newId } from "../../platform/ids.ts";
import { type Call, keyOf } from "../call.ts";
import { refusal } from "../refusals.ts";
import { type Batch, saveBatch } from "./batches.ts";
import type { Judged } from "./judge.ts";
import { type Preview, previewOf } from "./preview.ts";

export type Proposal = Selectable<Tables["proposals"]>;

const byId = prepared((db, $: Slots<{ id: string }>) => db.selectFrom("proposals").selectAll().where("id", "=", $.id));
const insert = prepared((db, { id, batch, person, origin, state, digest, basis, through, preview }: Slots<Proposal>) =>
  db.insertInto("proposals").values({ id, batch, person, origin, state, digest, basis, through, preview }),
);
const supersede = prepared((db, $: Slots<Pick<Proposal, "person" | "origin">>) =>
  db
    .updateTable("proposals")
    .set({ state: "stale" })
    .where("person", "=", $.person)
    .where("origin", "=", $.origin)
    .where("state", "=", sql.lit("pending" as const)),
);
const move = prepared((db, $: Slots<{ id: string; from: Proposal["state"]; to: Proposal["state"] }>) =>
  db.updateTable("proposals").set({ state: $.to }).where("id", "=", $.id).where("state", "=", $.from).returning("id"),
);

export const proposalById = async ({ db }: Context, id: string) => (await byId(db, { id }))[0];
export const previewIn = ({ preview }: Proposal): Preview => JSON.parse(preview);
export const basisOf = (judged: readonly Judged[]) => digestOf(judged.map(({ before, shares }) => [before, shares]));

/** Whether it was still in the state `from`. */
export const moveProposal = async ({ db }: Context, id: string, from: Proposal["state"], to: Proposal["state"]) =>
  (await move(db, { id, from, to })).length > 0;

/** Halts a batch at its next items, until the requester confirms them. It supersedes their last proposal. */
export async function park(call: Call, batch: Batch, judged: readonly Judged[], id = newId("proposal")) {
  const [first] = judged;
  if (!first) throw new Error("A proposal needs an item");
  const { item, reason, target } = first;
  batch.progress.waiting = {
    itemId: item.itemId,
    operationKind: item.kind,
    disposition: "confirmation_required",
    reason,
    proposalId: id,
    warning: `${reason}:${item.kind}:${target}`,
  };
  const proposal: Proposal = {
    id,
    batch: batch.id,
    person: call.me.id,
    origin: keyOf(call.origin),
    state: "pending",
    digest: digestOf(batch.items),
    basis: basisOf(judged),
    through: batch.progress.outcomes.length + judged.length,
    preview: JSON.stringify(previewOf(judged)),
  };
  await saveBatch(call.ctx, batch);
  await supersede(call.ctx.db, proposal);
  await insert(call.ctx.db, proposal);
}

export async function accessProposal(
  { ctx, me, origin }: Pick<Call, "ctx" | "me" | "origin">,
  id: string,
): Promise<Proposal> {
  const proposal = await proposalById(ctx, id);
  if (!proposal)
    throw refusal("proposal_not_found", "proposalId: There is no such proposal. Propose the change again.");
  if (!mayContinue(me, keyOf(origin), proposal))
    throw refusal(
      "proposal_binding_mismatch",
      "A proposal is confirmed by whoever asked for it, from where they asked.",
    );
  return proposal;
}
