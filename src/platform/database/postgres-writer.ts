import { setImmediate } from "node:timers/promises";
import type pg from "pg";
import type { Outcome, Statement } from "./engine.ts";
import { send } from "./postgres-pipeline.ts";

const MOST_IN_FLIGHT = 32;
const NOTHING: Outcome = { rows: [], changed: 0 };

/** The connection of one open transaction. A blind write travels with whatever follows it, and costs no round trip. */
export class Writer {
  readonly #client: pg.PoolClient;
  #inFlight = 0;
  #last?: Promise<unknown>;
  /** What spoiled the transaction. Each later statement fails too, but says only that it is spoiled. */
  #failure: unknown;

  constructor(client: pg.PoolClient) {
    this.#client = client;
  }

  write(statement: Statement): Outcome | Promise<Outcome> {
    const outcome = this.#send(statement);
    this.#last = outcome.catch(() => {});
    return statement.blind && this.#inFlight < MOST_IN_FLIGHT ? NOTHING : outcome;
  }

  async #send(statement: Statement) {
    this.#inFlight++;
    try {
      return await send(this.#client, statement);
    } catch (error) {
      this.#failure ??= error;
      throw this.#failure;
    } finally {
      this.#inFlight--;
    }
  }

  async settle() {
    await this.#last;
    if (this.#failure) throw this.#failure;
  }

  async undo() {
    await this.write({ sql: "rollback to one", parameters: [] });
    this.#failure = undefined;
  }

  /** A write that the server refused makes it refuse the commit too. One that never left is known within a tick. */
  async commit(sql: string) {
    await setImmediate();
    if (!this.#failure) return this.end(sql);
    this.#client.release(true);
    throw this.#failure;
  }

  async end(sql: string) {
    try {
      await this.write({ sql, parameters: [] });
      this.#client.release();
    } catch (error) {
      this.#client.release(true);
      throw error;
    }
  }
}
