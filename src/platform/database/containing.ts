import { type RawBuilder, sql } from "kysely";

const holds = (value: RawBuilder<unknown>, part: string) =>
  sql`${value} like ${`%${part.replace(/[\\%_]/g, "\\$&")}%`} escape '\\'`;

/** One of these columns holds `text`, in any case. Every row holds the empty text. */
export function containing(text: string, ...columns: string[]): RawBuilder<boolean> {
  if (!text) return sql`true`;
  const wanted = text.toLowerCase();
  // The database's own lower() may know only ASCII.
  const others = [...new Set(wanted)].filter((letter) => letter > "z" && letter.toUpperCase() !== letter);
  const lowered = (column: string) =>
    others.reduce(
      (value, letter) => sql`replace(${value}, ${letter.toUpperCase()}, ${letter})`,
      sql`lower(${sql.ref(column)})`,
    );
  const tests = columns.map((column) => holds(lowered(column), wanted));
  // Some letters, such as İ and Σ, do not lower one for one.
  if (/\P{ASCII}/u.test(text)) tests.push(...columns.map((column) => holds(sql.ref(column), text)));
  return sql`(${sql.join(tests, sql` or `)})`;
}
