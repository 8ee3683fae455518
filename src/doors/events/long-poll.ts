import { z } from "zod";
import { operation } from "../../access/operation.ts";
import { isActive, principalById } from "../../access/principals.ts";
import { Cursor, Timeout } from "../../platform/shapes.ts";
import { cursorAt, type Listener, streamOf } from "./stream.ts";

const MOST_EVENTS = 500;

export const waitForEvents = operation({
  name: "events.wait",
  description: "The events after a cursor, as soon as there are any. Without a cursor: at once, with the present one.",
  who: "person",
  input: z.strictObject({ after: Cursor.nullish(), timeoutMs: Timeout }),
  output: z.object({ events: z.array(z.looseObject({ type: z.string(), cursor: Cursor })), cursor: Cursor }),
  async run({ ctx, me, signal }, { after, timeoutMs }) {
    const stream = streamOf(ctx);
    const { position, resync } = await stream.positionOf(after);
    if (!after || resync) return { events: resync ? [JSON.parse(resync)] : [], cursor: cursorAt(ctx, position) };

    const frames: Buffer[] = [];
    const gone = new AbortController();
    const ended = new Promise((resolve) => gone.signal.addEventListener("abort", resolve));
    const end = () => gone.abort();
    let caughtUp = false;
    const listener: Listener = {
      person: me.id,
      position,
      end,
      stillSignedIn: async () => isActive(await principalById(ctx, me.id)),
      send(frame) {
        if (frames.push(frame) >= MOST_EVENTS) end();
        else if (caughtUp) setImmediate(end);
      },
    };
    signal.addEventListener("abort", end, { signal: gone.signal });
    await stream.listen(listener, gone.signal);
    caughtUp = true;
    const timer = setTimeout(end, frames.length ? 0 : timeoutMs);
    await ended;
    clearTimeout(timer);

    const events = frames.map((frame) => JSON.parse(frame.toString()));
    // A poll that filled up resumes from its last event, not from the end of the batch that held it.
    return { events, cursor: events.length ? events.at(-1).cursor : cursorAt(ctx, listener.position) };
  },
});
