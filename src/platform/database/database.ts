import { EventEmitter } from "node:events";
import { type CompiledQuery, type DatabaseConnection, type Dialect, Kysely, type QueryResult } from "kysely";
import type { Config } from "../config.ts";
import type { Log } from "../log.ts";
import type { Engine, Outcome, Statement } from "./engine.ts";
import { Transactions } from "./transactions.ts";

/** Each feature declares its own tables here, beside its migration. Flags are 0 or 1; times are milliseconds. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface Tables {}

type Commits = EventEmitter<{ commit: [from: "here" | "elsewhere"] }>;

/** A Kysely whose queries join the current transaction, if there is one. */
export class Database extends Kysely<Tables> {
  readonly engine: Engine;
  readonly commits: Commits;
  readonly #transactions: Transactions;

  constructor(engine: Engine, commits: Commits) {
    super({ dialect: dialectOf(engine, (statement, writes) => this.run(statement, writes)) });
    this.engine = engine;
    this.commits = commits;
    this.#transactions = new Transactions(engine, () => commits.emit("commit", "here"));
  }

  /** Runs `work` in a transaction, or in the current one. Every other writer waits, so it must not wait itself. */
  atomically<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#transactions.run(work);
  }

  /** Like `atomically`, for a write that can wait a moment and so need no sync to disk of its own. */
  eventually(work: () => Promise<unknown>): Promise<unknown> {
    return this.#transactions.runWithNext(work);
  }

  get inTransaction(): boolean {
    return this.#transactions.current !== undefined;
  }

  /** Calls back once the current transaction is durable, and never if it fails. */
  afterCommit(callback: () => void) {
    const transaction = this.#transactions.current;
    if (transaction) transaction.afterCommit.push(callback);
    else callback();
  }

  run(statement: Statement, writes: boolean): Outcome | Promise<Outcome> {
    if (this.inTransaction) return this.engine.write(statement);
    return writes ? this.atomically(async () => this.engine.write(statement)) : this.engine.read(statement);
  }

  async close() {
    await this.#transactions.settled();
    await this.engine.close();
  }
}

export const isWrite = ({ query, sql }: CompiledQuery) =>
  query.kind === "RawNode" ? !/^\s*(select|with|explain)\b/i.test(sql) : query.kind !== "SelectQueryNode";

export async function openDatabase({ databaseUrl, dataDir }: Config, log: Log): Promise<Database> {
  const commits: Commits = new EventEmitter();
  const onForeignCommit = () => commits.emit("commit", "elsewhere");
  const engine = databaseUrl
    ? (await import("./postgres.ts")).openPostgres(databaseUrl, log, onForeignCommit)
    : (await import("./sqlite.ts")).openSqlite(dataDir, log, onForeignCommit);
  return new Database(engine, commits.setMaxListeners(0));
}

function dialectOf(engine: Engine, run: Database["run"]): Dialect {
  const unsupported = (): never => {
    throw new Error("Use db.atomically for transactions, and pages for long reads");
  };
  const nothing = async () => {};
  const connection: DatabaseConnection = {
    async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
      const { rows, changed } = await run(query, isWrite(query));
      return { rows: rows as Row[], numAffectedRows: BigInt(changed) };
    },
    streamQuery: unsupported,
  };
  return {
    createAdapter: () => ({
      // Otherwise Kysely queues queries, and a write that waits for a transaction would hold up that transaction.
      supportsMultipleConnections: true,
      supportsReturning: true,
      acquireMigrationLock: unsupported,
      releaseMigrationLock: unsupported,
    }),
    createQueryCompiler: engine.compiler,
    createIntrospector: unsupported,
    createDriver: () => ({
      init: nothing,
      destroy: nothing,
      acquireConnection: async () => connection,
      releaseConnection: nothing,
      beginTransaction: unsupported,
      commitTransaction: unsupported,
      rollbackTransaction: unsupported,
    }),
  };
}
