import { z } from "zod";
import { eligibleOwners, needToOwn, stillStands } from "../../access/approvers.ts";
import { accessPrincipal } from "../../access/directory.ts";
import { type Call, operation } from "../../access/operation.ts";
import { isOwn } from "../../access/ownership.ts";
import { principalsById } from "../../access/principals.ts";
import { conflict, forbidden, invalid, NotFound } from "../../platform/errors.ts";
import { HandleRef, Id } from "../../platform/shapes.ts";
import { refreshMessage } from "../../workspace/messages/change.ts";
import { accessMessage } from "../../workspace/messages/message.ts";
import { reviseNotices } from "../../workspace/notifications/notify.ts";
import {
  ApprovalState,
  approvalFlagged,
  approvalRow,
  type Details,
  footingOf,
  record,
  review,
  settle,
  tellOwner,
} from "./approvals.ts";
import { OwnApproval, presentAllToOwner, presentToOwner } from "./present.ts";

const OneApproval = z.object({ approval: OwnApproval });

/** Someone who sees the card is told that it is not theirs. To anyone else it does not exist. */
async function ownApproval({ ctx, me, scope }: Call, id: string) {
  const row = await approvalRow(ctx, id);
  if (!isOwn(me, row.owner)) {
    const { message } = await accessMessage(ctx, scope, row.message);
    if (!(await scope.showsOne(message.sourceSet))) throw new NotFound();
  }
  needToOwn(me, row.owner);
  return row;
}

const list = operation({
  name: "approvals.list",
  description: "The caller's own approvals: all that wait, then the latest that were settled.",
  who: "person",
  input: z.strictObject({ state: ApprovalState.optional() }),
  output: z.object({ approvals: z.array(OwnApproval) }),
  async run({ ctx, me, scope }, { state }) {
    const mine = ctx.db.selectFrom("approvals").selectAll().where("owner", "=", me.id).orderBy("created_at", "desc");
    const rows = state
      ? await mine.where("state", "=", state).limit(500).execute()
      : [
          ...(await mine.where("state", "=", "flagged").limit(500).execute()),
          ...(await mine.where("state", "!=", "flagged").limit(50).execute()),
        ];
    return { approvals: await presentAllToOwner(ctx, scope, rows) };
  },
});

const get = operation({
  name: "approvals.get",
  description: "One of the caller's own approvals, with its details and the others who could take it over.",
  who: "person",
  input: z.strictObject({ approval: Id }),
  output: OneApproval.extend({ others: z.array(z.string()) }),
  async run(call, { approval }) {
    const { ctx, me, scope } = call;
    const row = await ownApproval(call, approval);
    const eligible = row.state === "flagged" ? await eligibleOwners(ctx, footingOf(row)) : [];
    const others = [...(await principalsById(ctx, eligible)).values()].filter(({ id }) => id !== me.id);
    return { approval: await presentToOwner(ctx, scope, row), others: others.map(({ handle }) => handle).sort() };
  },
});

const resolve = operation({
  name: "approvals.resolve",
  description:
    "Approves or declines the frozen action. For its owner alone. A second answer gets the standing outcome.",
  who: "person",
  writes: true,
  // Not strict: whatever else a client sends, such as other arguments, is ignored.
  input: z.object({
    approval: Id,
    verdict: z.enum(["approve", "decline"]),
    coverThread: z
      .boolean()
      .default(false)
      .describe("Lets this share cover the same destination for the rest of its thread"),
  }),
  output: OneApproval,
  async run(call, { approval, verdict, coverThread }) {
    const { ctx, me, scope } = call;
    const { details } = await review(ctx, await ownApproval(call, approval));
    if (coverThread && !(JSON.parse(details) as Details).canCoverThread)
      throw invalid("This approval cannot cover its thread.");
    const outcome = {
      state: "resolved",
      verdict: verdict === "approve" ? "approved" : "declined",
      covers_thread: Number(coverThread),
    } as const;
    return { approval: await presentToOwner(ctx, scope, await settle(ctx, approval, outcome, me.id)) };
  },
});

const handOver = operation({
  name: "approvals.handOver",
  description: "Makes someone else who qualifies the owner of an approval.",
  who: "person",
  writes: true,
  input: z.strictObject({ approval: Id, to: HandleRef }),
  output: z.object({ owner: z.string() }),
  async run(call, { approval, to }) {
    const { ctx, me } = call;
    const row = await ownApproval(call, approval);
    const heir = await accessPrincipal(ctx, me, to, ["person"]);
    if (row.state !== "flagged") throw conflict(`This approval is already ${row.state}.`);
    if (!(await stillStands(ctx, footingOf(row), heir.id))) {
      throw forbidden(`@${heir.handle} is not among those who may approve this, or cannot read what it draws on.`);
    }
    const handed = { ...row, owner: heir.id };
    await ctx.db.updateTable("approvals").set({ owner: heir.id }).where("id", "=", row.id).execute();
    await record(ctx, handed, "approval.handed_over", me.id);
    await reviseNotices(ctx, row.id, null);
    await approvalFlagged.emit(ctx, { approval: row.id }, { people: [me.id] });
    await tellOwner(ctx, handed);
    await refreshMessage(ctx, row.message);
    return { owner: heir.handle };
  },
});

export const approvalOperations = [list, get, resolve, handOver] as const;
