import { accessChanged } from "../../access/changes.ts";
import { hearersOf } from "../../access/delivery.ts";
import { type Context, perContext } from "../../platform/context.ts";
import { openCursor, sealCursor } from "../../platform/cursors.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import type { LoggedEvent } from "../../platform/events.ts";

const BATCH = 200;
/** So many events are presented side by side, to share their round trips. They are still sent in order. */
const AT_ONCE = 8;
/** Past this many events, loading afresh is quicker than replaying. */
const LONGEST_REPLAY = 20_000;

export interface Listener {
  person: string;
  /** The last event that was offered to it. */
  position: number;
  send(frame: Buffer): void;
  /** Asked whenever the person's standing changes, before anything more is sent. */
  stillSignedIn(): Promise<boolean>;
  end(): void;
}

type Hearers = ReturnType<typeof hearersOf>;
type Frame = { bytes: Buffer; to: Listener[] };

const eventsAfter = prepared((db, $: Slots<{ position: number }>) =>
  db.selectFrom("events").selectAll().where("seq", ">", $.position).orderBy("seq").limit(BATCH),
);

const span = prepared((db, _: Slots<unknown>) =>
  db.selectNoFrom(() => [
    db
      .selectFrom("events")
      .select(({ fn }) => fn.min<number | null>("seq").as("seq"))
      .as("oldest"),
    db
      .selectFrom("events")
      .select(({ fn }) => fn.max<number | null>("seq").as("seq"))
      .as("newest"),
  ]),
);

export const cursorAt = (ctx: Context, position: number) => sealCursor(ctx, "events", position);

/** Reads the event log in commit order, and presents each event to whoever may hear of it now. */
class Stream {
  readonly #ctx: Context;
  readonly #live = new Set<Listener>();
  readonly #presenters;
  #pumping = false;
  #pumpAgain = false;

  constructor(ctx: Context) {
    this.#ctx = ctx;
    this.#presenters = new Map(ctx.all("presenters").map((presenter) => [presenter.type, presenter]));
    ctx.db.commits.on("commit", () => void this.#pump());
    ctx.closing.addEventListener("abort", () => this.#endAll());
  }

  get size(): number {
    return this.#live.size;
  }

  /** Where a listener starts. `resync` is set if the cursor is too old to replay. */
  async positionOf(cursor?: string | null): Promise<{ position: number; resync?: string }> {
    const [row] = await span(this.#ctx.db, {});
    const [oldest, newest] = [row?.oldest ?? 1, row?.newest ?? 0];
    const position = cursor ? openCursor(this.#ctx, "events", cursor) : newest;
    if (position <= newest && position >= Math.max(oldest - 1, newest - LONGEST_REPLAY)) return { position };
    return { position: newest, resync: JSON.stringify({ type: "resync", cursor: cursorAt(this.#ctx, newest) }) };
  }

  /** Replays what the listener missed, then keeps it up to date until `gone` aborts. */
  async listen(listener: Listener, gone: AbortSignal) {
    const alone = new Set([listener]);
    gone.addEventListener("abort", () => alone.delete(listener) && this.#live.delete(listener));
    while (!gone.aborted && (await this.#deliver(alone)) === BATCH);
    if (gone.aborted) return;
    this.#live.add(listener);
    void this.#pump();
  }

  #endAll() {
    for (const listener of this.#live) listener.end();
  }

  async #pump() {
    this.#pumpAgain = true;
    if (this.#pumping) return;
    this.#pumping = true;
    try {
      while (this.#pumpAgain && this.#live.size) {
        this.#pumpAgain = false;
        if ((await this.#deliver(this.#live)) === BATCH) this.#pumpAgain = true;
      }
    } catch (error) {
      if (!this.#ctx.closing.aborted) this.#ctx.log.error({ error }, "events could not be read");
      this.#endAll(); // they come back with their cursors, and so miss nothing
    }
    this.#pumping = false;
  }

  async #deliver(listeners: ReadonlySet<Listener>): Promise<number> {
    const offered = [...listeners];
    const position = offered.reduce((first, listener) => Math.min(first, listener.position), Number.MAX_SAFE_INTEGER);
    const events = await eventsAfter(this.#ctx.db, { position });
    if (!events.length) return 0;

    const online = new Map<string, Listener[]>();
    for (const listener of offered) online.getOrInsert(listener.person, []).push(listener);
    // An event is presented as things stand now, so of several that are alike only the last says anything.
    const keyOf = ({ type, data, place, people }: LoggedEvent) => `${type}${data}${place}${people}`;
    const latest = new Map(events.map((event) => [keyOf(event), event]));
    const due = events.filter((event) => latest.get(keyOf(event)) === event || event.type === accessChanged.type);
    while (due.length) {
      const asked = new Map<string, Hearers>();
      const renderings = due.splice(0, AT_ONCE).map((event) => {
        const hearers = () =>
          asked.getOrInsertComputed(`${event.place} ${event.people} ${event.source_set}`, () =>
            hearersOf(this.#ctx, event, online),
          );
        return { event, frames: this.#render(event, hearers, online) };
      });
      for (const { frames } of renderings) frames.catch(() => {}); // it throws below, in its turn
      for (const { event, frames } of renderings) await this.#send(event, await frames, listeners);
    }
    for (const listener of offered) listener.position = Math.max(listener.position, events.at(-1)?.seq ?? 0);
    return events.length;
  }

  async #render(event: LoggedEvent, hearers: () => Hearers, online: Map<string, Listener[]>): Promise<Frame[]> {
    const ctx = this.#ctx;
    const { type, seq } = event;
    const presenter = this.#presenters.get(type);
    if (!presenter) return [];

    const frames: Frame[] = [];
    for (const { people, scope } of await hearers()) {
      const shown = await presenter.present(ctx, scope, JSON.parse(event.data) as never);
      if (!shown) continue;
      const bytes = Buffer.from(JSON.stringify({ type, cursor: cursorAt(ctx, seq), ...shown }));
      frames.push({ bytes, to: people.flatMap((person) => online.get(person) ?? []) });
    }
    return frames;
  }

  async #send({ type, seq, place }: LoggedEvent, frames: Frame[], present: ReadonlySet<Listener>) {
    for (const { bytes, to } of frames) {
      for (const listener of to) {
        if (type === accessChanged.type && !place && !(await listener.stillSignedIn())) listener.end();
        if (listener.position >= seq || !present.has(listener)) continue;
        listener.position = seq;
        listener.send(bytes);
      }
    }
  }
}

export const streamOf = perContext((ctx) => new Stream(ctx));
