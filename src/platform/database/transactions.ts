import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";
import type { Engine } from "./engine.ts";

const GROUP_SIZE = 48;
const PATIENCE_MS = 20;

interface Transaction {
  open: boolean;
  work(): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  afterCommit: (() => void)[];
  result?: unknown;
}

const current = new AsyncLocalStorage<{ owner: Transactions; transaction: Transaction }>();

/**
 * Transactions run one at a time across all processes, on both engines. So a check and the write that relies
 * on it cannot race, and numbered rows commit in order. Those that wait together share one sync to disk.
 */
export class Transactions {
  readonly #engine: Engine;
  readonly #onCommit: () => void;
  readonly #waiting: Transaction[] = [];
  #draining?: Promise<void>;
  #patience?: NodeJS.Timeout;

  constructor(engine: Engine, onCommit: () => void) {
    this.#engine = engine;
    this.#onCommit = onCommit;
  }

  get current(): Transaction | undefined {
    const store = current.getStore();
    return store?.owner === this && store.transaction.open ? store.transaction : undefined;
  }

  run<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.current) return work();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ open: false, work, resolve, reject, afterCommit: [] });
      this.#draining ??= this.#drain();
    });
  }

  /** For a write that no one waits on: it shares the next commit, or has its own shortly. */
  runWithNext(work: () => Promise<unknown>): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ open: false, work, resolve, reject, afterCommit: [] });
      this.#patience ??= setTimeout(() => this.#hurry(), PATIENCE_MS);
    });
  }

  #hurry() {
    clearTimeout(this.#patience);
    this.#patience = undefined;
    if (this.#waiting.length) this.#draining ??= this.#drain();
  }

  async settled() {
    this.#hurry();
    await this.#draining;
  }

  async #drain() {
    do {
      await setImmediate(); // lets requests that arrived together join one group
      await this.#commit(this.#waiting.splice(0, GROUP_SIZE));
    } while (this.#waiting.length);
    this.#draining = undefined;
  }

  /** If even that fails, the whole group has been lost, and `cause` is why. */
  async #undo(cause: unknown) {
    try {
      await this.#engine.undo();
    } catch {
      throw cause;
    }
  }

  async #commit(group: Transaction[]) {
    const done: Transaction[] = [];
    try {
      await this.#engine.begin();
      for (const transaction of group) {
        if (group.length > 1) await this.#engine.mark();
        try {
          transaction.open = true;
          transaction.result = await current.run({ owner: this, transaction }, transaction.work);
          transaction.open = false;
          // Alone, it can learn of a failed write from its commit.
          if (group.length > 1) await this.#engine.settle();
          done.push(transaction);
        } catch (error) {
          transaction.open = false;
          transaction.reject(error);
          if (group.length > 1) await this.#undo(error);
        }
      }
      await (done.length ? this.#engine.commit() : this.#engine.rollback());
    } catch (error) {
      await this.#engine.rollback();
      for (const transaction of group) transaction.reject(error);
      return;
    }
    for (const transaction of done) {
      transaction.resolve(transaction.result);
      for (const callback of transaction.afterCommit) callback();
    }
    if (done.length) this.#onCommit();
  }
}
