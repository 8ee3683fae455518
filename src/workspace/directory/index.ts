import { z } from "zod";
import { knownBy } from "../../access/directory.ts";
import { operation, operationsFor } from "../../access/operation.ts";
import type { Person } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { packed } from "../../platform/database/prepared.ts";
import { feature } from "../../platform/feature.ts";
import { presentPerson, ShownPerson } from "../people/operations.ts";
import { workspaceName } from "../setup/create.ts";

const Entry = z.object({
  handle: z.string(),
  name: z.string(),
  kind: z.enum(["person", "team", "agent", "everyone"]),
  guest: z.literal(true).optional(),
  suspended: z.literal(true).optional(),
});
type Entry = z.infer<typeof Entry>;

const COLUMNS = ["handle", "name", "kind", "role", "suspended"] as const;

async function entriesFor(ctx: Context, me: Person): Promise<Entry[]> {
  const { db } = ctx;
  const known = db
    .selectFrom("principals")
    .select(COLUMNS)
    .where(await knownBy(ctx, me))
    .orderBy("handle");
  const all = await db.selectFrom(known.as("known")).select(packed(db, COLUMNS).as("rows")).executeTakeFirstOrThrow();
  const rows: [string, string, Entry["kind"], string | null, number][] = JSON.parse(all.rows ?? "[]");
  return rows.map(([handle, name, kind, role, suspended]) => ({
    handle,
    name,
    kind,
    guest: role === "guest" || undefined,
    suspended: suspended === 1 || undefined,
  }));
}

const list = operation({
  name: "directory.list",
  description: "The caller, and the names of the people, teams and agents whom they know of.",
  who: "person",
  input: z.strictObject({}),
  output: z.object({
    workspace: z.string(),
    me: ShownPerson,
    operations: z.array(z.string()).describe("Those that the caller's role admits. Each still checks its place."),
    entries: z.array(Entry),
  }),
  run: async ({ ctx, me }) => ({
    workspace: (await workspaceName.get(ctx)) ?? "",
    me: presentPerson(me),
    operations: operationsFor(ctx, me),
    entries: await entriesFor(ctx, me),
  }),
});

export const directory = feature({ operations: [list] });
