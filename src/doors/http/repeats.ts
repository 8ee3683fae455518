const LONG = 20;
/** `JSON.stringify` never escapes a slash, so no other value gives this text. */
const GAP = '"\\/"';

/** The JSON of an answer whose first list is a page of rows. A long list that many rows share is serialised once. */
export function jsonWithRepeats(value: unknown): Buffer<ArrayBuffer> {
  const lists: unknown[][] = [];
  let page: unknown[] | undefined;
  const text = JSON.stringify(value, (_, inner) => {
    if (!Array.isArray(inner)) return inner;
    page ??= inner;
    if (inner === page || inner.length < LONG) return inner;
    lists.push(inner);
    return JSON.rawJSON(GAP);
  });
  const bytes = new Map([...new Set(lists)].map((list) => [list, Buffer.from(JSON.stringify(list))]));
  const fillings = lists.map((list) => bytes.get(list));
  return Buffer.concat(text.split(GAP).flatMap((piece, at) => [Buffer.from(piece), fillings[at] ?? Buffer.of()]));
}
