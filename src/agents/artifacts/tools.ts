import { z } from "zod";
import { saveSources, sourcesIn } from "../../access/sources.ts";
import { invalid, parse } from "../../platform/errors.ts";
import { replaceOnce } from "../../platform/replace-once.ts";
import { accessDoc, changeDoc, createDoc, DocText, DocTitle, staleEdit } from "../../workspace/docs/docs.ts";
import { diffOf } from "../../workspace/docs/versions.ts";
import { actionTool } from "../actions/action-tool.ts";
import { findForOffer } from "../tools/offering.ts";
import { placeFor } from "../tools/places.ts";
import type { Turn } from "../turns/turn.ts";

const Name = z.string().max(500);

const writableSpaces = (turn: Turn) =>
  findForOffer(
    turn,
    Object.keys(turn.agent.spaces).filter((id) => turn.agent.spaces[id] === "write"),
  );

/** If the model names no space, it is the agent's only one. Otherwise the model learns which it may name. */
async function spaceFor(turn: Turn, given?: string | null) {
  if (given) return placeFor(turn, given, ["space"]);
  const spaces = await writableSpaces(turn);
  if (spaces[0] && spaces.length === 1) return spaces[0];
  const named = await turn.read(spaces.map(({ id, name }) => ({ place: id, name })));
  throw invalid(
    `Name the space. You can write in: ${named
      .map(({ name }) => name)
      .sort()
      .join(", ")}.`,
  );
}

const NewDoc = z.object({ space: Name.nullish(), title: DocTitle, text: DocText.describe("Markdown") });

export const createDocTool = actionTool({
  name: "create_doc",
  description: "Writes a new doc in a space. The asker may have to approve it first.",
  input: NewDoc,
  offered: async (turn) => (await writableSpaces(turn)).length > 0,
  class: "edit_doc",
  async plan(turn, { space, title, ...input }) {
    const place = await spaceFor(turn, space);
    const text = turn.uncited(input.text);
    return {
      needs: "write",
      agentNeeds: "write",
      args: { space: place.id, title, text },
      place,
      destination: { reach: "earshot", place: place.id },
      title: `Create a doc in ${place.name}`,
      preview: [
        { label: "Title", text: title },
        { label: "Text", text },
      ],
    };
  },
  async run(doc, { turn, sourceSet }) {
    const id = await createDoc(turn.ctx, { ...doc, sourceSet }, turn.agent.id);
    turn.showCard("doc", id);
    return { created: id, version: 1 };
  },
});

const Edit = z.object({
  doc: Name,
  version: z.int().describe("The one that you read"),
  title: DocTitle.nullish(),
  text: DocText.nullish().describe("The whole new text, or else give changes"),
  changes: z
    .array(z.object({ find: z.string().min(1), replace: z.string() }))
    .max(100)
    .nullish(),
});

export const editDocTool = actionTool({
  name: "edit_doc",
  description: "Edits a doc that you have read. Each `find` must stand in it exactly once.",
  input: Edit,
  // A single doc may have been shared with an agent that writes no space.
  offered: async (turn) =>
    turn.notes.references.some(({ kind }) => kind === "doc") || (await writableSpaces(turn)).length > 0,
  class: "edit_doc",
  async plan(turn, { doc, version, changes, ...input }) {
    const place = await turn.open(await placeFor(turn, doc, ["doc"]));
    const before = await accessDoc(turn.ctx, turn.scope, place.id);
    if (before.version !== version) throw staleEdit();
    const title = input.title ?? place.name;
    let text = typeof input.text === "string" ? turn.uncited(input.text) : before.text;
    for (const { find, replace } of changes ?? [])
      text = parse(DocText, replaceOnce("the doc", text, { find, replace: turn.uncited(replace) }));
    if (text === before.text && title === place.name) throw invalid("That would change nothing.");
    return {
      needs: "write",
      agentNeeds: "write",
      args: { doc: place.id, version, title, text },
      place,
      destination: { reach: "earshot", place: place.id },
      title: "Edit a doc",
      preview: [
        { label: "Doc", text: place.name },
        ...(title === place.name ? [] : [{ label: "New title", text: title }]),
        { label: "Changes", text: await diffOf(before.text, text), format: "diff" },
      ],
    };
  },
  async run({ doc: id, version, ...content }, { turn, ...by }) {
    const { ctx } = turn;
    const doc = await accessDoc(ctx, turn.scope, id);
    // What earlier edits drew on stays, even after a share, since their words and versions do.
    const sources = (await sourcesIn(ctx, doc.place.sourceSet, by.sourceSet)).filter((source) => source !== id);
    const sourceSet = sources.length ? await saveSources(ctx, sources) : null;
    await changeDoc(ctx, { ...doc, version }, { ...content, sourceSet }, turn.agent.id);
    turn.showCard("doc", id);
    return { edited: id, version: version + 1 };
  },
});
