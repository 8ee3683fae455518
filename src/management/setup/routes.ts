import { z } from "zod";
import { admitPerson } from "../../access/callers.ts";
import type { Route, RouteCall } from "../../access/operation.ts";
import { isOwn } from "../../access/ownership.ts";
import type { Context } from "../../platform/context.ts";
import { EarshotError, invalid, parse } from "../../platform/errors.ts";
import { newToken, sha256 } from "../../platform/ids.ts";
import { cookieFor, cookieIn } from "../../workspace/sign-in/cookies.ts";
import type { Call } from "../call.ts";
import { refusal } from "../refusals.ts";
import { openCall } from "../tool.ts";
import { authorize, complete } from "./finish.ts";
import { changeLink, isOpen, LIFETIME_MS, linkById, reviewed, statusOfLink, targetOf } from "./links.ts";
import { Given, setupOf } from "./targets.ts";

// The page of a setup link. These are routes, not operations, because a link is held by one browser's cookie.

const unavailable = () =>
  refusal(
    "setup_unavailable",
    "This link cannot be used: it has ended, was opened already, or is not for you. Ask for a new one.",
  );

async function callFrom(ctx: Context, about: RouteCall): Promise<Call> {
  const caller = admitPerson(await about.caller(), "member");
  return openCall(ctx, caller.person, { door: "web", session: caller.credential });
}

const bodyOf = (request: Request) =>
  request.json().catch(() => Promise.reject(invalid("The request's body is not valid JSON.")));

const answer = (result: object, headers = {}) =>
  Response.json({ ok: true, result }, { headers: { "cache-control": "no-store", ...headers } });

/** The link, for the person and the browser that hold it. */
async function heldLink({ ctx, me }: Call, request: Request, id = "") {
  const link = await linkById(ctx, id);
  if (!link || !isOwn(me, link.claimed_by)) throw unavailable();
  if (link.state === "expired") throw refusal("setup_expired", "This link has expired. Ask for a new one.");
  if (link.cookie_hash !== sha256(cookieIn(ctx, request.headers.get("cookie"), id) ?? ""))
    throw refusal(
      "setup_session_mismatch",
      "This link was opened in another browser. Finish it there, or ask for a new one.",
    );
  return reviewed(ctx, link);
}

async function pageOf(call: Call, request: Request, id?: string, authorizeUrl?: string) {
  const link = await heldLink(call, request, id);
  const setup = isOpen(link) && link.failure !== "target_changed" ? await setupOf(call, targetOf(link)) : undefined;
  const form = setup && { agent: setup.agent, goesTo: setup.goesTo, replaces: setup.replaces, ...setup.asks };
  return { ...(await statusOfLink(call.ctx, link)), form, authorizeUrl };
}

export type SetupPage = Awaited<ReturnType<typeof pageOf>>;

const post = (step: string, handle: Route["handle"]): Route => ({
  method: "POST",
  path: `/setup/:id/${step}`,
  counted: true,
  handle,
});

const exchange = post("exchange", async (ctx, request, about) => {
  try {
    const [call, id = ""] = [await callFrom(ctx, about), about.params.id];
    const { token } = parse(z.strictObject({ token: z.string().max(100).default("") }), await bodyOf(request));
    const cookie = newToken("holder");
    await ctx.db.atomically(async () => {
      const link = await linkById(ctx, id);
      const opens = link?.token_hash ? link.token_hash === sha256(token) : link?.person === call.me.id;
      if (!link || !opens || (await reviewed(ctx, link)).state !== "pending") throw unavailable();
      await setupOf(call, targetOf(link));
      await changeLink(ctx, link, { state: "claimed", claimed_by: call.me.id, cookie_hash: sha256(cookie) });
    });
    return answer({}, { "set-cookie": cookieFor(ctx, id, cookie, LIFETIME_MS / 1000) });
  } catch (error) {
    throw error instanceof EarshotError ? unavailable() : error;
  }
});

const view = post("view", async (ctx, request, about) =>
  answer(await pageOf(await callFrom(ctx, about), request, about.params.id)),
);

const finish = post("complete", async (ctx, request, about) => {
  const [call, id = ""] = [await callFrom(ctx, about), about.params.id];
  const given = parse(Given, await bodyOf(request));
  const connection = await ctx.db.atomically(async () => {
    const link = await heldLink(call, request, id);
    if (link.failure === "target_changed") return undefined;
    if (!isOpen(link)) throw unavailable();
    const stored = await (await setupOf(call, targetOf(link))).store(given);
    await (stored
      ? changeLink(ctx, link, { state: "authorizing", failure: null, connection: stored.id })
      : complete(ctx, link));
    return stored;
  });
  return answer(await pageOf(call, request, id, connection && (await authorize(ctx, id, connection, call.me))));
});

export const setupRoutes = [exchange, view, finish];
