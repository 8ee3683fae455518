import * as fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { xlsx } from "../../../../test/support/documents.ts";
import { readFile } from "../reading/read.ts";
import { queryTables } from "./query.ts";

async function table(data, name = "t.csv") {
  const { database, tables, notes, problem } = await readFile({ name, bytes: Buffer.from(data) });
  const sources = [{ database, tables: tables.map((each) => ({ ...each, stored: each.name })) }];
  const run = (sql) => queryTables({ sources, sql });
  return { tables, problem, notes: notes.join("\n"), run, rows: (sql = "select * from t") => run(sql).rows };
}

const CLEAN = [
  ["007", "2024-01-15", 1234.5],
  ["012", "2024-02-03", -20.25],
  ["130", "2024-03-04", 7],
];
const BODY = "007,2024-01-15,1234.50\n012,2024-02-03,-20.25\n130,2024-03-04,7\n";

test.each([
  ["as it is", `id,day,amount\n${BODY}`],
  [
    "with semicolons and decimal commas",
    "ID;Day;Amount\r\n007;15.01.2024;1.234,50\r\n012;03.02.2024;-20,25\r\n130;04.03.2024;7\r\n",
  ],
  [
    "with tabs and month-first dates",
    "id\tday\tamount\n007\t1/15/2024\t1,234.50\n012\t2/3/2024\t-20.25\n130\t3/4/24\t7",
  ],
  [
    "as accountants write it",
    'id,day,amount\n"=""007""",15 Jan 2024,"$1,234.50"\n012,"February 3, 2024",($20.25)\n130,04-Mar-24,$7',
  ],
  ["under a title", `Sales report\n\nid,day,amount\n${BODY}`],
  ["under a title that is padded with separators", `Sales report,,\n,,\nid,day,amount\n${BODY}`],
  ["under export details", `Exported,2024-05-01\nBy,Finance\n\nid,day,amount\n${BODY}`],
  ["with Excel's separator line", `sep=|\nid|day|amount\n${BODY.replaceAll(",", "|")}`],
  ["with empty rows and a repeated header", `id,day,amount\n\n${BODY.replace("\n", "\n,,\n  \nid,day,amount\n")},,\n`],
  ["with a row of units", `id,day,amount\n,,EUR\n${BODY}`],
  ["with a row of totals", `id,day,amount\n${BODY}Total,,1221.25\n`],
])("a table %s gives the same rows and total", async (_, csv) => {
  const { rows } = await table(csv);
  expect(rows("select id, day, amount from t")).toEqual(CLEAN);
  expect(rows("select sum(amount) from t")).toEqual([[1221.25]]);
});

test("a workbook gives a table for each sheet, with its dates and leading zeros", async () => {
  const sales = [
    ["Sales"],
    [],
    ["id", "day", "amount"],
    [{ padded: 7 }, { date: 45_306 }, 0.1],
    [{ padded: 8 }, { date: 45_307 }, 0.2],
  ];
  const { rows, tables } = await table(xlsx({ "Sales 2024": sales, Empty: [], Rates: [["rate"], [1.234]] }), "t.xlsx");
  expect(tables.map(({ name }) => name)).toEqual(["sales_2024", "rates"]);
  expect(rows("select min(id), min(day), sum(amount), (select rate from rates) from sales_2024")).toEqual([
    ["00007", "2024-01-15", 0.3, 1.234],
  ]);
});

test("amounts total exactly, however the table is saved", async () => {
  const style = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    locale: fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN"),
    title: fc.boolean(),
  });
  const label = fc.constantFrom("Plain", 'Says "hi"', "One, two; three", "Two\nlines", "Müller");
  const lines = fc.array(fc.tuple(label, fc.integer({ min: -1e9, max: 1e9 })), { minLength: 2, maxLength: 30 });
  await fc.assert(
    fc.property(style, lines, async ({ delimiter, locale, title }, entries) => {
      const written = entries.map(([name, cents]) => [
        name,
        (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }),
      ]);
      const { rows } = await table(
        Papa.unparse([...(title ? [["Ledger"], []] : []), ["name", "amount"], ...written], { delimiter }),
      );
      expect(rows("select count(*), sum(amount) from t")).toEqual([
        [entries.length, entries.reduce((sum, [, cents]) => sum + cents, 0) / 100],
      ]);
    }),
    { seed: 4, numRuns: 150 },
  );
});

test("any text at all is either read or refused with a cause", async () => {
  const piece = fc.constantFrom(
    ",",
    ";",
    "\n",
    '"',
    "1",
    "1,5",
    "total",
    "a",
    " ",
    "01/02/03",
    "-",
    "sqlite_master",
    "\0",
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), async (pieces) => {
      const { problem, tables, rows } = await table(pieces.join(""));
      expect(problem ?? "").not.toMatch(/damaged/);
      if (tables.length) expect(rows("select count(*) from t")).toEqual([[tables[0].rows]]);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([
  ["an ambiguous date", "day,n\n01/02/2024,1\n03/04/2024,2", /"01\/02\/2024" are ambiguous/, ["01/02/2024", 1]],
  ["dates in both orders", "day,n\n13/02/2024,1\n02/14/2024,2", /some put the day first/, ["13/02/2024", 1]],
  ["an ambiguous number", "name;n\na;1.234\nb;5", /"1.234" is ambiguous.* read as 1234/, ["a", 1234]],
  ["a word among numbers", "name,n\na,about 3\nb,4\nc,5", /no number in row 2 \("about 3"\)/, ["a", null, "about 3"]],
  ["mixed currencies", "name,n\na,$3\nb,€4", /mixes 2 units/, ["a", "$3"]],
  ["a company named Total", "name,n\nShell,5\nBP,6\nTotal,7", /row 4 suggests a total.*counts as data/, ["Shell", 5]],
  ["a missing header", "a,1\nb,2", /no header row/, ["a", 1]],
  [
    "a separator inside a value",
    "name,n\na,1\nSmith, Jo,2\nc,3",
    /more cells than column names in row 3/,
    ["a", 1, "1", null],
  ],
])("%s is named in a note", async (_, csv, note, first) => {
  const { notes, rows } = await table(csv);
  expect(notes).toMatch(note);
  expect(rows()[0]).toEqual(first);
});

test("a row of words after an empty row is not taken for the header", async () => {
  const { tables } = await table("name,n\na,1\n\nb,unknown\nc,3\nd,4\n");
  expect([tables[0].rows, tables[0].columns[0].name]).toEqual([4, "name"]);
});

test("one column of decimal commas is not split in two", async () => {
  expect((await table("amount\n1,5\n2,25\n")).rows()).toEqual([[1.5], [2.25]]);
});

test("an unclosed quotation mark gives no table, and names its row", async () => {
  expect(await table('name,n\na,1\n"b,2\nc,3')).toMatchObject({ tables: [], notes: expect.stringMatching(/^Row 3 /) });
});

test("sums survive cancelling, work in windows, and refuse text", async () => {
  const { rows } = await table("name,n\na,1000000.01\nb,-1000000\n");
  expect(rows("select sum(n) over (order by name) from t")).toEqual([[1_000_000.01], [0.01]]);
  expect(() => rows("select sum(name) from t")).toThrow('"a" is text');
});

test.each([
  "delete from t",
  "with x as (select 1) delete from t returning *",
  "attach ':memory:' as other",
  "pragma query_only = off",
  "select 1; drop table t",
])("a query cannot %s", async (sql) => {
  expect((await table("n\n1")).run.bind(null, sql)).toThrow(/Only a SELECT|more than one statement/);
});

test("an endless result is cut, and says so", async () => {
  const { rows, cut } = (await table("n\n1")).run(
    "with recursive c(n) as (select 1 union all select n + 1 from c) select n from c",
  );
  expect([rows.length, cut]).toEqual([5000, true]);
});
