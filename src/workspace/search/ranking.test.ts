import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as model from "../../../test/model/rules.ts";
import { scopesIn } from "../../../test/model/scopes.ts";
import { forAllWorlds, idsOf, indexes, pick } from "../../../test/model/worlds.ts";
import { acme } from "../../../test/support/acme.ts";
import { language } from "../../../test/support/language.ts";
import { scopeOf } from "../../access/scope.ts";
import { saveSources } from "../../access/sources.ts";
import { catchUp } from "./filing.ts";
import { searching } from "./index.ts";
import { decode, encode, without } from "./lists.ts";
import { WINDOW } from "./matches.ts";
import { mergeSegments } from "./merge.ts";
import { indexItems, removeItems } from "./passages.ts";
import { search } from "./search.ts";
import { split } from "./split.ts";
import { termsOfQuery, termsOfWord, WORD } from "./terms.ts";

/** The textbook formula, applied to every item. */
function exhaustiveBm25(items, question) {
  const texts = items.map(({ parts }) => parts[0].text.match(WORD).flatMap(termsOfWord));
  const mean = texts.flat().length / texts.length;
  const scores = new Map(items.map(({ id }) => [id, 0]));
  for (const term of termsOfQuery(question)) {
    const counts = texts.map((terms) => terms.filter((each) => each === term).length);
    const having = counts.filter(Boolean).length;
    const idf = Math.log(1 + (texts.length - having + 0.5) / (having + 0.5));
    items.forEach(({ id }, n) => {
      const gain = (counts[n] * 2.2) / (counts[n] + 1.2 * (0.25 + (0.75 * texts[n].length) / mean));
      scores.set(id, scores.get(id) + idf * gain);
    });
  }
  return scores;
}

/** With nothing to find. The engineer reads the first of `places`, and not the second. */
async function emptyAcme() {
  const workspace = await acme((file) => {
    for (const channel of file.channels) channel.messages = [];
    file.spaces = [];
    for (const agent of file.agents) agent.spaces = {};
  });
  const named = (name) => scopeOf(workspace.ctx, workspace.founder.id).named(name, ["public", "private"]);
  return { ...workspace, places: idsOf([...(await named("general")), ...(await named("exec"))]) };
}

test("long questions rank as by an exhaustive BM25 of what is visible, through merges and deletions", async () => {
  const { engineer, ctx, places } = await emptyAcme();
  const [general, exec] = places;
  const { sentence } = language(1, 3000);
  let items = Array.from({ length: 3000 }, (_, n) => ({
    ...{ kind: "message", id: `message_${n}`, place: n % 3 ? general : exec, at: n },
    parts: [{ text: sentence(4 + (n % 40)) }],
  }));
  for (let from = 0; from < items.length; from += 100) {
    await indexItems(ctx, items.slice(from, from + 100));
    await catchUp(ctx);
  }
  await removeItems(ctx, idsOf(items.filter((_, n) => n % 7 === 0)));
  items = items.filter((_, n) => n % 7);
  await mergeSegments(ctx);
  expect((await ctx.db.selectFrom("segments").select("id").execute()).length).toBeLessThan(12);

  const visible = items.filter(({ place }) => place === general);
  for (let asked = 0; asked < 20; asked++) {
    const question = sentence(25);
    const scores = exhaustiveBm25(visible, question);
    const { hits } = await engineer.call("search.query", { query: question, limit: 20 });
    const ideal = [...scores.values()].sort((a, b) => b - a).slice(0, 20);
    expect(hits.map(({ id }) => scores.get(id))).toEqual(ideal.map((score) => expect.closeTo(score, 4)));
    expect(termsOfQuery(hits[0].snippet)).not.toEqual(expect.arrayContaining(termsOfQuery(question)));
  }
});

const step = fc.oneof(
  { weight: 6, arbitrary: fc.record({ add: fc.integer({ min: 1, max: 60 }), file: fc.nat(5).map(Boolean) }) },
  fc.record({ skip: fc.integer({ min: 1, max: 20_000 }) }),
  fc.record({ remove: fc.integer({ min: 2, max: 30 }) }),
  fc.record({ mergeSteps: fc.integer({ min: 1, max: 3 }) }),
);

test("common words rank as by an exhaustive BM25 at every moment of filing, deleting and merging", async () => {
  const { founder, engineer, ctx, places } = await emptyAcme();
  const { sentence, filler } = language(3, 50_000);
  const [scope, authors] = [scopeOf(ctx, engineer.id), [founder.id, engineer.id]];
  let [items, made, seq, halfMerged] = [[], 0, 0, 0];

  for (const { add = 0, file, skip, remove, mergeSteps } of await fc.sample(step, { seed: 4400, numRuns: 90 })) {
    const fresh = Array.from({ length: add }, () => made++).map((n) => ({
      ...{ kind: "message", id: `message_${n}`, place: places[Number(n % 4 === 0)], author: authors[n % 2], at: n },
      parts: [{ text: `${sentence(2 + ((n * 7) % 90))}${" the".repeat(n % 50 ? 0 : 40)}` }],
    }));
    await indexItems(ctx, fresh);
    items.push(...fresh);
    seq += add + (skip ?? 0);
    if (skip) await ctx.db.atomically(async () => ctx.db.engine.setSerial("passages", seq));
    if (file) await catchUp(ctx);
    if (remove) await removeItems(ctx, idsOf(items.filter(({ at }) => at % remove === 1)));
    items = items.filter(({ at }) => at % remove !== 1);
    for (let left = mergeSteps; left > 0; left--) await mergeSegments(ctx, AbortSignal.abort()).catch(() => {});
    halfMerged += (await ctx.db.selectFrom("segments").select("id").where("merged_to", ">", 0).execute()).length;

    const words = made % 2 ? filler.slice(made % 9, 12).join(" ") : sentence(20);
    const author = made % 3 ? undefined : founder.id;
    const visible = items.filter(({ place }) => place === places[0]);
    const scores = exhaustiveBm25(visible, words);
    // The best are left out, so that the search has to go on down the ranking.
    const ranked = visible
      .filter((item) => scores.get(item.id) > 0 && (!author || item.author === author))
      .sort((a, b) => scores.get(b.id) - scores.get(a.id));
    const except = idsOf(ranked.splice(0, made % 60));
    const hits = await search(ctx, scope, { words, author, except, limit: 15 });
    expect(hits.map(({ id }) => scores.get(id))).toEqual(
      ranked.slice(0, 15).map(({ id }) => expect.closeTo(scores.get(id), 9)),
    );
  }
  expect(halfMerged).toBeGreaterThan(0);
  expect(seq).toBeGreaterThan(3 * WINDOW);
});

test("a list gives back the occurrences that it was made of, less any that left, in characters that JSON leaves alone", async () => {
  const match = fc.tuple(fc.oneof(fc.nat(40), fc.nat(5000), fc.nat(100_000_000)), fc.integer({ min: 1, max: 20 }));
  const property = fc.property(fc.array(match, { maxLength: 20 }), fc.nat(20), (matches, from) => {
    const seqs = [];
    for (const [gap, count] of matches) seqs.push(...Array(count).fill((seqs.at(-1) ?? 0) + gap + 1));
    expect(decode([encode(seqs)])).toEqual(seqs);
    expect(JSON.stringify(encode(seqs))).toBe(`"${encode(seqs)}"`);

    const leaving = [...new Set(seqs)].filter((_, n) => n === from || n === from + 2);
    const left = without(encode(seqs), new Set(leaving), Math.min(...leaving), Math.max(...leaving));
    expect(decode([left])).toEqual(seqs.filter((seq) => !leaving.includes(seq)));
  });
  await fc.assert(property, { seed: 4400, numRuns: 500 });
});

test("a search finds all that its scope sees, and ranks it the same with everything else taken away", async () => {
  const { sentence } = language(2, 150);
  const sets = fc.array(indexes(2), { minLength: 6, maxLength: 6 });
  let [found, hidden] = [0, 0];
  await forAllWorlds(
    sets,
    async (ctx, world, sets) => {
      const items = [];
      for (let n = 0; n < 60; n++) {
        const home = pick(world.places, n);
        const sources = (sets[n % 13] ?? []).map((index) => pick(world.places, index));
        const sourceSet = sources.length ? await saveSources(ctx, idsOf(sources)) : null;
        const about = { kind: home.parent ? home.kind : "message", id: `item_${n}`, place: home.id, sourceSet, at: n };
        items.push({ ...about, parts: [{ text: `marker ${sentence(3 + (n % 17))}` }], home, sources });
      }
      for (const { viewers, scope, label } of scopesIn(ctx, world).slice(-3)) {
        const query = { words: `marker ${sentence(30)}`, limit: 100 };
        const seen = items.filter(
          ({ home, sources }) => model.visible(world, viewers, home) && model.shown(world, viewers, sources),
        );
        await indexItems(ctx, items);
        const hits = await search(ctx, scope, query);
        expect(idsOf(hits).sort(), label).toEqual(idsOf(seen).sort());
        await catchUp(ctx);
        expect(await search(ctx, scope, query), label).toEqual(hits);

        await removeItems(ctx, idsOf(items.filter((item) => !seen.includes(item))));
        expect(await search(ctx, scope, query), label).toEqual(hits);
        await removeItems(ctx, idsOf(seen));
        [found, hidden] = [found + seen.length, hidden + items.length - seen.length];
      }
    },
    20,
    [searching],
  );
  expect(Math.min(found, hidden)).toBeGreaterThan(100);
});

test("any text splits into whole, bounded passages that lose nothing", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("\n\n", "\n# ", ". ", "😀".repeat(700), "x".repeat(1300)),
  );
  const property = fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
    const passages = split(pieces.join(""));
    expect(passages.join("")).toBe(pieces.join(""));
    expect(passages.filter((passage) => passage.length > 1200 || /\p{Cs}/u.test(passage))).toEqual([]);
  });
  await fc.assert(property, { seed: 4400 });
});

test("any text is found by its own words", async () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.string({ unit: "grapheme" }), (...texts) => {
    const text = texts.join("");
    const filed = (text.match(WORD) ?? []).flatMap(termsOfWord);
    expect(filed).toEqual(expect.arrayContaining(termsOfQuery(text)));
    expect(filed.filter((term) => /^[@!]|^$|[\0\p{Cs}]/u.test(term))).toEqual([]);
  });
  await fc.assert(property, { seed: 4400, numRuns: 2000 });
});
