import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { changePlace } from "../../access/places.ts";

async function joined(person, limit?) {
  const { conversations, more } = await person.call("conversations.joined", { limit });
  return [conversations.map(({ name }) => name).join(" "), more];
}

test("a limit keeps a mention, then an unread DM, then the latest to be active", async () => {
  const { founder, sales } = await acme((file) => {
    file.channels.push(...["aa", "bb", "cc"].map((name) => ({ name, members: ["founder", "sales"] })));
  });
  const { conversation: dm } = await founder.call("conversations.open", { with: ["sales"] });
  await founder.post("#cc", "@sales, a word");
  await founder.post(dm.id, "Hello");
  await founder.post("#aa", "Older");
  await founder.post("#bb", "Newer");

  expect(await joined(sales, 1)).toEqual(["cc", true]);
  expect(await joined(sales, 2)).toEqual(["cc founder", true]);
  expect(await joined(sales, 3)).toEqual(["bb cc founder", true]);
  expect(await joined(sales)).toEqual([expect.stringMatching(/^aa bb cc founder/), false]);

  for (const conversation of ["#cc", dm.id]) await sales.call("conversations.markRead", { conversation });
  expect(await joined(sales, 2)).toEqual(["aa bb", true]);
});

test("neither a DM whose thread has been read nor a mention in an archived channel keeps its place", async () => {
  const { founder, sales } = await acme((file) => {
    file.channels.push(...["aa", "bb"].map((name) => ({ name, members: ["founder", "sales"] })));
  });
  const { id: conversation } = (await founder.call("conversations.open", { with: ["sales"] })).conversation;
  const { id: thread } = await founder.post(conversation, "Hello");
  await sales.call("conversations.markRead", { conversation });
  await founder.call("messages.post", { conversation, thread, text: "And another thing" });
  await sales.call("conversations.markRead", { conversation, thread });
  await founder.post("#bb", "@sales, a word");
  await founder.post("#aa", "Newer");
  expect(await joined(sales, 1)).toEqual(["bb", true]);
  await founder.call("conversations.update", { conversation: "#bb", archived: true });
  expect(await joined(sales, 1)).toEqual(["aa", true]);
});

test("a conversation that the caller cannot read takes no room, and is not hinted at", async () => {
  const { ctx, founder, guest } = await acme((file) => {
    file.channels.push(
      { name: "staff", private: true, members: ["everyone"] },
      { name: "firmware", private: true, members: ["founder", "guest"] },
    );
  });
  const { conversation: firmware } = await founder.call("conversations.get", { conversation: "#firmware" });
  await founder.post("#firmware", "Hello");
  await founder.post("#staff", "Hello");
  expect(await joined(founder, 1)).toEqual(["staff", true]);
  expect(await joined(guest, 1)).toEqual(["firmware", true]);

  await founder.call("people.update", { person: "guest", codeAccess: false });
  await changePlace(ctx, firmware.id, { needsCode: true }, null);
  expect(await joined(guest, 1)).toEqual([expect.not.stringMatching(/^$|firmware|staff/), false]);
});

test("the preview of an invitation says if they are in already", async () => {
  const { founder } = await acme();
  const input = { conversation: "#leads", member: "newcomer" };
  expect(await founder.call("conversations.previewInvite", input)).toMatchObject({ joined: false });
  await founder.call("conversations.invite", input);
  expect(await founder.call("conversations.previewInvite", input)).toEqual({ narrows: [], joined: true });
});
