import { audit } from "../../access/audit/log.ts";
import { type Principal, principalsById } from "../../access/principals.ts";
import { readersAmong } from "../../access/readers.ts";
import { saveSources, sourcesIn } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { job } from "../../platform/jobs.ts";
import { closedBy } from "../code/changes.ts";
import { literally } from "../code/prose.ts";
import { storedRepository } from "../code/repositories.ts";
import { openMirror } from "../code/sync.ts";
import { storedWork, workChanged, workNumbered, workOf } from "../code/work.ts";
import { openDm } from "../conversations/conversations.ts";
import { storedMessage } from "../messages/message.ts";
import { postMessage } from "../messages/post.ts";
import { notify } from "../notifications/notify.ts";
import {
  announce,
  OPEN,
  pathToRequest,
  type RequestState,
  type StoredRequest,
  selectRequests,
  storedRequest,
} from "./requests.ts";

const NEWS: Record<RequestState, string> = {
  new: "is open again",
  triaged: "has been triaged",
  scheduled: "is scheduled",
  merged: "has been merged",
  shipped: "has shipped",
  declined: "was declined",
};

/** Tells all who asked: in the thread where an agent heard them, or else in their DM with the agent that drafted it. */
async function tellAskers(ctx: Context, request: StoredRequest, news: string) {
  const { id, title } = request;
  const askers = await ctx.db.selectFrom("request_askers").selectAll().where("request", "=", id).execute();
  const people = await readersAmong(ctx, [...new Set(askers.map(({ person }) => person))], [id]);
  const principals = await principalsById(ctx, [...people, request.agent ?? ""]);
  const agent = principals.get(request.agent ?? "");
  const text = `The request ${agent ? `“${literally(title)}” [1]` : `“${title}”`} ${news}`;
  const sourceSet = await saveSources(ctx, [id, ...(await sourcesIn(ctx, request.sourceSet))]);
  if (!agent)
    return notify(ctx, people, { kind: "request", place: id, subject: id, text, sourceSet, path: pathToRequest(id) });

  const citations = [{ number: 1, kind: "request" as const, id, place: id, title, locator: null }];
  const where = new Map<string, { conversation: string; thread?: string }>();
  for (const { person, message } of askers.filter(({ person }) => people.includes(person))) {
    const heard = message ? await storedMessage(ctx, message) : undefined;
    const thread = heard && !heard.deleted ? (heard.thread ?? heard.id) : undefined;
    if (heard && thread) where.set(thread, { conversation: heard.conversation, thread });
    else where.set(person, { conversation: await openDm(ctx, [principals.get(person) as Principal, agent], person) });
  }
  for (const place of where.values())
    await postMessage(ctx, { ...place, author: agent, text, sourceSet, extras: { citations } });
}

/** Moves a request on, if it is still in one of the states `from`. */
export function moveRequest(ctx: Context, id: string, to: RequestState, { by, note, from }: Move) {
  return ctx.db.atomically(async () => {
    const request = await storedRequest(ctx, id);
    if ((request.state === to && !note) || (from && !from.includes(request.state))) return;
    await ctx.db
      .updateTable("requests")
      .set({ state: to, note: note ?? null, updated_at: Date.now() })
      .where("id", "=", id)
      .execute();
    await audit(ctx, { action: "request.moved", by, place: id, detail: { state: to } });
    await tellAskers(
      ctx,
      request,
      `${request.state === to ? "has news" : NEWS[to]}.${note ? `\n\nThe team says: ${note}` : ""}`,
    );
    await announce(ctx, id);
  });
}

interface Move {
  by: string | null;
  note?: string;
  from?: readonly RequestState[];
}

/** Looks at all of a repository's linked requests afresh, so the order in which news came does not matter. */
export const advanceRequests = job<string>({
  name: "requests.advance",
  async run(ctx, repository) {
    const linked = selectRequests(ctx).where("repository", "=", repository).where("pull", "is not", null);
    const requests = await linked.where("state", "in", [...OPEN, "merged"]).execute();
    if (!requests.length) return;
    const deploys = await workOf(ctx, repository, { kind: "deploy", state: "deployed", limit: 200 });
    const live = deploys.find(({ production }) => production)?.commit;
    const mirror = live && (await openMirror(ctx, await storedRepository(ctx, repository))).mirror;
    for (const request of requests) {
      const pull = await storedWork(ctx, request.pull ?? "");
      if (pull?.state !== "merged") continue;
      const shipped = mirror && pull.mergeCommit && (await mirror.contains(live, pull.mergeCommit));
      await moveRequest(ctx, request.id, shipped ? "shipped" : "merged", { by: null, from: [...OPEN, "merged"] });
    }
  },
});

export const advanceSoon = (ctx: Context, repository: string) =>
  advanceRequests.enqueue(ctx, repository, { key: repository });

/** A pull request is linked by naming a request, or by saying that it fixes the request's issue. */
export const followWork = workChanged.on(async (ctx, { repository, work, was }) => {
  if (work.kind === "pull" && work.state !== "closed") {
    const named = work.body.match(/\brequest_[0-9a-f]{20}\b/g) ?? [];
    const issues = await Promise.all(
      closedBy(work)
        .slice(0, 50)
        .map((number) => workNumbered(ctx, repository.id, number)),
    );
    const linked = await ctx.db
      .updateTable("requests")
      .set({ pull: work.id })
      .where("repository", "=", repository.id)
      .where("state", "in", OPEN)
      .where((r) =>
        r("id", "in", ["", ...named]).or("issue", "in", ["", ...issues.flatMap((issue) => issue?.id ?? [])]),
      )
      .returning("id")
      .execute();
    for (const { id } of linked) await announce(ctx, id);
    if (linked.length && work.state === "merged") await advanceSoon(ctx, repository.id);
  }
  if (work.state === "deployed" || (work.state === "merged" && was !== "merged")) await advanceSoon(ctx, repository.id);
});
