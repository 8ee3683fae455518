import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { parseSkillFile } from "./skill-file.ts";
import { parseSkillSource } from "./source.ts";

const FILE =
  "---\nname: Release Notes\ndescription: >\n  Use for\n  releases.\nallowed-tools: [Read]\n---\n\n# Steps\n\n---\nList them.\n";

test.each([
  ["LF", FILE],
  ["CRLF", FILE.replaceAll("\n", "\r\n")],
  ["a byte-order mark", `\uFEFF${FILE.replaceAll("\n", "\r\n")}`],
])("a SKILL.md saved with %s reads the same", async (_, text) => {
  expect(await parseSkillFile(text)).toEqual({
    name: "release-notes",
    description: "Use for releases.",
    instructions: "# Steps\n\n---\nList them.",
  });
});

test("a skill with no name takes its folder's", async () => {
  expect((await parseSkillFile("---\ndescription: Hi\n---\nBody", "Café_Menu")).name).toBe("cafe-menu");
});

test.each([
  ["---\nname: a\ndescription: Use when: asked\n---\nBody", /line 3/],
  ["---\nname: a\n", /no closing/],
  ["# Title", /Line 1/],
  ["---\nname: a\n---\nBody", /description/],
  ["---\nname: a\ndescription: b\n---\n", /no instructions/],
  [`---\nname: a\ndescription: b\n---\n${"x".repeat(100_001)}`, /100001 characters/],
])("a broken file is refused with its cause (%#)", async (text, cause) => {
  await expect(parseSkillFile(text)).rejects.toThrow(cause);
});

test("any description and body come back whole", async () => {
  const words = fc.string({ minLength: 1 }).filter((text) => text.trim() !== "");
  await fc.assert(
    fc.property(words, words, async (description, body) => {
      expect(await parseSkillFile(`---\n${stringify({ name: "a", description })}---\n${body}`)).toEqual({
        name: "a",
        description: description.trim(),
        instructions: body.trim(),
      });
    }),
    { seed: 1 },
  );
});

test.each([
  ["acme/skills", {}],
  ["acme/skills@notes", { skill: "notes" }],
  ["https://github.com/acme/skills.git", {}],
  ["github.com/acme/skills/tree/main/a%20b/c++/", { within: ["main", "a b", "c++"] }],
  ["https://github.com/acme/skills/blob/v1/notes/SKILL.md?plain=1", { within: ["v1", "notes"] }],
  ["https://skills.sh/acme/skills/notes", { skill: "notes" }],
])("%s names a source", (source, more) => {
  expect(parseSkillSource(source)).toEqual({ owner: "acme", repo: "skills", within: [], ...more });
});

test.each(["https://example.com/acme/skills", "acme", "acme/..", "github.com/acme/skills/tree/%2e%2e/x"])(
  "%s names none",
  (source) => expect(() => parseSkillSource(source)).toThrow(/public GitHub repository/),
);
