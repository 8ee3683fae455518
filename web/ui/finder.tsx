import { useState } from "react";
import { Input } from "./controls.tsx";
import { usePager } from "./pager.tsx";

/** Searches and walks a list that the server gives in order of handle. */
export function useFinder(label: string, placeholder = label) {
  const [find, setFind] = useState<string>();
  const { before: after, buttons } = usePager(find ?? "", ["Previous", "Next"]);
  const box = (
    <Input
      type="search"
      aria-label={label}
      placeholder={placeholder}
      maxLength={120}
      value={find ?? ""}
      onChange={({ target }) => setFind(target.value)}
    />
  );
  /** A list that fits on one page needs no box. */
  const boxIfLong = (next?: string | null) => (next || after || find !== undefined) && box;
  return { wanted: { find, after }, box, boxIfLong, buttons };
}
