export interface Limitable<Row> {
  limit(count: number): { execute(): Promise<Row[]> };
}

/** The first `count` rows of an ordered query that `keep` lets through. It reads further only while it lacks some. */
export async function firstKept<Row, Kept>(
  query: Limitable<Row>,
  count: number,
  keep: (rows: Row[]) => Promise<Kept[]>,
) {
  for (let limit = count; ; limit *= 4) {
    const rows = await query.limit(limit).execute();
    const kept = await keep(rows);
    if (kept.length >= count || rows.length < limit) return kept.slice(0, count);
  }
}
