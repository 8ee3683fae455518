import type { Context } from "../../platform/context.ts";
import type { Database } from "../../platform/database/database.ts";
import { insertion, prepared, type Slots } from "../../platform/database/prepared.ts";
import { doorbell } from "../../platform/doorbell.ts";
import { NotFound } from "../../platform/errors.ts";
import { event } from "../../platform/events.ts";
import type { Citation } from "../../workspace/messages/message.ts";

export type TurnState = "running" | "waiting" | "done" | "failed";

export interface TurnRow {
  id: string;
  agent: string;
  revision: number;
  asker: string;
  conversation: string;
  /** Where its reply goes: a thread, or null for the top level. */
  thread: string | null;
  /** The message that started it. A routine has none. */
  message: string | null;
  /** What it is to do, where no message says so: a routine's task, or a hand-off. It goes when the turn ends. */
  brief: string | null;
  /** The first turn in its chain of hand-offs, which share one budget. */
  task: string;
  hops: number;
  state: TurnState;
  /** Counts the times that something it waited for was settled, so that none is missed while it runs. */
  wakes: number;
  source_set: string;
  draft: string;
  progress: string;
  /** JSON of Notes. */
  notes: string;
  reply: string | null;
  started_at: number;
  ended_at: number | null;
}

/** What the server records about a turn. The model has no say in any of it. */
export interface Notes {
  references: Citation[];
  notices: string[];
  /** The ids of the messages, docs and files that it read. */
  items: string[];
  /** The names of the tools that it called, in order. */
  tools: string[];
  /** Things to show with its reply, such as a table. */
  cards: { kind: string; id: string }[];
  /** It has read words of someone other than its asker, directly or through an agent. */
  heardOthers: boolean;
  /** The first message of its thread, or of its topic in a DM. */
  topic?: string;
  /** The place that it works towards writing to. Its searches then keep to what that place's readers can see. */
  destination?: string;
  model?: string;
  /** A runtime works on it, in place of the turn loop. */
  runtime?: true;
  /** What an editor is trying out, in place of the saved definition's. */
  unsaved?: { instructions?: string; model?: string | null };
  /** Its asker has not seen its agent's latest definition, so each of its writes waits for an approval. */
  guarded?: boolean;
  /** What started it, if not a message: such as `{ kind: "routine", id }`. */
  cause?: { kind: string; id: string };
}

export const NO_NOTES: Notes = { references: [], notices: [], items: [], tools: [], cards: [], heardOthers: false };
export const notesOf = ({ notes }: TurnRow): Notes => JSON.parse(notes);

export const turnUpdated = event("turn.updated").of<{ turn: string }>();

/** Rings with the id of a turn's message, when the turn ends or has to wait. */
export const turnSettled = doorbell();

/** Tells those in the conversation that a turn has moved on. */
export function announceTurn(ctx: Context, { id, conversation, source_set, message, state }: TurnRow) {
  return ctx.db.atomically(async () => {
    await turnUpdated.emit(ctx, { turn: id }, { place: conversation, sourceSet: source_set });
    if (message && state !== "running") turnSettled.ring(ctx, message);
  });
}

const byId = prepared((db, $: Slots<{ id: string }>) => db.selectFrom("turns").selectAll().where("id", "=", $.id));

export async function turnRow({ db }: Context, id: string): Promise<TurnRow> {
  const [row] = await byId(db, { id });
  if (!row) throw new NotFound();
  return row;
}

export const turnsStartedBy = prepared((db, $: Slots<{ message: string }>) =>
  db.selectFrom("turns").selectAll().where("message", "=", $.message).orderBy("started_at").orderBy("hops"),
);

export const insertTurn = insertion("turns");

function changeTurn(db: Database, $: Slots<TurnRow>) {
  const { state, source_set, brief, draft, progress, notes, reply, ended_at } = $;
  return db
    .updateTable("turns")
    .set({ state, source_set, brief, draft, progress, notes, reply, ended_at })
    .where("id", "=", $.id)
    .where("ended_at", "is", null);
}

/** Changes a turn that has not ended. */
export const putTurn = prepared(changeTurn);

/** `putTurn`, giving the turn back. One that has ended gives nothing. */
export const updateTurn = prepared((db, $: Slots<TurnRow>) => changeTurn(db, $).returningAll());

export const countWake = prepared((db, $: Slots<{ id: string }>) =>
  db
    .updateTable("turns")
    .set((turn) => ({ wakes: turn("wakes", "+", 1) }))
    .where("id", "=", $.id)
    .where("ended_at", "is", null)
    .returningAll(),
);

export const stepsOf = prepared((db, $: Slots<{ turn: string }>) =>
  db.selectFrom("turn_steps").selectAll().where("turn", "=", $.turn),
);
export const insertStep = insertion("turn_steps");
export const deleteSteps = prepared((db, $: Slots<{ turn: string }>) =>
  db.deleteFrom("turn_steps").where("turn", "=", $.turn),
);
