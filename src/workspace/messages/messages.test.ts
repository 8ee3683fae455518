import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";

const counts = async (person, name) => {
  const { conversations } = await person.call("conversations.joined");
  const { unread, mentions } = conversations.find((conversation) => conversation.name === name);
  return { unread, mentions };
};

test("history pages backwards, oldest first, and can open around one message", async () => {
  const { founder } = await acme();
  const posted = [];
  for (let n = 1; n <= 7; n++) posted.push(await founder.post("#leads", `note ${n}`));
  const texts = ({ messages }) => messages.map(({ text }) => text.at(-1)).join("");
  const page = (more) => founder.call("messages.list", { conversation: "#leads", limit: 3, ...more });

  const latest = await page();
  const middle = await page({ before: latest.next });
  const first = await page({ before: middle.next });
  expect([latest, middle, first].map(texts)).toEqual(["567", "234", "1"]);
  expect(first.next).toBeNull();

  const around = await page({ around: posted[2].id });
  expect(texts(around)).toBe("2345");
  expect(texts(await page({ after: around.newer }))).toBe("67");
});

test("a repeated clientId returns the first message", async () => {
  const { founder } = await acme();
  const sent = await Promise.all([1, 2, 3].map(() => founder.post("#leads", "once", { clientId: "a" })));
  expect(new Set(sent.map(({ id }) => id)).size).toBe(1);
  expect(await founder.history("#leads")).toHaveLength(1);
});

test("a hidden conversation and a missing one give the same answer, even to an admin", async () => {
  const { founder, admin } = await acme();
  const [secret] = await founder.history("#exec");
  const missing = await admin.attempt("messages.list", { conversation: "#nowhere" });
  expect(missing.status).toBe(404);
  expect(await admin.attempt("messages.list", { conversation: "#exec" })).toEqual(missing);
  expect(await admin.attempt("messages.list", { conversation: secret.conversation })).toEqual(missing);
  expect(await admin.attempt("messages.get", { message: secret.id })).toEqual(missing);
  expect(await admin.attempt("messages.list", { conversation: "#general", thread: secret.id })).toEqual(missing);
  expect(await admin.attempt("messages.post", { conversation: "#general", thread: secret.id, text: "hi" })).toEqual(
    missing,
  );
});

test("deleting the only unread reply clears both counts, and open clients are told", async () => {
  const { founder, cfo } = await acme();
  const head = await cfo.post("#leads", "Thoughts?");
  const reply = await founder.post("#leads", "@cfo yes", { thread: head.id });
  expect(await counts(cfo, "leads")).toEqual({ unread: 1, mentions: 1 });

  const { ofType } = await cfo.listen();
  await founder.call("messages.delete", { message: reply.id });
  expect(await counts(cfo, "leads")).toEqual({ unread: 0, mentions: 0 });
  await expect.poll(() => ofType("notifications.changed")).toHaveLength(1);
  expect((await cfo.view(head)).replies).toBeUndefined();
});

test("reading a conversation clears its unread count", async () => {
  const { founder, cfo } = await acme();
  await founder.post("#leads", "one");
  await founder.post("#leads", "two, @cfo, but not `@engineer` or mail@cfo.test");
  expect(await counts(cfo, "leads")).toEqual({ unread: 2, mentions: 1 });
  expect(await counts(founder, "leads")).toEqual({ unread: 0, mentions: 0 });
  await cfo.call("conversations.markRead", { conversation: "#leads" });
  expect(await counts(cfo, "leads")).toEqual({ unread: 0, mentions: 0 });
});

test("a mention tells only those who can read it", async () => {
  const { founder, cfo, engineer } = await acme();
  await founder.post("#exec", "@cfo @billing look");
  expect((await cfo.call("notifications.list")).notifications).toMatchObject([{ kind: "mention", actor: "founder" }]);
  expect((await engineer.call("notifications.list")).notifications).toEqual([]);
});

test("only its author edits a message, and anyone there reacts to it", async () => {
  const { founder, cfo } = await acme();
  const { id } = await cfo.post("#leads", "draft");
  await expect(founder.call("messages.edit", { message: id, text: "mine" })).rejects.toMatchObject({ status: 403 });
  await cfo.call("messages.edit", { message: id, text: "final" });
  await founder.call("messages.react", { message: id, emoji: "👍" });
  expect(await cfo.view({ id })).toMatchObject({ text: "final", reactions: [{ emoji: "👍", people: ["founder"] }] });
});

test("a deleted message keeps its thread reachable until the last reply goes", async () => {
  const { founder } = await acme();
  const head = await founder.post("#leads", "head");
  const reply = await founder.post("#leads", "reply", { thread: head.id });
  await founder.call("messages.delete", { message: head.id });
  expect(await founder.history("#leads")).toMatchObject([{ text: "", deleted: true, replies: 1 }]);
  await founder.call("messages.delete", { message: reply.id });
  expect(await founder.history("#leads")).toEqual([]);
});

test("oversized messages and bodies are refused with their limits", async () => {
  const { founder } = await acme();
  await expect(founder.post("#leads", "x".repeat(40_001))).rejects.toThrow("40,000 characters");
  await expect(founder.post("#leads", "x".repeat(3 << 20))).rejects.toMatchObject({
    status: 413,
    message: expect.stringContaining("2 MiB"),
  });
});

test("everyone is in a private channel that names them all, but not in a public one that they can only read", async () => {
  const { founder, sales } = await acme((file) => {
    file.channels.push({ name: "staff", private: true, topic: "Ours", members: ["everyone"] }, { name: "lobby" });
  });
  for (const name of ["#staff", "#lobby"]) await founder.post(name, "Hello");
  const rowsOf = async (list) =>
    (await sales.call(list)).conversations.filter(({ name }) => ["staff", "lobby"].includes(name));
  const staff = { name: "staff", topic: "Ours", joined: true };
  expect(await rowsOf("conversations.list")).toMatchObject([{ name: "lobby", joined: false }, staff]);
  expect(await rowsOf("conversations.joined")).toMatchObject([{ ...staff, unread: 1 }]);
  const { conversation } = await sales.call("conversations.get", { conversation: "#lobby" });
  expect(conversation).toMatchObject({ joined: false, unread: 0 });
});
