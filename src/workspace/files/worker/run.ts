import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { type Context, perContext } from "../../../platform/context.ts";
import { EarshotError } from "../../../platform/errors.ts";
import { packagePath } from "../../../platform/package.ts";
import { inMib, WORKER_MEMORY } from "../limits.ts";
import type { Reply, Task, TaskName } from "./tasks.ts";

const AT_ONCE = 2;
// Each holds a whole file in memory while it waits.
const MOST_WAITING = 24;
const IDLE_MS = 10_000;

export interface Caps {
  ms: number;
  memory?: number;
}

const overCap = (message: string) => new EarshotError("over_limit", message, 422);

/** A process and not a thread, since only a process can be stopped inside SQLite. It gets none of our settings. */
function spawn(memory: number): ChildProcess {
  const fromSource = import.meta.url.endsWith(".ts");
  return fork(packagePath(fromSource ? "src/workspace/files/worker/main.ts" : "dist/file-worker.js"), [`${memory}`], {
    cwd: packagePath(),
    env: {},
    execArgv: [
      `--max-old-space-size=${memory / 2 ** 20}`,
      "--min-semi-space-size=48", // parsing makes millions of short-lived strings
      "--max-semi-space-size=48",
    ],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
}

class Workers {
  readonly #closing: AbortSignal;
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  readonly #all = new Set<ChildProcess>();
  readonly #inTurn = pLimit(AT_ONCE);

  constructor(closing: AbortSignal) {
    this.#closing = closing;
    closing.addEventListener("abort", () => {
      for (const child of this.#all) this.#end(child);
    });
  }

  async run(message: unknown[], caps: Caps): Promise<Reply> {
    if (this.#inTurn.pendingCount >= MOST_WAITING)
      throw new EarshotError("rate_limited", "Many files are being read. Try again soon.");
    return this.#inTurn(() => this.#run(message, caps));
  }

  async #run(message: unknown[], { ms, memory }: Caps): Promise<Reply> {
    let child: ChildProcess | undefined;
    try {
      this.#needOpen();
      child = (memory ? undefined : this.#reuse()) ?? this.#start(memory ?? WORKER_MEMORY);
      const reply = await ask(child, message, ms, memory ?? WORKER_MEMORY);
      if (memory) this.#end(child);
      else this.#idle.set(child, setTimeout((idle) => this.#end(idle), IDLE_MS, child).unref());
      return reply;
    } catch (error) {
      if (child) this.#end(child);
      this.#needOpen();
      throw error;
    }
  }

  #needOpen() {
    if (this.#closing.aborted) throw new EarshotError("unavailable", "The server is stopping. Try again soon.");
  }

  #start(memory: number) {
    const child = spawn(memory);
    this.#all.add(child);
    return child.on("exit", () => this.#end(child));
  }

  #reuse() {
    const [child] = this.#idle.keys();
    if (child) this.#wake(child);
    return child;
  }

  #wake(child: ChildProcess) {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }

  #end(child: ChildProcess) {
    this.#wake(child);
    if (this.#all.delete(child)) child.kill("SIGKILL");
  }
}

async function ask(child: ChildProcess, message: unknown[], ms: number, memory: number): Promise<Reply> {
  const settled = new AbortController();
  const { signal } = settled;
  child.send(message, () => {}); // a worker that dies while it is sent this is reported by its exit
  const outcome = await Promise.race([
    once(child, "message", { signal }).then(([reply]) => reply as Reply),
    sleep(ms, null, { signal }).then(() => overCap(`It took longer than the limit of ${ms / 1000} seconds.`)),
    once(child, "exit", { signal }).then(([code]) =>
      code === null
        ? overCap(`It needed more than the limit of ${inMib(memory)} of memory.`)
        : new Error("The file worker exited"),
    ),
  ]).finally(() => settled.abort());
  if (outcome instanceof Error) throw outcome;
  return outcome;
}

const workers = perContext((ctx) => new Workers(ctx.closing));

/** Runs a task on untrusted bytes or SQL, apart from the server. Past a cap it throws `over_limit`. */
export async function inWorker<Name extends TaskName>(
  ctx: Context,
  name: Name,
  input: Parameters<Task<Name>>[0],
  caps: Caps,
) {
  const reply = await workers(ctx).run([name, input], caps);
  if ("result" in reply) return reply.result as Awaited<ReturnType<Task<Name>>>;
  const { code, message, status } = reply.refusal ?? {
    code: "unreadable_file",
    message: "It is damaged.",
    status: 422,
  };
  throw new EarshotError(code, message, status);
}
