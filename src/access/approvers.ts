import type { Context } from "../platform/context.ts";
import { forbidden } from "../platform/errors.ts";
import { type Person, peopleIn } from "./principals.ts";
import { readersAmong, rolesIn } from "./readers.ts";
import { ROLES, type Role, reaches } from "./roles.ts";

/** Who has to approve, where that is not simply the asker. */
export interface Approvers {
  /** People or teams. Without it, anyone who holds `role`. */
  among?: readonly string[];
  /** What they must hold in the place, if more than the work itself needs. */
  role?: Role;
  neverAsker?: boolean;
}

/** For work that falls under several rules at once. Its one owner must satisfy them all. */
export async function underAll(ctx: Context, rules: readonly Approvers[]): Promise<Approvers | undefined> {
  if (rules.length < 2) return rules[0];
  let among: string[] | undefined;
  for (const rule of rules)
    if (rule.among) among = (await peopleIn(ctx, rule.among)).filter((person) => among?.includes(person) ?? true);
  const role = ROLES.findLast((role) => rules.some((rule) => rule.role === role));
  return { among, role, neverAsker: rules.some(({ neverAsker }) => neverAsker) };
}

/** What an approval rests on. Once any of it is gone, the approval is moot. */
export interface Footing {
  place: string;
  asker: string;
  needs: Role;
  agent?: { id: string; needs: Role };
  approvers?: Approvers;
  /** What its owner must be able to read in order to see its arguments. */
  sources: readonly string[];
}

/** The people who may own an approval now, the likeliest first. Its `sources` are not asked of them. */
export async function eligibleOwners(
  ctx: Context,
  { place, asker, needs, approvers, sources }: Footing,
): Promise<string[]> {
  // 1 equivalent mutant: only those who hold a role in the place qualify below.
  const named = async ({ among }: Approvers) =>
    among ??
    (await ctx.db.selectFrom("grants").select("principal").where("place", "=", place).execute()).map(
      ({ principal }) => principal,
    );
  const candidates = approvers
    ? (await peopleIn(ctx, await named(approvers))).filter((id) => id !== asker || !approvers.neverAsker)
    : [asker];
  const roles = await rolesIn(ctx, place, candidates);
  const qualified = candidates.filter(
    (id) => reaches(roles.get(id), needs) && reaches(roles.get(id), approvers?.role ?? needs),
  );

  const informed = new Set(await readersAmong(ctx, qualified, sources));
  const preference = (id: string) => (id === asker ? 2 : Number(informed.has(id)));
  return qualified.sort((a, b) => preference(b) - preference(a) || a.localeCompare(b));
}

export const readsAll = async (ctx: Context, person: string, sources: readonly string[]) =>
  (await readersAmong(ctx, [person], sources)).length === 1;

/** Whether the asker, the agent and this owner all still hold what the approval needs. */
export async function stillStands(ctx: Context, footing: Footing, owner: string): Promise<boolean> {
  const { place, asker, needs, agent, approvers, sources } = footing;
  const [roles, owners, informed] = await Promise.all([
    rolesIn(ctx, place, agent ? [asker, agent.id] : [asker]),
    approvers ? eligibleOwners(ctx, footing) : [asker],
    readsAll(ctx, owner, sources),
  ]);
  if (!reaches(roles.get(asker), needs) || (agent && !reaches(roles.get(agent.id), agent.needs))) return false;
  return owners.includes(owner) && informed;
}

/** No role stands in for the one owner: not an admin's, and not a workspace owner's. */
export function needToOwn(me: Person, owner: string) {
  if (me.id !== owner) throw forbidden("Only its owner can answer an approval.");
}
