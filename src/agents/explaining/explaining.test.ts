import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";

const names = (places) => places.map(({ name }) => name);
const usable = (person, conversation) => person.call("conversations.usable", { conversation, agent: "helper" });

test("what an agent can use narrows with the audience", async () => {
  const { founder, guest } = await acme();
  const placesIn = async (person, conversation) => names((await usable(person, conversation)).places);
  expect(await placesIn(founder, "#leads")).toEqual(["exec", "finance", "general", "handbook", "leads"]);
  expect(await placesIn(founder, "#mixed")).toEqual(["general", "handbook", "mixed"]);
  expect(await placesIn(founder, "#general")).toEqual(["general", "handbook"]);
  for (const person of [founder, guest]) expect(await placesIn(person, "#partners")).toEqual(["partners"]);

  await founder.call("conversations.invite", { conversation: "#leads", member: "newcomer" });
  expect(await placesIn(founder, "#leads")).toEqual(["general", "handbook", "leads"]);
});

test("it says nothing of who reads a place that the agent cannot, and nothing where no agent answers", async () => {
  const { founder } = await acme();
  const before = await usable(founder, "#leads");
  await founder.call("conversations.create", { name: "board", private: true });
  await founder.call("conversations.invite", { conversation: "#board", member: "cfo" });
  expect(await usable(founder, "#leads")).toEqual(before);
  expect(await founder.call("conversations.usable", { conversation: "#board" })).toEqual({
    agents: [],
    agent: null,
    places: [],
    next: null,
  });

  await founder.call("conversations.invite", { conversation: "#board", member: "helper" });
  expect(names((await usable(founder, "#leads")).places)).toContain("board");
});

test("how an answer was made follows Show, and its calls' arguments are the asker's alone", async () => {
  const { founder, cfo, newcomer, admin, model } = await acme();
  model.calls("search", { query: "Globex" }).says("It is 4.2 million.");
  const { id: turn } = await founder.turn("helper", "What did we bid?", { in: "#leads" });
  const seenBy = async (person) => (await person.call("turns.explain", { turn })).making;

  const making = await seenBy(founder);
  expect(making).toMatchObject({
    model: "local/scripted",
    usage: { calls: 2, inputTokens: 200, outputTokens: 40 },
    steps: [{ tool: "search", failed: false, call: 'search {"query":"Globex"}' }],
    endedAt: expect.any(String),
  });
  expect(names(making.steps[0].read)).toContain("exec");
  expect(names(making.sources)).toEqual(["exec", "leads"]);
  expect(await seenBy(cfo)).toEqual({ ...making, steps: [{ ...making.steps[0], call: null }] });

  await founder.call("conversations.invite", { conversation: "#leads", member: "newcomer" });
  expect(await seenBy(newcomer)).toBeNull();
  expect(await admin.attempt("turns.explain", { turn })).toEqual(
    await admin.attempt("turns.explain", { turn: "none" }),
  );
});

test("many channels come a page at a time, and no cursor tells where a hidden one sorts", async () => {
  const rooms = Array.from({ length: 70 }, (_, n) => `room${100 + n}`);
  const { founder, sales } = await acme((file) => file.channels.push(...rooms.map((name) => ({ name }))));
  const wanted = { conversation: "#general", agent: "helper" };
  const first = await sales.call("conversations.usable", wanted);
  const second = await sales.call("conversations.usable", { ...wanted, after: first.next });
  expect(names([...first.places, ...second.places])).toEqual(["general", "handbook", ...rooms]);
  expect(second.next).toBeNull();

  const { id: after } = (await founder.call("conversations.get", { conversation: "#exec" })).conversation;
  const onwardFrom = (after) => sales.attempt("conversations.usable", { ...wanted, after });
  expect(await onwardFrom(after)).toEqual(await onwardFrom("channel_missing"));
});
