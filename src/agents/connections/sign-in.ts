import type { Route } from "../../access/operation.ts";
import { isOwn, needToManage } from "../../access/ownership.ts";
import type { Person } from "../../access/principals.ts";
import { scopeOf } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { EarshotError, forbidden, invalid } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import { newToken, sha256 } from "../../platform/ids.ts";
import { deleteSecret, readSecret, saveSecret } from "../../platform/secrets.ts";
import { localPath, redirect } from "../../workspace/sign-in/redirects.ts";
import { accessConnection, type Connection } from "./connection.ts";
import { readCredential, replaceCredential, signInName } from "./credentials.ts";
import { discover } from "./discover.ts";
import { failureOf } from "./failures.ts";
import { advance, briefRequests, CALLBACK_PATH, type Flow } from "./oauth.ts";

const LIFE_MS = 15 * 60_000;

type Pending = Flow & { person: string; next: string; until: number };

/** Someone has come back from the service's consent page, with a credential or without. */
export const signInEnded = event("connection.sign_in_ended").of<{ connection: string; by: string; ok: boolean }>();

/** Gives the address where `me`, who manages the connection, signs in. They come back to the path `next`. */
export async function beginSignIn(ctx: Context, connection: Connection, me: Person, next: string): Promise<string> {
  const { endpoint } = connection;
  if (endpoint.auth !== "oauth") throw invalid("This connection does not use OAuth.");
  const { headers, client: stored } = await readCredential(ctx, connection);
  // A server may forget a client that registered itself, and says so only on its own page. So each sign-in registers.
  const client = stored && "redirect_uris" in stored ? undefined : stored;
  if (endpoint.type === "http" && !client) throw invalid("Give the id and secret of your Google OAuth client first.");

  const flow: Flow = { headers, client, state: `${connection.id}.${newToken("state")}` };
  try {
    await advance(
      ctx,
      connection,
      flow,
      endpoint.type === "mcp" ? await challengeOf(ctx, connection, endpoint.url) : {},
    );
  } catch (error) {
    const failure = failureOf(error);
    if (failure.code !== "bad_reply") throw failure;
    throw invalid("The server offered no way to sign in. If it does not register clients by itself, give a client id.");
  }
  const { authorizeUrl, ...kept } = flow;
  const pkce =
    endpoint.type === "http" || flow.discovery?.authorizationServerMetadata?.code_challenge_methods_supported;
  if (!pkce || !authorizeUrl || !/^https?:$/.test(authorizeUrl.protocol))
    throw invalid("The server's sign-in is not safe to use: it must be a web page, with PKCE.");

  const pending: Pending = { ...kept, person: me.id, next: localPath(ctx, next), until: Date.now() + LIFE_MS };
  await saveSecret(ctx, signInName(connection), JSON.stringify(pending));
  return authorizeUrl.href;
}

/** A server's refusal says where its metadata is, and which scope it wants. */
async function challengeOf(ctx: Context, connection: Connection, url: string) {
  const { extractWWWAuthenticateParams } = await import("@modelcontextprotocol/client");
  const response = await briefRequests(ctx, connection)(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" }),
  });
  await response.body?.cancel();
  const { resourceMetadataUrl, scope } = extractWWWAuthenticateParams(response);
  return { resourceMetadataUrl, scope };
}

/** Works once, and only for the person who began it. */
function claim(ctx: Context, me: Person, state: string) {
  return ctx.db.atomically(async () => {
    const { place, connection } = await accessConnection(ctx, scopeOf(ctx, me.id), state.split(".")[0] ?? "");
    needToManage(me, place);
    const pending: Pending | null = JSON.parse((await readSecret(ctx, signInName(connection))) ?? "null");
    if (
      !pending ||
      !isOwn(me, pending.person) ||
      sha256(pending.state ?? "") !== sha256(state) ||
      pending.until < Date.now()
    )
      throw forbidden("This sign-in has ended, or someone else began it. Start again from the connection's page.");
    await deleteSecret(ctx, signInName(connection));
    return { connection, pending };
  });
}

export const signInCallback: Route = {
  method: "GET",
  path: CALLBACK_PATH,
  async handle(ctx, request, about) {
    const caller = await about.caller();
    if (caller.kind !== "person") throw new EarshotError("unauthenticated", "Sign in to Earshot, and start again.");
    const { state = "", code, iss } = Object.fromEntries(new URL(request.url).searchParams);
    const { connection, pending } = await claim(ctx, caller.person, state);

    const outcome =
      code && (await advance(ctx, connection, pending, { authorizationCode: code, iss }).catch(() => "FAILED"));
    const [ok, by] = [outcome === "AUTHORIZED", caller.person.id];
    const { headers, client, tokens, discovery } = pending;
    if (ok) await discover(ctx, await replaceCredential(ctx, connection, { headers, client, tokens, discovery }, by));
    await signInEnded.emit(ctx, { connection: connection.id, by, ok });

    const next = new URL(pending.next, ctx.config.url);
    if (!ok) next.searchParams.set("signIn", "failed");
    return redirect(next.href);
  },
};
