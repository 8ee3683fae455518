import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { SqliteQueryCompiler } from "kysely";
import { conflict } from "../errors.ts";
import type { Log } from "../log.ts";
import type { Engine, Outcome, Statement } from "./engine.ts";
import { Checkpoints } from "./sqlite-checkpoints.ts";
import { sqliteSnapshot } from "./sqlite-snapshot.ts";

const CACHED_STATEMENTS = 1000;
const POLL_MS = 100;

export function openSqlite(dataDir: string, log: Log, onForeignCommit: () => void): Engine {
  const file = join(dataDir, "earshot.db");
  // The folder may be one that others can enter. SQLite gives its log the same mode as this file.
  if (!existsSync(file)) appendFileSync(file, "", { mode: 0o600 });
  const main = connect(file);
  const checkpoints = new Checkpoints(main.connection, log);
  let spare: ReturnType<typeof connect> | undefined;
  let serverLock: Sqlite.Database | undefined;
  let poll: NodeJS.Timeout | undefined;

  function write(statement: Statement) {
    // SQLite ends a transaction by itself on some faults, and what followed would then commit alone.
    if (!main.connection.inTransaction) throw new Error("The transaction has already failed");
    return main.run(statement);
  }

  return {
    name: "sqlite",
    compiler: () => new SqliteQueryCompiler(),
    read(statement) {
      // The writer's page cache is the warm one, but while it is in a transaction it sees uncommitted rows.
      if (!main.connection.inTransaction) return main.run(statement);
      spare ??= connect(file);
      return spare.run(statement);
    },
    write,
    snapshot: async () => sqliteSnapshot(file),
    setSerial(table, last) {
      main.run({ sql: "delete from sqlite_sequence where name = ?", parameters: [table] });
      main.run({ sql: "insert into sqlite_sequence values (?, ?)", parameters: [table, BigInt(last)] });
    },
    script: (sql) => main.connection.exec(sql),
    settle() {},
    emptyCache: () => main.connection.exec("pragma shrink_memory"),
    mark: () => write({ sql: "savepoint one", parameters: [] }),
    undo: () => write({ sql: "rollback to one", parameters: [] }),
    begin: () => main.run({ sql: "begin immediate", parameters: [] }),
    commit() {
      main.run({ sql: "commit", parameters: [] });
      checkpoints.afterCommit();
    },
    rollback: () => main.connection.inTransaction && main.connection.exec("rollback"),
    async excludeServers() {
      serverLock = lockFolder(dataDir, `An Earshot server is using ${dataDir}. Stop it first.`);
    },
    async serve() {
      serverLock = lockFolder(dataDir, `Another Earshot server is using ${dataDir}. To run several, use PostgreSQL.`);
      const dataVersion = main.connection.prepare("pragma data_version").pluck();
      let seen = dataVersion.get();
      poll = setInterval(() => {
        const version = dataVersion.get();
        if (version !== seen) onForeignCommit();
        seen = version;
      }, POLL_MS).unref();
    },
    async close() {
      clearInterval(poll);
      await checkpoints.stop();
      for (const connection of [spare?.connection, main.connection, serverLock]) connection?.close();
    },
  };
}

function connect(file: string) {
  const connection = new Sqlite(file, { timeout: 30_000 });
  connection.exec("pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on");
  connection.exec("pragma temp_store = memory; pragma cache_size = -32000; pragma wal_autocheckpoint = 4000");
  const statements = new Map<string, { statement: Sqlite.Statement; columns?: string[] }>();

  function prepare(sql: string) {
    if (statements.size >= CACHED_STATEMENTS) statements.clear();
    // SQLite plans a statement again each time that a bare limit is bound.
    const statement = connection.prepare(sql.replaceAll(" limit ?", " limit cast(? as integer)"));
    const entry = {
      statement,
      columns: statement.reader
        ? statement
            .raw()
            .columns()
            .map(({ name }) => name)
        : undefined,
    };
    statements.set(sql, entry);
    return entry;
  }

  function run({ sql, parameters }: Statement): Outcome {
    const { statement, columns } = statements.get(sql) ?? prepare(sql);
    if (!columns) return { rows: [], changed: statement.run(parameters).changes };
    // Naming the values here is quicker than having the driver do it.
    const rows = (statement.all(parameters) as unknown[][]).map((values) => {
      const row: Record<string, unknown> = {};
      for (let index = 0; index < columns.length; index++) row[columns[index] as string] = values[index];
      return row;
    });
    return { rows, changed: rows.length };
  }
  return { connection, run };
}

// The system drops this lock when its process dies, so it can never be left stale.
function lockFolder(dataDir: string, refusal: string): Sqlite.Database {
  const lock = new Sqlite(join(dataDir, "server.lock"), { timeout: 1000 });
  try {
    return lock.exec("begin exclusive");
  } catch {
    lock.close();
    throw conflict(refusal);
  }
}
