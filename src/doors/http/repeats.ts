const LONG = 100;
/** `JSON.stringify` never escapes a slash, so no other value gives this text. */
const GAP = '"\\/"';

/** The JSON of a value, in bytes. A long list of strings that stands in it many times is serialised only once. */
export function jsonWithRepeats(value: unknown): Buffer<ArrayBuffer> {
  const lists: unknown[][] = [];
  const text = JSON.stringify(value, (_, inner) => {
    if (!Array.isArray(inner) || inner.length < LONG || typeof inner[0] !== "string") return inner;
    lists.push(inner);
    return JSON.rawJSON(GAP);
  });
  const bytes = new Map([...new Set(lists)].map((list) => [list, Buffer.from(JSON.stringify(list))]));
  const fillings = lists.map((list) => bytes.get(list));
  return Buffer.concat(text.split(GAP).flatMap((piece, at) => [Buffer.from(piece), fillings[at] ?? Buffer.of()]));
}
