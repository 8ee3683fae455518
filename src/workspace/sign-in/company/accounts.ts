import { audit } from "../../../access/audit/log.ts";
import {
  changeTeam,
  isActive,
  isMember,
  type Person,
  principalById,
  principalsByHandle,
} from "../../../access/principals.ts";
import type { Context } from "../../../platform/context.ts";
import { newId } from "../../../platform/ids.ts";
import { iso } from "../../../platform/shapes.ts";
import { createNewcomer, personWithEmail } from "../../people/people.ts";
import { teamsOf } from "../../teams/teams.ts";
import { enrol } from "../auth.ts";
import { takeInviteFor } from "../links.ts";
import type { Identity } from "./issuer.ts";
import type { CompanySignIn } from "./settings.ts";

/** The sign-in page has the words for each. */
export type Problem = "failed" | "unverified" | "unknown" | "taken" | "suspended";

async function admit(ctx: Context, email: string, name: string | undefined, domains: string[]) {
  const invitation = await takeInviteFor(ctx, email);
  if (!invitation && !domains.some((domain) => email.endsWith(`@${domain}`))) return;
  return createNewcomer(ctx, email, { name, email, role: invitation?.role, codeAccess: invitation?.codeAccess });
}

/** An address finds a person only the first time. After that the issuer's own id does, since addresses get reused. */
export async function personFor(
  ctx: Context,
  issuer: string,
  identity: Identity,
  domains: string[],
): Promise<Person | Problem> {
  const { subject, email, name } = identity;
  const accounts = ctx.db.selectFrom("auth_accounts").select("userId").where("providerId", "=", issuer);
  const linked = await accounts.where("accountId", "=", subject).executeTakeFirst();
  if (linked) return (await principalById(ctx, linked.userId)) as Person;
  if (!email) return "unverified";

  const person = (await personWithEmail(ctx, email)) ?? (await admit(ctx, email, name, domains));
  if (!person) return "unknown";
  if (!isActive(person)) return "suspended";
  if (await accounts.where("userId", "=", person.id).executeTakeFirst()) return "taken";

  const now = iso(Date.now());
  await enrol(ctx, person.id);
  await ctx.db
    .insertInto("auth_accounts")
    .values({
      id: newId("account"),
      userId: person.id,
      providerId: issuer,
      accountId: subject,
      createdAt: now,
      updatedAt: now,
    })
    .execute();
  await audit(ctx, { action: "person.company_account_linked", by: person.id, detail: { issuer, subject } });
  return person;
}

/** No groups claim means no groups: issuers leave it out when it is empty, or too long. */
export async function followGroups(
  ctx: Context,
  person: Person,
  { groups }: Identity,
  mapping: CompanySignIn["groups"],
) {
  if (!isMember(person)) return;
  const current = await teamsOf(ctx, person.id);
  const handles = mapping.map(({ team }) => team);
  for (const team of (await principalsByHandle(ctx, handles)).values()) {
    const belongs = mapping.some((each) => each.team === team.handle && groups.includes(each.group));
    if (belongs !== current.includes(team.id))
      await changeTeam(ctx, team, { [belongs ? "add" : "remove"]: [person] }, null);
  }
}
