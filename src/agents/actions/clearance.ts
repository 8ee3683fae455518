import { judgeAct } from "../../access/act.ts";
import { eligibleOwners, type Footing, readsAll, stillStands } from "../../access/approvers.ts";
import { principalById } from "../../access/principals.ts";
import { audienceOf } from "../../access/readers.ts";
import { extentOf, hasWidened, judgeSend, mayBeShared } from "../../access/send.ts";
import { sourcesIn } from "../../access/sources.ts";
import { digestOf } from "../../platform/digest.ts";
import { EarshotError, forbidden } from "../../platform/errors.ts";
import { type ApprovalRow, type Details, flagApproval } from "../approvals/approvals.ts";
import { principalOf } from "../definitions/agents.ts";
import { mayOf } from "../definitions/definition.ts";
import type { ToolCall } from "../tools/tool.ts";
import type { Turn } from "../turns/turn.ts";
import type { ActionKind, Plan } from "./action.ts";
import { coverThread, isCovered, mayCoverThread } from "./standing-shares.ts";

export const notRun = (why: string) => new EarshotError("not_run", `${why} Nothing was done.`, 409);

const CUSTOMER_DATA = "This draws on customer data, which never goes to a wider audience, with or without approval.";
const OUTSIDE = {
  earshot: undefined,
  company: "Whoever uses that system",
  world: "Anyone, including people outside the company",
};

/**
 * Takes a plan through Act and Send, in a transaction, given the approvals that it has so far. It gives leave to run,
 * or flags the next approval and gives nothing, or refuses.
 */
export async function clear(
  turn: Turn,
  call: ToolCall,
  kind: ActionKind,
  plan: Plan<unknown>,
  approved: ApprovalRow[],
) {
  const { ctx, agent, asker } = turn;
  const { needs, agentNeeds, approvers, destination } = plan;
  const [place, sources] = await Promise.all([turn.scope.access(plan.place.id), sourcesIn(ctx, call.sourceSet)]);
  const extent = destination ? extentOf(destination, place) : "";
  const digest = digestOf({ kind, place: place.id, extent, args: plan.args });
  if (approved.some((approval) => approval.digest !== digest))
    throw notRun("What it would do has changed since it was approved.");

  const [share, leave] = [approved.find(({ shares }) => shares), approved.find(({ permits }) => permits)];
  const readersNow = async () => plan.readers ?? (destination?.place ? await audienceOf(ctx, destination.place) : []);
  const own: Footing = {
    place: place.id,
    asker: asker.id,
    needs,
    agent: agentNeeds && { id: agent.id, needs: agentNeeds },
    sources,
  };
  const theirs: Footing = { ...own, approvers, sources: share ? [] : sources };
  const [act, send, shareable, reached, stands] = await Promise.all([
    judgeAct(ctx, {
      agent: agent.id,
      place,
      needs,
      agentNeeds,
      may: kind === "manage" ? "ask" : (plan.may ?? mayOf(agent, kind)),
      guarded: !!approvers || (turn.notes.guarded && !(kind === "connector_call" && needs === "read")),
    }),
    destination ? judgeSend(ctx, sources, destination, plan.waived) : ("go" as const),
    mayBeShared(ctx, sources),
    share ? readersNow() : [],
    !leave || stillStands(ctx, theirs, leave.owner),
  ]);
  if (act === "asker_may_not")
    throw forbidden(
      `@${asker.handle} may not do that, so you may not do it for them. Offer to file a request instead.`,
    );
  if (act === "agent_may_not") throw forbidden("You have not been allowed to do that.");

  const covered =
    !share &&
    !plan.confirm &&
    send === "share" &&
    !!destination?.place &&
    (await isCovered(turn, destination.place, extent, sources));
  const shared = !!share || covered;
  if (share && hasWidened((JSON.parse(share.details) as Details).readers ?? [], reached))
    throw notRun("It would now reach someone whom its card did not name.");

  if (!stands) throw notRun("Its approver no longer has the access that it needs.");
  const needsLeave = act === "ask" && !leave;
  const owner = needsLeave ? (await eligibleOwners(ctx, theirs))[0] : (leave?.owner ?? asker.id);
  if (!owner) throw forbidden("That needs an approval, and there is no one who may give it.");

  // An owner who cannot read the sources would learn of them from the arguments.
  const toOwner = needsLeave && !share && !(await readsAll(ctx, owner, sources));
  const shares = toOwner || (!shared && (send === "share" || !!plan.confirm));
  if (send === "never" || ((shares || shared) && !shareable)) throw forbidden(CUSTOMER_DATA);

  if (!shares && !needsLeave) {
    if (share?.covers_thread && destination?.place) await coverThread(turn, destination.place, extent, call.sourceSet);
    return { owner, sourceSet: shared ? null : call.sourceSet, approvals: approved.map(({ id }) => id) };
  }

  const details: Details = { title: plan.title, preview: plan.preview, arguments: plan.args };
  if (shares) {
    const readers = await readersNow();
    details.readers = [...new Set([...readers, ...(toOwner ? [(await principalById(ctx, owner)).handle] : [])])];
    details.outside =
      destination && place.kind !== "workspace"
        ? (OUTSIDE[destination.reach] ?? (place.outsiders ? "People from other organisations" : undefined))
        : undefined;
    details.canCoverThread = send === "share" && !plan.confirm && mayCoverThread(turn, destination?.place);
  }
  // One person gets one card: if the asker owns both the share and the leave, it is both.
  const permits = needsLeave && (!shares || owner === asker.id);
  await flagApproval(ctx, {
    class: shares ? "share" : kind,
    owner: shares ? asker.id : owner,
    footing: shares ? own : theirs,
    shares,
    permits,
    agent: principalOf(agent),
    turn: turn.id,
    subject: call.key,
    conversation: turn.conversation.id,
    thread: turn.row.thread,
    sourceSet: await turn.sourceSet(),
    details,
    digest,
    expiresAt: plan.expiresAt,
  });
}
