import { strict as assert } from "node:assert";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import WebSocket from "ws";
import { formOf, orders } from "../test/support/documents.ts";
import { language, seeded } from "../test/support/language.ts";
import { VOCABULARY } from "./large-content.ts";
import { percentile } from "./measure.ts";
import { acmeServer } from "./server.ts";
import { openSockets, withListeners } from "./sockets.ts";

// A steady, mixed load on the large workspace. It fails if any call does, or if memory is still rising at the end.

const PEOPLE = 100;
const MOST_GROWTH = 1.1;

const { values: flags } = parseArgs({
  options: { minutes: { type: "string", default: "60" }, postgres: { type: "boolean", default: false } },
});
const cleanUps = [];
const setting = { engine: flags.postgres ? "postgres" : "sqlite", large: true, scale: 1 };
const server = await acmeServer(setting, withListeners(PEOPLE), {}, cleanUps);
const people = await Promise.all(Array.from({ length: PEOPLE }, (_, n) => server.as(`listener${n}`)));
await openSockets({ afterwards: (cleanUp) => cleanUps.push(cleanUp) }, server, PEOPLE, () => {});
const [random, { sentence }] = [seeded(3), language(3, VOCABULARY)];
const below = (count) => Math.floor(random() * count);
const channel = () => `#public${below(500)}`;
const bearer = ({ token }) => ({ authorization: `Bearer ${token}` });
const post = async (as, text) => (await as("messages.post", { conversation: channel(), text })).message;
server.model.calls = ["search", { query: sentence(6) }];

/** What people do, and the pause after each time, in milliseconds. */
const habits = {
  posts: [200, (as) => post(as, sentence(4 + below(30)))],
  reads: [50, (as) => as("messages.list", { conversation: channel() })],
  searches: [500, (as) => as("search.query", { query: sentence(1 + below(12)) })],
  lists: [3000, (as) => Promise.all([as("conversations.joined"), as("directory.list")])],
  revisions: [
    2000,
    async (as) => {
      const { id: message } = await post(as, sentence(10));
      await as("messages.edit", { message, text: sentence(12) });
      await as("messages.react", { message, emoji: "👍" });
      await as("messages.delete", { message });
    },
  ],
  turns: [
    1000,
    async (as) => {
      const { id: message } = await post(as, `@helper ${sentence(10)}`);
      assert.equal((await as("turns.wait", { message })).turns[0].state, "done");
    },
  ],
  sockets: [
    1000,
    async (as) => {
      const socket = new WebSocket(`${server.url}/api/v1/events`, { headers: bearer(as) });
      await once(socket, "open");
      socket.terminate();
    },
  ],
  uploads: [
    20_000,
    async (as) => {
      const body = formOf("orders.csv", orders(1000 + below(1000)).csv, { conversation: channel() });
      assert((await fetch(`${server.url}/api/v1/files.upload`, { method: "POST", body, headers: bearer(as) })).ok);
    },
  ],
};

async function memory() {
  const metrics = await (await fetch(`${server.url}/metrics`, { headers: bearer(founder) })).text();
  const heap = Number(/^nodejs_heap_size_used_bytes (\d+)/m.exec(metrics)[1]) / 2 ** 20;
  return { resident: server.mebibytes(), heap };
}

const founder = await server.as("founder");
const end = Date.now() + Number(flags.minutes) * 60_000;
const [done, samples] = [{}, []];
async function keepUp(name, [pause, work]) {
  for (done[name] = 0; Date.now() < end; done[name]++) await work(people[below(PEOPLE)]).then(() => sleep(pause));
}
try {
  const all = { ...habits, samples: [5000, async () => samples.push(await memory())] };
  await Promise.all(Object.entries(all).map(([name, habit]) => keepUp(name, habit)));
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}

const sixths = Array.from({ length: 6 }, (_, n) => {
  const some = samples.slice((n * samples.length) / 6, ((n + 1) * samples.length) / 6);
  const median = (key) =>
    Math.round(
      percentile(
        some.map((sample) => sample[key]).sort((a, b) => a - b),
        0.5,
      ),
    );
  return { resident: median("resident"), heap: median("heap") };
});
console.log(done, "\nMedian MiB in each sixth of the run:");
console.table(sixths);
for (const key of ["resident", "heap"])
  assert(sixths[5][key] <= sixths[2][key] * MOST_GROWTH, `The ${key} memory grew in the second half`);
process.exit();
