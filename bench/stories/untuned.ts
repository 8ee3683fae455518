import assert from "node:assert/strict";
import { words } from "../busy.ts";

const { sentence, filler, telling } = words;
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

const audited =
  (filterOf, found = true) =>
  async (world, n) =>
    assert.equal((await world.owner("audit.list", filterOf(world, n))).entries.length > 0, found);

/** Each of these has rows of its own, under its name. */
export const untuned = {
  async "in 2,000 channels"(world) {
    world.joiner ??= await world.as("person1");
    await world.joiner("conversations.joined");
    await world.joiner("conversations.list");
    await world.joiner("notifications.list");
    await world.joiner("decisions.list");
    await world.joiner("search.query", { query: sentence(3) });
    await world.owner("access.review", { handle: "person1" });
  },

  async "a thread of 10,000"({ owner, ask, use, thread, reply }) {
    const where = { conversation: "#public1", thread };
    await owner("messages.list", where);
    await owner("messages.list", { ...where, around: reply });
    await owner("messages.post", { ...where, text: `@person3 ${sentence(12)}` });
    await owner("conversations.markRead", where);
    await ask("helper", undefined, where);
    await use("helper", "read_conversation", where);
  },

  async "40 sources to an answer"({ owner, use }) {
    const { messages } = await owner("messages.list", { conversation: "#answers" });
    assert(messages.every(({ text }) => text));
    await use("helper", "read_conversation", { conversation: "#answers" });
  },

  async "5,000 listening"({ owner, ask, use }) {
    const where = { conversation: "#audience-5000" };
    await owner("messages.post", { ...where, text: sentence(12) });
    await owner("conversations.usable", where);
    await ask("agent4", undefined, where);
    await use("agent4", "search", { query: sentence(6) }, where);
  },

  async "500 tools"({ owner, ask, use }) {
    const connection = (await owner("connections.list")).connections.find(({ name }) => name === "desk").id;
    assert((await owner("connections.test", { connection })).ok);
    await owner("connections.get", { connection });
    await owner("connections.granted", { agent: "clerk" });
    await ask("clerk");
    await use("clerk", "desk__find_ticket", { id: 7 });
  },

  async "only common words"({ owner, use }, n) {
    for (const query of [filler.slice(n % 20, (n % 20) + 8).join(" "), telling.slice(0, 12).join(" ")]) {
      await owner("search.query", { query });
      await use("helper", "search", { query });
    }
  },

  "200,000 entries, by person": audited((_, n) => ({ person: `person${10 + (n % 80)}` })),
  "200,000 entries, by agent": audited((_, n) => ({ agent: `agent${n % 6}` })),
  "200,000 entries, by place": audited(({ channel }) => ({ place: channel })),
  "200,000 entries, by action": audited(() => ({ action: "grants." })),
  "200,000 entries, by day": audited((_, n) => ({ from: daysAgo(201 + n), until: daysAgo(200 + n) })),
  "200,000 entries, withheld": audited(() => ({ withheld: true })),
  "200,000 entries, no match": audited(() => ({ agent: "agent1", action: "grants." }), false),
  async "200,000 entries"({ owner, doc }, n) {
    await owner("audit.exposure", n % 2 ? { place: doc } : { turn: `turn_${1000 + n}` });
  },
};
