import { audit } from "../../access/audit/log.ts";
import { changeGrants } from "../../access/grants.ts";
import type { Level } from "../../access/levels.ts";
import { isOwn, needToInvite, needToOperate } from "../../access/ownership.ts";
import type { Place } from "../../access/places.ts";
import { isPerson, type Person, principalById, principalWithHandle } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { conflict } from "../../platform/errors.ts";
import { sha256 } from "../../platform/ids.ts";
import { announceChange, labelOf, membership, openDm } from "../../workspace/conversations/conversations.ts";
import { accountReset } from "../../workspace/sign-in/join.ts";
import { approvalSettled, approvalsFor, flagApproval, settle } from "../approvals/approvals.ts";
import { type Agent, agentById, allAgents, definitionOf, principalOf } from "../definitions/agents.ts";
import { agentSaved, createAgent, saveAgent } from "../definitions/save.ts";
import { failTurn } from "../turns/ending.ts";
import { mailbell } from "./mail.ts";
import { newRuntimeToken } from "./tokens.ts";

const setBinding = ({ db }: Context, id: string, binding: Agent["runtime"]) =>
  db
    .updateTable("agents")
    .set({ runtime: JSON.stringify(binding) })
    .where("id", "=", id)
    .execute();

/** The operator's runtime of this handle. A new one is bound to its conversation for life. */
async function runtimeNamed(ctx: Context, me: Person, handle: string, channel?: Place) {
  const holder = await principalWithHandle(ctx, handle);
  if (holder) {
    const agent = holder.kind === "agent" ? await agentById(ctx, holder.id) : undefined;
    if (!agent?.runtime || !isOwn(me, agent.runtime.operator)) throw conflict(`The handle @${handle} is taken.`);
    if (channel && channel.id !== agent.runtime.conversation)
      throw conflict(`@${handle} is bound to another conversation for life. Choose a new handle.`);
    return { agent, conversation: agent.runtime.conversation };
  }
  const description = `Runs on a machine of ${me.name}'s, and answers only them.`;
  const agent = await createAgent(
    ctx,
    { name: handle, requestedHandle: handle, description, enabled: false, openSpaces: true },
    { by: me, door: "cli" },
  );
  const conversation = channel?.id ?? (await openDm(ctx, [me, principalOf(agent)], me.id));
  await setBinding(ctx, agent.id, { operator: me.id, conversation, levels: [] });
  await ctx.db.insertInto("runtimes").values({ id: agent.id, online: 0, seen_at: 0 }).execute();
  return { agent, conversation };
}

/** Gives a token that does nothing until its operator has approved the card. */
export async function askToConnect(
  ctx: Context,
  me: Person,
  access: (id: string) => Promise<Place>,
  wish: { handle: string; channel?: Place; levels: Level[] },
) {
  const { handle, channel, levels } = wish;
  if (channel) needToInvite(me, channel);
  const { agent, conversation } = await runtimeNamed(ctx, me, handle, channel);
  const place = await access(conversation);
  for (const { id } of await approvalsFor(ctx.db, { subject: agent.id })) await settle(ctx, id, { state: "moot" });

  const token = newRuntimeToken();
  const asked = JSON.stringify({ hash: sha256(token), levels });
  await ctx.db.updateTable("runtimes").set({ asked }).where("id", "=", agent.id).execute();
  const preview = [
    { label: "Runs", text: "Outside Earshot, with your own powers on that machine. It can remember what it reads." },
    { label: "Answers", text: `Only you, and only in ${place.kind === "dm" ? "this DM" : labelOf(place)}.` },
    { label: "May read levels", text: levels.join(", ") },
    { label: "Code", text: codeOf(token) },
  ];
  const approval = await flagApproval(ctx, {
    class: "connect_runtime",
    owner: me.id,
    agent: principalOf(agent),
    turn: null,
    subject: agent.id,
    conversation,
    thread: null,
    sourceSet: null,
    digest: sha256(asked),
    shares: false,
    permits: true,
    footing: { place: conversation, asker: me.id, needs: "write", sources: [] },
    details: { title: `Connect @${handle}`, preview, arguments: { handle, levels } },
  });
  return { agent: handle, conversation, approval: approval.id, token, code: codeOf(token) };
}

/** Shown in the terminal and on the card, so that the operator can tell that they belong together. */
const codeOf = (token: string) => sha256(`code ${token}`).slice(0, 6).toUpperCase();

async function replaceToken(ctx: Context, id: string, token_hash: string | null, notice: string) {
  await ctx.db.updateTable("runtimes").set({ token_hash, asked: null, online: 0 }).where("id", "=", id).execute();
  // A new process gets what is still queued. What the old one had begun cannot be begun again.
  const legs = ctx.db.selectFrom("runtime_legs").select("turn").where("runtime", "=", id);
  for (const { turn } of await (token_hash ? legs.where("state", "=", "taken") : legs).execute())
    await failTurn(ctx, turn, notice);
  mailbell.ring(ctx, id);
}

/** Ends a runtime's token and its turns, and switches its agent off. */
export async function revokeRuntime(ctx: Context, agent: Agent, by: Person | null) {
  await replaceToken(ctx, agent.id, null, "The runtime was disconnected.");
  if (agent.enabled) await saveAgent(ctx, agent, { enabled: false }, { by, door: "api" });
  await audit(ctx, { action: "runtime.revoked", by: by?.id, agent: agent.id });
}

/** Whoever held the account could have connected one, and given it a routine that keeps bringing it turns. */
export const revokeOnReset = accountReset.on(async (ctx, { person }) => {
  for (const agent of await allAgents(ctx))
    if (agent.runtime?.operator === person) await revokeRuntime(ctx, agent, null);
});

export const connectOnApproval = approvalSettled.on(async (ctx, { approval }) => {
  if (approval.class !== "connect_runtime" || approval.verdict !== "approved") return;
  const { agent: id, owner, conversation, digest } = approval;
  const { asked } = await ctx.db.selectFrom("runtimes").select("asked").where("id", "=", id).executeTakeFirstOrThrow();
  if (!asked || sha256(asked) !== digest) throw conflict("This runtime was revoked after it asked. Connect it again.");

  const { hash, levels } = JSON.parse(asked);
  await setBinding(ctx, id, { operator: owner, conversation, levels });
  await replaceToken(ctx, id, hash, "The runtime was restarted before it had answered.");
  const [agent, by] = [await agentById(ctx, id), await principalById(ctx, owner)];
  if (!agent.enabled && isPerson(by)) await saveAgent(ctx, agent, { enabled: true }, { by, door: "cli" });
  await changeGrants(ctx, conversation, { add: [membership(principalOf(agent))], by: owner });
  await announceChange(ctx, conversation);
});

/** Its definition becomes a prompt on its operator's machine, so others may only switch it off. */
export const guardDefinition = agentSaved.on(async (_ctx, { before, after, by }) => {
  if (!before?.runtime || !by) return;
  const onlySwitchedOff =
    !after.enabled &&
    JSON.stringify(definitionOf({ ...before, enabled: false })) === JSON.stringify(definitionOf(after));
  if (!onlySwitchedOff) needToOperate(by, before.runtime);
});
