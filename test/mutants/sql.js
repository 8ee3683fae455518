// Stryker neither looks inside a string nor drops a call from a chain, and most of the rules are queries. So this
// makes each condition in the SQL true and then false, and leaves out each `.where()` of a built query.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseAst } from "rolldown/parseAst";
import { bundleSuite } from "./suite.js";

const OPENS = /^(where|on|when|having|and|or)$/;
const CLOSES = /^(with|select|from|then|else|as|group|order|limit|union|except|cross|left|conflict|,)$/;

function* nodesIn(node) {
  if (node?.type) yield node;
  for (const child of Object.values(node ?? {})) if (typeof child === "object") yield* nodesIn(child);
}

/** Each `${...}` is one word. */
function wordsOf(source, { start, end, expressions }) {
  let text = source.slice(0, end - 1);
  for (const each of expressions) {
    const [from, to] = [source.lastIndexOf("${", each.start), source.indexOf("}", each.end) + 1];
    text = text.slice(0, from) + "_".repeat(to - from) + text.slice(to);
  }
  // One that follows another with no operator between them is a further clause.
  text = text.replace(/(?<=_\s+)_+/g, (clause) => ",".repeat(clause.length));
  return Array.from(text.slice(start + 1).matchAll(/'[^']*'|[(),]|[^\s(),]+/g), ({ 0: word, index }) => ({
    word,
    start: start + 1 + index,
    end: start + 1 + index + word.length,
  }));
}

/** Whatever follows `where`, `on`, `when` or `having`, or stands beside an `and` or an `or`. It takes words up to its own end. */
function conditionsIn(words, found) {
  let span;
  let after = "(";
  for (;;) {
    const { word = ")", start, end } = words.shift() ?? {};
    const last = word === ")" || word === "end";
    if (last || OPENS.test(word) || CLOSES.test(word)) {
      if (span && (OPENS.test(after) || (after === "(" && (word === "and" || word === "or")))) found.push(span);
      if (last) return end;
      [span, after] = [undefined, word];
    } else
      span = { start: span?.start ?? start, end: word === "(" || word === "case" ? conditionsIn(words, found) : end };
  }
}

/** A spot asks `choose` for a piece of its text: `plain`, or that of one of its mutants. */
const condition = ({ start, end }) => ({
  ...{ start, end, plain: "(", mutants: { true: "(true or ", false: "(false and " } },
  edits: (choice) => [
    { at: start, text: `\${sql.raw(${choice})}` },
    { at: end, text: ")" },
  ],
});

// Kysely's `$assertType` does nothing at run time.
const whereCall = ({ callee: { property }, end }) => ({
  ...{ start: property.start, end, plain: property.name, mutants: { nothing: "$assertType" } },
  edits: (choice) => [{ at: property.start - 1, until: property.end, text: `[${choice}]` }],
});

function spotsIn(file) {
  const source = readFileSync(file, "utf8");
  const [spans, calls] = [[], []];
  for (const node of nodesIn(parseAst(source, { lang: "ts" }))) {
    if (node.tag?.name === "sql") conditionsIn(wordsOf(source, node.quasi), spans);
    if (/^where(Ref)?$/.test(node.callee?.property?.name)) calls.push(node);
  }
  return [...spans.map(condition), ...calls.map(whereCall)].map((spot) => {
    const line = source.slice(0, spot.start).split("\n").length;
    return { ...spot, file, line, original: source.slice(spot.start, spot.end), tests: new Set(), hits: 0 };
  });
}

const instrumenting = (spots) => ({
  transform(source, id) {
    const edits = spots.flatMap((spot, n) => (resolve(spot.file) === id ? spot.edits(`choose(${n})`) : []));
    for (const { at, until = at, text } of edits.sort((a, b) => b.at - a.at))
      source = source.slice(0, at) + text + source.slice(until);
    return source;
  },
});

export async function trySqlMutants(files) {
  const spots = files.flatMap(spotsIn);
  const suite = await bundleSuite(instrumenting(spots));
  globalThis.choose = (n) => spots[n].plain;
  await suite.rehearse((test) => {
    globalThis.choose = (n) => {
      spots[n].tests.add(test);
      spots[n].hits++;
      return spots[n].plain;
    };
  });

  const mutants = [];
  for (const spot of spots) {
    for (const [replacement, text] of Object.entries(spot.mutants)) {
      if (replacement === spot.original) continue;
      let hits = 0;
      globalThis.choose = (n) => {
        if (spots[n] !== spot) return spots[n].plain;
        if (++hits > 5 * spot.hits) throw new Error("It never ends");
        return text;
      };
      mutants.push({ ...spot, replacement, killed: Boolean(await suite.firstFailure([...spot.tests])) });
    }
  }
  return mutants;
}
