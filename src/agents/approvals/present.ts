import { z } from "zod";
import { handlesOf } from "../../access/principals.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { Id, iso, Time } from "../../platform/shapes.ts";
import { cardKind } from "../../workspace/messages/cards.ts";
import {
  ApprovalClass,
  type ApprovalRow,
  ApprovalState,
  approvalRow,
  Details,
  footingOf,
  Verdict,
} from "./approvals.ts";

const RoomCard = z.object({
  id: Id,
  class: ApprovalClass,
  state: ApprovalState,
  verdict: Verdict.nullable(),
  owner: z.string(),
  asker: z.string(),
  agent: z.string(),
  turn: Id.nullable(),
  createdAt: Time,
  expiresAt: Time,
});

/** What the room may know: that something waits, and for whom. */
export const roomCard = async (ctx: Context, row: ApprovalRow) =>
  cardOf(row, await handlesOf(ctx, [row], "owner", "asker", "agent"));

function cardOf(row: ApprovalRow, handleOf: (id: string) => string): z.infer<typeof RoomCard> {
  const { id, state, verdict, turn } = row;
  return {
    id,
    class: row.class,
    state,
    verdict,
    owner: handleOf(row.owner),
    asker: handleOf(row.asker),
    agent: handleOf(row.agent),
    turn,
    createdAt: iso(row.created_at),
    expiresAt: iso(row.expires_at),
  };
}

export const OwnApproval = RoomCard.extend({
  details: Details.nullable().describe("Null if the caller can no longer read what it draws on"),
  message: Id.nullable().describe("The message with its card, if the caller is in that conversation"),
  canHandOver: z.boolean(),
});
type OwnApproval = z.infer<typeof OwnApproval>;

/** For their owner alone. */
export async function presentAllToOwner(ctx: Context, scope: Scope, rows: readonly ApprovalRow[]) {
  const drawnOn = (row: ApprovalRow) => [footingOf(row).place, ...footingOf(row).sources];
  const [readable, handleOf] = await Promise.all([
    scope.covers(rows.flatMap((row) => [row.conversation, ...drawnOn(row)])),
    handlesOf(ctx, rows, "owner", "asker", "agent"),
  ]);
  return rows.map(
    (row): OwnApproval => ({
      ...cardOf(row, handleOf),
      details: drawnOn(row).every((source) => readable.has(source)) ? JSON.parse(row.details) : null,
      message: readable.has(row.conversation) ? row.message : null,
      canHandOver: row.state === "flagged" && footingOf(row).approvers !== undefined,
    }),
  );
}

export const presentToOwner = async (ctx: Context, scope: Scope, row: ApprovalRow) =>
  (await presentAllToOwner(ctx, scope, [row]))[0] as OwnApproval;

export const approvalCard = cardKind({
  kind: "approval",
  lasting: true,
  async present(ctx, _scope, id) {
    const row = await approvalRow(ctx, id);
    return { ...(await roomCard(ctx, row)), title: row.title };
  },
  describe: ({ title, owner, state, verdict }) => `Approval by @${owner}: ${title}. It is ${verdict ?? state}.`,
});
