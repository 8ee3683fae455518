import type { Role } from "../../../../access/roles.ts";
import type { Standing } from "../forge.ts";
import type { User } from "../hosted.ts";
import { Refused, type RestApi } from "../rest.ts";

type Member = User & { prohibit_login?: boolean };

interface About {
  private: boolean;
  default_branch: string;
  owner: Member;
  internal_tracker?: object;
  has_pull_requests: boolean;
  has_releases: boolean;
}

interface Team {
  id: number;
  name: string;
  permission: string;
  units_map: Record<string, string> | null;
}

/** What one team or collaboration allows in a part of the repository, such as `repo.issues`. */
type Access = (unit: string) => Role | undefined;

const ROLES: Record<string, Role> = { read: "read", write: "write", admin: "admin", owner: "admin" };

const accessOfTeam =
  ({ permission, units_map }: Team): Access =>
  (unit) =>
    ROLES[ROLES[permission] === "admin" ? permission : (units_map?.[unit] ?? "none")];

/** Parts of a private repository can be opened to the public. The API does not say so, so they are tried. */
async function isPartlyOpen(anyone: RestApi, at: string): Promise<boolean> {
  for (const part of ["branches", "issues", "pulls"]) {
    try {
      await anyone.get(`${at}/${part}?limit=1`);
      return true;
    } catch (error) {
      if (!(error instanceof Refused) || error.answer === 429) throw error;
    }
  }
  return false;
}

/** Gitea lists direct collaborators only, so teams are read one by one. `anyone` has no token. */
export async function standingOf(api: RestApi, anyone: RestApi, at: string): Promise<Standing> {
  const about = await api.get<About>(at);
  const self = await api.get<User>("/user");
  const accesses = new Map<string, Access[]>();
  function allow({ id, prohibit_login }: Member, access: Access) {
    if (!prohibit_login) accesses.getOrInsert(String(id), []).push(access);
  }

  for (const user of await api.all<Member>(`${at}/collaborators`)) {
    const { permission } = await api.get<{ permission: string }>(`${at}/collaborators/${user.login}/permission`);
    allow(user, () => ROLES[permission]);
  }
  const listed = await api.get<Team[]>(`${at}/teams`).catch((error) => {
    if (!(error instanceof Refused && error.answer === 405)) throw error;
    allow(about.owner, () => "admin"); // 405: a person owns it, not an organisation
    return [];
  });
  const teams = [];
  for (const team of listed) {
    const members = await api.all<Member>(`/teams/${team.id}/members`);
    for (const member of members) allow(member, accessOfTeam(team));
    teams.push({ name: `${about.owner.login}/${team.name}`, accounts: members.map(({ id }) => String(id)) });
  }

  // A role here shows code and work alike, so it takes every part. Whoever has only some still reads what agents write.
  const inUse = {
    code: true,
    issues: about.internal_tracker,
    pulls: about.has_pull_requests,
    releases: about.has_releases,
  };
  const units = Object.entries(inUse).flatMap(([unit, used]) => (used ? `repo.${unit}` : []));
  const roles: Standing["roles"] = [];
  let hasOtherReaders = false;
  for (const [account, held] of accesses) {
    const rolesIn = (unit: string) => held.flatMap((access) => access(unit) ?? []);
    const read = units.filter((unit) => rolesIn(unit).length);
    if (read.length === units.length) roles.push(...rolesIn("repo.code").map((role) => ({ account, role })));
    else if (read.length) hasOtherReaders = true;
  }

  const isPrivate = about.private && !(await isPartlyOpen(anyone, at));
  return {
    private: isPrivate,
    defaultBranch: about.default_branch,
    roles,
    teams,
    self: String(self.id),
    hasOtherReaders,
  };
}
