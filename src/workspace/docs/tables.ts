import type { Migration } from "../../platform/database/migrate.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    /** A doc's title, space and sources are its place's. */
    docs: {
      id: string;
      text: string;
      version: number;
      updated_at: number;
      updated_by: string | null;
      /** Where it stood in the folder that it was imported from. */
      path: string | null;
      /** Of the file that it was last imported from. */
      digest: string | null;
    };
    /** Each version that a later one has replaced. */
    doc_versions: { doc: string; version: number; at: number; author: string | null; title: string; text: string };
  }
}

export const docTables: Migration = {
  name: "docs-1",
  sql: () => `
    create table docs (
      id text primary key references places, version integer not null, updated_at bigint not null,
      updated_by text, path text, digest text, text text not null
    );
    create index docs_by_path on docs (path) where path is not null;
    create index docs_by_time on docs (updated_at, id);
    create index docs_by_editor on docs (updated_by) where updated_by is not null;
    create table doc_versions (
      doc text not null references docs, version integer not null, at bigint not null, author text,
      title text not null, text text not null,
      primary key (doc, version)
    );
    create index doc_versions_by_author on doc_versions (author) where author is not null;`,
};
