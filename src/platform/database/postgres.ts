import pg from "pg";
import { conflict } from "../errors.ts";
import type { Log } from "../log.ts";
import { PostgresCompiler } from "./dialects.ts";
import type { Engine } from "./engine.ts";
import { batchedReader, types } from "./postgres-pipeline.ts";
import { postgresSnapshot } from "./postgres-snapshot.ts";
import { Writer } from "./postgres-writer.ts";

const WRITER_LOCK = 4400;
/** Every server shares it, for as long as it listens. */
const SERVER_LOCK = 4401;
const RECONNECT_MS = 500;

export function openPostgres(url: string, log: Log, onForeignCommit: () => void): Engine {
  const settings: pg.PoolConfig = {
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    // A node that hangs in mid-transaction would otherwise hold up every other writer.
    idle_in_transaction_session_timeout: 30_000,
    // Nearly every query is a few lookups by key, where compiling or scanning never pays.
    options: "-c jit=off -c random_page_cost=1.1",
    types,
  };
  const lost = (error: unknown) => log.warn({ error }, "lost a database connection");
  // An idle connection is kept: a new one has to plan every statement again.
  const poolOf = (max: number) =>
    new pg.Pool({ ...settings, max, idleTimeoutMillis: 0, pipeline: true })
      .on("error", () => {})
      .on("connect", (client) => client.on("error", lost));
  const [readers, writers] = [poolOf(8), poolOf(1)];

  const node = crypto.randomUUID();
  let writer: Writer | undefined;
  let listener: pg.Client | undefined;
  let closed = false;

  function open(): Writer {
    if (!writer) throw new Error("No transaction is open");
    return writer;
  }

  function close(): Writer {
    const ending = open();
    writer = undefined;
    return ending;
  }

  async function listen() {
    if (closed) return;
    listener = new pg.Client(settings).on("error", lost);
    listener.on("notification", ({ payload }) => payload !== node && onForeignCommit());
    listener.once("end", () => setTimeout(() => listen().catch(lost), RECONNECT_MS).unref());
    await listener.connect();
    await listener.query(`listen earshot; select pg_advisory_lock_shared(${SERVER_LOCK})`);
    onForeignCommit(); // for whatever was committed while nothing listened
  }

  return {
    name: "postgres",
    compiler: () => new PostgresCompiler(),
    read: batchedReader(readers),
    write: (statement) => open().write(statement),
    script: (sql) => open().write({ sql, parameters: [] }),
    settle: () => open().settle(),
    mark: () => open().write({ sql: "savepoint one", parameters: [], blind: true }),
    undo: () => open().undo(),
    async begin() {
      writer = new Writer(await writers.connect());
      await writer.write({ sql: `begin; select pg_advisory_xact_lock(${WRITER_LOCK})`, parameters: [] });
    },
    // A bare commit would roll a spoiled transaction back and report success. The notify before it fails.
    commit: () => close().commit(`notify earshot, '${node}'; commit`),
    rollback: () => writer && close().end("rollback").catch(lost),
    snapshot: () => postgresSnapshot(settings),
    setSerial: (table, last) =>
      open().write({
        sql: "select setval(pg_get_serial_sequence($1, attname), $2) from pg_attribute where attrelid = $1::regclass and attidentity != ''",
        parameters: [table, last],
      }),
    serve: listen,
    async excludeServers() {
      const sql = `select 1 where pg_try_advisory_xact_lock(${SERVER_LOCK})`;
      const { rows } = await open().write({ sql, parameters: [] });
      if (!rows.length) throw conflict("An Earshot server is using this database. Stop every node first.");
    },
    async close() {
      closed = true;
      await Promise.all([readers.end(), writers.end(), listener?.end()]);
    },
  };
}
