import { z } from "zod";
import { judgeDraftFromCode, mayFileRequests } from "../../access/intake.ts";
import { highest } from "../../access/levels.ts";
import { type Principal, peopleIn, principalIfAny, principalsById } from "../../access/principals.ts";
import { scopeOf } from "../../access/scope.ts";
import { levelsOf } from "../../access/sources.ts";
import { forbidden } from "../../platform/errors.ts";
import { Path } from "../../workspace/code/git/names.ts";
import { EITHER, RepositoryRef } from "../../workspace/code/repositories.ts";
import { Body, createRequest, queueOf, similarRequest, Title } from "../../workspace/requests/requests.ts";
import { routeRequest } from "../../workspace/requests/route.ts";
import { action } from "../actions/action.ts";
import { takeAction } from "../actions/pipeline.ts";
import { openRepository, repositoriesOf } from "../code/reach.ts";
import { inOwnWords, threadSoFar } from "../code/thread.ts";
import { tool } from "../tools/tool.ts";
import type { Turn } from "../turns/turn.ts";

const Draft = z.object({
  kind: z.enum(["bug", "feature"]),
  title: Title,
  body: Body,
  repository: RepositoryRef.optional(),
  paths: z.array(Path).max(20).optional(),
});

/** The one that the draft names, or else the only one whose code or summary the turn has read. */
async function repositoryFor(turn: Turn, named?: string) {
  const [only, another] = (await repositoriesOf(turn)).filter(
    ({ id, summary }) => turn.sources.has(id) || turn.sources.has(summary),
  );
  const reference = named ?? (another ? undefined : only?.id);
  return reference ? openRepository(turn, reference, EITHER) : undefined;
}

type Words = Pick<z.output<typeof Draft>, "title" | "body">;

/** Once a model has read code, anything that it writes may hold source, so none of it goes to someone without Code access. */
async function wordsFor(turn: Turn, draft: Words, readers: readonly Principal[]) {
  const { ctx, asker } = turn;
  const verdict = await judgeDraftFromCode(ctx, [...turn.sources], readers);
  if (verdict === "own_words") {
    const typed = (await threadSoFar(turn)).filter(({ author }) => author === asker.id).map(({ text }) => text);
    const words = inOwnWords(typed);
    if (!words.title) throw forbidden("Someone who would get this has no Code access, so the asker has to word it.");
    const text = "Someone who will get this has no Code access, so it holds only what you typed.";
    return { ...words, cautions: [{ label: "Your own words", text }] };
  }

  const text = "This was drafted after reading code that some who will get it cannot read.";
  return {
    title: turn.uncited(draft.title),
    body: turn.uncited(draft.body),
    cautions: verdict === "warn" ? [{ label: "Check for source", text }] : [],
  };
}

/** Only the asker sees the card, so this may draw on all that they can read. */
async function similarTo({ ctx, asker }: Turn, title: string) {
  const similar = await similarRequest(ctx, scopeOf(ctx, asker.id), title);
  if (!similar) return [];
  return [
    {
      label: "A similar request is open",
      text: `${similar.title} (${similar.state}, with ${similar.handle ?? "the owners"})`,
    },
  ];
}

const fileRequest = action({
  name: "file_request",
  class: "post",
  async plan(turn, { kind, paths, ...draft }: z.output<typeof Draft>) {
    const { ctx, asker } = turn;
    const repository = await repositoryFor(turn, draft.repository);
    const team = await routeRequest(ctx, repository, paths);
    const readers = [...(await principalsById(ctx, await peopleIn(ctx, await queueOf(ctx, team)))).values()];
    const { title, body, cautions } = await wordsFor(turn, draft, readers);
    return {
      args: { kind, title, body, repository: repository?.id, team: team?.id ?? null },
      // It changes nothing that exists, so anyone may ask. Their confirmation is its share.
      place: turn.conversation,
      needs: "read",
      may: "alone",
      confirm: true,
      title: "Send a request",
      readers: [asker.handle, ...readers.map(({ handle }) => handle).sort()],
      preview: [
        { label: kind === "bug" ? "Bug report" : "Feature request", text: title },
        { label: "Details", text: body },
        { label: "Goes to", text: team ? `@${team.handle}` : "The workspace's owners" },
        ...cautions,
        ...(await similarTo(turn, title)),
      ],
    };
  },
  async run(request, { turn }) {
    const { ctx, asker, agent } = turn;
    const team = (await principalIfAny(ctx, request.team)) ?? null;
    const level = highest(["internal", ...(await levelsOf(ctx, turn.sources)).values()]);
    const id = await createRequest(ctx, { ...request, team, level, agent: agent.id }, [{ person: asker.id }], asker.id);
    const sent = `The request went to ${team ? `@${team.handle}` : "the workspace's owners"}.`;
    turn.showCard("request", id);
    turn.notice(`${sent} You will hear when it is triaged, scheduled and shipped.`);
    return sent;
  },
});

export const fileRequestTool = tool({
  name: "file_request",
  description:
    "Drafts a bug report or feature request in the asker's own words, with no source. They confirm it, and it goes to the team that owns `paths`.",
  offered: ({ asker }) => mayFileRequests(asker),
  input: Draft,
  run: (turn, input, call) => takeAction(turn, call, fileRequest, input),
});
