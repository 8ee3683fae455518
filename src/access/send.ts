import type { Context } from "../platform/context.ts";
import { forbidden } from "../platform/errors.ts";
import { rankOf } from "./levels.ts";
import { type Place, WORKSPACE } from "./places.ts";
import { readByAll } from "./readers.ts";
import { levelsOf } from "./sources.ts";

export type Destination =
  /** A place in Earshot. The write keeps its sources, so Show follows it there. */
  | { reach: "earshot"; place: string }
  /** A company system outside Earshot, where Show cannot follow. */
  | { reach: "company"; place: string }
  | { reach: "world"; place?: string };

/** How far a write there goes, whoever its readers are today. A share holds only for as long as this stays the same. */
export const extentOf = ({ reach }: Destination, { kind, outsiders }: Place) => [reach, kind, outsiders].join();

export type SendVerdict = "go" | "share" | "never";

/**
 * The Send rule: whether text drawn from `sources` may go to `destination` with no one's leave.
 * `waived` sources count for their level alone: a standing share covers them, or the pull request exception does.
 */
export async function judgeSend(
  ctx: Context,
  sources: readonly string[],
  destination: Destination,
  // 1 equivalent mutant: a made-up id waives no source.
  waived: readonly string[] = [],
): Promise<SendVerdict> {
  const { reach, place } = destination;
  const foreign = sources.filter((source) => source !== place);
  // 3 equivalent mutants: for the world, no audience's answer is used.
  const audiences =
    destination.reach === "world" ? [] : [destination.place, ...(reach === "company" ? [WORKSPACE] : [])];
  const [levels, ...read] = await Promise.all([
    levelsOf(ctx, place ? [...sources, place] : sources),
    ...audiences.map((audience) => readByAll(ctx, audience, foreign)),
  ]);
  const blocked = foreign.filter((source) =>
    reach === "world" ? levels.get(source) !== "public" : read.some((places) => !places.has(source)),
  );

  // A share drops the sources, and so does leaving Earshot. Either would strip customer data of its level.
  if (foreign.some((source) => levels.get(source) === "customer")) {
    const keepsLevel = reach === "earshot" || (place && levels.get(place) === "customer");
    if (blocked.length || !keepsLevel) return "never";
  }
  return blocked.every((source) => waived.includes(source)) ? "go" : "share";
}

/** A share that covers its thread lasts until a turn there hears anyone else, or reads a new source but the destination. */
export function standingShareHolds(
  share: { shared: readonly string[]; destination: string },
  sources: readonly string[],
  heardOthers: boolean,
) {
  return !heardOthers && sources.every((source) => source === share.destination || share.shared.includes(source));
}

export const mayBeShared = async (ctx: Context, sources: readonly string[]) =>
  ![...(await levelsOf(ctx, sources)).values()].includes("customer");

/** Before a person shares a doc or a file on its own, or moves it. */
export function needToWiden({ level }: Place) {
  if (level === "customer") throw forbidden("This is customer data, which never goes to a wider audience.");
}

/** No call goes to a connection from a turn whose sources are above its level, with or without approval. */
export const isAboveLevel = async (ctx: Context, sources: Iterable<string>, { level }: Place) =>
  [...(await levelsOf(ctx, sources)).values()].some((each) => rankOf(each) > rankOf(level));

/**
 * The sources that Send leaves out for a pull request. A repository's summary is the repository itself. The one
 * exception is the conversation: if the repository is private, the turn has heard no one but its asker, and the thread
 * names the repository, in full or by its last part, up to the asker's last message.
 */
export function waivedForPullRequest(
  repository: { name: string; summary: string; private: boolean },
  turn: { conversation: string; heardOthers: boolean; thread: readonly string[] },
): string[] {
  const names = [repository.name, repository.name.replace(/.*\//, "")].map((name) => name.toLowerCase());
  const words = turn.thread.flatMap((text) => [...text.toLowerCase().matchAll(/\w[\w./-]*/g)].flat());
  const named = words
    .map((word) => word.replace(/\.$/, ""))
    .some((word) => names.includes(word) || `${word}/`.includes(`/${names[0]}/`));
  return [repository.summary, ...(repository.private && named && !turn.heardOthers ? [turn.conversation] : [])];
}

/** A share is for the readers that its card named. */
export const hasWidened = (named: readonly string[], readers: readonly string[]) =>
  readers.some((handle) => !named.includes(handle));
