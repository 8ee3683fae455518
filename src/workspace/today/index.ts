import { z } from "zod";
import { firstInScope, likelyFor } from "../../access/browse.ts";
import { type Call, operation } from "../../access/operation.ts";
import type { Place } from "../../access/places.ts";
import { allows } from "../../access/scope.ts";
import { feature } from "../../platform/feature.ts";
import { presentWork, ShownWork } from "../code/present.ts";
import type { Found } from "../code/repositories.ts";
import { repositoriesIn } from "../code/repositories.ts";
import { openPullsIn } from "../code/work.ts";
import { presentRequest, ShownRequest } from "../requests/present.ts";
import { type RequestState, requestsAt, TRIAGES } from "../requests/requests.ts";

const MOST = 50;
const NEWS_MS = 7 * 86_400_000;
const ENDED: RequestState[] = ["merged", "shipped", "declined"];

async function requestsFor({ ctx, me, scope }: Call) {
  const latest = ctx.db.selectFrom("requests as r").select("r.id").orderBy("updated_at", "desc");
  const asked = latest
    .where("r.id", "in", ctx.db.selectFrom("request_askers").select("request").where("person", "=", me.id))
    .where((request) => request("state", "not in", ENDED).or("updated_at", ">", Date.now() - NEWS_MS));
  const queued = latest.where("state", "=", "new").where(likelyFor(me, "r.id", TRIAGES));
  const present = async (places: Place[]) => (await requestsAt(ctx, places)).map(presentRequest);
  const [own, toTriage] = await Promise.all([
    firstInScope(scope, asked, MOST).then(present),
    firstInScope(scope, queued, MOST, TRIAGES).then(present),
  ]);
  return { asked: own, toTriage };
}

async function reviewsFor({ ctx, me, scope }: Call) {
  const accounts = await ctx.db.selectFrom("forge_accounts").selectAll().where("person", "=", me.id).execute();
  const repositories = new Map((await repositoriesIn(ctx, scope)).map((each) => [each.id, each]));
  const reviews = [];
  for (const work of await openPullsIn(ctx, [...repositories.keys()])) {
    const { name, forge, place } = repositories.get(work.repository) as Found;
    // Plain git knows a change's author by name alone.
    const login = forge ? accounts.find((account) => account.forge === forge)?.login : me.name;
    const assigned = work.assignees.some((assignee) => assignee === login);
    if (assigned || (allows(place, "write") && work.author !== login))
      reviews.push({ ...presentWork(work), repositoryName: name, assigned });
  }
  return reviews
    .sort((a, b) => Number(b.assigned) - Number(a.assigned) || b.updatedAt.localeCompare(a.updatedAt))
    .slice(0, MOST);
}

const get = operation({
  name: "today.get",
  description: "The caller's own requests, the new ones in their queue, and the open pull requests for them to review.",
  who: "person",
  input: z.strictObject({}),
  output: z.object({
    asked: z.array(ShownRequest),
    toTriage: z.array(ShownRequest),
    reviews: z.array(ShownWork.extend({ repositoryName: z.string(), assigned: z.boolean() })),
  }),
  run: async (call) => ({ ...(await requestsFor(call)), reviews: await reviewsFor(call) }),
});

export const today = feature({ operations: [get] });
