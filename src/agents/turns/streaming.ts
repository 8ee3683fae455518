import { announceTurn, type TurnRow } from "./store.ts";
import type { Turn } from "./turn.ts";

const QUICKEST_MS = 90;

type Shown = Partial<Pick<TurnRow, "draft" | "progress">>;

/**
 * Streams a draft, or what a turn is doing, by storing it as it changes. So it passes Show like any other text, reaches
 * every node, and is there for someone who reloads. What is over in a moment is never stored. Each update carries the
 * whole draft, so a long one is sent less often.
 */
export function stream(turn: Turn, onFailure: (error: unknown) => void) {
  let latest: Shown | undefined;
  let timer: NodeJS.Timeout | undefined;
  let storing: Promise<void> | undefined;

  const store = () =>
    turn.ctx.db.atomically(async () => {
      if (!latest) return;
      await turn.save(latest);
      await announceTurn(turn.ctx, turn.row);
    });

  function cancel() {
    clearTimeout(timer);
    latest = undefined;
  }

  return {
    write(shown: Shown) {
      latest = shown;
      timer ??= setTimeout(
        () => {
          storing = store()
            .catch(onFailure)
            .finally(() => (timer = undefined));
        },
        QUICKEST_MS + (shown.draft?.length ?? 0) / 25,
      );
    },
    /** Unlike `end`, it is safe in a transaction. */
    cancel,
    async end() {
      clearTimeout(timer);
      await storing;
    },
  };
}
