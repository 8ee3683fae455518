import type { LanguageModelV4FilePart } from "@ai-sdk/provider";
import { accessFile, bytesOf, type StoredFile } from "../../workspace/files/files.ts";
import { placeFor } from "../tools/places.ts";
import type { Turn } from "../turns/turn.ts";

const MOST_TABLES = 30;
const MOST_COLUMNS = 150;

/** Finds a file as a model names it, and makes it a source. */
export async function fileFor(turn: Turn, given: string): Promise<StoredFile> {
  const { id } = await turn.open(await placeFor(turn, given, ["file"]));
  return accessFile(turn.ctx, turn.scope, id);
}

export const citeFile = (turn: Turn, { place: { id, name } }: StoredFile, locator?: string) =>
  turn.cite({ kind: "file", id, place: id, title: name, locator });

export const schemaOf = (tables: StoredFile["tables"]) =>
  tables.slice(0, MOST_TABLES).map(({ name, rows, columns }) => {
    const listed = columns.slice(0, MOST_COLUMNS).map((column) => `${column.name} ${column.type}`);
    return `${name}(${listed.join(", ")}${columns.length > MOST_COLUMNS ? ", …" : ""}): ${rows} rows`;
  });

/** What a model is told of a file that its turn has read. The server itself tells the asker if it is unreadable. */
export function summaryOf(turn: Turn, file: StoredFile) {
  const { place, problem, notes, tables, locators } = file;
  if (problem) turn.notice(`A file could not be read. ${problem}`);
  return {
    file: place.name,
    ref: citeFile(turn, file),
    unreadable: problem,
    lastPart: locators.at(-1)?.[0],
    tables: tables.length ? schemaOf(tables) : undefined,
    notes: notes.length ? notes : undefined,
  };
}

export const BLIND = "The model cannot see images, so an image was not read.";

/** The image, if the model that the turn's sources pick can see it. */
export async function imageOf(turn: Turn, file: StoredFile) {
  if (!file.image || file.problem) return undefined;
  const choice = await turn.model();
  if (choice.kind !== "model" || !choice.model.seesImages) return void turn.notice(BLIND);
  const data = { type: "data", data: (await bytesOf(turn.ctx, file)).toString("base64") } as const;
  return { type: "file", mediaType: file.image, data } satisfies LanguageModelV4FilePart;
}
