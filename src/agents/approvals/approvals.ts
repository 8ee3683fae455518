import { z } from "zod";
import { type Footing, stillStands } from "../../access/approvers.ts";
import { audit } from "../../access/audit/log.ts";
import type { Principal } from "../../access/principals.ts";
import { readersAmong } from "../../access/readers.ts";
import { saveSources } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { insertion, prepared, type Slots } from "../../platform/database/prepared.ts";
import { NotFound } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import { newId } from "../../platform/ids.ts";
import { job } from "../../platform/jobs.ts";
import { together } from "../../platform/together.ts";
import { refreshMessage } from "../../workspace/messages/change.ts";
import { postMessage } from "../../workspace/messages/post.ts";
import { notify, reviseNotices } from "../../workspace/notifications/notify.ts";
import { ACTION_CLASSES } from "../definitions/definition.ts";

const LIFETIME_MS = 24 * 3_600_000;

export const ApprovalClass = z.enum(["share", "connect_runtime", "manage", ...ACTION_CLASSES]);
export const ApprovalState = z.enum(["flagged", "resolved", "expired", "moot"]);
export const Verdict = z.enum(["approved", "declined"]);

/** What its owner, and no one else, is shown. */
export const Details = z.object({
  title: z.string(),
  preview: z.array(
    z.object({ label: z.string(), text: z.string(), format: z.enum(["text", "json", "diff"]).optional() }),
  ),
  arguments: z.unknown().describe("Exactly what would run"),
  readers: z.array(z.string()).optional().describe("For a share: the handles of those who will be able to read it"),
  outside: z.string().optional().describe("For a share: who will be able to read it outside Earshot"),
  canCoverThread: z.boolean().optional(),
});
export type Details = z.infer<typeof Details>;

export interface ApprovalRow {
  id: string;
  class: z.infer<typeof ApprovalClass>;
  state: z.infer<typeof ApprovalState>;
  verdict: z.infer<typeof Verdict> | null;
  owner: string;
  asker: string;
  agent: string;
  turn: string | null;
  /** The id of the one side effect that it is leave for. */
  subject: string;
  conversation: string;
  /** The message that holds the room's card. */
  message: string;
  /** The server's own words for the action. They hold none of its arguments. */
  title: string;
  details: string;
  digest: string;
  footing: string;
  /** It is the asker's own disclosure. */
  shares: number;
  /** It is leave to act. One card can be both. */
  permits: number;
  covers_thread: number;
  created_at: number;
  expires_at: number;
  settled_at: number | null;
}

export const footingOf = ({ footing }: Pick<ApprovalRow, "footing">): Footing => JSON.parse(footing);

/** In the transaction that took it out of `flagged`. */
export const approvalSettled = event("approval.settled").of<{ approval: ApprovalRow }>();
export const approvalFlagged = event("approval.flagged").of<{ approval: string }>();
export const approvalResolved = event("approval.resolved").of<{ approval: string; toOwner?: true }>();

const byId = prepared((db, $: Slots<{ id: string }>) => db.selectFrom("approvals").selectAll().where("id", "=", $.id));

export const approvalsFor = prepared((db, $: Slots<{ subject: string }>) =>
  db.selectFrom("approvals").selectAll().where("subject", "=", $.subject),
);

export async function approvalRow({ db }: Context, id: string): Promise<ApprovalRow> {
  const [row] = await byId(db, { id });
  if (!row) throw new NotFound();
  return row;
}

const insertApproval = insertion("approvals");

export interface NewApproval
  extends Pick<ApprovalRow, "class" | "owner" | "turn" | "subject" | "conversation" | "digest"> {
  agent: Principal;
  thread: string | null;
  /** The sources of the room's card. */
  sourceSet: string | null;
  details: Details;
  footing: Footing;
  shares: boolean;
  permits: boolean;
  /** If its grant ends within the day. */
  expiresAt?: number;
}

/** Freezes a side effect, shows the room that it waits, and tells its owner. */
export function flagApproval(ctx: Context, { thread, sourceSet, details, footing, expiresAt, ...given }: NewApproval) {
  const id = newId("approval");
  return ctx.db.atomically(async () => {
    const extras = { cards: [{ kind: "approval", id }] };
    const card = await postMessage(ctx, {
      conversation: given.conversation,
      thread,
      author: given.agent,
      text: "",
      sourceSet,
      extras,
      quiet: true,
    });
    const row: ApprovalRow = {
      ...given,
      id,
      agent: given.agent.id,
      state: "flagged",
      verdict: null,
      asker: footing.asker,
      message: card.id,
      title: details.title,
      details: JSON.stringify(details),
      footing: JSON.stringify(footing),
      covers_thread: 0,
      settled_at: null,
      shares: Number(given.shares),
      permits: Number(given.permits),
      created_at: Date.now(),
      expires_at: Math.min(Date.now() + LIFETIME_MS, expiresAt ?? Number.POSITIVE_INFINITY),
    };
    await insertApproval(ctx.db, row);
    await expireApproval.enqueue(ctx, { id }, { key: id, at: row.expires_at });
    await together([record(ctx, row, "approval.flagged", null), tellOwner(ctx, row)]);
    return row;
  });
}

export async function tellOwner(ctx: Context, row: ApprovalRow) {
  const { id, owner, agent, title } = row;
  const sourceSet = await saveSources(ctx, [footingOf(row).place]);
  await notify(ctx, [owner], {
    kind: "approval",
    subject: id,
    actor: agent,
    text: `Needs your approval: ${title}`,
    sourceSet,
    path: `/open/approval/${id}`,
  });
  await approvalFlagged.emit(ctx, { approval: id }, { people: [owner] });
}

export function record(ctx: Context, row: ApprovalRow, action: string, by: string | null) {
  const { id, agent, asker, turn, conversation, owner, state, verdict, digest } = row;
  const detail = { approval: id, class: row.class, owner, state, verdict, digest };
  return audit(ctx, { action, by, agent, asker, turn: turn ?? undefined, place: conversation, detail });
}

type Outcome = Pick<ApprovalRow, "state"> & Partial<Pick<ApprovalRow, "verdict" | "covers_thread">>;

const close = prepared((db, $: Slots<Pick<ApprovalRow, keyof Outcome | "id" | "settled_at">>) =>
  db
    .updateTable("approvals")
    .set({ state: $.state, verdict: $.verdict, covers_thread: $.covers_thread, settled_at: $.settled_at })
    .where("id", "=", $.id)
    .where("state", "=", "flagged")
    .returningAll(),
);

/** An approval leaves `flagged` once, and for good. A later try gets the standing outcome. */
export function settle(ctx: Context, id: string, outcome: Outcome, by: string | null = null): Promise<ApprovalRow> {
  return ctx.db.atomically(async () => {
    const [row] = await close(ctx.db, { id, verdict: null, covers_thread: 0, ...outcome, settled_at: Date.now() });
    if (!row) return approvalRow(ctx, id);

    await expireApproval.cancel(ctx, id);
    const [card, [inRoom]] = await together([
      refreshMessage(ctx, row.message),
      readersAmong(ctx, [row.owner], [row.conversation]),
      record(ctx, row, `approval.${row.state}`, by),
      reviseNotices(ctx, id, null),
    ]);
    await approvalResolved.emit(ctx, { approval: id }, { place: row.conversation, sourceSet: card?.sourceSet });
    if (!inRoom) await approvalResolved.emit(ctx, { approval: id, toOwner: true }, { people: [row.owner] });
    await approvalSettled.emit(ctx, { approval: row });
    return row;
  });
}

/** Settles an approval whose time or footing has gone, and gives it back as it now stands. */
export async function review(ctx: Context, row: ApprovalRow): Promise<ApprovalRow> {
  if (row.state !== "flagged") return row;
  if (row.expires_at <= Date.now()) return settle(ctx, row.id, { state: "expired" });
  return (await stillStands(ctx, footingOf(row), row.owner)) ? row : settle(ctx, row.id, { state: "moot" });
}

export const expireApproval = job<{ id: string }>({
  name: "approvals.expire",
  run: (ctx, { id }): Promise<unknown> => settle(ctx, id, { state: "expired" }),
});
