import { once } from "node:events";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type Sqlite from "better-sqlite3";
import type { Log } from "../log.ts";

const PAGES_AT_ONCE = 500;
const IDLE_MS = 30_000;

const THREAD = `
  const { parentPort, workerData } = require("node:worker_threads");
  const connection = new (require(workerData.driver))(workerData.file, { fileMustExist: true });
  connection.pragma("synchronous = full");
  parentPort.on("message", (more) => {
    if (!more) return connection.close(), parentPort.close();
    connection.pragma("wal_checkpoint(passive)");
    parentPort.postMessage(null);
  });`;

/**
 * Moves SQLite's log into its main file on another thread. Left to the commit that fills the log, that holds up every
 * caller for tens of milliseconds. If the thread falls behind or fails, that commit still does it.
 */
export class Checkpoints {
  readonly #connection: Sqlite.Database;
  readonly #log: Log;
  readonly #progress: Sqlite.Statement<[], { log: number; checkpointed: number }>;
  #thread?: Worker;
  #busy = false;
  #idle?: NodeJS.Timeout;
  #stopped: Promise<unknown> = Promise.resolve();

  constructor(connection: Sqlite.Database, log: Log) {
    this.#connection = connection;
    this.#log = log;
    this.#progress = connection.prepare("pragma wal_checkpoint(noop)");
  }

  /** It never throws, since the commit stands. */
  afterCommit() {
    try {
      const progress = this.#busy ? undefined : this.#progress.get();
      if (!progress || progress.log - progress.checkpointed < PAGES_AT_ONCE) return;
      this.#busy = true;
      this.#thread ??= this.#start();
      this.#thread.postMessage(true);
      this.#idle?.refresh();
    } catch (error) {
      this.#warn(error);
    }
  }

  async stop() {
    clearTimeout(this.#idle);
    this.#thread?.ref();
    this.#thread?.postMessage(false);
    this.#thread = undefined;
    await this.#stopped;
  }

  #warn = (error: unknown) => this.#log.warn({ error }, "a background checkpoint failed");

  #start(): Worker {
    const workerData = {
      file: this.#connection.name,
      driver: createRequire(import.meta.url).resolve("better-sqlite3"),
    };
    const thread = new Worker(THREAD, { eval: true, workerData, execArgv: [], env: {} });
    thread.on("message", () => (this.#busy = false)).unref();
    this.#stopped = once(thread, "exit").catch(this.#warn);
    this.#idle = setTimeout(() => this.stop(), IDLE_MS).unref();
    return thread;
  }
}
