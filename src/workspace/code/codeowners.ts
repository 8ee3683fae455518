import type { Mirror } from "./git/mirror.ts";
import { textOf } from "./git/read.ts";

const LARGEST = 3_000_000;
const GITLAB_SECTION = /^\^?\[([^\]]+)\](?:\[\d+\])?(?=\s|$)/;
const OWNER = /^(@[\w./-]+|[^@\s]+@[^@\s]+)$/;

/** Where a forge looks for the file, in order, and how it reads it: as GitHub and GitLab do, or as Gitea does. */
export interface Dialect {
  paths: string[];
  patterns: "globs" | "expressions";
}

/** Gives a path's owners as the file names them: `@name`, `@org/team` or an email address. */
export type Owners = (path: string) => string[];

/** A line's words up to any comment. A backslash keeps the next character in its word. */
function wordsOf(line: string): string[] {
  const words = line.match(/(?:\\.|\S)+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith("#"));
  return comment < 0 ? words : words.slice(0, comment);
}

const WILDCARDS: Record<string, string> = { "**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };

/** As in gitignore, but for one thing: a pattern that ends in `/*` does not claim what is nested deeper. */
function globToRegex(pattern: string, anchorsInnerSlash: boolean): string {
  const glob = pattern.replace(/^\/|\/$/g, "");
  const anchored = pattern.startsWith("/") || (anchorsInnerSlash && glob.includes("/"));
  const body = glob.replace(
    /\*\*\/|\*\*|\\.|[^\w/]/gu,
    (token) => WILDCARDS[token] ?? `\\x{${[...token].at(-1)?.codePointAt(0)?.toString(16)}}`,
  );
  const below = pattern.endsWith("/") ? "/.*" : pattern.endsWith("/*") ? "" : "(?:/.*)?";
  return glob ? `${anchored ? "" : "(?:.*/)?"}${body}${below}` : ".*";
}

/** Patterns run on RE2, so none can take long. Lines that the forge would skip are skipped. */
export async function parseCodeowners(text: string, patterns: Dialect["patterns"]): Promise<Owners> {
  const globs = patterns === "globs";
  const { RE2JS } = await import("re2js");
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const gitlab = globs && lines.some((line) => GITLAB_SECTION.test(line));

  // Within a group the last match wins, and groups add up. GitHub has one; GitLab one a section; Gitea one a line.
  const groups = new Map<unknown, { matches(path: string): boolean; owners: string[] }[]>();
  let section = { name: "", owners: [] as string[] };
  for (const [number, line] of lines.entries()) {
    const header = gitlab && GITLAB_SECTION.exec(line);
    if (header) {
      section = { name: header[1]?.toLowerCase() ?? "", owners: wordsOf(line.slice(header[0].length)) };
      continue;
    }
    const [pattern, ...named] = wordsOf(line);
    if (!pattern) continue;
    const negated = pattern.startsWith("!");
    if (globs && (negated || (!gitlab && /^\\#|(?<!\\)\[/.test(pattern)))) continue;
    const owners = (named.length ? named : section.owners).filter((owner) => OWNER.test(owner));
    if (named.length && !owners.length) continue;

    const source = globs ? globToRegex(pattern, !gitlab) : pattern.replace(/^!|\\(.)/g, "$1");
    try {
      const regex = RE2JS.compile(source);
      const key = globs ? section.name : number;
      groups.getOrInsert(key, []).push({ matches: (path) => regex.matches(path) !== negated, owners });
    } catch {
      // not a regular expression
    }
  }
  return (path) => [
    ...new Set([...groups.values()].flatMap((rules) => rules.findLast((rule) => rule.matches(path))?.owners ?? [])),
  ];
}

export async function codeownersAt(mirror: Mirror, commit: string, { paths, patterns }: Dialect): Promise<Owners> {
  const tree = await mirror.tree(commit);
  const [entry] = paths.flatMap((path) => tree.get(path) ?? []);
  const [text = ""] =
    entry?.kind === "file" && entry.size < LARGEST ? (await mirror.contents([entry])).map(textOf) : [];
  return parseCodeowners(text, patterns);
}
