import { setImmediate } from "node:timers/promises";
import pg from "pg";
import type { Outcome, Statement } from "./engine.ts";

const BATCH_SIZE = 16;

export const types: pg.CustomTypesConfig = {
  getTypeParser: (type, format) => (type === pg.types.builtins.INT8 ? Number : pg.types.getTypeParser(type, format)),
};

/** The driver's own way to set up a query and its rows takes longer than a small query does. */
class LightQuery extends pg.Query {
  readonly found: Record<string, unknown>[] = [];
  #columns: { name: string; parse(text: string): unknown }[] = [];

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }) {
    this.#columns = fields.map(({ name, dataTypeID }) => ({ name, parse: types.getTypeParser(dataTypeID, "text") }));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }) {
    const row: Record<string, unknown> = {};
    this.#columns.forEach(({ name, parse }, index) => {
      const text = fields[index];
      row[name] = typeof text === "string" ? parse(text) : null;
    });
    this.found.push(row);
  }
}

/** Statements that are sent in one tick leave in one packet, and so cost one round trip. */
export function send(client: pg.PoolClient, { sql, parameters, name }: Statement): Promise<Outcome> {
  const { stream } = client.connection;
  if (!stream.writableCorked) {
    stream.cork();
    process.nextTick(() => stream.uncork());
  }
  // PostgreSQL text cannot hold NUL, which models and files do produce.
  const values = parameters.map((value) => (typeof value === "string" ? value.replaceAll("\0", "\uFFFD") : value));
  return new Promise((resolve, reject) => {
    const query: LightQuery = new LightQuery(sql, values, (error, result) =>
      error ? reject(error) : resolve({ rows: query.found, changed: result.rowCount ?? 0 }),
    );
    client.query(Object.assign(query, { name }));
  });
}

const planModes = new WeakMap<pg.PoolClient, string>();

/**
 * Left to itself, each connection plans a prepared statement afresh five times before it keeps a plan, and a scope's
 * query takes far longer to plan than to run. Any other statement is still planned for its own values.
 */
function setPlanMode(client: pg.PoolClient, { name }: Statement) {
  const mode = name ? "force_generic_plan" : "auto";
  if (planModes.get(client) === mode) return;
  planModes.set(client, mode);
  // If the connection is lost, the statement that follows says so.
  send(client, { sql: `set plan_cache_mode = ${mode}`, parameters: [] }).catch(() => {});
}

type Read = { statement: Statement; resolve(outcome: Outcome): void; reject(error: unknown): void };

/** Reads that are asked for at about the same moment share a connection and a round trip. */
export function batchedReader(pool: pg.Pool) {
  let gathering: Read[] | undefined;

  async function run(batch: Read[]) {
    const client = await pool.connect();
    await setImmediate();
    if (gathering === batch) gathering = undefined;
    let failed = false;
    function answer({ statement, resolve, reject }: Read) {
      setPlanMode(client, statement);
      return send(client, statement).then(resolve, (error) => {
        failed = true;
        reject(error);
      });
    }
    await Promise.all(batch.map(answer));
    client.release(failed); // its connection may be the cause
  }

  return (statement: Statement) =>
    new Promise<Outcome>((resolve, reject) => {
      if (!gathering || gathering.length >= BATCH_SIZE) {
        const batch: Read[] = [];
        gathering = batch;
        run(batch).catch((error) => {
          if (gathering === batch) gathering = undefined;
          for (const read of batch) read.reject(error);
        });
      }
      gathering.push({ statement, resolve, reject });
    });
}
