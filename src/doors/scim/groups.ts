import { z } from "zod";
import {
  changeTeam,
  createPrincipal,
  isMember,
  type Principal,
  principalById,
  principalsById,
} from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { invalid, parse } from "../../platform/errors.ts";
import { Id } from "../../platform/shapes.ts";
import { freeHandle } from "../../workspace/people/handles.ts";
import { rename } from "../../workspace/people/people.ts";
import { membersOf } from "../../workspace/teams/teams.ts";
import { type Change, equality } from "./changes.ts";
import { keepRecord, type ResourceType, recordsOf } from "./records.ts";

const Group = z.object({
  displayName: z.string().trim().min(1).max(300),
  externalId: z
    .string()
    .max(300)
    .nullish()
    .transform((id) => id ?? undefined),
});
const Members = z.array(z.object({ value: Id })).max(50_000);

export function groupAfter(before: object, members: Iterable<string>, changes: Change[]) {
  const group: Record<string, unknown> = { ...before };
  const ids = new Set(members);
  for (const { op, path, value } of changes) {
    const picked = /^members\[(.*)\]$/.exec(path)?.[1];
    if (path === "displayname") group.displayName = value;
    else if (path === "externalid") group.externalId = value;
    else if (picked && op === "remove")
      ids.delete(equality(picked).value); // Okta's way
    else if (path === "members") {
      if (op === "replace" || (op === "remove" && !value)) ids.clear();
      for (const member of parse(Members, value ?? [])) ids[op === "remove" ? "delete" : "add"](member.value);
    } else if (path.startsWith("members")) throw invalid(`Members cannot be changed by ${op} at ${path}.`);
  }
  return { group: parse(Group, group), members: ids };
}

const idsIn = async (ctx: Context, team: Principal) => (await membersOf(ctx, [team])).map(({ id }) => id);

async function setMembers(ctx: Context, team: Principal, wanted: Set<string>) {
  const current = new Set(await idsIn(ctx, team));
  const joining = [...wanted.difference(current)];
  const known = await recordsOf(ctx, "User").select("id").where("id", "in", itemsOf(joining)).execute();
  if (known.length < joining.length)
    throw invalid("members: One of them is not a user that this directory provisioned.");
  const people = async (ids: string[]) => [...(await principalsById(ctx, ids)).values()];
  const add = (await people(joining)).filter(isMember);
  await changeTeam(ctx, team, { add, remove: await people([...current.difference(wanted)]) }, null);
}

/** A group always gets a new team. Taking one over by its name would hand out whatever that team can read. */
export const groups: ResourceType = {
  kind: "Group",
  nameAttribute: "displayname",

  async save(ctx, changes, row, whole) {
    const existing = row && (await principalById(ctx, row.id));
    const before = row && !whole ? JSON.parse(row.attributes) : {};
    const { group, members } = groupAfter(before, existing && !whole ? await idsIn(ctx, existing) : [], changes);
    const name = group.displayName.slice(0, 120);
    const team =
      existing ??
      (await createPrincipal(ctx, { kind: "team", name, handle: await freeHandle(ctx, name, "team") }, null));
    await keepRecord(ctx, "Group", team.id, group.displayName, group);
    await rename(ctx, team, name, null);
    await setMembers(ctx, team, members);
    return team.id;
  },

  retire: (ctx, team) => setMembers(ctx, team, new Set()),

  async present(ctx, row, team, withMembers) {
    const members = withMembers
      ? (await membersOf(ctx, [team])).map(({ id, handle }) => ({ value: id, display: handle }))
      : undefined;
    return { ...JSON.parse(row.attributes), members };
  },
};
