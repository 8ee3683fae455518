import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toMarkdown } from "./from-slack.ts";
import { split } from "./split.ts";
import { toMrkdwn, withoutLinks } from "./to-slack.ts";

test.for([
  ["**a** and *b* and ~~c~~", "*a* and _b_ and ~c~"],
  ["[t](https://example.test/?a=1&b=2)", "<https://example.test/?a=1&amp;b=2|t>"],
  ["`**a** [t](u)`", "`**a** [t](u)`"],
  ["```js\n**a** <b>\n```", "```\n**a** &lt;b&gt;\n```"],
  ["<!channel> <@U123> & <!here|now>", "&lt;!channel&gt; &lt;@U123&gt; &amp; &lt;!here|now&gt;"],
  ["[ping](!channel) [x](javascript:alert(1))", "ping x"],
  ["![chart](https://example.test/a.png)", "<https://example.test/a.png|chart>"],
  ["## **Plan**\n\n1. One\n   - inner\n2. Two", "*Plan*\n\n1. One\n    • inner\n2. Two"],
  ["[it](https://acme.slack.com/archives/C1/p2)", "it `https://acme.slack.com/archives/C1/p2`"],
  ["- [x] done\n- [ ] not", "☑ done\n☐ not"],
  ["> said\n> twice", "&gt; said\n&gt; twice"],
  ["| Who | Days |\n|---|---|\n| **Sales** | 30 |", "```\nWho    Days\nSales  30\n```"],
  ["It's 30 days [1][2].", "It's 30 days [1][2]."],
])("Markdown %j becomes mrkdwn", async ([markdown, mrkdwn]) => expect(await toMrkdwn(markdown)).toBe(mrkdwn));

test.for([
  ["*bold* ~gone~ _soft_ 2*3*4", "**bold** ~~gone~~ _soft_ 2*3*4"],
  ["<@U1> and <@U2> in <#C1|town>", "@ada and someone in #town"],
  [
    "<https://example.test/a_(b)|this> <https://example.test> <mailto:a@b.test|a@b.test>",
    "[this](https://example.test/a_%28b%29) https://example.test a@b.test",
  ],
  ["a &lt; b &amp;&amp; &amp;lt;", "a < b && &lt;"],
  ["```*x* <@U1>```", "```\n*x* @U1\n```"],
  ["<!subteam^S1|@billing> <!here>", "`@billing` `@here`"],
])("mrkdwn %j becomes Markdown", ([mrkdwn, markdown]) =>
  expect(toMarkdown(mrkdwn, (id) => ({ U1: "ada" })[id])).toBe(markdown),
);

const PIECES = [
  "<",
  ">",
  "|",
  "&",
  "!channel",
  "@U1",
  "[",
  "](",
  ")",
  "![",
  "https://a.test/",
  "`",
  "```",
  "**",
  "\n",
  "\n\n",
  " ",
  "😀",
  "word",
  "> ",
  "- ",
  "&lt;",
];
const markdown = fc.array(fc.constantFrom(...PIECES), { maxLength: 120, size: "max" }).map((pieces) => pieces.join(""));
const seeded = { seed: 7, numRuns: 1000 };

test("whatever a model writes, the only markup that Slack acts on is a web link", () =>
  fc.assert(
    fc.property(markdown, async (text) => {
      const mrkdwn = await toMrkdwn(text);
      expect(mrkdwn.replace(/<(https?:\/\/|mailto:)[^<>]*>/g, "")).not.toMatch(/[<>]/);
      const inert = withoutLinks(mrkdwn, "https://earshot.test");
      expect(inert).not.toContain("<http");
      expect(inert.length).toBeLessThanOrEqual(mrkdwn.length);
    }),
    seeded,
  ));

test("splitting keeps every word in order, within the limit, and cuts no character or entity", () =>
  fc.assert(
    fc.property(markdown, fc.integer({ min: 30, max: 90 }), async (text, limit) => {
      const mrkdwn = await toMrkdwn(text.replaceAll("https", "x"));
      const pieces = split(mrkdwn, limit);
      const words = (all) => all.replace(/[`\s]/g, "");
      expect(words(pieces.join(""))).toBe(words(mrkdwn));
      for (const piece of pieces) {
        expect(piece.length).toBeLessThanOrEqual(limit);
        expect(piece).not.toMatch(/\p{Cs}|&(?!amp;|lt;|gt;)/u);
      }
    }),
    seeded,
  ));

test("a link stays whole, and a code block that is cut is closed and opened again", () => {
  expect(split("aaaa bbbb cccc dddd <https://a.test|e f g h>", 42)).toEqual([
    "aaaa bbbb cccc dddd ",
    "<https://a.test|e f g h>",
  ]);
  expect(split("```\none one one\ntwo two two\n```", 22)).toEqual(["```\none one one\n```", "```\ntwo two two\n```"]);
});
