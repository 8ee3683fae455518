import pLimit from "p-limit";
import { startGit } from "./run.ts";

const IDLE_MS = 30_000;

/** Reads files through one git that stays running for a while, since starting it takes longer than any read. */
export class Blobs {
  readonly #folder: string;
  readonly #signal?: AbortSignal;
  #git?: { child: ReturnType<typeof startGit>; output: AsyncIterator<Buffer> };
  #idle?: NodeJS.Timeout;
  readonly #inTurn = pLimit(1);

  constructor(folder: string, signal?: AbortSignal) {
    this.#folder = folder;
    this.#signal = signal;
  }

  /** One request is under way at a time, so all that git writes is the answer to it. */
  read(objects: readonly { object: string; size: number }[]): Promise<Buffer[]> {
    return this.#inTurn(() =>
      this.#ask(objects).catch((error) => {
        this.#stop();
        throw error;
      }),
    );
  }

  async #ask(objects: readonly { object: string; size: number }[]): Promise<Buffer[]> {
    clearTimeout(this.#idle);
    if (!this.#git || this.#git.child.exitCode !== null || this.#git.child.signalCode) {
      const child = startGit(this.#folder, ["cat-file", "--batch=found"], this.#signal);
      this.#git = { child, output: child.stdout[Symbol.asyncIterator]() };
    }
    const { child, output } = this.#git;
    child.stdin.write(objects.map(({ object }) => `${object}\n`).join(""));

    let held: Buffer = Buffer.alloc(0);
    async function take(size: number) {
      const chunks = [held];
      for (let length = held.length; length < size;) {
        const { done, value } = await output.next();
        if (done) throw new Error("Git stopped while reading a mirror");
        chunks.push(value);
        length += value.length;
      }
      const all = chunks.length > 1 ? Buffer.concat(chunks) : held;
      held = all.subarray(size);
      return all.subarray(0, size);
    }

    const contents = [];
    for (const { size } of objects) {
      if ((await take("found\n".length)).toString() !== "found\n") throw new Error("A file is missing from a mirror");
      contents.push((await take(size + 1)).subarray(0, size));
    }
    this.#idle = setTimeout(() => this.#stop(), IDLE_MS).unref();
    return contents;
  }

  #stop() {
    this.#git?.child.kill();
    this.#git = undefined;
  }
}
