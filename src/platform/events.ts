import type { Selectable } from "kysely";
import { type Context, perContext } from "./context.ts";
import type { Tables } from "./database/database.ts";
import { prepared, type Slots } from "./database/prepared.ts";

/** Who hears of an event: the readers of `place`, or `people`, or those who are both. */
export interface Recipients {
  place?: string;
  people?: readonly string[];
  /** The sources of any model text that the event will be shown with. */
  sourceSet?: string | null;
}

export interface Subscriber {
  type: string;
  handle(ctx: Context, data: never): Promise<unknown>;
}

export interface EventType<Type extends string, Data> {
  type: Type;
  /** Runs the subscribers in this transaction. With recipients, it is also logged for their clients. */
  emit(ctx: Context, data: Data, to?: Recipients): Promise<void>;
  on(handle: (ctx: Context, data: Data) => Promise<unknown>): Subscriber;
}

export type LoggedEvent = Selectable<Tables["events"]>;

const subscribers = perContext((ctx) => Map.groupBy(ctx.all("subscribers"), ({ type }) => type));

const append = prepared((db, $: Slots<Omit<LoggedEvent, "seq">>) =>
  db
    .insertInto("events")
    .values({ at: $.at, type: $.type, data: $.data, place: $.place, people: $.people, source_set: $.source_set }),
);

/** Declares an event: `event("message.created").of<{ message: string }>()`. Logged data holds ids, never content. */
export const event = <const Type extends string>(type: Type) => ({
  of: <Data>(): EventType<Type, Data> => ({
    type,
    on: (handle) => ({ type, handle }),
    emit: (ctx, data, to) =>
      ctx.db.atomically(async () => {
        if (to?.place || to?.people?.length) {
          await append(ctx.db, {
            at: Date.now(),
            type,
            data: JSON.stringify(data),
            place: to.place ?? null,
            people: to.people ? JSON.stringify(to.people) : null,
            source_set: to.sourceSet ?? null,
          });
        }
        for (const { handle } of subscribers(ctx).get(type) ?? []) await handle(ctx, data as never);
      }),
  }),
});
