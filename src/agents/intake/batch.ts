import { auditWithAudience } from "../../access/audit/recorded-audience.ts";
import { firstInScope } from "../../access/browse.ts";
import { needToListen, scopeOfListener } from "../../access/intake.ts";
import type { Place } from "../../access/places.ts";
import { principalById } from "../../access/principals.ts";
import { levelsOf, loadSources, saveSources, sourcesIn } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { forbidden } from "../../platform/errors.ts";
import { pagesOf } from "../../workspace/code/indexing.ts";
import { repositoriesIn, repositoryPlaces } from "../../workspace/code/repositories.ts";
import { type StoredMessage, selectMessages, toMessage } from "../../workspace/messages/message.ts";
import { addAskers, createRequest, OPEN } from "../../workspace/requests/requests.ts";
import { today } from "../budgets/accounts.ts";
import { agentById, isWorking } from "../definitions/agents.ts";
import { chooseModel } from "../models/choose.ts";
import { levelNotice } from "../turns/turn.ts";
import { type Batch, groupByWords, groupWithModel } from "./grouping.ts";
import type { Listener } from "./tables.ts";

export const MOST_MESSAGES = 40;
const LONGEST_MESSAGE = 600;
const MOST_REQUESTS = 30;
const MOST_SUMMARIES = 10;

/** The channel's new messages, its open requests, and the summaries that the channel and the team both read. */
async function gather(ctx: Context, listener: Listener, ids: readonly string[]) {
  const [agent, summaries] = await Promise.all([agentById(ctx, listener.agent), repositoryPlaces(ctx, ["summary"])]);
  if (!isWorking(agent)) throw forbidden(`@${agent.handle} is switched off.`);
  const { channel, scope } = await scopeOfListener(ctx, listener, summaries);
  const choice = await chooseModel(ctx, agent.model, channel.level);
  if (choice.kind === "none") throw forbidden(levelNotice(channel.level));
  async function cleared<Item extends { place: Place }>(items: readonly Item[]): Promise<readonly Item[]> {
    if (choice.kind !== "model") return items;
    const sets = await loadSources(
      ctx,
      items.map(({ place }) => place.sourceSet),
    );
    const levels = await levelsOf(ctx, [...sets.values()].flat());
    const levelsIn = ({ level, sourceSet }: Place) => [
      level,
      ...(sets.get(sourceSet ?? "") ?? []).flatMap((id) => levels.get(id) ?? []),
    ];
    return items.filter(({ place }) => levelsIn(place).every((level) => choice.model.provider.levels.includes(level)));
  }

  const rows = await selectMessages(ctx.db)
    .where("m.id", "in", itemsOf(ids))
    .where("m.deleted", "=", 0)
    .orderBy("m.position")
    .execute();
  const repositories = (await cleared(await repositoriesIn(ctx, scope, ["summary"]))).slice(0, MOST_SUMMARIES);
  const open = ctx.db
    .selectFrom("places as x")
    .innerJoin("requests as r", "r.id", "x.id")
    .select("r.id")
    .where("x.parent", "=", channel.id)
    .where("team", "=", listener.team)
    .where("state", "in", OPEN)
    .orderBy("updated_at", "desc");
  const filed = await firstInScope(scope, open, MOST_REQUESTS);
  const requests = await cleared(filed.map((place) => ({ id: place.id, title: place.name, place })));
  return { agent, channel, choice, messages: rows.map(toMessage), repositories, requests };
}

async function describe(
  ctx: Context,
  { messages, requests, repositories }: Awaited<ReturnType<typeof gather>>,
): Promise<Batch> {
  const about = async (id: string) => {
    const { paths, read } = await pagesOf(ctx, id);
    return (await read(paths[0] ?? ""))?.slice(0, 300) ?? "";
  };
  return {
    messages: messages.map(({ handle, text, replies = 0, thread }) => ({
      by: handle,
      text: text.slice(0, LONGEST_MESSAGE),
      replies,
      replyTo: messages.findIndex(({ id }) => id === thread) + 1 || undefined,
    })),
    openRequests: requests.map(({ title }) => ({ title })),
    repositories: await Promise.all(repositories.map(async ({ id, name }) => ({ name, about: await about(id) }))),
  };
}

/** One listening turn. It has no tool that reads, and can do nothing but file requests, so it cannot speak. */
export async function hearBatch(ctx: Context, listener: Listener, ids: readonly string[], signal: AbortSignal) {
  const { db } = ctx;
  const { asker, conversation } = listener;
  const heard = await gather(ctx, listener, ids);
  const { agent, choice, messages, repositories, requests } = heard;
  const batch = await describe(ctx, heard);
  // The standing share covers the channel, so only summaries are left as sources.
  const earlier = await sourcesIn(ctx, ...requests.map(({ place }) => place.sourceSet));
  const sources = choice.kind === "model" ? [...repositories.map(({ summary }) => summary), ...earlier] : [];
  const read = [conversation, ...sources, ...requests.map(({ id }) => id)];
  await auditWithAudience(ctx, { action: "listening.read", agent: agent.id, asker, place: conversation, read });

  const limits = { monthlyUsd: agent.budget.monthlyUsd, taskUsd: listener.daily_cents / 100 };
  const payer = { agent: agent.id, asker, task: `listening ${conversation} ${today()}`, limits };
  const groups = !messages.length
    ? []
    : choice.kind === "model"
      ? await groupWithModel(ctx, choice.model, batch, payer, signal)
      : groupByWords(batch);

  await db.atomically(async () => {
    const taken = await db
      .deleteFrom("unheard")
      .where("listener", "=", listener.id)
      .where("message", "in", itemsOf(ids))
      .executeTakeFirst();
    if (Number(taken.numDeletedRows) < ids.length) {
      if (taken.numDeletedRows) throw forbidden("The channel changed while it was being read.");
      return; // it was switched off meanwhile, or another node has filed these
    }
    await needToListen(ctx, listener);
    const left = new Set<StoredMessage | undefined>(messages);
    for (const { existing, title, repository, ...group } of groups) {
      const linked = group.messages
        .map((number) => messages[number - 1])
        .filter((message) => left.delete(message)) as StoredMessage[];
      const askers = linked
        .filter(({ replies }) => group.kind !== "question" || !replies)
        .map(({ id, author }) => ({ person: author, message: id }));
      const open = requests[(existing ?? 0) - 1];
      if (askers.length && open) await addAskers(ctx, open.id, askers);
      else if (askers.length && title) {
        const request = {
          kind: group.kind,
          title,
          body: group.body,
          agent: agent.id,
          channel: conversation,
          repository: repositories.find(({ name }) => name === repository)?.id,
          team: await principalById(ctx, listener.team),
          sourceSet: sources.length ? await saveSources(ctx, sources) : null,
        };
        await createRequest(ctx, request, askers, asker);
      }
    }
  });
}
