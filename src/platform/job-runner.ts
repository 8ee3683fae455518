import { type Context, perContext } from "./context.ts";
import { newId } from "./ids.ts";
import {
  claimJobs,
  dropJob,
  dueLanes,
  finishJob,
  type JobRow,
  nextDue,
  putJob,
  releaseJob,
  renewLeases,
} from "./job-queries.ts";
import type { AnyJob, Schedule } from "./jobs.ts";

const LEASE_MS = 15_000;
const POLL_MS = 1000;
const LONGEST_BACKOFF_MS = 600_000;

interface Run {
  job: AnyJob;
  id: string;
  lane: string;
  lease: string;
  abort: AbortController;
  ended: Promise<void>;
}

class JobRunner {
  readonly #ctx: Context;
  readonly #runs = new Set<Run>();
  /** Kinds of job that have due work and no free slot. */
  readonly #backlogged = new Set<string>();
  #started = false;
  #polling?: Promise<void>;
  #pollAgain = false;
  #timer?: NodeJS.Timeout;
  #heartbeat?: NodeJS.Timeout;

  constructor(ctx: Context) {
    this.#ctx = ctx;
  }

  async start() {
    const { db } = this.#ctx;
    await db.atomically(async () => {
      // SQLite has one server, so any lease belongs to a process that has died.
      if (db.engine.name === "sqlite") {
        await db.updateTable("jobs").set({ lease: null, run_at: 0 }).where("lease", "is not", null).execute();
      }
      for (const { name, everyMs } of this.#ctx.all("jobs")) {
        if (!everyMs) continue;
        const row = { id: `${name}:`, name, payload: "null", run_at: Date.now() + everyMs, attempts: 0 };
        await db
          .insertInto("jobs")
          .values(row)
          .onConflict((same) => same.doNothing())
          .execute();
      }
    });
    this.#started = true;
    this.#heartbeat = setInterval(() => this.#renew().catch(this.#logFault), LEASE_MS / 4).unref();
    this.#wake();
  }

  async stop() {
    this.#started = false;
    clearInterval(this.#heartbeat);
    await this.#polling;
    clearTimeout(this.#timer);
    for (const run of this.#runs) run.abort.abort();
    await Promise.all([...this.#runs].map((run) => run.ended));
  }

  async enqueue(job: AnyJob, payload: unknown, { at, key, eager, lane = "" }: Schedule = {}) {
    const { db } = this.#ctx;
    const id = `${job.name}:${key ?? newId("job")}`;
    const due = {
      id,
      name: job.name,
      lane,
      payload: JSON.stringify(payload),
      run_at: at ?? Date.now(),
      lease: null,
      attempts: 0,
    };
    const queued = key !== undefined && (!eager || [...this.#runs].some((run) => run.id === id));
    if (at !== undefined || queued || !this.#room(job, lane) || this.#backlogged.has(job.name)) {
      await putJob(db, due);
      return db.afterCommit(() => due.run_at < Date.now() + POLL_MS && this.#wake());
    }
    // Stored as already claimed, which saves a sync to disk between a cause and its job.
    const claimed = { ...due, run_at: Date.now() + LEASE_MS, lease: newId("lease"), attempts: 1 };
    await putJob(db, claimed);
    db.afterCommit(() => {
      if (this.#room(job, lane)) return this.#begin(job, claimed, claimed.lease);
      // Others that were committed with it have taken the room.
      releaseJob(db, { id, lease: claimed.lease, at: due.run_at, attempts: 0 }).then(
        () => this.#wake(),
        this.#logFault,
      );
    });
  }

  async cancel(job: AnyJob, key: string) {
    await dropJob(this.#ctx.db, { id: `${job.name}:${key}` });
  }

  #room({ name, concurrency = 4, perLane = concurrency }: AnyJob, lane: string): number {
    const runs = [...this.#runs].filter(({ job }) => job.name === name);
    const free = Math.min(concurrency - runs.length, perLane - runs.filter((run) => run.lane === lane).length);
    return this.#started ? Math.max(free, 0) : 0;
  }

  #logFault = (error: unknown) => this.#ctx.log.error({ error }, "the job queue could not reach the database");

  #wake() {
    if (!this.#started) return;
    this.#pollAgain = true;
    this.#polling ??= (async () => {
      let next = 0;
      while (this.#pollAgain && this.#started) {
        this.#pollAgain = false;
        next = (await this.#claimDue().catch(this.#logFault)) ?? Date.now() + POLL_MS;
      }
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#wake(), Math.max(1, next - Date.now())).unref();
      this.#polling = undefined;
    })();
  }

  /** Starts what is due, and says when to look again. */
  async #claimDue(): Promise<number> {
    const { db } = this.#ctx;
    let next = Date.now() + POLL_MS;
    const jobs = this.#ctx.all("jobs");
    const dueAt = new Map(
      (await nextDue(db, { names: jobs.map(({ name }) => name) })).map((row) => [row.name, row.run_at]),
    );
    for (const job of jobs) {
      const [first, now] = [dueAt.get(job.name) ?? Number.POSITIVE_INFINITY, Date.now()];
      if (first > now) {
        this.#backlogged.delete(job.name);
        next = Math.min(next, first);
        continue;
      }
      this.#backlogged.add(job.name);
      for (const { lane } of await dueLanes(db, { name: job.name, now })) {
        const [most, lease] = [this.#room(job, lane), newId("lease")];
        if (!most) continue;
        for (const row of await claimJobs(db, { name: job.name, lane, now, until: now + LEASE_MS, lease, most }))
          this.#begin(job, row, lease);
        this.#pollAgain = true;
      }
    }
    return next;
  }

  #begin(job: AnyJob, row: JobRow, lease: string) {
    const abort = new AbortController();
    if (!this.#started) abort.abort();
    // A keyed job that was enqueued again while it ran waits for that run.
    const earlier = [...this.#runs].filter((run) => run.id === row.id).map((run) => run.ended);
    const ended = Promise.all(earlier)
      .then(() => this.#attempt(job, row, lease, abort.signal))
      .catch(this.#logFault)
      .finally(() => {
        this.#runs.delete(run);
        if (this.#backlogged.has(job.name)) this.#wake();
      });
    const run = { job, id: row.id, lane: row.lane, lease, abort, ended };
    this.#runs.add(run);
  }

  async #attempt(job: AnyJob, { id, payload, attempts }: JobRow, lease: string, signal: AbortSignal) {
    const ctx = this.#ctx;
    const retry = (delay: number, attempts: number) =>
      releaseJob(ctx.db, { id, lease, at: Date.now() + delay, attempts });
    try {
      signal.throwIfAborted();
      if (attempts <= (job.attempts ?? 5))
        await job.run(ctx, JSON.parse(payload) as never, { attempt: attempts, signal });
      else await job.giveUp?.(ctx, JSON.parse(payload) as never);
    } catch (error) {
      if (signal.aborted || ctx.closing.aborted) return void (await retry(0, attempts - 1));
      ctx.log.error({ error, job: job.name, attempt: attempts }, "a job failed");
      return void (await retry(Math.min(250 * 4 ** (attempts - 1), LONGEST_BACKOFF_MS), attempts));
    }
    if (job.everyMs) await retry(job.everyMs, 0);
    else ctx.db.eventually(() => finishJob(ctx.db, { id, lease })).catch(this.#logFault);
  }

  async #renew() {
    const runs = [...this.#runs];
    if (!runs.length) return;
    const [ids, leases] = [runs.map((run) => run.id), runs.map((run) => run.lease)];
    const kept = await renewLeases(this.#ctx.db, { ids, leases, until: Date.now() + LEASE_MS });
    for (const run of runs) if (!kept.some(({ id }) => id === run.id)) run.abort.abort();
  }
}

export const jobRunner = perContext((ctx) => new JobRunner(ctx));
