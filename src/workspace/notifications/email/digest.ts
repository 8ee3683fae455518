import { sql } from "kysely";
import { isActive, isPerson, principalById, principalsById } from "../../../access/principals.ts";
import { scopeOf } from "../../../access/scope.ts";
import type { Context } from "../../../platform/context.ts";
import { job } from "../../../platform/jobs.ts";
import { iso } from "../../../platform/shapes.ts";
import { isMirror } from "../../conversations/conversations.ts";
import { emailOf } from "../../people/people.ts";
import { alertsFor } from "../alerts.ts";
import { holdsUpWork, wordsFor } from "../kinds.ts";
import { type MailServer, mailProblem, mailServerOf, reasonFor, sendEmail } from "./server.ts";

/** Time to see it in the app first. It also keeps one person's emails at least this far apart. */
const GRACE_MS = 5 * 60_000;
const TOO_OLD_MS = 3 * 86_400_000;
const MOST_LINKS = 20;

type Owed = { kind: string; actor: string | null; path: string };

/** An email cannot be taken back, so it holds the server's words, people's names and links, and nothing else. */
async function wordsOf(ctx: Context, notices: Owed[]) {
  const { url } = ctx.config;
  const listed = notices.slice(-MOST_LINKS);
  const actorIds = listed.flatMap(({ actor }) => actor ?? []);
  const actors = await principalsById(ctx, actorIds);
  const lines = listed.map(({ kind, actor: id, path }) => {
    const actor = actors.get(id ?? "");
    return `${isPerson(actor) ? actor.name : actor ? "An agent" : "Earshot"} ${wordsFor(kind)}:\n${url}${path}`;
  });
  if (notices.length > listed.length) lines.push(`And ${notices.length - listed.length} more:\n${url}/today`);
  return {
    subject: `${notices.length === 1 ? "Something waits" : `${notices.length} things wait`} for you in Earshot`,
    text: `${lines.join("\n\n")}\n\nChoose what is emailed to you:\n${url}/settings/notifications\n`,
  };
}

async function emailPerson(ctx: Context, server: MailServer, person: string, now: number) {
  const { db } = ctx;
  const { wants, isQuietAt } = await alertsFor(ctx, person);
  if (isQuietAt(now)) return;
  const owed = await db
    .selectFrom("notifications")
    .select(["seq", "kind", "place", "actor", "path", "at", "read"])
    .where("person", "=", person)
    .where("owes_email", "=", sql.lit(1))
    .orderBy("seq")
    .execute();
  const places = await scopeOf(ctx, person).find([...new Set(owed.flatMap(({ place }) => place ?? []))]);
  const readable = new Set([null, ...places.map(({ id }) => id)]);
  // Slack has told them of its own messages, and Earshot never learns that they read one there.
  const mirrored = new Set<string | null>();
  for (const place of places) if (await isMirror(ctx, place)) mirrored.add(place.id);
  const due = owed
    .filter(({ kind, place }) => holdsUpWork(kind) || !mirrored.has(place))
    .filter((each) => !each.read && each.at > now - TOO_OLD_MS && readable.has(each.place) && wants("email", each));
  const to = isActive(await principalById(ctx, person)) ? await emailOf(ctx, person) : null;

  // What is too fresh goes along with something older, but is never the reason for an email.
  const sending = to && due.some(({ at }) => at <= now - GRACE_MS);
  if (sending && !(await deliver(ctx, server, to, due))) return;
  await db
    .updateTable("notifications")
    .set({ owes_email: 0 })
    .where("person", "=", person)
    .where("owes_email", "=", sql.lit(1))
    .where("seq", "<=", owed.at(-1)?.seq ?? 0)
    .$if(!sending, (query) => query.where("at", "<=", now - GRACE_MS))
    .execute();
}

/** Whether this email is done with: sent, or refused for good. It throws if the fault is not this one address's. */
async function deliver(ctx: Context, server: MailServer, to: string, notices: Owed[]): Promise<boolean> {
  try {
    await sendEmail(server, to, await wordsOf(ctx, notices));
    await mailProblem.set(ctx, null);
    return true;
  } catch (error) {
    await mailProblem.set(ctx, { at: iso(Date.now()), message: reasonFor(error, server) });
    const { command, responseCode } = Object(error);
    if (command !== "RCPT TO" && command !== "DATA") throw new ServerDown();
    return responseCode >= 500;
  }
}

class ServerDown extends Error {}

/** Sends each person one email for what they have left unread. What fails for now is tried again on the next round. */
export async function emailWhatIsDue(ctx: Context, now: number, signal = ctx.closing) {
  const server = await mailServerOf(ctx);
  if (!server) return;
  const people = ctx.db.selectFrom("notifications").select("person").distinct().where("owes_email", "=", sql.lit(1));
  try {
    for (const { person } of await people.where("at", "<=", now - GRACE_MS).execute())
      if (!signal.aborted) await emailPerson(ctx, server, person, now);
  } catch (error) {
    if (!(error instanceof ServerDown)) throw error;
    ctx.log.warn({ host: server.host }, "the mail server could not be used");
  }
}

export const emailJob = job({
  name: "notifications.email",
  everyMs: 60_000,
  run: (ctx, _, { signal }) => emailWhatIsDue(ctx, Date.now(), signal),
});
