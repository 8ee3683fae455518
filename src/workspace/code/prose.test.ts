import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isPage, withoutCode } from "./prose.ts";

const BLOCKS = [
  "```js\nSECRET\n```",
  "~~~~\n~~~\nSECRET\n~~~~",
  "    SECRET",
  "\tSECRET",
  "<pre>\n\nSECRET\n</pre>",
  "<details>\n```\nSECRET\n```\n</details>",
  "<!-- SECRET -->",
];
const quoted = (text) => text.replace(/^/gm, "> ");
const listed = (text) => `- item\n\n${text.replace(/^\t/gm, "    ").replace(/^/gm, "  ")}`;

test("no code block survives, however it is written and nested", async () => {
  const nestings = fc.array(fc.constantFrom(quoted, listed), { maxLength: 120 });
  const property = fc.property(
    fc.constantFrom(...BLOCKS),
    nestings,
    fc.constantFrom("\n", "\r\n"),
    async (block, nestings, newline) => {
      const nested = nestings.reduce((text, nest) => nest(text), nestings.length ? block.replace("\t", "    ") : block);
      const prose = await withoutCode(`Before\n\n${nested}\n\nAfter`.replaceAll("\n", newline));
      expect(prose).not.toContain("SECRET");
      expect(prose).toMatch(/^Before.*After$/s);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("prose keeps its shape, and an unclosed block takes the rest", async () => {
  const prose = "# Title\n\n- one\n- `<pre>` two\n\n| a | b |\n|---|---|\n| 1 | 2 |";
  expect(await withoutCode(`${prose}\n\n\`\`\`\nSECRET`)).toBe(prose);
});

test("only Markdown at the listed paths is a page", () => {
  const paths = ["readme.md", "docs/a/b.md", "docs/run.js", "src/README.md", "docs2/a.md", "README.js"];
  expect(paths.filter((path) => isPage(path, ["README", "docs"]))).toEqual(["readme.md", "docs/a/b.md"]);
});
