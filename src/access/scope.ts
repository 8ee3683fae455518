import type { Context } from "../platform/context.ts";
import { forbidden, NotFound } from "../platform/errors.ts";
import { levelAt } from "./levels.ts";
import { type Place, type PlaceKind, prefixesOf } from "./places.ts";
import { readByAll, readByEach } from "./readers.ts";
import { type Role, reaches, roleAt } from "./roles.ts";
import * as queries from "./scope-queries.ts";
import { loadSources } from "./sources.ts";
import { sweep } from "./sweep.ts";

type Ids = readonly string[];
type Narrowing = (places: Ids) => Promise<Set<string>> | Set<string>;

/** Past this many places, it is quicker to list a whole scope than to test each. */
const FEW = 300;

/** Something read from a place. If a model wrote it, it carries that turn's sources. */
export interface Sourced {
  place: string;
  sourceSet?: string | null;
}

/**
 * The places that a whole audience can read: the Read and Show rules. It holds no answers, only the question,
 * so each call sees access as it is now.
 */
class Scope {
  readonly #ctx: Context;
  readonly #viewers: Omit<queries.Viewers, "now">;
  readonly #narrowings: readonly Narrowing[];
  /** The places that `only` has named. */
  readonly #confinedTo?: Ids;

  constructor(
    ctx: Context,
    viewers: Omit<queries.Viewers, "now">,
    narrowings: readonly Narrowing[] = [],
    confinedTo?: Ids,
  ) {
    this.#ctx = ctx;
    this.#viewers = viewers;
    this.#narrowings = narrowings;
    this.#confinedTo = confinedTo;
  }

  /** The id of the reader, or of a turn's asker. */
  get person(): string {
    return this.#viewers.person;
  }

  get agent(): string | undefined {
    return this.#viewers.agent;
  }

  /** Loads and checks in one step. Hidden and missing places throw alike. */
  async access(id: string, kinds?: readonly PlaceKind[]): Promise<Place> {
    const [place] = await this.find([id]);
    if (!place || (kinds && !kinds.includes(place.kind))) throw new NotFound(id);
    return place;
  }

  async find(ids: Ids): Promise<Place[]> {
    const [{ db }, [id]] = [this.#ctx, ids];
    // 2 equivalent mutants: the query for a list gives the same for none or one.
    if (id === undefined) return [];
    // One place is by far the commonest case, and needs no list.
    return this.#admit(
      await (ids.length === 1
        ? queries.placeCalled(db, { ...this.#about(ids), id })
        : queries.placesAmong(db, this.#about(ids))),
    );
  }

  /** Like `find`, at a fraction of the cost for hundreds, where no role is needed. */
  async names(ids: Iterable<string>): Promise<Pick<Place, "id" | "kind" | "name">[]> {
    const rows = await queries.namesAmong(this.#ctx.db, this.#with({ ids: [...new Set(ids)] }));
    return (await this.#visible(rows)).map(({ id, kind, name }) => ({ id, kind, name }));
  }

  /** Whatever their case. Only public channels have unique names, so there may be several. */
  async named(name: string, kinds: readonly PlaceKind[]): Promise<Place[]> {
    const rows = await queries.placesNamed(this.#ctx.db, this.#with({ name }));
    return this.#admit(rows.filter(({ kind }) => kinds.includes(kind)));
  }

  /** The docs of a space, or the files of a conversation. */
  async inside(parent: string): Promise<Place[]> {
    return this.#admit(await queries.placesInside(this.#ctx.db, this.#with({ parent })));
  }

  /** Places of these kinds. Docs and files are among them only if they are shared on their own. */
  async list(kinds: readonly PlaceKind[]): Promise<Place[]> {
    const starts = kinds.flatMap(prefixesOf).map((prefix) => `${prefix}_`.slice(0, 3));
    const [{ db }, wanted] = [this.#ctx, this.#with({ kinds, starts })];
    const found = await Promise.all([queries.parentlessOfKinds(db, wanted), queries.sharedOfKinds(db, wanted)]);
    return this.#admit(found.flat());
  }

  /** Ids such that a place is in scope just if it, or its parent, is among them. Show is still to be applied. */
  async roots(): Promise<string[]> {
    const { db } = this.#ctx;
    // 4 equivalent mutants: each finds the same, more slowly, or adds a made-up id that no scope covers.
    const { sure, maybe } = this.#confinedTo ? { sure: [], maybe: this.#confinedTo } : await sweep(db, this.#with({}));
    const roots = new Set(await this.#narrow(sure));
    const parents = [...sure.filter((id) => !roots.has(id)), ...maybe];
    const [covered, shared] = await Promise.all([
      this.#check(maybe),
      parents.length ? queries.sharedInside(db, { parents }) : [],
    ]);
    const apart = shared.filter(({ parent }) => !covered.has(parent as string)).map(({ id }) => id);
    for (const id of [...covered, ...(await this.#check(apart))]) roots.add(id);
    return [...roots];
  }

  async covers(ids: Iterable<string>): Promise<Set<string>> {
    const distinct = [...new Set(ids)];
    // 4 equivalent mutants: both ways give the same places.
    if (distinct.length <= FEW) return this.#check(distinct);
    return new Set(await this.#narrow(await new Scope(this.#ctx, this.#viewers).#underRoots(distinct)));
  }

  async #underRoots(ids: Ids): Promise<string[]> {
    const roots = new Set(await this.roots());
    // 2 equivalent mutants: each only looks at more places.
    const others = await queries.parentsAmong(this.#ctx.db, { ids: ids.filter((id) => !roots.has(id)) });
    const inside = others.filter(({ parent }) => roots.has(parent));
    const covered = await this.#check(inside.filter(({ needs_code }) => needs_code).map(({ id }) => id));
    for (const { id, needs_code } of inside) if (!needs_code) covered.add(id);
    return ids.filter((id) => roots.has(id) || covered.has(id));
  }

  /** `covers`, by testing each place. */
  async #check(ids: Ids): Promise<Set<string>> {
    const rows = ids.length ? await queries.idsAmong(this.#ctx.db, this.#about(ids)) : [];
    return new Set(await this.#narrow(rows.map(({ id }) => id)));
  }

  /** The Show rule: gives a test of whether text with one of these source sets may be seen. Null is no source. */
  async shows(sets: Iterable<string | null | undefined>): Promise<(set: string | null | undefined) => boolean> {
    const shown = await this.shownSources(sets);
    return (set) => !set || shown.has(set);
  }

  /** The places in each of those source sets that pass Show. */
  async shownSources(sets: Iterable<string | null | undefined>): Promise<Map<string, string[]>> {
    const sources = await loadSources(this.#ctx, sets);
    const covered = await this.covers([...sources.values()].flat());
    return new Map([...sources].filter(([, places]) => places.every((place) => covered.has(place))));
  }

  /** `shows`, for one source set. */
  async showsOne(set: string | null | undefined): Promise<boolean> {
    return (await this.shows([set]))(set);
  }

  /** Read and Show together: those items whose place and sources are all in scope. */
  async keep<Item extends Sourced>(items: readonly Item[]): Promise<Item[]> {
    const [named, shown] = await Promise.all([
      this.names(items.map(({ place }) => place)),
      this.shows(items.map(({ sourceSet }) => sourceSet)),
    ]);
    const places = new Set(named.map(({ id }) => id));
    return items.filter(({ place, sourceSet }) => places.has(place) && shown(sourceSet));
  }

  /** What the readers of `destination` can see too. */
  for(destination: string): Scope {
    return this.#narrowed((places) => readByAll(this.#ctx, destination, places));
  }

  /** These places, with what is inside them, and no others. */
  only(allowed: Ids): Scope {
    const narrowing = async (ids: Ids) => {
      const rows = await queries.parentsAmong(this.#ctx.db, { ids });
      const inside = rows.filter(({ parent }) => allowed.includes(parent)).map(({ id }) => id);
      return new Set([...ids.filter((id) => allowed.includes(id)), ...inside]);
    };
    // 1 equivalent mutant: a made-up id is in no scope.
    return this.#narrowed(narrowing, [...(this.#confinedTo ?? []), ...allowed]);
  }

  /** The agent's places that the audience rules out. For the audit log alone. */
  async withheld(): Promise<string[]> {
    return (await queries.ruledOut(this.#ctx.db, this.#with({}))).map(({ id }) => id);
  }

  #with = <Values>(values: Values) => ({ ...this.#viewers, ...values, now: Date.now() });

  // 2 equivalent mutants: the audience's test would pass.
  /** An audience reads its own conversation, which is what a turn asks most, and that test is most of a query. */
  #about = (ids: Ids) =>
    this.#with(ids.every((id) => id === this.#viewers.audience) ? { ids, audience: undefined } : { ids });

  #narrowed = (narrowing: Narrowing, confinedTo = this.#confinedTo) =>
    new Scope(this.#ctx, this.#viewers, [...this.#narrowings, narrowing], confinedTo);

  async #narrow(ids: string[]): Promise<string[]> {
    for (const narrowing of this.#narrowings) ids = [...(await narrowing(ids))];
    return ids;
  }

  #admit = async (rows: queries.PlaceRow[]) => (await this.#visible(rows)).map(toPlace);

  async #visible<Row extends Pick<queries.PlaceRow, "id" | "source_set">>(rows: Row[]): Promise<Row[]> {
    // 2 equivalent mutants: each test only spares work that would keep every row.
    if (this.#narrowings.length) {
      const kept = new Set(await this.#narrow(rows.map(({ id }) => id)));
      rows = rows.filter(({ id }) => kept.has(id));
    }
    if (rows.some((row) => row.source_set)) {
      const shown = await this.shows(rows.map((row) => row.source_set));
      rows = rows.filter((row) => shown(row.source_set));
    }
    return rows;
  }
}

export type { Scope };

/** A person reading alone is an audience of one. */
export const scopeOf = (ctx: Context, person: string): Scope => new Scope(ctx, { person });

export const scopeOfTurn = (ctx: Context, turn: { asker: string; agent: string; conversation: string }): Scope =>
  new Scope(ctx, { person: turn.asker, agent: turn.agent, audience: turn.conversation });

/** What several people can all read, so that one rendering can go to them all. */
export function scopeOfGroup(ctx: Context, [person, ...others]: readonly [string, ...string[]]): Scope {
  return new Scope(ctx, { person }, others.length ? [(places) => readByEach(ctx, others, places)] : []);
}

/** Whether the scope's person may change things there. An archived place is read-only but to those who manage it. */
export const allows = (place: Place, role: Role) => reaches(place.role, role) && (!place.archived || role === "admin");

export function need(place: Place, role: Role): Place {
  if (allows(place, role)) return place;
  if (reaches(place.role, role)) throw forbidden("This is archived, so it cannot be changed.");
  throw forbidden(role === "admin" ? "Only those who manage this can do that." : `That needs ${role} access here.`);
}

function toPlace({ id, kind, name, parent, level, archived, outsiders, source_set, rank }: queries.PlaceRow): Place {
  return {
    id,
    kind,
    name,
    parent,
    level: levelAt(level),
    sourceSet: source_set,
    role: roleAt(rank),
    archived: archived === 1,
    outsiders: outsiders === 1,
  };
}
