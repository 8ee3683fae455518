import type { Generated } from "kysely";
import type { Migration } from "../../platform/database/migrate.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    memory_bodies: { agent: string; revision: number; body: string };
    facts: {
      seq: Generated<number>;
      id: string;
      agent: string;
      asker: string;
      /** The conversation where it was learned. */
      place: string;
      source_set: string;
      text: string;
      at: number;
    };
    /** The messages, docs and files that a fact's turn had read. */
    fact_items: { fact: string; item: string };
  }
}

export const memoryTables: Migration = {
  name: "memory-1",
  sql: ({ serial }) => `
    create table memory_bodies (agent text primary key references agents, revision integer not null, body text not null);
    create table facts (
      seq ${serial}, id text not null unique, agent text not null, asker text not null, place text not null,
      source_set text not null, text text not null, at bigint not null
    );
    create index facts_by_sources on facts (source_set);
    create index facts_by_asker on facts (asker);
    create table fact_items (fact text not null, item text not null, primary key (fact, item));
    create index fact_items_by_item on fact_items (item);`,
};
