import { expect, test } from "vitest";
import { features } from "../src/app.ts";
import { createRepository, NewRepository } from "../src/workspace/code/create.ts";
import { acmeWithCode, approve, BILLING, gitRemote, REPOSITORY } from "./support/code.ts";
import { mcpStandIn, outsideTool, patchHelper } from "./support/connection.ts";
import { language } from "./support/language.ts";

// Two workspaces that differ only in what someone cannot read look the same to that person,
// and send the model the same requests for any audience that includes them.

const ID = /\b[a-z]+_[0-9a-f]{20}\b/g;
const VOCABULARY = 120;
const forPeople = features
  .flatMap((feature) => feature.operations ?? [])
  .filter(({ who }) => ["person", "member", "admin"].includes(who));

/** Acme, with seeded talk in the open. Hidden talk uses the same words, so it would move any shared statistic. */
async function acmeWithTalk(seed) {
  const { sentence } = language(seed, VOCABULARY);
  const desk = await mcpStandIn();
  function change(file) {
    file.connections = [
      { name: "desk", url: desk.url, kind: "company", readers: ["everyone"], readTools: ["find_ticket"] },
    ];
    file.agents[0].connections = { desk: "read" };
    for (const channel of file.channels.filter(({ name }) => ["general", "mixed", "partners"].includes(name))) {
      const talk = Array.from({ length: 25 }, (_, n) => ({ author: "founder", text: sentence(3 + (n % 11)) }));
      channel.messages = [...(channel.messages ?? []), ...talk];
    }
    file.spaces[0].docs.push({ title: "Plan", text: sentence(400) });
  }
  const workspace = await acmeWithCode({ files: { ...BILLING, "docs/plan.md": sentence(150) }, change });
  const [{ id }] = (await workspace.founder.call("connections.list")).connections;
  await workspace.founder.call("connections.test", { connection: id });
  return workspace;
}

/** A repository and two connections that the helper is granted, and that only the founder and the CFO can read. */
async function addHiddenSystems({ ctx, founder }, secret) {
  const name = "acme/hushhush";
  const { url } = gitRemote({ "README.md": secret(200), "src/charge.js": `// ${secret(100)}` });
  const settings = NewRepository.parse({ name, roles: { founder: "admin", cfo: "write" } });
  const { id, summary } = await createRepository(ctx, { ...settings, url }, null);
  await founder.call("repositories.sync", { repository: id });

  const ledger = await mcpStandIn();
  ledger.tools.push(outsideTool("hushhush"));
  const connections = [];
  for (const given of [
    { name: "desk", people: { readers: ["cfo"] } },
    { name: "hushhush", personal: true },
  ]) {
    const endpoint = { type: "mcp", url: ledger.url };
    const { connection } = await founder.call("connections.create", { ...given, endpoint });
    expect(await founder.call("connections.test", { connection: connection.id })).toMatchObject({ ok: true });
    connections.push(connection.id);
  }

  const { repositories, connectionGrants } = (await founder.call("agents.get", { agent: "helper" })).definition;
  await patchHelper(founder, {
    repositories: [{ ...repositories[0], id, fullName: name }, ...repositories],
    connectionGrants: [...connections.map((connection) => ({ connection, mode: "write" })), ...connectionGrants],
  });
  return { repository: [id, summary], connection: connections };
}

/** Adds much that only the founder and the CFO can read, some of it under names that others use too. Gives its ids, by input key. */
async function addHidden(workspace, seed) {
  const { founder, cfo, model } = workspace;
  const { sentence } = language(seed + 1000, VOCABULARY);
  const secret = (length) => `hushhush ${sentence(length)}`;
  const create = async (name) =>
    (await cfo.call("conversations.create", { name, private: true, members: ["founder", "helper"] })).conversation.id;
  const systems = await addHiddenSystems(workspace, secret);
  const rooms = [await create("vault"), await create("mixed"), await cfo.dm("founder")];

  for (let n = 0; n < 45; n++) {
    const message = await cfo.post(rooms[n % 3], `${secret(2 + (n % 23))} ${n % 5 ? "" : "@engineer @guest @admin"}`);
    if (n % 9 === 0) await cfo.call("messages.delete", { message: message.id });
    if (n % 9 === 1) await cfo.post(message.conversation, secret(5), { thread: message.id });
  }
  const message = await cfo.post(rooms[0], secret(5));
  const form = new FormData();
  form.set("conversation", rooms[0]);
  form.set("file", new File([secret(200)], "plan.txt"));
  const { file } = await cfo.call("files.upload", form);
  await cfo.post(rooms[0], "", { files: [file.id] });
  await cfo.call("files.text", { file: file.id });
  const { space } = await cfo.call("spaces.create", { name: "handbook-2", readers: ["founder"] });
  await cfo.call("docs.create", { space: space.id, title: "Refunds", text: secret(300) });
  const { doc } = await cfo.call("docs.create", { space: "finance", title: "Plan", text: secret(900) });

  model.callsAll(["search", { query: "hushhush", in: "finance" }], ["remember", { fact: secret(20) }]).says(secret(30));
  const turn = await cfo.turn("helper", secret(10), { in: rooms[0] });
  for (const heard of [doc.title, "acme/hushhush", "desk__hushhush"]) expect(model.heard()).toContain(heard);
  expect((await founder.call("search.query", { query: "hushhush", limit: 100 })).hits.length).toBeGreaterThan(40);

  const options = [{ label: "One" }, { label: "Other" }];
  model.calls("ask_decision", { title: secret(3), question: secret(9), class: "strategy", options });
  await cfo.turn("helper", secret(10), { in: rooms[0] });
  model.calls("post_message", { conversation: "#general", text: secret(9) });
  await cfo.turn("helper", secret(10), { in: rooms[0] });
  const [decision] = (await cfo.call("decisions.list")).decisions;
  const [approval] = (await cfo.call("approvals.list")).approvals;
  const [fact] = (await cfo.call("facts.list")).facts;
  const change = { repository: "acme/hushhush", title: secret(4), body: secret(30) };
  model.calls("open_pull_request", { ...change, changes: [{ path: "plan.txt", content: secret(30) }] });
  const proposed = await cfo.turn("helper", "In acme/hushhush, please");
  await approve(cfo, { ended: () => cfo.turnsOf(proposed.question) }); // it recalls the fact, so it needs a share
  const [work] = (await cfo.call("work.list", { repository: change.repository })).work;
  const { request } = await cfo.call("requests.create", { ...change, kind: "bug" });
  model.forget();

  const places = [rooms[0], rooms[2], space.id, doc.id, file.id, request.id, ...Object.values(systems).flat()];
  const things = Object.entries({
    message,
    thread: message,
    space,
    doc,
    file,
    turn,
    decision,
    approval,
    fact,
    work,
    request,
  });
  const ids = Object.fromEntries(things.map(([key, { id }]) => [key, [id]]));
  return { ...ids, ...systems, conversation: [rooms[0], rooms[2]], place: places, in: places };
}

/** Every list that a person can ask for, each conversation that they have, and some searches. */
async function allSeenBy(person, seed) {
  const { sentence } = language(seed, VOCABULARY);
  const { conversations } = await person.call("conversations.list");
  // Admins are trusted with the audit log, where a hidden place is an opaque id.
  const lists = forPeople.filter(({ name, who, writes }) => /\.list$/.test(name) && !writes && who !== "admin");
  const calls = [
    ...lists.filter(({ name }) => name !== "audit.list" || person.handle !== "admin").map(({ name }) => [name, {}]),
    ...["agents.get", "agents.abilities", "connections.granted"].map((name) => [name, { agent: "helper" }]),
    ...["conversations.joined", "management.inspect", "recipes.export"].map((name) => [name, {}]),
    ...[REPOSITORY, "acme/hushhush"].flatMap((repository) =>
      ["code.read", "summaries.get", "work.list"].map((name) => [name, { repository }]),
    ),
    ["requests.preview", { title: `hushhush ${sentence(3)}` }],
    ...conversations.flatMap(({ id, name }) => [
      ["summaries.list", { conversation: id }],
      ["files.list", { in: id }],
      ["messages.list", { conversation: id }],
      ["conversations.get", { conversation: `#${name}` }],
      ["conversations.previewInvite", { conversation: id, member: "newcomer" }],
    ]),
    ...["hushhush", "vault plan refunds", ...[1, 2, 5, 20, 40].map(sentence)].flatMap((query) => [
      ["search.query", { query, limit: 100 }],
      ["search.query", { query, limit: 3, author: "founder" }],
    ]),
  ];
  const seen = [];
  for (const [name, input] of calls) seen.push({ name, input, reply: await person.attempt(name, input) });
  // Everyone knows that an agent was saved, though not what it was granted.
  return JSON.parse(JSON.stringify(seen, (key, value) => (/revision$/i.test(key) ? undefined : value)));
}

test.each([1, 2])("hidden rows change nothing that a member, a guest or an admin sees (seed %i)", async (seed) => {
  const workspace = await acmeWithTalk(seed);
  const viewers = [workspace.engineer, workspace.guest, workspace.admin];
  const observe = (people) => Promise.all(people.map((person) => allSeenBy(person, seed)));
  const [before, insider] = [await observe(viewers), await observe([workspace.founder])];
  const cursors = await Promise.all(viewers.map(async (person) => (await person.call("events.wait")).cursor));

  await addHidden(workspace, seed);
  expect(await observe([workspace.founder])).not.toEqual(insider);
  expect(await observe(viewers)).toEqual(before);
  for (const [n, person] of viewers.entries()) {
    const { events } = await person.call("events.wait", { after: cursors[n], timeoutMs: 0 });
    expect(events.filter(({ type }) => type !== "agents.changed")).toEqual([]);
  }
});

test("every operation answers for a hidden thing as it does for a missing one", async () => {
  const workspace = await acmeWithTalk(4);
  const targets = await addHidden(workspace, 4);
  const usual = { conversation: "#general", member: "sales", agent: "helper", emoji: "👍", version: 1, role: "read" };
  usual.verdict = "approve";

  let refused = 0;
  for (const { name, input } of forPeople) {
    const shape = Object.entries(input.shape ?? {});
    const required = shape.filter(([, schema]) => !schema.safeParse(undefined).success);
    const rest = Object.fromEntries(required.map(([key]) => [key, usual[key] ?? "sales"]));
    for (const [key, id] of shape.flatMap(([key]) => (targets[key] ?? []).map((id) => [key, id]))) {
      for (const person of [workspace.engineer, workspace.sales, workspace.guest, workspace.admin]) {
        // Admins keep every repository's sync going, so they know which ones there are.
        if (/^(audit\.|repositories\.(sync|remove))/.test(name) && person === workspace.admin) continue;
        const replyFor = async (id) =>
          JSON.stringify(await person.attempt(name, { ...rest, [key]: id })).replaceAll(id, "ID");
        const hidden = await replyFor(id);
        expect(hidden, `${name}: ${key}`).toBe(await replyFor(id.replace(/_.*/, `_${"0".repeat(20)}`)));
        if (hidden.includes("not_found")) refused++;
      }
    }
  }
  expect(refused).toBeGreaterThan(50);
});

/** What the model is sent, and what the asker gets, when it tries each tool on each name in each room. */
async function turnsIn({ model, ...people }, seed) {
  const { sentence } = language(seed, VOCABULARY);
  const names = ["#vault", "#mixed", "#exec", "#general", "finance", "handbook", "handbook-2", "acme/hushhush", "desk"];
  const repositories = [REPOSITORY, "acme/hushhush"];
  const rooms = [
    ["founder", "#general"],
    ["founder", "#partners"],
    ["sales", "#mixed"],
    ["engineer", undefined],
  ];
  const replies = [];
  for (const [asker, room] of rooms) {
    model
      .callsAll(...["hushhush", ...[2, 8, 30].map(sentence)].map((query) => ["search", { query }]))
      .callsAll(...names.map((name) => ["search", { query: sentence(6), in: name }]))
      .callsAll(...names.map((name) => ["search", { query: sentence(6), for: name }]))
      .callsAll(...names.map((conversation) => ["read_conversation", { conversation }]))
      .callsAll(...["Plan", "Refunds", "Payroll"].map((doc) => ["read_doc", { doc }]))
      .callsAll(...["plan.txt", "notes.txt"].map((file) => ["read_file", { file }]))
      .callsAll(
        ...["read_code", "read_work", "read_summary"].flatMap((tool) =>
          repositories.map((repository) => [tool, { repository }]),
        ),
      )
      .callsAll(...["desk__find_ticket", "desk__hushhush", "hushhush__find_ticket"].map((tool) => [tool, {}]))
      .callsAll(...["#vault", "#exec"].map((conversation) => ["post_message", { conversation, text: "Hello" }]))
      .says("That is all [1].");
    const { state, reply } = await people[asker].turn("helper", sentence(12), { in: room });
    replies.push({ state, text: reply?.text });

    model.calls("post_message", { conversation: "#general", text: sentence(8) });
    const posting = await people[asker].turn("helper", "Tell everyone.", { in: room });
    replies.push({ state: posting.state, approvals: (await people[asker].call("approvals.list")).approvals.length });
  }
  const ids = [];
  const numbered = (id) => `id${ids.includes(id) ? ids.indexOf(id) : ids.push(id) - 1}`;
  const plain = JSON.stringify({ requests: model.requests, replies }).replace(ID, numbered);
  return JSON.parse(plain.replace(/call_\d+/g, "call").replace(/\d{4}-\d\d-\d\d(T[\d:.]+Z)?/g, "date"));
}

test.each([5, 6])("twin workspaces send the model the same requests (seed %i)", async (seed) => {
  const [plain, twin] = [await acmeWithTalk(seed), await acmeWithTalk(seed)];
  await addHidden(twin, seed);
  const expected = await turnsIn(plain, seed);
  for (const heard of ["Refunds are given within 30 days", "Posted.", "first of the month", "Wayne was charged"])
    expect(JSON.stringify(expected)).toContain(heard);
  expect(expected.replies).toContainEqual({ state: "waiting", approvals: 1 });
  expect(await turnsIn(twin, seed)).toEqual(expected);
});
