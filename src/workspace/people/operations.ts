import { sql } from "kysely";
import { z } from "zod";
import { hasRank } from "../../access/callers.ts";
import { accessPrincipal, pageKnownTo } from "../../access/directory.ts";
import { operation } from "../../access/operation.ts";
import { changeStanding, isPerson, type Person, WorkspaceRole } from "../../access/principals.ts";
import { containing } from "../../platform/database/containing.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { ByHandle, Find, Next } from "../../platform/pages.ts";
import { HandleRef, Id } from "../../platform/shapes.ts";
import { changeEmail, Email, Name, rename } from "./people.ts";

export const ShownPerson = z.object({
  id: Id,
  handle: z.string(),
  name: z.string(),
  role: WorkspaceRole,
  codeAccess: z.boolean(),
  suspended: z.boolean(),
});

export function presentPerson({ id, handle, name, role, codeAccess, suspended }: Person): z.infer<typeof ShownPerson> {
  return { id, handle, name, role, codeAccess, suspended };
}

export const listPeople = operation({
  name: "people.list",
  description: "The people whom the caller knows of. A guest knows only those in their own conversations.",
  who: "person",
  input: ByHandle.extend({ find: Find.describe("A part of a name, a handle or a role, or for admins of an email") }),
  output: z.object({
    people: z.array(ShownPerson.extend({ email: z.string().nullable().optional().describe("For admins only") })),
    next: Next,
  }),
  async run({ ctx, me }, wanted) {
    const seesEmails = hasRank(me, "admin");
    const named = containing(wanted.find, "handle", "name", "role");
    const mailed = sql`id in (select id from people where ${containing(wanted.find, "email")})`;
    const matching = seesEmails && wanted.find ? sql<boolean>`(${named} or ${mailed})` : named;
    const { page, next } = await pageKnownTo(ctx, me, "person", wanted, matching);
    const people = page.filter(isPerson).map(presentPerson);
    if (!seesEmails) return { people, next };
    const ids = itemsOf(people.map(({ id }) => id));
    const rows = await ctx.db.selectFrom("people").select(["id", "email"]).where("id", "in", ids).execute();
    const emails = new Map(rows.map(({ id, email }) => [id, email]));
    return { people: people.map((person) => ({ ...person, email: emails.get(person.id) })), next };
  },
});

export const updatePerson = operation({
  name: "people.update",
  description:
    "Changes a person's role, Code access or email address, or suspends them. The last owner stays an owner.",
  who: "owner",
  writes: true,
  input: z.strictObject({
    person: HandleRef,
    role: WorkspaceRole.optional(),
    codeAccess: z.boolean().optional(),
    suspended: z.boolean().optional(),
    email: Email.nullable().optional(),
  }),
  output: z.object({ person: ShownPerson }),
  async run({ ctx, me }, { person: handle, email, ...change }) {
    const { id } = await accessPrincipal(ctx, me, handle, ["person"]);
    const person = await changeStanding(ctx, id, change, me.id);
    if (email !== undefined) await changeEmail(ctx, person, email, me.id);
    return { person: presentPerson(person) };
  },
});

export const updateProfile = operation({
  name: "people.updateProfile",
  description: "Changes the caller's name.",
  who: "person",
  writes: true,
  input: z.strictObject({ name: Name }),
  output: z.object({ person: ShownPerson }),
  async run({ ctx, me }, { name }) {
    await rename(ctx, me, name, me.id);
    return { person: presentPerson({ ...me, name }) };
  },
});
