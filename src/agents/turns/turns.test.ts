import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { acmeWithDesk } from "../../../test/support/connection.ts";
import { toolResults } from "../../../test/support/model.ts";
import { MOST_STEPS } from "./loop.ts";

test("a mention gets a cited reply in its thread, and the asker's follow-up needs no mention", async () => {
  const { founder, engineer, model } = await acme();
  model.calls("search", { query: "refunds" }).says("Within 30 days [1], but `rows[1]` and [9] are no citations.");
  const { question, reply, state } = await founder.turn("helper", "How do refunds work?", { in: "#general" });
  expect(state).toBe("done");
  expect(reply).toMatchObject({
    author: "helper",
    thread: question.id,
    citations: [{ number: 1, kind: "doc", title: "Refunds" }],
  });

  expect(await engineer.turnsOf(await engineer.post("#general", "Good to know", { thread: question.id }))).toEqual([]);
  model.says("Yes.");
  const [followUp] = await founder.turnsOf(
    await founder.post("#general", "Even on sale items?", { thread: question.id }),
  );
  expect(followUp.reply.text).toBe("Yes.");
  expect(model.requests.at(-1).messages.map(({ role }) => role)).toEqual([
    "system",
    "user",
    "assistant",
    "user",
    "user",
  ]);
});

test("in a DM the reply is inline, and a new topic forgets what came before", async () => {
  const { founder, model } = await acme();
  expect((await founder.ask("helper", "My word is tangerine")).thread).toBeNull();
  await founder.ask("helper", "What is my word?");
  expect(JSON.stringify(model.requests.at(-1))).toContain("tangerine");

  await founder.call("conversations.newTopic", { conversation: await founder.dm("helper") });
  await founder.ask("helper", "What is my word?");
  expect(JSON.stringify(model.requests.at(-1))).not.toContain("tangerine");
});

test("an agent that was not invited does not answer, and an agent's mention wakes no one", async () => {
  const { founder, cfo, model } = await acme((file) => file.agents.push({ handle: "other" }));
  expect(await founder.turnsOf(await founder.post("#exec", "@other hello"))).toEqual([]);
  expect((await founder.call("notifications.list")).notifications[0].text).toContain(
    "@other is not in that conversation",
  );

  model.says("@other @cfo over to you");
  expect(await founder.turnsOf(await founder.ask("helper", "go", { in: "#general" }))).toEqual([]);
  expect((await cfo.call("notifications.list")).notifications).toEqual([]);
});

test("text streams to the room, and Stop keeps what was written", async () => {
  const { founder, cfo, model } = await acme();
  model.does(() => ({
    chunks: (async function* () {
      yield "So far so";
      await new Promise(() => {});
    })(),
  }));
  const { ofType } = await cfo.listen();
  const question = await founder.post("#leads", "@helper go on");
  await expect.poll(() => ofType("turn.updated").at(-1)?.turn.text).toBe("So far so");

  const [{ id }] = (await cfo.call("turns.list", { conversation: "#leads" })).turns;
  await expect(cfo.call("turns.stop", { turn: id })).rejects.toMatchObject({ status: 403 });
  await founder.call("turns.stop", { turn: id });
  expect(await founder.turnsOf(question)).toMatchObject([
    { state: "done", reply: { notices: ["Stopped by the asker."] } },
  ]);
  expect((await founder.history("#leads", { thread: question.id })).map(({ text }) => text)).toEqual([
    "So far so\n\nStopped by the asker.",
  ]);
});

test("the room sees what a turn is doing, while a slow tool runs and while the model reads a result", async () => {
  const { founder, cfo, model, desk } = await acmeWithDesk();
  const gates = [];
  const held = (value) => new Promise((resolve) => gates.push(() => resolve(value)));
  desk.answer = () => held({ content: [{ type: "text", text: "Ticket 7" }] });
  model.calls("desk__find_ticket", {}).calls("search", { query: "refunds" });
  model.does(() => held({ text: "Found." }));
  const { ofType } = await cfo.listen();
  const question = await founder.post("#general", "@helper look");

  for (const doing of ["Using a connection", "Searching"]) {
    await expect.poll(() => [gates.length, ofType("turn.updated").at(-1)?.turn.progress]).toEqual([1, doing]);
    gates.pop()();
  }
  expect(await founder.turnsOf(question)).toMatchObject([{ state: "done", progress: "", reply: { text: "Found." } }]);
});

test("every call is followed by exactly one result, whatever is wrong with it", async () => {
  const { founder, model } = await acme();
  model
    .callsAll(["search", '{"query": '], ["nonsense", {}], ["search", { query: 7 }], ["search", { query: "refunds" }])
    .says("ok");
  await founder.ask("helper", "go");
  const [asked, ...results] = model.requests.at(-1).messages.slice(-5);
  expect(results.map((result) => result.tool_call_id)).toEqual(asked.tool_calls.map(({ id }) => id));
  expect(toolResults(model.requests.at(-1))).toEqual([
    expect.stringContaining("not a valid JSON"),
    expect.stringContaining("no such tool"),
    expect.stringContaining("query:"),
    expect.stringContaining("30 days"),
  ]);
});

test("a provider's refusal fails the turn visibly, and it can be tried again", async () => {
  const { founder, model } = await acme();
  model.does((_, response) => void response.writeHead(400).end('{"error":{"message":"bad"}}'));
  const { id, question, state, reply } = await founder.turn("helper", "go");
  expect(state).toBe("failed");
  expect(reply.text).not.toBe("");

  await founder.call("turns.retry", { turn: id });
  expect((await founder.turnsOf(question)).map(({ state }) => state)).toEqual(["failed", "done"]);
});

test("a model that never stops calling tools meets the step limit", async () => {
  const { founder, model } = await acme();
  model.always(() => ({ calls: [["search", { query: "again" }]] }));
  expect(await founder.turn("helper", "go")).toMatchObject({
    state: "failed",
    reply: { text: expect.stringContaining("limit") },
  });
  expect(model.requests).toHaveLength(MOST_STEPS);
});

test("a long thread is fitted to the window, keeping its first and latest messages", async () => {
  const { founder, model } = await acme();
  const head = await founder.post("#leads", "the opening");
  for (let n = 0; n < 20; n++) await founder.post("#leads", `part${n}. ${"filler ".repeat(1000)}`, { thread: head.id });
  await founder.ask("helper", "sum up", { in: "#leads", thread: head.id });
  for (const kept of ["the opening", "part19.", "left out"]) expect(model.heard()).toContain(kept);
  expect(model.heard()).not.toContain("part0.");
});

test("a hand-off keeps the asker and the sources, needs an agent that reads them, and ends after six hops", async () => {
  const { founder, model } = await acme((file) => {
    file.agents.push({ handle: "twin", spaces: { handbook: "read" } }, { handle: "narrow" });
  });
  model
    .calls("search", { query: "refunds" })
    .calls("hand_off", { agent: "narrow", brief: "yours" })
    .thenRepeatsWhatItRead();
  expect((await founder.ask("helper", "go", { in: "#general" })).text).toContain("cannot read all that you have read");

  model.always((request) => {
    const agent = request.messages[0].content.includes("(@helper)") ? "twin" : "helper";
    return toolResults(request).length ? { text: "Passed on." } : { calls: [["hand_off", { agent, brief: "yours" }]] };
  });
  const turns = await founder.turnsOf(await founder.post("#general", "@helper ping pong"));
  expect(turns.map(({ asker, state }) => `${asker} ${state}`)).toEqual(Array(7).fill("founder done"));
});

test("Ask privately asks again in the asker's DM, with their own access", async () => {
  const { founder, model } = await acme();
  model.always((request) =>
    toolResults(request).length ? { text: toolResults(request)[0] } : { calls: [["search", { query: "Globex" }]] },
  );
  const { id, reply } = await founder.turn("helper", "What did we offer?", { in: "#general" });
  expect(reply.text).not.toContain("4.2 million");
  const { message } = await founder.call("turns.askPrivately", { turn: id });
  expect((await founder.turnsOf(message))[0].reply.text).toContain("4.2 million");
});

test("with no model set, the built-in responder quotes what is in scope and says so", async () => {
  const { founder } = await acme((file) => {
    file.providers = [];
    file.models = {};
  });
  const answer = await founder.ask("helper", "What is our offer for Globex?", { in: "#leads" });
  expect(answer.text).toMatch(/4\.2 million[\s\S]*No model is set/);
  expect(answer.citations).toHaveLength(1);
  expect((await founder.ask("helper", "Globex offer?", { in: "#general" })).text).toMatch(
    /cannot help with that here.*Ask privately/,
  );
});

test("content above the provider's level stays unread, and the server says so", async () => {
  const { founder, model } = await acme((file) => {
    file.providers[0].levels = ["public", "internal"];
  });
  model.calls("search", { query: "Globex" }).thenRepeatsWhatItRead();
  const head = await founder.ask("helper", "first", { in: "#leads" });
  expect(head.text).toContain("4.2 million");

  await founder.call("conversations.update", { conversation: "#exec", level: "confidential" });
  model.forget();
  model.calls("search", { query: "Globex" }).calls("read_conversation", { conversation: "#exec" }).says("Nothing.");
  expect((await founder.ask("helper", "again", { in: "#leads", thread: head.thread })).text).toContain(
    "marked Confidential",
  );
  expect(model.heard()).not.toContain("4.2 million");

  model.forget();
  expect((await founder.ask("helper", "and here?", { in: "#exec" })).text).toContain("marked Confidential");
  expect(model.requests).toEqual([]);
});

test("a question that is asked again privately keeps the level of its channel", async () => {
  const { model, founder } = await acme((file) => (file.providers[0].levels = ["public", "internal"]));
  const askTwice = async (text) => {
    const { id } = await founder.turn("helper", text, { in: "#leads" });
    return (await founder.turnsOf((await founder.call("turns.askPrivately", { turn: id })).message))[0].reply;
  };
  await askTwice("Is Lisbon warm?");
  expect(JSON.stringify(model.requests[1])).toContain("Is Lisbon warm?");

  await founder.call("conversations.update", { conversation: "#leads", level: "customer" });
  expect((await askTwice("Why was Wayne charged twice?")).text).toMatch(/no model is cleared/);
  expect(model.heard()).not.toContain("Wayne");
});

test("where a guest reads, a hand-off names only the agents that are in the conversation", async () => {
  const { model, founder } = await acme((file) => file.agents.push({ handle: "layoffs" }));
  const listedIn = async (where) =>
    model.calls("hand_off", { agent: "nobody", brief: "Go" }) &&
    (await founder.ask("helper", "Go", { in: where })).text;
  expect(await listedIn("#general")).toContain("layoffs");
  expect(await listedIn("#partners")).toBe("There is no such agent. There are: none.");
});
