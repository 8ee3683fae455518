import type { Generated } from "kysely";
import type { Migration } from "../../platform/database/migrate.ts";

export const ITEM_KINDS = ["message", "doc", "file", "code", "summary", "request", "fact"] as const;
export type ItemKind = (typeof ITEM_KINDS)[number];

declare module "../../platform/database/database.ts" {
  interface Tables {
    passages: {
      seq: Generated<number>;
      kind: ItemKind;
      item: string;
      place: string;
      source_set: string | null;
      author: string | null;
      at: number;
      title: string;
      locator: string | null;
      text: string;
    };
    /** One for each place without a parent that has had a passage in it or inside it. */
    shelves: { id: Generated<number>; root: string };
    /** A page that is written gets a greater version than any other has. */
    catalog: { page: number; version: number; entries: string };
    /** Passages that were filed together: some of those from `low` to `high`. `size` counts their terms. */
    segments: {
      id: Generated<number>;
      low: number;
      high: number;
      size: number;
      merging_into: number | null;
      /** The hash up to which its terms have moved there. */
      merged_to: Generated<number>;
    };
    postings: { segment: number; upto: number; lines: string };
  }
}

export const searchTables: Migration = {
  name: "search-1",
  sql: ({ engine, serial }) => `
    create table passages (
      seq ${serial}, kind text not null, item text not null, place text not null, source_set text,
      author text, at bigint not null, title text not null, locator text, text text not null
    );
    create index passages_by_item on passages (item);
    create index passages_by_place on passages (place) where kind != 'message';
    create table shelves (id ${serial}, root text not null unique);
    create table catalog (page integer primary key, version bigint not null, entries text not null);
    create index catalog_by_version on catalog (version);
    create table segments (
      id ${serial}, low bigint not null, high bigint not null, size integer not null,
      merging_into bigint, merged_to integer not null default -1
    );
    create table postings (segment bigint not null, upto integer not null, lines text not null, primary key (segment, upto));
    ${engine === "postgres" ? "alter table postings alter lines set storage external;" : ""}`,
};
