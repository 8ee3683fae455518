import type { QueryCompiler } from "kysely";

export interface Statement {
  sql: string;
  parameters: readonly unknown[];
  /** Set on statements that are worth keeping planned. */
  name?: string;
  /** A write whose outcome no one reads. An engine need not wait for it, and may fail a later step in its stead. */
  blind?: boolean;
}

export interface Outcome {
  rows: unknown[];
  changed: number;
}

/** Every table as it stood at one moment, each after those that it refers to. */
export interface Snapshot {
  /** A heavy table holds the bytes of files. */
  tables: { name: string; serial?: number; heavy: boolean }[];
  rows(table: string, batchSize: number): AsyncIterable<Record<string, unknown>[]>;
  close(): Promise<void>;
}

/** All that differs between SQLite and PostgreSQL. */
export interface Engine {
  name: "sqlite" | "postgres";
  compiler(): QueryCompiler;
  /** Reads what is committed. */
  read(statement: Statement): Outcome | Promise<Outcome>;
  /** Runs inside the open transaction. */
  write(statement: Statement): Outcome | Promise<Outcome>;
  /** Runs statements that take no parameters, inside the open transaction. */
  script(sql: string): unknown;
  /** Waits for the blind writes so far, and throws if a statement has failed since the last undo. */
  settle(): unknown;
  /** Waits until no other process is writing. */
  begin(): unknown;
  commit(): unknown;
  rollback(): unknown;
  /** Marks where `undo` goes back to, inside the open transaction. */
  mark(): unknown;
  undo(): unknown;
  /** Drops the pages that it keeps in this process's memory, if it keeps any. */
  emptyCache?(): void;
  snapshot(): Promise<Snapshot>;
  /** Makes a table number its next row after `last`. */
  setSerial(table: string, last: number): unknown;
  /** Marks this process as a server, which from now on hears of other processes' commits. */
  serve(): Promise<void>;
  /** Refuses if a server is running, and lets none start before the open transaction ends. */
  excludeServers(): Promise<void>;
  close(): Promise<void>;
}
