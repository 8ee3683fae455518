import { type RawBuilder, sql } from "kysely";

/** One of these columns holds `text`, in any case. Every row holds the empty text. */
export function containing(text: string, ...columns: string[]): RawBuilder<boolean> {
  if (!text) return sql`true`;
  const wanted = text.toLowerCase();
  const pattern = `%${wanted.replace(/[\\%_]/g, "\\$&")}%`;
  // The database's own lower() may know only ASCII.
  const others = [...new Set(wanted)].filter((letter) => letter > "z" && letter.toUpperCase() !== letter);
  const lowered = (column: string) =>
    others.reduce(
      (value, letter) => sql`replace(${value}, ${letter.toUpperCase()}, ${letter})`,
      sql`lower(${sql.ref(column)})`,
    );
  const tests = columns.map((column) => sql`${lowered(column)} like ${pattern} escape '\\'`);
  return sql`(${sql.join(tests, sql` or `)})`;
}
