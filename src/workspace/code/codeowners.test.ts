import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseCodeowners } from "./codeowners.ts";

test("a pattern that ends in /* claims no nested file, and the last match wins", async () => {
  const ownersOf = await parseCodeowners("* @all\napi/* @backend\n", "globs");
  expect(ownersOf("api/a.ts")).toEqual(["@backend"]);
  expect(ownersOf("api/v2/b.ts")).toEqual(["@all"]);
  expect((await parseCodeowners("api/* @backend\n* @all", "globs"))("api/a.ts")).toEqual(["@all"]);
});

test.each([
  ["*.js", "web/app.js", "web/app.jsx"],
  ["/build/logs/", "build/logs/a/b.txt", "x/build/logs/a.txt"],
  ["apps/", "deep/apps/a.ts", "deep/apps"],
  ["**/logs", "a/b/logs/c.txt", "a/blogs/c.txt"],
  ["docs/**/api", "docs/api/a.md", "x/docs/api/a.md"],
  ["/script/release", "script/release/run.sh", "script/released"],
  ["DEPS", "sub/DEPS", "sub/deps"],
  ["a?c.txt", "abc.txt", "a/c.txt"],
  ["my\\ notes/", "my notes/a.md", "my/a.md"],
  ["c++/(é).h", "c++/(é).h", "cc/é.h"],
])("%s claims %s but not %s", async (pattern, claimed, free) => {
  const ownersOf = await parseCodeowners(`\uFEFF${pattern}\t@org/team dev@acme.test # and not @them\r\n`, "globs");
  expect([ownersOf(claimed), ownersOf(free)]).toEqual([["@org/team", "dev@acme.test"], []]);
});

test("no owner clears ownership, and lines that GitHub cannot read are skipped", async () => {
  const ownersOf = await parseCodeowners("/apps/ @a\n/apps/free\n!apps/x @b\napps/[xy] @c\napps/x nobody", "globs");
  expect([ownersOf("apps/x"), ownersOf("apps/free/x")]).toEqual([["@a"], []]);
});

test("GitLab's sections add up, and are not taken for GitHub's one list", async () => {
  const ownersOf = await parseCodeowners(
    "* @all\n[Docs][2] @writers\n*.md\n^[Data]\nmodel/db @dba\n[DOCS]\nREADME.md @lead",
    "globs",
  );
  expect(ownersOf("guide.md")).toEqual(["@all", "@writers"]);
  expect(ownersOf("README.md")).toEqual(["@all", "@lead"]);
  expect(ownersOf("app/model/db/a.sql")).toEqual(["@all", "@dba"]);
  expect(ownersOf("D")).toEqual(["@all"]);
});

test("Gitea's patterns are regular expressions, which add up and can be negated", async () => {
  const ownersOf = await parseCodeowners(".*\\\\.go @go\n!docs/.* @code\n*.js @broken\n(a+)+b @slow", "expressions");
  expect([ownersOf("cmd/a.go"), ownersOf("docs/ago"), ownersOf("a".repeat(900))]).toEqual([
    ["@go", "@code"],
    [],
    ["@code"],
  ]);
});

test("any text parses, and whatever comes before, a last catch-all wins", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab/*?\\#!@ .\n(é😀") });
  const property = fc.property(text, fc.stringMatching(/^[ab]+(\/[ab]+)*$/), async (before, path) => {
    expect((await parseCodeowners(`${before}\n* @last`, "globs"))(path)).toEqual(["@last"]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
