import { type MouseEvent, useState } from "react";
import { Button } from "./button.tsx";

/** Walks a list that comes a page at a time. It starts again whenever `filter` changes. */
export function usePager(filter: string, [back, onward] = ["Newer", "Older"]) {
  const [walk, setWalk] = useState({ filter, cursors: [] as string[] });
  const cursors = walk.filter === filter ? walk.cursors : [];
  function turnTo({ currentTarget }: MouseEvent, cursors: string[]) {
    setWalk({ filter, cursors });
    currentTarget.parentElement?.parentElement?.scrollIntoView(); // to the top of the list
  }
  const buttons = (next?: string | null) =>
    (next || cursors.length > 0) && (
      <div className="flex justify-between">
        <Button disabled={!cursors.length} onClick={(event) => turnTo(event, cursors.slice(0, -1))}>
          {back}
        </Button>
        <Button disabled={!next} onClick={(event) => next && turnTo(event, [...cursors, next])}>
          {onward}
        </Button>
      </div>
    );
  return { before: cursors.at(-1), buttons };
}
