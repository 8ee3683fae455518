import type { Route } from "../../../access/operation.ts";
import { isActive } from "../../../access/principals.ts";
import type { Context } from "../../../platform/context.ts";
import { NotFound } from "../../../platform/errors.ts";
import { countAttempt } from "../attempts.ts";
import { cookieFor, cookieIn } from "../cookies.ts";
import type { SignInMethod } from "../me.ts";
import { localPath, redirect } from "../redirects.ts";
import { startSession } from "../sessions.ts";
import { followGroups, type Problem, personFor } from "./accounts.ts";
import { type Checks, issuerFor } from "./issuer.ts";
import { BY_COMPANY, type CompanySignIn, companySignIn, SIGN_IN_PATH } from "./settings.ts";

const ATTEMPT = "company_attempt";
const ATTEMPT_SECONDS = 600;
/** A whole office may share one address. */
const MOST_STEPS = 5000;

type Attempt = { checks: Checks; next: string; until: number };

export const companyMethod: SignInMethod = async (ctx) => {
  const settings = await companySignIn.get(ctx);
  return settings ? { label: `Sign in with ${settings.label}`, path: SIGN_IN_PATH } : undefined;
};

const step = (
  path: string,
  run: (ctx: Context, settings: CompanySignIn, request: Request, address: string) => Promise<Response | Problem>,
): Route => ({
  method: "GET",
  path,
  async handle(ctx, request, { address }) {
    const settings = await companySignIn.get(ctx);
    if (!settings) throw new NotFound();
    await countAttempt(ctx, [[`${BY_COMPANY} from ${address}`, MOST_STEPS]], "Too many sign-ins.");
    const outcome = await run(ctx, settings, request, address).catch(({ message, error, cause }) => {
      ctx.log.warn({ reason: message, code: error, detail: cause?.message }, "a company sign-in failed");
      return "failed";
    });
    return typeof outcome === "string" ? redirect(`/sign-in?problem=${outcome}`) : outcome;
  },
});

export const beginCompanySignIn = step(SIGN_IN_PATH, async (ctx, settings, request) => {
  const { url, checks } = await (await issuerFor(ctx, settings)).begin();
  const next = localPath(ctx, new URL(request.url).searchParams.get("next"));
  const attempt: Attempt = { checks, next, until: Date.now() + ATTEMPT_SECONDS * 1000 };
  return redirect(url.href, cookieFor(ctx, ATTEMPT, ctx.vault.seal(ATTEMPT, JSON.stringify(attempt)), ATTEMPT_SECONDS));
});

export const finishCompanySignIn = step(
  `${SIGN_IN_PATH}/callback`,
  async (ctx, settings, { url, headers }, address) => {
    const kept = ctx.vault.open(ATTEMPT, cookieIn(ctx, headers.get("cookie"), ATTEMPT) ?? "");
    const attempt: Attempt | undefined = kept && JSON.parse(kept);
    if (!attempt || attempt.until < Date.now()) throw new Error("This browser began no sign-in in the last 10 minutes");
    const issuer = await issuerFor(ctx, settings);
    const identity = await issuer.finish(new URL(url).search, attempt.checks);

    return ctx.db.atomically(async () => {
      const person = await personFor(ctx, issuer.id, identity, settings.domains);
      if (typeof person === "string") return person;
      if (!isActive(person)) return "suspended";
      await followGroups(ctx, person, identity, settings.groups);
      const session = await startSession(ctx, person.id, BY_COMPANY, { headers, address });
      return redirect(attempt.next, session, cookieFor(ctx, ATTEMPT, "", 0));
    });
  },
);
