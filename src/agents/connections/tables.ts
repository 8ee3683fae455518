import type { Generated } from "kysely";
import type { Migration } from "../../platform/database/migrate.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    connections: {
      /** Its place, which holds its name, level and readers. */
      id: string;
      creator: string | null;
      /** Set if it is an entry of one agent's definition. */
      agent: string | null;
      entry: string | null;
      settings: string;
      /** What its server last said. Kept apart, since turns write it and people write the settings. */
      discovery: Generated<string>;
      /** Random, and new whenever `discovery` is written. */
      version: string | null;
    };
  }
}

export const connectionTables: Migration = {
  name: "connections-1",
  sql: () => `
    create table connections (
      id text primary key references places, creator text, agent text, entry text,
      settings text not null, discovery text not null default '{}', version text, unique (agent, entry)
    );`,
};
