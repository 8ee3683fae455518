import { randomBytes } from "node:crypto";
import { unzipSync } from "fflate";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { docx, PNG, pdf, pptx, xlsx, zip } from "../../../../test/support/documents.ts";
import { textOf } from "./content.ts";
import { readFile } from "./read.ts";

async function read(name, data) {
  const reading = await readFile({ name, bytes: Buffer.from(data) });
  return { ...reading, text: textOf(reading.parts) };
}

const EMAIL = [
  "From: =?utf-8?q?Zo=C3=AB?= <zoe@acme.test>",
  "Subject: Renewal",
  'Content-Type: multipart/mixed; boundary="b"',
  "\n--b\nContent-Type: text/html\n\n<p>Please <b>sign</b>.</p>",
  '--b\nContent-Disposition: attachment; filename="fees.csv"\nContent-Type: text/csv\n\nitem,fee\nSeats,40',
  '--b\nContent-Disposition: attachment; filename="old.pdf"\nContent-Type: application/pdf\n\nnot one\n--b--',
].join("\n");

test.each([
  ["a.pdf", pdf(["First", "Second"]), "[page 1]\nFirst\n\n[page 2]\nSecond"],
  ["scan-without-extension", pdf(["Only"]), "[page 1]\nOnly"],
  ["a.DOCX", docx("One &amp; two", "Three"), "One & two\n\nThree"],
  ["a.pptx", pptx("Opening", "Closing"), "[slide 1]\nOpening\n\n[slide 2]\nClosing"],
  [
    "a.xlsx",
    xlsx({
      Q1: [
        ["id", "on"],
        [{ padded: 42 }, { date: 45_306 }],
      ],
    }),
    "[sheet Q1]\nid,on\n00042,2024-01-15",
  ],
  [
    "a.html",
    "<h2>Rates</h2><script>x()</script><table><tr><th>a<th>b<tr><td>1<td>2|3</table>",
    "## Rates\n\n| a | b |\n| --- | --- |\n| 1 | 2\\|3 |",
  ],
  ["a.md", "\ufeff# Title\r\nCafe\u0301\r\n", "# Title\nCafé\n"],
  [
    "padded.txt",
    "Prix: 12 € pour Müller.\nDeuxième ligne, très importante.\0\n",
    "Prix: 12 € pour Müller.\nDeuxième ligne, très importante.\n",
  ],
  ["a.json", '{"a":1}', '{"a":1}'],
  ["server.log", "started", "started"],
])("%s is read", async (name, data, text) => {
  expect(await read(name, data)).toMatchObject({ text, notes: [] });
});

test("an email is read with its attachments, and names the one that is damaged", async () => {
  const { text, tables, notes } = await read("a.eml", EMAIL);
  expect(text).toMatch(
    /^From: Zoë <zoe@acme.test>\nSubject: Renewal\n\nPlease sign\.[\s\S]*\[attachment fees.csv\]\nitem,fee/,
  );
  expect(tables).toMatchObject([{ rows: 1 }]);
  expect(notes).toEqual([expect.stringMatching(/old.pdf was not read. It is damaged/)]);
});

test.each([
  ["windows-1252", "Müller;12 €"],
  ["utf-8", "Müller;12 €"],
  ["utf-16le", "Müller;12 €"],
  ["utf-16be", "Müller;12 €"],
  ["utf-32be", "Müller;12 €"],
  ["macintosh", "nicht qualitätsgesichert;Größe"],
  ["windows-1251", "Иванов Сергей;100"],
  ["shift_jis", "田中太郎;東京都の営業部"],
])("a CSV saved as %s keeps every character", async (encoding, line) => {
  const text = `name;price\n${line}\n`;
  expect((await read("a.csv", iconv.encode(text, encoding, { addBOM: true }))).text).toBe(text);
});

test.each(["a.txt", "a.csv", "a.html"])("%s names an encoding that had to be guessed", async (name) => {
  expect((await read(name, iconv.encode("Čeněk", "utf-16le", { addBOM: true }))).notes).toEqual([]);
  expect((await read(name, iconv.encode("Čeněk", "windows-1250"))).notes).toEqual([
    expect.stringMatching(/its encoding was guessed: \S+\. .*save it as UTF-8/),
  ]);
});

test("an accent far into a long file still decides its encoding", async () => {
  expect((await read("a.txt", `${"plain line\n".repeat(50_000)}Müller`)).text).toMatch(/Müller$/);
});

function claimingToBeHuge() {
  const bytes = Buffer.from(zip({ "xl/workbook.xml": randomBytes(600_000) }));
  bytes.writeUInt32LE(500 << 20, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
}
const noise = Buffer.from(Array.from({ length: 4000 }, (_, n) => (n * n * 31 + (n >> 3)) % 256));
const oldOffice = Buffer.from("d0cf11e0a1b11ae1", "hex");

test.each([
  ["scan.pdf", pdf(["", ""]), /only images, with no text layer/],
  ["locked.pdf", pdf(["Secret"], { locked: true }), /encrypted and needs a password/],
  ["locked.xlsx", oldOffice, /encrypted/],
  ["old.doc", oldOffice, /older Office format/],
  ["cut.pdf", pdf(["Text"]).subarray(0, 60), /damaged/],
  ["cut.docx", docx("Text").subarray(0, 90), /damaged/],
  [
    "cut.xlsx",
    zip({ ...unzipSync(xlsx({ A: [] })), "xl/s0.xml": "<worksheet><sheetData><row><c><v>1</v></c></row>" }),
    /damaged/,
  ],
  ["blank.docx", docx(), /holds no text/],
  ["nothing.csv", "", /is empty/],
  ["noise.csv", noise, /encoding/],
  ["noise.bin", noise, /format is unknown/],
  ["huge.xlsx", claimingToBeHuge(), /unpacks to more than the limit of 400 MiB/],
  ["huge.docx", claimingToBeHuge(), /unpacks to more than/],
  ["large.png", Buffer.concat([PNG, Buffer.alloc(4 << 20)]), /images of up to 3.75 MiB/],
  ["long.csv", "n\n1\n".repeat(530_000), /more than 1,048,576 rows/],
])("%s is unreadable, with the cause", async (name, data, cause) => {
  expect(await read(name, data)).toMatchObject({ text: "", problem: expect.stringMatching(cause) });
});

test("a PDF that is scanned in part names the pages that were not read", async () => {
  expect((await read("a.pdf", pdf(["Typed", "", "Typed"]))).notes).toEqual([expect.stringMatching(/not read: 2\.$/)]);
});

test("a sheet whose used range ends at its last row costs only its filled cells", async () => {
  const trailer = '<row r="1048576"><c r="XFD1048576" s="1"/></row>';
  const { tables, text } = await read("a.xlsx", xlsx({ Data: [["n"], [1], [2]] }, { trailer }));
  expect([tables[0].rows, text]).toEqual([2, "[sheet Data]\nn\n1\n2"]);
});
