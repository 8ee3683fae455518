import type { Migration } from "../../platform/database/migrate.ts";
import type { RequestKind, RequestState } from "./requests.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    /** Its title is its place's name. */
    requests: {
      id: string;
      kind: RequestKind;
      body: string;
      repository: string | null;
      /** A team or a person, or null for the workspace's owners. */
      team: string | null;
      state: RequestState;
      /** The team's latest word to those who asked. */
      note: string | null;
      /** The agent that drafted it, and that brings the news. */
      agent: string | null;
      issue: string | null;
      pull: string | null;
      created_at: number;
      updated_at: number;
    };
    /** The search terms of a title, which has `terms` of them. */
    request_terms: { term: string; request: string; terms: number };
    /** `message` is what they posted in a channel where an agent listened, or else empty. */
    request_askers: { request: string; person: string; message: string };
  }
}

export const requestTables: Migration = {
  name: "requests-1",
  sql: () => `
    create table requests (
      id text primary key references places, kind text not null, body text not null,
      repository text references repositories, team text, state text not null, note text, agent text,
      issue text, pull text, created_at bigint not null, updated_at bigint not null
    );
    create index requests_by_repository on requests (repository, state);
    create table request_terms (
      term text not null, request text not null references requests, terms integer not null, primary key (term, request)
    );
    create table request_askers (
      request text not null references requests, person text not null references principals, message text not null,
      primary key (request, person, message)
    );
    create index request_askers_by_person on request_askers (person);`,
};
