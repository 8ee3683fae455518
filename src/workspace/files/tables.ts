import type { Migration } from "../../platform/database/migrate.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    /** A file's name, level and parent are its place's. A deleted file has no row here. */
    files: {
      id: string;
      /** The key of its chunks and parts, which changes when an import replaces them. */
      content: string;
      size: number;
      digest: string;
      /** JSON: what reading it found, besides its text. */
      about: string;
      uploader: string | null;
      at: number;
      /** The message in which its uploader first posted it. */
      message: string | null;
    };
    file_chunks: { content: string; kind: "original" | "database"; seq: number; bytes: Uint8Array };
    /** Its text, in order. `start` and `finish` are offsets into the whole. */
    file_texts: { content: string; start: number; finish: number; text: string };
  }
}

export const fileTables: Migration = {
  name: "files-1",
  sql: ({ engine }) => `
    create table files (
      id text primary key references places, content text not null, size bigint not null, digest text not null,
      about text not null, uploader text, at bigint not null, message text
    );
    create index files_by_time on files (at, id);
    create index files_by_uploader on files (uploader);
    create table file_chunks (
      content text not null, kind text not null, seq integer not null,
      bytes ${engine === "sqlite" ? "blob" : "bytea"} not null,
      primary key (content, kind, seq)
    );
    create table file_texts (
      content text not null, start integer not null, finish integer not null, text text not null,
      primary key (content, start)
    );`,
};
