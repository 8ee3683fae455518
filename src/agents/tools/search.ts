import { z } from "zod";
import { handlesOf } from "../../access/principals.ts";
import { itemsOf } from "../../platform/database/prepared.ts";
import { iso } from "../../platform/shapes.ts";
import { type Hit, search } from "../../workspace/search/search.ts";
import { noteVoices } from "../turns/reading.ts";
import type { Turn } from "../turns/turn.ts";
import { placeFor } from "./places.ts";
import { tool } from "./tool.ts";

const RESULTS = 8;
const QUOTED = 3;

export interface Found {
  ref: string;
  kind: string;
  title: string;
  where?: string;
  by?: string;
  date: string;
  text: string;
}

/** Without a model to judge them, earlier questions and answers would be quoted back as if they were evidence. */
async function firstHand({ ctx }: Turn, hits: Hit[]): Promise<Hit[]> {
  const ids = itemsOf(hits.map(({ id }) => id));
  const questions = new Set(
    (await ctx.db.selectFrom("turns").select("message").where("message", "in", ids).execute()).map(
      ({ message }) => message,
    ),
  );
  return hits
    .filter(({ kind, id, sourceSet }) => kind !== "message" || (!sourceSet && !questions.has(id)))
    .slice(0, QUOTED);
}

export const searchTool = tool({
  name: "search",
  description: "Searches messages, docs, files, code, requests and remembered facts, by plain words.",
  progress: "Searching",
  input: z.object({
    query: z.string().min(1).max(1000),
    in: z.string().max(500).optional().describe("Only this #channel, space or repository"),
    for: z
      .string()
      .max(500)
      .optional()
      .describe("Where you will post or write the findings, to get only what its readers can see"),
  }),
  async run(turn, input, call): Promise<{ results: Found[] }> {
    const { ctx, row } = turn;
    const open = async (name?: string) => (name ? (await turn.open(await placeFor(turn, name))).id : undefined);
    const [within, destination = turn.notes.destination] = [await open(input.in), await open(input.for)];
    turn.notes.destination = destination;
    const scope = destination ? turn.scope.for(destination) : turn.scope;
    const quoting = (await turn.model()).kind === "builtin";

    const except = row.message ? [row.message] : [];
    // PostgreSQL works out what is withheld while this process ranks.
    const [found, withheld] = await Promise.all([
      search(ctx, scope, { words: input.query, within, limit: quoting ? 40 : RESULTS, except }),
      turn.scope.withheld(),
    ]);
    const hits = await turn.read(quoting ? await firstHand(turn, found) : found);
    const said = hits.filter(({ kind }) => kind === "message" || kind === "fact");
    const [handleOf] = await Promise.all([handlesOf(ctx, hits, "author"), noteVoices(turn, said)]);
    call.withheld.push(...withheld);

    return {
      results: hits.map((hit) => ({
        ref: turn.cite(hit),
        kind: hit.kind,
        title: hit.title,
        where: hit.locator ?? undefined,
        by: handleOf(hit.author) || undefined,
        date: iso(hit.at).slice(0, 10),
        // An earlier answer's marks would be taken for this turn's references.
        text: hit.sourceSet
          ? hit.text.replace(/ ?\[\d+\](?!\()/g, "")
          : quoting && hit.text.length > 500
            ? hit.snippet
            : hit.text,
      })),
    };
  },
});
