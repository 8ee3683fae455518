import { type Compilable, type CompiledQuery, type Expression, type RawBuilder, type Selectable, sql } from "kysely";
import { type Database, isWrite, type Tables } from "./database.ts";

class Slot {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }
}

export type Slots<Values> = { [Name in keyof Values]-?: RawBuilder<Exclude<Values[Name], undefined>> };

/** JSON without NUL or half a surrogate pair, which PostgreSQL and canonical JSON refuse. Each becomes U+FFFD. */
export const plainJson = (value: unknown) =>
  JSON.stringify(value).replace(/(\\\\)|\\u(?:0000|d[89a-f]..)/g, (_, backslash) => backslash ?? "\uFFFD");

const slots = new Proxy({}, { get: (_, name: string) => sql`${new Slot(name)}` });
let statements = 0;

/**
 * A query that is built once and then only given values, which takes a tenth of the time of building it.
 * Use it on hot paths. Arrays are passed as JSON, for `itemsOf`.
 *
 *     const byId = prepared((db, $: Slots<{ id: string }>) => db.selectFrom("jobs").selectAll().where("id", "=", $.id));
 *     const [job] = await byId(ctx.db, { id });
 */
export function prepared<Values, Row>(
  build: (db: Database, $: Slots<Values>) => Compilable<Row> | RawBuilder<Row>,
): (db: Database, values: Values) => Promise<Row[]> {
  const name = `earshot_${statements++}`;
  const compiled: Record<string, CompiledQuery & { writes: boolean; blind: boolean }> = {};

  return async (db, values) => {
    let query = compiled[db.engine.name];
    if (!query) {
      const built = build(db, slots as Slots<Values>).compile(db);
      const writes = isWrite(built);
      query = compiled[db.engine.name] = { ...built, writes, blind: writes && !/\breturning\b/i.test(built.sql) };
    }
    const parameters = query.parameters.map((parameter) => {
      if (!(parameter instanceof Slot)) return parameter;
      const value = values[parameter.name as keyof Values] ?? null;
      return Array.isArray(value) ? plainJson(value) : value;
    });
    return (await db.run({ sql: query.sql, parameters, name, blind: query.blind }, query.writes)).rows as Row[];
  };
}

/** A prepared insert of whole rows, which must all have the keys of the first. */
export function insertion<Table extends keyof Tables>(table: Table) {
  type Row = Selectable<Tables[Table]>;
  let insert: ((db: Database, row: Row) => Promise<unknown>) | undefined;
  return (db: Database, row: Row) => {
    const columns = Object.keys(row) as (keyof Row & string)[];
    insert ??= prepared<Row, never>(
      (_, $) => sql`insert into ${sql.table(table)} (${sql.join(columns.map(sql.ref))})
        values (${sql.join(columns.map((column) => $[column]))})`,
    );
    return insert(db, row);
  };
}

/** A list of any length as one parameter: `where("id", "in", itemsOf(ids))`. */
export function itemsOf(list: readonly string[] | Expression<readonly string[]>): RawBuilder<string> {
  return sql`(select value from json_each(${Array.isArray(list) ? plainJson(list) : list}))`;
}

/** A number that PostgreSQL cannot see as it plans. It then keeps one plan, where it would make one for each call. */
export const opaque = (number: Expression<unknown>) => sql<number>`(select cast(${number} as bigint))`;

export type Rows = readonly (readonly (string | number | null)[])[];

/** Many rows as one parameter. Each is `value`, and its first column is `value ->> 0`. */
export const rowsOf = ({ engine }: Database, rows: RawBuilder<Rows>) =>
  engine.name === "sqlite" ? sql`jsonb_each(${rows})` : sql`jsonb_array_elements(${rows}::jsonb)`;

/** Gathers rows into the JSON text of a list of lists, which both drivers hand over faster than many small values. */
export function packed({ engine }: Database, columns: readonly string[]): RawBuilder<string | null> {
  const values = sql.join(columns.map((column) => sql.ref(column)));
  return engine.name === "sqlite"
    ? sql`json_group_array(json_array(${values}))`
    : sql`json_agg(json_build_array(${values}))::text`;
}
