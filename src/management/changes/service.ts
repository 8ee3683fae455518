import { isOwn } from "../../access/ownership.ts";
import { digestOf } from "../../platform/digest.ts";
import { EarshotError, forbidden } from "../../platform/errors.ts";
import { newId } from "../../platform/ids.ts";
import type { Call } from "../call.ts";
import { GUIDE_REFERENCE } from "../guide/index.ts";
import { refusal } from "../refusals.ts";
import { type Batch, batchById, draftBatch, storedBatch, ticketFor } from "./batches.ts";
import { execute } from "./execute.ts";
import { judge, rehearse } from "./judge.ts";
import { linesOf, presentationOf } from "./preview.ts";
import { accessProposal, basisOf, moveProposal, type Proposal, park, previewIn } from "./proposals.ts";

const isDenial = (error: unknown): error is EarshotError => error instanceof EarshotError && error.status === 403;

/** Freezes a whole batch as one proposal, and changes nothing. A batch that is already stored is a repeat. */
export async function propose(call: Call, draft: Batch) {
  const { ctx } = call;
  let batch = await storedBatch(ctx, draft);
  if (!batch) {
    const judged = await rehearse(call, draft.items, draft.progress).catch((error) => {
      throw isDenial(error) ? forbidden(error.message) : error;
    });
    batch = await ctx.db.atomically(async () => {
      const raced = await storedBatch(ctx, draft);
      if (raced) return raced;
      draft.progress.proposed = newId("proposal");
      await park(call, draft, judged, draft.progress.proposed);
      return draft;
    });
  }
  const proposal = await accessProposal(call, batch.progress.proposed ?? "");
  const preview = previewIn(proposal);
  return {
    proposalId: proposal.id,
    status: proposal.state,
    digest: proposal.digest,
    guide: GUIDE_REFERENCE,
    preview,
    presentation: presentationOf("Nothing has changed yet. Confirm to make this change:", ...linesOf(preview)),
    confirmationTool: "confirm_workspace_change" as const,
  };
}

const SUPERSEDED = "The proposal was superseded, or its target changed.";
const stale = (cause: string) => refusal("proposal_stale", `${cause} Nothing was changed. Propose it again.`);

/** Why a pending proposal no longer holds, if it does not. It throws if the requester has lost their authority. */
async function whyStale(call: Call, proposal: Proposal, { items, progress }: Batch): Promise<string | undefined> {
  if (digestOf(items) !== proposal.digest) return "The proposal is not what was previewed.";
  try {
    const judged = await rehearse(call, items.slice(progress.outcomes.length, proposal.through), progress);
    return basisOf(judged) === proposal.basis ? undefined : "What it changes has changed since the preview.";
  } catch (error) {
    if (isDenial(error)) throw forbidden(error.message);
    if (error instanceof EarshotError) return error.message;
    throw error;
  }
}

export async function confirm(call: Call, proposalId: string) {
  const { ctx } = call;
  const proposal = await accessProposal(call, proposalId);
  const batch = await batchById(ctx, proposal.batch);
  if (!batch || proposal.state === "stale") throw stale(SUPERSEDED);

  const cause = batch.progress.waiting?.proposalId === proposalId && (await whyStale(call, proposal, batch));
  // If it is no longer pending, then what changed its target was a confirmation that came first.
  if (cause && (await moveProposal(ctx, proposalId, "pending", "stale"))) throw stale(cause);
  const done = await execute(call, batch, proposal);
  if (done.batch.progress.waiting?.proposalId === proposalId) throw stale(SUPERSEDED);
  return done;
}

export async function undo(call: Call, operationId: string, key: string) {
  const { ctx, me } = call;
  const ticket = ticketFor(call, key, { undo: operationId });
  const repeated = await storedBatch(ctx, ticket);
  if (repeated) return execute(call, repeated);

  const original = await batchById(ctx, operationId);
  const { inverse, ordered } = original && isOwn(me, original.person) ? original.progress : {};
  if (!inverse) throw refusal("undo_unavailable", "operationId: That is not a change of yours that can be undone.");
  // An undo moves the revision on, which is why it works only once.
  await judge(call, inverse, { composed: true }).catch((error) => {
    if (!(error instanceof EarshotError) || error.code !== "revision_conflict") throw error;
    throw refusal("undo_unavailable", "That was undone or changed again since. Make a new change instead.");
  });
  return execute(
    call,
    draftBatch(ticket, [inverse], { ordered: ordered === "switch" ? ordered : undefined, composed: true }),
  );
}
