import type { AuditEntry } from "../../access/audit/log.ts";
import { auditWithAudience } from "../../access/audit/recorded-audience.ts";
import type { Level } from "../../access/levels.ts";
import type { Place } from "../../access/places.ts";
import { isPerson, type Person, principalById } from "../../access/principals.ts";
import { type Scope, type Sourced, scopeOfTurn } from "../../access/scope.ts";
import { levelsOf, saveSources, sourcesIn } from "../../access/sources.ts";
import type { Context } from "../../platform/context.ts";
import { EarshotError, NotFound } from "../../platform/errors.ts";
import type { Citation } from "../../workspace/messages/message.ts";
import { type Agent, agentById } from "../definitions/agents.ts";
import { type Choice, chooseModel } from "../models/choose.ts";
import { withoutCitations } from "./citations.ts";
import { type Notes, notesOf, type TurnRow, updateTurn } from "./store.ts";

const LEVEL_NAMES = { public: "Public", internal: "Internal", confidential: "Confidential", customer: "Customer data" };

export const levelNotice = (level: Level) =>
  `Something here is marked ${LEVEL_NAMES[level]}, and no model is cleared for that level, so it was not read.`;

/** The turn was stopped, or ended elsewhere, while this process worked on it. */
export class TurnOver extends Error {}

/** One run of one agent, for one asker and one audience. Tools reach the workspace through it. */
export class Turn {
  readonly ctx: Context;
  row: TurnRow;
  /** Frozen when the turn started. Its access is not. */
  readonly agent: Agent;
  readonly asker: Person;
  readonly scope: Scope;
  readonly conversation: Place;
  readonly sources: Set<string>;
  readonly signal: AbortSignal;
  readonly id: string;
  readonly notes: Notes;
  /** What `read` has let through since the last audit entry. */
  readonly #unaudited = new Set<string>();
  #savedSources: number;

  private constructor(
    ctx: Context,
    row: TurnRow,
    agent: Agent,
    asker: Person,
    scope: Scope,
    conversation: Place,
    sources: Set<string>,
    signal: AbortSignal,
  ) {
    this.ctx = ctx;
    this.row = row;
    this.agent = agent;
    this.asker = asker;
    this.scope = scope;
    this.conversation = conversation;
    this.sources = sources;
    this.signal = signal;
    this.id = row.id;
    this.notes = notesOf(row);
    this.#savedSources = sources.size;
  }

  /** Throws NotFound if its asker or its agent can no longer read its conversation. */
  static async load(ctx: Context, row: TurnRow, signal: AbortSignal): Promise<Turn> {
    const scope = scopeOfTurn(ctx, row);
    const [conversation, asker, agent, earlier] = await Promise.all([
      scope.access(row.conversation),
      principalById(ctx, row.asker),
      agentById(ctx, row.agent, row.revision),
      sourcesIn(ctx, row.source_set),
    ]);
    if (!isPerson(asker)) throw new NotFound();
    const sources = new Set([row.conversation, ...earlier]);
    return new Turn(ctx, row, { ...agent, ...notesOf(row).unsaved }, asker, scope, conversation, sources, signal);
  }

  /** The model that may process all that it has read so far. */
  model() {
    return this.#modelFor(levelsOf(this.ctx, this.sources).then((levels) => [...levels.values()]));
  }

  async #modelFor(levels: Level[] | Promise<Level[]>): Promise<Choice | { kind: "runtime" }> {
    const { model, runtime } = this.agent;
    if (!runtime) return chooseModel(this.ctx, model, levels);
    return { kind: (await levels).every((level) => runtime.levels.includes(level)) ? "runtime" : "none" };
  }

  /**
   * The one way for content to reach the model. It gives back those items that are in scope and that some model is
   * cleared for, and makes their places, and their own sources, sources of this turn. To read only some
   * of those in scope, such as those that fit, give `choose`.
   */
  async read<Item extends Sourced & { id?: string }>(
    items: readonly Item[],
    choose = (_inScope: readonly Item[]) => items,
  ): Promise<Item[]> {
    if (!items.length) return [];
    const { ctx, scope } = this;
    const [found, ofItems] = await Promise.all([
      scope.find([...new Set(items.map(({ place }) => place))]),
      scope.shownSources(items.map(({ sourceSet }) => sourceSet)),
    ]);
    const sets = new Map([...ofItems, ...(await scope.shownSources(found.map(({ sourceSet }) => sourceSet)))]);
    const shown = ({ sourceSet }: { sourceSet?: string | null }) => !sourceSet || sets.has(sourceSet);
    const places = new Map(found.filter(shown).map((place) => [place.id, place]));
    const inScope = items.filter((item) => places.has(item.place) && shown(item));
    const chosen = new Set(choose(inScope));

    const sourcesOf = ({ place, sourceSet }: Item) => [
      place,
      ...[sourceSet, places.get(place)?.sourceSet].flatMap((set) => sets.get(set ?? "") ?? []),
    ];
    const wanted = inScope.filter((item) => chosen.has(item)).map((item) => ({ item, sources: sourcesOf(item) }));
    const all = new Set([...this.sources, ...wanted.flatMap(({ sources }) => sources)]);
    // Only a new source can raise its level.
    const levels = all.size > this.sources.size ? await levelsOf(ctx, all) : undefined;
    const levelOf = (place: string) => levels?.get(place) ?? "customer";
    const cleared = new Set([...this.sources].map(levelOf));

    const kept: Item[] = [];
    for (const { item, sources } of wanted) {
      const [raised, ...more] = sources.map(levelOf).filter((level) => !cleared.has(level));
      if (raised && (await this.#modelFor([...cleared, raised, ...more])).kind === "none") {
        this.notice(levelNotice(raised));
        continue;
      }
      for (const source of sources) {
        cleared.add(levelOf(source));
        this.sources.add(source);
        this.#unaudited.add(source);
      }
      if (item.id && !this.notes.items.includes(item.id)) this.notes.items.push(item.id);
      kept.push(item);
    }
    return kept;
  }

  /** `read`, for a whole place. Call it before anything about that place, even an error, goes to the model. */
  async open(place: Place): Promise<Place> {
    if ((await this.read([{ id: place.id, place: place.id }])).length) return place;
    await this.scope.access(place.id);
    throw new EarshotError("level_not_cleared", "No model is cleared for the level of that, so it stays unread.", 403);
  }

  /** A short reference such as "[3]", which becomes a citation if the reply uses it. */
  cite({
    kind,
    id,
    place,
    title,
    locator = null,
  }: Omit<Citation, "number" | "locator"> & { locator?: string | null }): string {
    const { references } = this.notes;
    const known = references.find((each) => each.id === id && each.locator === locator);
    return `[${known?.number ?? references.push({ number: references.length + 1, kind, id, place, title, locator })}]`;
  }

  /** What a reference such as "[3]" or "3" stands for. */
  referenced(reference: string): Citation | undefined {
    return this.notes.references[Number(/^\[?(\d+)\]?$/.exec(reference.trim())?.[1]) - 1];
  }

  /** A model's text without its references, which mean nothing outside this turn. */
  uncited(text: string): string {
    return withoutCitations(text, this.notes.references);
  }

  /** Shows a thing, such as a doc, under the reply. */
  showCard(kind: string, id: string) {
    if (!this.notes.cards.some((card) => card.id === id)) this.notes.cards.push({ kind, id });
  }

  /** Adds words of the server's own to the reply. */
  notice(text: string) {
    if (!this.notes.notices.includes(text)) this.notes.notices.push(text);
  }

  /** The set of its sources so far, for whatever it writes. Call it in the transaction of that write. */
  async sourceSet(): Promise<string> {
    const saved = this.#savedSources === this.sources.size && this.row.source_set;
    return saved || saveSources(this.ctx, this.sources);
  }

  /** Stores its sources and notes with `change`. Throws TurnOver if it has ended, which fails the transaction. */
  save(change: Partial<TurnRow> = {}): Promise<void> {
    const { db } = this.ctx;
    return db.atomically(async () => {
      const count = this.sources.size;
      const [row] = await updateTurn(db, {
        ...this.row,
        ...change,
        source_set: await this.sourceSet(),
        notes: JSON.stringify(this.notes),
      });
      if (!row) throw new TurnOver();
      // Until this commits, a new set may yet be lost.
      if (count !== this.#savedSources) this.#savedSources = 0;
      this.row = row;
      db.afterCommit(() => (this.#savedSources = count));
    });
  }

  /** Whether it has read something, other than its own conversation, that the audit log does not yet hold. */
  get owesAudit(): boolean {
    return [...this.#unaudited].some((source) => source !== this.conversation.id);
  }

  /** Records what it did, with whatever it has read since its last entry. */
  async audit(entry: Pick<AuditEntry, "action" | "by" | "withheld" | "detail" | "wrote">) {
    const read = [...this.#unaudited];
    await auditTurn(this.ctx, this.row, { ...entry, read });
    this.ctx.db.afterCommit(() => read.map((source) => this.#unaudited.delete(source)));
  }
}

export const auditTurn = (ctx: Context, { id, agent, asker, conversation }: TurnRow, entry: AuditEntry) =>
  auditWithAudience(ctx, { ...entry, agent, asker, turn: id, place: conversation });
