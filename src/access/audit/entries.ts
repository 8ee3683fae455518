import type { AuditEntry } from "./log.ts";

type Facts = Omit<AuditEntry, "audience">;

/** Its audience is a list of handles, or the hash of a stored one. */
export type StoredEntry = Facts & { seq: number; at: number; audience?: readonly string[] | string };

export const toEntry = ({ seq, entry }: { seq: number; entry: string }): StoredEntry =>
  Object.assign(JSON.parse(entry), { seq });

export const placesIn = ({ place, read, withheld, detail }: Facts) =>
  [place, detail?.target, read, withheld].flat().filter((id) => typeof id === "string");

/** The handles of those whose access or account an entry is about. */
export const subjectsOf = ({ detail = {} }: Facts) =>
  [detail.handle, detail.added, detail.removed, detail.granted].flat().map((each) => Object(each).handle ?? each);

// 1 equivalent mutant: anything that is no id would do.
export const ANY_PLACE = "*";

/** The place whose readers an entry may have changed. A change to a team or a person may change those of any. */
export function placeChangedBy({ action, place }: Facts): string | undefined {
  if (action === "team.changed" || action === "person.changed") return ANY_PLACE;
  if (action === "grants.changed" || action === "place.changed") return place;
}

export const WITHHELD = "withheld";
export const keyOfAction = (action: string) => `.${action}`;

/** Ids, handles and actions are all like this, which both engines store unchanged. */
export const isKey = (key: unknown): key is string => typeof key === "string" && /^[ -~]{1,200}$/.test(key);

/** What the index files an entry under. Kinds of key may coincide, since whatever is found is tested again. */
export const keysOf = (entry: Facts): string[] =>
  [
    ...[keyOfAction(entry.action), entry.by, entry.asker, entry.agent, entry.withheld?.length && WITHHELD],
    ...[...placesIn(entry), ...subjectsOf(entry)],
  ].filter(isKey);
