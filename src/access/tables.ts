import type { Generated } from "kysely";
import type { Migration } from "../platform/database/migrate.ts";
import type { Origin } from "./grants.ts";
import type { PlaceKind } from "./places.ts";
import type { PrincipalKind, WorkspaceRole } from "./principals.ts";

declare module "../platform/database/database.ts" {
  interface Tables {
    principals: {
      id: string;
      kind: PrincipalKind;
      handle: string;
      name: string;
      role: WorkspaceRole | null;
      code_access: Generated<number>;
      suspended: Generated<number>;
      /** An agent that reads every space that `everyone` reads, now and later. */
      open_spaces: Generated<number>;
    };
    /** Everyone is also a team of one, and every member is in `everyone`. A guest is in no other team. */
    team_members: { team: string; person: string };
    places: {
      id: string;
      kind: PlaceKind;
      name: string;
      /** A doc's space or a file's conversation, whose readers read it too. A parent has no parent. */
      parent: string | null;
      /** An index into LEVELS, or null for the parent's. */
      level: number | null;
      needs_code: Generated<number>;
      /** It has readers who are no one in this workspace. */
      outsiders: Generated<number>;
      /** It has both a parent and grants of its own. */
      shared: Generated<number>;
      archived: Generated<number>;
      vouched_until: number | null;
      /** What an agent drew on to write it. Show then applies to the whole place, its name included. */
      source_set: string | null;
    };
    grants: { place: string; principal: string; origin: Origin; role: number; expires_at: number | null };
    source_sets: { id: string; place: string };
    /** `changed` is the place whose readers the entry may have changed. */
    audit: {
      seq: number;
      turn: string | null;
      asker: string | null;
      changed: string | null;
      entry: string;
      hash: string;
    };
    audit_audiences: { hash: string; handles: string };
    audit_head: { seq: number; hash: string };
    audit_blocks: { block: number; earliest: number; latest: number; actions: string };
    audit_keys: { block: number; key: string; positions: string };
  }
}

export const accessTables: Migration = {
  name: "access-1",
  sql: ({ engine }) => {
    const clustered = engine === "sqlite" ? "without rowid" : "";
    // It covers a sweep of someone's grants. SQLite looks up a single grant faster if it has to use the table.
    const byPrincipal = `principal, ${engine === "sqlite" ? "expires_at, place" : "place, expires_at"}, origin, role`;
    return `
    create table principals (
      id text primary key, kind text not null, handle text not null unique, name text not null, role text,
      code_access integer not null default 1, suspended integer not null default 0,
      open_spaces integer not null default 0
    ) ${clustered};
    create index principals_by_role on principals (role);
    create index principals_without_code on principals (id) where code_access = 0;
    create table team_members (
      team text not null references principals, person text not null references principals,
      primary key (person, team)
    ) ${clustered};
    create index team_members_by_team on team_members (team, person);
    create table places (
      id text primary key, kind text not null, name text not null, 
      parent text references places deferrable initially deferred, level integer,
      needs_code integer not null default 0, outsiders integer not null default 0, shared integer not null default 0,
      archived integer not null default 0, vouched_until bigint, source_set text
    ) ${clustered};
    create index places_by_name on places (lower(name), kind);
    create index channels_by_name on places (lower(name), id) where kind in ('public', 'private');
    create index places_by_parent on places (parent) where parent is not null;
    create index places_shared on places (parent, id) where shared = 1;
    create index places_needing_code on places (id) where needs_code = 1;
    create index places_vouched on places (vouched_until) where vouched_until is not null;
    create index places_open_to_agents on places (kind, id) where kind = 'public' or kind = 'space';
    create table grants (
      place text not null references places, principal text not null references principals, origin text not null,
      role integer not null, expires_at bigint,
      primary key (place, principal, origin)
    ) ${clustered};
    create index grants_by_principal on grants (${byPrincipal});
    create table source_sets (id text not null, place text not null, primary key (id, place)) ${clustered};
    create index source_sets_by_place on source_sets (place);
    create table audit (
      seq ${engine === "sqlite" ? "integer" : "bigint"} primary key,
      turn text, asker text, changed text, entry text not null, hash text not null
    );
    create index audit_by_turn on audit (turn) where turn is not null;
    create index audit_by_asker on audit (asker, seq) where asker is not null;
    create index audit_changes on audit (changed, seq) where changed is not null;
    create table audit_audiences (hash text primary key, handles text not null);
    create table audit_head (seq bigint not null, hash text not null);
    create table audit_blocks (
      block integer primary key, earliest bigint not null, latest bigint not null, actions text not null
    );
    create table audit_keys (
      block integer not null, key text not null, positions text not null, primary key (block, key)
    ) ${clustered};

    insert into audit_head values (0, '');
    insert into principals (id, kind, handle, name) values ('everyone', 'everyone', 'everyone', 'Everyone');
    insert into places (id, kind, name, level) values ('workspace', 'workspace', 'Workspace', 1);
    insert into grants values ('workspace', 'everyone', 'here', 0, null);`;
  },
};
