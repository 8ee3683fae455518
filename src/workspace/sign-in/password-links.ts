import { z } from "zod";
import { audit } from "../../access/audit/log.ts";
import { accessPrincipal } from "../../access/directory.ts";
import { operation } from "../../access/operation.ts";
import { isActive, type Person } from "../../access/principals.ts";
import { needToAdmit, needToHoldPasswordLink } from "../../access/stewardship.ts";
import type { Context } from "../../platform/context.ts";
import { conflict } from "../../platform/errors.ts";
import { HandleRef } from "../../platform/shapes.ts";
import { mailServerOf, reasonFor, sendEmail } from "../notifications/email/server.ts";
import { notify } from "../notifications/notify.ts";
import { emailOf } from "../people/people.ts";
import { MadeLink, makeLink } from "./links.ts";

/** Replaces any earlier link. The person is told, since whoever holds it can become them. */
export function passwordLink(ctx: Context, person: Person, by: Person | null) {
  return ctx.db.atomically(async () => {
    if (!isActive(person)) throw conflict(`@${person.handle} is suspended. Restore them first.`);
    await ctx.db.deleteFrom("sign_in_links").where("person", "=", person.id).execute();
    const { id, ...link } = await makeLink(ctx, { kind: "password", person: person.id }, by?.id ?? null);
    await audit(ctx, { action: "person.password_link_made", by: by?.id ?? null, detail: { handle: person.handle } });
    const text = `${by?.name ?? "The server's operator"} made a link that sets your password.`;
    await notify(ctx, [person.id], { kind: "account", subject: id, actor: by?.id, text, path: "/settings/profile" });
    return link;
  });
}

const emailWith = (url: string, by: Person) => ({
  subject: "Set your Earshot password",
  text:
    `${by.name} (@${by.handle}) made this link, with which you can set your password. It works once, for a day:\n\n${url}\n\n` +
    "Do not pass it on: whoever opens it is signed in as you. If you did not ask for it, you can ignore it.\n",
});

export const makePasswordLink = operation({
  name: "people.passwordLink",
  description:
    "Emails a person a link with which they set a password, within a day. Where no email can reach them, an owner gets " +
    "the link to pass on. Only an owner makes one for an admin or an owner.",
  who: "admin",
  input: z.strictObject({ person: HandleRef }),
  output: MadeLink.extend({ url: z.string().nullable().describe("Null if it went to the person by email") }),
  async run({ ctx, me }, input) {
    const person = (await accessPrincipal(ctx, me, input.person, ["person"])) as Person;
    needToAdmit(me, person.role);
    const [server, address] = [await mailServerOf(ctx), await emailOf(ctx, person.id)];
    if (!server || !address) {
      needToHoldPasswordLink(me);
      return passwordLink(ctx, person, me);
    }
    const { url, ...link } = await passwordLink(ctx, person, me);
    await sendEmail(server, address, emailWith(url, me)).catch((error) => {
      throw conflict(`The email was not sent (${reasonFor(error, server)}).`);
    });
    return { ...link, url: null };
  },
});
