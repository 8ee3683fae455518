import { createHmac } from "node:crypto";
import { audit } from "../../access/audit/log.ts";
import type { Authenticator } from "../../access/callers.ts";
import { accessChanged, accountChanged } from "../../access/changes.ts";
import { isPerson, PRINCIPAL_COLUMNS, principalById, principalsById, toPrincipal } from "../../access/principals.ts";
import { needToEnter } from "../../access/stewardship.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { newId, newToken, sameSecret } from "../../platform/ids.ts";
import { authSecret, enrol, SESSION_SECONDS } from "./auth.ts";
import { BY_COMPANY, companySignIn } from "./company/settings.ts";
import { cookieFor, cookieIn } from "./cookies.ts";

const SESSION = "session_token";

/** Where a sign-in comes from. */
export interface Device {
  headers: Headers;
  address: string;
}

export const signedOutCookie = (ctx: Context) => cookieFor(ctx, SESSION, "", 0);

/** As better-auth signs it. The stored token alone, from a backup say, is no credential. */
const signed = async (ctx: Context, token: string) =>
  `${token}.${createHmac("sha256", await authSecret(ctx))
    .update(token)
    .digest("base64")}`;

/** Signs in someone who has just proved who they are, in the way that `via` names. Gives the Set-Cookie header. */
export function startSession(ctx: Context, person: string, via: string, device?: Device): Promise<string> {
  return ctx.db.atomically(async () => {
    const [token, now] = [newToken("session"), new Date().toISOString()];
    const expiresAt = new Date(Date.now() + SESSION_SECONDS * 1000).toISOString();
    await enrol(ctx, person);
    await ctx.db
      .insertInto("auth_sessions")
      .values({ id: newId("session"), token, userId: person, createdAt: now, updatedAt: now, expiresAt })
      .execute();
    await admitSession(ctx, person, token, via, device);
    return cookieFor(ctx, SESSION, await signed(ctx, token), SESSION_SECONDS);
  });
}

/** Every new session passes here before its cookie is sent, whether Earshot or better-auth made it. */
function admitSession(ctx: Context, person: string, token: string, via: string, device?: Device) {
  return ctx.db.atomically(async () => {
    const required = (await companySignIn.get(ctx))?.required ?? false;
    needToEnter(await principalById(ctx, person), required && via !== BY_COMPANY);
    const userAgent = device?.headers.get("user-agent")?.slice(0, 300) ?? null;
    const ipAddress = device?.address ?? null;
    await ctx.db.updateTable("auth_sessions").set({ userAgent, ipAddress }).where("token", "=", token).execute();
    await audit(ctx, { action: "person.signed_in", by: person, detail: { via, address: ipAddress } });
    await accountChanged(ctx, person);
  });
}

const holder = prepared((db, $: Slots<{ token: string; now: string }>) =>
  db
    .selectFrom("auth_sessions as s")
    .innerJoin("principals as p", "p.id", "s.userId")
    .select(["s.id as credential", ...PRINCIPAL_COLUMNS.map((column) => `p.${column}` as const)])
    .where("s.token", "=", $.token)
    .where("s.expiresAt", ">", $.now),
);

export const bySessionCookie: Authenticator = async (ctx, { cookie }) => {
  const value = cookie && cookieIn(ctx, cookie, SESSION);
  if (!value) return;
  const [token = ""] = value.split(".");
  const [row] = await holder(ctx.db, { token, now: new Date().toISOString() });
  if (!row || !sameSecret(value, await signed(ctx, token))) return;
  const person = toPrincipal(row);
  return isPerson(person) ? { kind: "person", person, credential: row.credential } : undefined;
};

/** Admits a session that better-auth made, if `check` passes in the same transaction, and otherwise removes it. */
export async function adoptSession(
  ctx: Context,
  made: { user: { id: string }; token?: string },
  via: string,
  device: Device,
  check: () => Promise<void>,
) {
  const { user, token = "" } = made;
  try {
    await ctx.db.atomically(() => check().then(() => admitSession(ctx, user.id, token, via, device)));
  } catch (error) {
    await ctx.db.deleteFrom("auth_sessions").where("token", "=", token).execute();
    throw error;
  }
}

export const liveSessions = ({ db }: Context, person: string) =>
  db
    .selectFrom("auth_sessions")
    .select(["id", "userAgent", "ipAddress as address", "createdAt", "expiresAt"])
    .where("userId", "=", person)
    .where("expiresAt", ">", new Date().toISOString())
    .orderBy("createdAt", "desc")
    .execute();

/** Ends a person's sessions: all, only one, or all but one. Their open sockets check again at once. */
export function endSessions(ctx: Context, person: string, { only, but }: { only?: string; but?: string } = {}) {
  return ctx.db.atomically(async () => {
    let ending = ctx.db.deleteFrom("auth_sessions").where("userId", "=", person);
    if (only) ending = ending.where("id", "=", only);
    if (but) ending = ending.where("id", "!=", but);
    const ended = Number((await ending.executeTakeFirst()).numDeletedRows);
    if (ended) await accessChanged.emit(ctx, { people: [person], signedOut: true }, { people: [person] });
    return ended;
  });
}

/** They do not come back if the person is restored. */
export const endSessionsOfSuspended = accessChanged.on(async (ctx, { place, people = [] }) => {
  if (place) return;
  for (const { id, suspended } of (await principalsById(ctx, people)).values()) {
    if (suspended) await ctx.db.deleteFrom("auth_sessions").where("userId", "=", id).execute();
  }
});
