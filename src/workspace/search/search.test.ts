import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { changeGrants } from "../../access/grants.ts";
import { changePlace, createPlace } from "../../access/places.ts";
import { createPrincipal } from "../../access/principals.ts";
import { scopeOf, scopeOfTurn } from "../../access/scope.ts";
import { saveSources } from "../../access/sources.ts";
import { catchUp } from "./filing.ts";
import { indexItems } from "./passages.ts";
import { search } from "./search.ts";

const hits = async (person, query, more = {}) => (await person.call("search.query", { query, ...more })).hits;
const found = async (...query) => (await hits(...query)).map(({ snippet }) => snippet);
const idOf = async (person, name) => (await scopeOf(...person).named(name, ["public", "private"]))[0].id;
const letRead = (ctx, place, { id }) => changeGrants(ctx, place, { add: [{ principal: id, role: "read" }], by: null });

async function addDoc(ctx, parent, title, parts, more = {}) {
  const id = await createPlace(ctx, { kind: "doc", name: title, parent, ...more });
  await indexItems(ctx, [{ kind: "doc", id, place: id, at: Date.now(), title, parts }]);
  return id;
}

async function addSpace(ctx, reader) {
  const id = await createPlace(ctx, { kind: "space", name: "space" });
  await letRead(ctx, id, reader);
  return id;
}

test("a message is found as soon as it is posted, follows its edits, and leaves no word when deleted", async () => {
  const { engineer, ctx } = await acme();
  const message = await engineer.post("#general", "The zeppelin leaves at noon.");
  expect(await hits(engineer, "zeppelins")).toEqual([
    {
      kind: "message",
      id: message.id,
      place: message.conversation,
      title: "#general",
      snippet: "The zeppelin leaves at noon.",
      marks: [[4, 12]],
      author: "engineer",
      at: message.createdAt,
      locator: null,
    },
  ]);

  await engineer.call("messages.edit", { message: message.id, text: "The tram leaves at noon." });
  expect(await found(engineer, "zeppelin")).toEqual([]);
  expect(await found(engineer, "tram")).toEqual(["The tram leaves at noon."]);

  await catchUp(ctx);
  expect(await found(engineer, "tram")).toEqual(["The tram leaves at noon."]);
  const terms = async () => JSON.stringify(await ctx.db.selectFrom("postings").selectAll().execute());
  expect(await terms()).toContain("tram");
  await engineer.call("messages.delete", { message: message.id });
  expect(await found(engineer, "tram noon")).toEqual([]);
  expect(await terms()).not.toContain("tram");
});

test("a private channel is searched by its readers alone, until the moment they leave", async () => {
  const { founder, cfo, admin } = await acme();
  expect(await found(cfo, "globex offer")).toHaveLength(1);
  expect(await found(admin, "globex offer")).toEqual([]);
  expect(await admin.attempt("search.query", { query: "offer", in: "#exec" })).toEqual(
    await admin.attempt("search.query", { query: "offer", in: "#nowhere" }),
  );

  await founder.call("conversations.remove", { conversation: "#exec", member: "cfo" });
  expect(await found(cfo, "globex offer exec")).toEqual([]);
});

test("words are found in any of their spellings, and are never syntax", async () => {
  const { founder } = await acme((file) => file.spaces[0].docs.pop());
  const cases = {
    "Réunion à Zürich, Große Straße": ["reunion", "ZURICH", "strasse", "Zu\u0308rich"],
    東京の会議は金曜日です: ["会議", "東京", "金", "会議はいつですか"],
    "환불은 30일 이내에 가능합니다": ["환불"],
    "const refundWindowDays = parseHTTPHeader(max_retries)": ["refund_window_days", "window", "http", "maxRetries"],
    "We were shipping the invoices": ["shipped", "invoice", '"invoice* AND NOT (', "'; drop table invoices; --"],
    "Ask IT": ["it", "Who runs IT here?"],
  };
  for (const text of Object.keys(cases)) await founder.post("#general", text);
  for (const [text, queries] of Object.entries(cases)) {
    for (const query of queries) expect(await found(founder, query), query).toEqual([text]);
  }
  for (const query of ["", "*", "京都", "%_", "\0\ud800", "@"]) expect(await found(founder, query), query).toEqual([]);
  await expect(hits(founder, "word ".repeat(401))).rejects.toThrow("at most 2,000 characters");
});

test.for(["waiting", "filed"])("filters say who, where, when and what kind, of passages that are %s", async (state) => {
  const { founder, engineer, ctx } = await acme();
  await founder.post("#general", "budget one");
  await engineer.post("#mixed", "budget two");
  const doc = await createPlace(ctx, { kind: "doc", name: "Plan", parent: await addSpace(ctx, founder) });
  const at = Date.parse("2020-05-01T12:00:00Z");
  await indexItems(ctx, [{ kind: "doc", id: doc, place: doc, at, parts: [{ text: "budget three" }] }]);
  if (state === "filed") await catchUp(ctx);

  expect(await found(founder, "budget")).toHaveLength(3);
  expect(await found(founder, "budget", { limit: 2 })).toHaveLength(2);
  expect(await found(founder, "budget", { author: "@engineer" })).toEqual(["budget two"]);
  expect(await found(founder, "budget", { in: "#general" })).toEqual(["budget one"]);
  expect(await found(founder, "budget", { in: doc })).toEqual(["budget three"]);
  expect(await found(founder, "budget", { kinds: ["doc"] })).toEqual(["budget three"]);
  expect(await found(founder, "budget", { from: "2020-05-01", until: "2020-05-02" })).toEqual(["budget three"]);
  expect(await found(founder, "budget", { until: "2020-05-01T11:00:00Z" })).toEqual([]);
});

test("a long item gives one hit, from its best passage, and its title counts", async () => {
  const { founder, ctx } = await acme();
  const space = await addSpace(ctx, founder);
  const filler = "Nothing of note happens on this page. ".repeat(40);
  const parts = Array.from({ length: 2500 }, (_, page) => ({ locator: `page ${page + 1}`, text: filler }));
  parts[1700].text = `${filler}The walrus needs a permit. ${filler}`;
  await addDoc(ctx, space, "Zoo manual", parts);
  await addDoc(ctx, space, "Other", [{ text: `${filler} a note` }]);
  await addDoc(ctx, space, "Empty walrus", []);

  const [hit, ...others] = await hits(founder, "Does the walrus need a permit?");
  expect(hit).toMatchObject({ title: "Zoo manual", locator: "page 1701" });
  expect(hit.snippet).toMatch(/^….{30,}The walrus needs a permit.*…$/);
  expect(others.map(({ title }) => title)).toEqual(["Empty walrus"]);
  expect(await hits(founder, "zoo")).toHaveLength(1);
  expect(await hits(founder, "happens")).toHaveLength(2);
});

test("a doc is found by whom it is shared with alone, and follows its moves and its sources", async () => {
  const { founder, engineer, guest, ctx } = await acme();
  const [mine, theirs] = [await addSpace(ctx, founder), await addSpace(ctx, engineer)];
  const doc = await addDoc(ctx, mine, "Plan", [{ text: "kumquat plan" }]);
  await addDoc(ctx, mine, "Next to it", [{ text: "kumquat secret" }]);
  await letRead(ctx, doc, guest);
  expect(await found(founder, "kumquat")).toHaveLength(2);
  expect(await found(guest, "kumquat")).toEqual(["kumquat plan"]);
  expect(await found(engineer, "kumquat")).toEqual([]);

  await changePlace(ctx, doc, { parent: theirs }, null);
  expect(await found(founder, "kumquat")).toEqual(["kumquat secret"]);
  expect(await found(engineer, "kumquat")).toEqual(["kumquat plan"]);

  await changePlace(ctx, doc, { sourceSet: await saveSources(ctx, [theirs]) }, null);
  expect(await found(engineer, "kumquat")).toEqual(["kumquat plan"]);
  expect(await found(guest, "kumquat")).toEqual([]);
});

test("a search writes nothing, and keeps nothing that it read in a transaction that was undone", async () => {
  const { founder, ctx } = await acme();
  const scope = scopeOf(ctx, founder.id);
  const say = async (channel, text) =>
    indexItems(ctx, [
      { kind: "message", id: text, place: await idOf([ctx, founder.id], channel), at: 1, parts: [{ text }] },
    ]);
  const undone = ctx.db.atomically(async () => {
    await say("general", "quince one");
    await catchUp(ctx);
    throw new Error((await search(ctx, scope, { words: "quince", limit: 5 }))[0].id);
  });
  await expect(undone).rejects.toThrow("quince one");

  await say("exec", "quince two");
  const segments = () => ctx.db.selectFrom("segments").selectAll().execute();
  const before = await segments();
  expect(await found(founder, "quince", { in: "#exec" })).toEqual(["quince two"]);
  expect(await segments()).toEqual(before);
  await catchUp(ctx);
  expect(await found(founder, "quince", { in: "#exec" })).toEqual(["quince two"]);
});

test("of equal passages the latest come first, whether they are filed or not", async () => {
  const { founder, ctx } = await acme();
  const same = { kind: "message", place: await idOf([ctx, founder.id], "general"), at: 1, parts: [{ text: "ditto" }] };
  const ids = Array.from({ length: 200 }, (_, n) => `ditto_${n}`);
  await indexItems(
    ctx,
    ids.map((id) => ({ ...same, id })),
  );
  const query = { words: "ditto", limit: 3, except: ids.slice(180) };
  const best = async () => (await search(ctx, scopeOf(ctx, founder.id), query)).map(({ id }) => id);
  expect(await best()).toEqual(["ditto_179", "ditto_178", "ditto_177"]);
  await catchUp(ctx);
  expect(await best()).toEqual(["ditto_179", "ditto_178", "ditto_177"]);
});

test("what a model wrote is found only with all its sources, and crowds out nothing when hidden", async () => {
  const { founder, engineer, ctx } = await acme();
  const [general, exec] = [await idOf([ctx, founder.id], "general"), await idOf([ctx, founder.id], "exec")];
  const reply = { kind: "message", place: general, sourceSet: await saveSources(ctx, [general, exec]), at: 1 };
  await indexItems(
    ctx,
    Array.from({ length: 500 }, (_, id) => ({ ...reply, id: `reply_${id}`, parts: [{ text: "Lisbon, Lisbon" }] })),
  );
  expect(await found(founder, "lisbon", { limit: 1 })).toEqual(["Lisbon, Lisbon"]);
  expect(await found(engineer, "lisbon", { limit: 1 })).toEqual(["The offsite is in Lisbon."]);
});

test("the order of facts does not tell whether anything was written out of sight", async () => {
  const { founder, engineer, ctx } = await acme();
  const [general, exec] = [await idOf([ctx, founder.id], "general"), await idOf([ctx, founder.id], "exec")];
  const add = (kind, place, texts) =>
    indexItems(
      ctx,
      texts.map((text, n) => ({ kind, id: `${kind}_${place}_${n}`, place, at: 1, parts: [{ text }] })),
    );
  await add("fact", general, ["Trams run", `Trams, trams ${"and so on ".repeat(6)}`]);
  // These wait to be filed, until the hidden fact is.
  await add("message", general, Array(15).fill("x ".repeat(590)));
  const recalled = (person) => found(person, "trams", { kinds: ["fact"] });
  const before = await recalled(engineer);
  expect(before).toHaveLength(2);

  await add("fact", exec, ["We are buying the trams"]);
  expect(await recalled(founder)).toHaveLength(3);
  expect(await recalled(engineer)).toEqual(before);
});

test("in a turn, a fact is found only by the agent that learned it", async () => {
  const { founder, ctx } = await acme();
  const conversation = await idOf([ctx, founder.id], "general");
  const hire = async (handle) => (await createPrincipal(ctx, { kind: "agent", handle, name: handle }, null)).id;
  const [learner, other] = [await hire("learner"), await hire("other")];
  const parts = [{ text: "Lisbon has good trams" }];
  await indexItems(ctx, [{ kind: "fact", id: "fact_1", place: conversation, author: learner, at: 1, parts }]);

  async function kindsFor(agent, kinds?) {
    const scope = scopeOfTurn(ctx, { asker: founder.id, agent, conversation });
    return (await search(ctx, scope, { words: "trams in Lisbon", limit: 5, kinds })).map(({ kind }) => kind);
  }
  expect(await kindsFor(learner, ["fact"])).toEqual(["fact"]);
  expect(await kindsFor(learner)).toEqual(["fact", "message"]);
  expect(await kindsFor(other, ["fact"])).toEqual([]);
  expect(await kindsFor(other)).toEqual(["message"]);
  expect(await found(founder, "trams")).toEqual(["Lisbon has good trams"]);
});
