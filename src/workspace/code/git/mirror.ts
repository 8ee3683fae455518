import { existsSync } from "node:fs";
import { mkdir, readdir, rm } from "node:fs/promises";
import { devNull } from "node:os";
import { isAbsolute, join } from "node:path";
import { invalid } from "../../../platform/errors.ts";
import { sha256 } from "../../../platform/ids.ts";
import { Blobs } from "./blobs.ts";
import { Ref } from "./names.ts";
import { type GitOptions, runGit } from "./run.ts";

export interface Remote {
  url: string;
  authorization?: string;
}

export interface Entry {
  kind: "file" | "symlink" | "submodule";
  mode: string;
  object: string;
  size: number;
}

export type Tree = ReadonlyMap<string, Entry>;

const KINDS: Record<string, Entry["kind"]> = { "120000": "symlink", "160000": "submodule" };
const REFSPECS = ["heads/*", "tags/*", "pull/*/head"].map((refs) => `+refs/${refs}:refs/${refs}`);
const LARGEST_COPY = 256 << 20;
const TRANSFER_MS = 20 * 60_000;

/** Splits git's output into records of `width` fields, each of which ends in a NUL. */
export function recordsOf(output: string, width: number): string[][] {
  const fields = output.split("\0").map((field) => field.trim());
  return Array.from({ length: Math.floor(fields.length / width) }, (_, at) =>
    fields.slice(at * width, (at + 1) * width),
  );
}

/** A bare copy of a repository. It has no work tree, so no file of the repository is ever on disk under its name. */
export class Mirror {
  readonly #folder: string;
  readonly #signal?: AbortSignal;
  /** Commits never change, so the last listing stays good. */
  #listed?: { commit: string; tree: Tree };
  #copy?: { commit: string; folder: Promise<string | undefined> };
  readonly #blobs: Blobs;

  constructor(folder: string, signal?: AbortSignal) {
    this.#folder = folder;
    this.#signal = signal;
    this.#blobs = new Blobs(folder, signal);
  }

  run(args: readonly string[], options?: GitOptions) {
    return runGit(this.#folder, args, { signal: this.#signal, ...options });
  }

  async text(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.run(args, options)).output.toString().trimEnd();
  }

  #contact({ authorization }: Remote, args: readonly string[]) {
    const config = authorization ? { "http.extraHeader": `Authorization: ${authorization}` } : undefined;
    return this.text(args, { config, timeoutMs: TRANSFER_MS });
  }

  get exists(): boolean {
    return existsSync(join(this.#folder, "refs"));
  }

  /** Follows the remote exactly, force-pushes and deletions included. */
  async fetch(remote: Remote) {
    if (!this.exists) {
      await mkdir(this.#folder, { recursive: true, mode: 0o700 });
      await this.run(["init", "--quiet", "--bare", "--template="]);
    }
    const flags = ["--quiet", "--prune", "--no-write-fetch-head", "--no-recurse-submodules"];
    await this.#contact(remote, ["fetch", ...flags, "--", remote.url, ...REFSPECS]);
  }

  async defaultBranchOf(remote: Remote): Promise<string | undefined> {
    const answer = await this.#contact(remote, ["ls-remote", "--symref", "--", remote.url, "HEAD"]);
    return /^ref: refs\/heads\/(\S+)/.exec(answer)?.[1];
  }

  /** Moves a branch of the remote, but only from `from`, the empty string standing for no branch. */
  async push(remote: Remote, branch: string, { from, to }: { from: string; to: string }) {
    const ref = `refs/heads/${branch}`;
    // A remote on this machine would run its hooks here, as Earshot.
    const local = isAbsolute(remote.url) ? [`--receive-pack=git -c core.hooksPath=${devNull} receive-pack`] : [];
    await this.#contact(remote, [
      "push",
      ...local,
      `--force-with-lease=${ref}:${from}`,
      "--",
      remote.url,
      `${to}:${ref}`,
    ]).catch((error: Error) => {
      // Short of a refusal, the connection may have broken after the branch moved.
      throw /rejected|denied|Authentication failed|could not read Username|error: 40[13]/i.test(error.message)
        ? error
        : new Error(error.message);
    });
    await this.run(["update-ref", ref, to]);
  }

  /** One line of fields for each ref under a prefix such as `refs/heads`. */
  async refs(prefix: string, fields: readonly string[], ...flags: string[]): Promise<string[][]> {
    const format = `--format=${fields.map((field) => `%(${field})%00`).join("")}`;
    return recordsOf(await this.text(["for-each-ref", format, ...flags, prefix]), fields.length);
  }

  async branches(): Promise<Map<string, string>> {
    return new Map((await this.refs("refs/heads", ["refname:lstrip=2", "objectname"])) as [string, string][]);
  }

  /** The same on two machines just if their mirrors are. */
  async digest(): Promise<string> {
    return sha256(await this.text(["for-each-ref"]));
  }

  async find(ref: string): Promise<string | undefined> {
    const args = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${Ref.parse(ref)}^{commit}`];
    return (await this.text(args, { expected: [1] })) || undefined;
  }

  /** Only what a ref leads to. The mirror also holds drafts that no one has approved, and history that was rewritten. */
  async resolve(ref: string): Promise<string> {
    const commit = await this.find(ref);
    if (!commit || (await this.text(["rev-list", "--max-count=1", commit, "--not", "--all"])))
      throw invalid(`There is no branch, tag or commit "${ref}". It may have been deleted or rewritten.`);
    return commit;
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    const args = ["merge-base", "--is-ancestor", "--end-of-options", ancestor, commit];
    return (await this.run(args, { expected: [1, 128] })).code === 0;
  }

  /** Every file of a commit, by its path. */
  async tree(commit: string): Promise<Tree> {
    if (this.#listed?.commit === commit) return this.#listed.tree;
    const tree = new Map<string, Entry>();
    for (const line of (await this.text(["ls-tree", "-r", "-l", "-z", commit])).split("\0")) {
      const [, mode = "", object = "", size, path] = /^(\d+) \w+ (\w+) +(\S+)\t(.+)$/s.exec(line) ?? [];
      if (path) tree.set(path, { kind: KINDS[mode] ?? "file", mode, object, size: Number(size) || 0 });
    }
    this.#listed = { commit, tree };
    return tree;
  }

  /** The contents of these files, in the same order. */
  contents(entries: readonly Entry[]): Promise<Buffer[]> {
    return this.#blobs.read(entries);
  }

  /** Points git at an uncompressed copy of one commit, in which grep takes a seventh of the time. */
  async uncompressed(commit: string): Promise<GitOptions["env"]> {
    if (this.#copy?.commit !== commit)
      this.#copy = { commit, folder: this.#copyOf(commit, this.#copy?.commit).catch(() => undefined) };
    const folder = await this.#copy.folder;
    return folder ? { GIT_OBJECT_DIRECTORY: folder } : undefined;
  }

  /** The copy before it stays, since a grep may still be reading that. */
  async #copyOf(commit: string, previous?: string) {
    if ([...(await this.tree(commit)).values()].reduce((sum, { size }) => sum + size, 0) > LARGEST_COPY) return;
    const copies = join(this.#folder, "uncompressed");
    await mkdir(join(copies, commit, "pack"), { recursive: true });
    const input = await this.text(["rev-list", "--objects", "--no-object-names", "-1", commit]);
    const flags = ["--quiet", "--compression=0", "--window=0", "--no-reuse-object"];
    await this.run(["pack-objects", ...flags, join(copies, commit, "pack", "copy")], { input: `${input}\n` });
    for (const old of await readdir(copies)) {
      if (old !== commit && old !== previous) await rm(join(copies, old), { recursive: true, force: true });
    }
    return join(copies, commit);
  }
}
