import assert from "node:assert/strict";
import { words } from "../busy.ts";
import { form } from "./world.ts";

const { sentence } = words;

export const workspace = {
  async reading({ owner }) {
    for (const list of ["directory", "people", "teams", "conversations", "notifications", "spaces", "requests"])
      await owner(`${list}.list`);
    for (const operation of ["people.me", "conversations.joined", "today.get", "artifacts.list"])
      await owner(operation);
    await owner("conversations.get", { conversation: "#public0" });
    await owner("conversations.members", { conversation: "#audience-5000" });
    await owner("conversations.previewInvite", { conversation: "#audience-10", member: "person90" });
    await owner("conversations.usable", { conversation: "#public0" });
    await owner("docs.list", { space: "space0" });
    await owner("search.query", { query: sentence(3) });
  },

  async messages({ owner }) {
    const conversation = "#public0";
    const { cursor } = await owner("events.wait", { timeoutMs: 0 });
    await owner("conversations.typing", { conversation });
    const message = (await owner("messages.post", { conversation, text: `@person3 ${sentence(20)}` })).message.id;
    assert((await owner("events.wait", { after: cursor })).events.length);
    await owner("messages.list", { conversation });
    await owner("messages.get", { message });
    await owner("messages.edit", { message, text: sentence(20) });
    await owner("messages.react", { message, emoji: "👍" });
    await owner("marks.set", { message, mark: "saved" });
    await owner("marks.list", { conversation });
    await owner("marks.messages", { mark: "saved" });
    await owner("conversations.markRead", { conversation });
    await owner("messages.delete", { message });
  },

  async conversations({ owner }, n) {
    const made = await owner("conversations.create", {
      name: `made-${n}`,
      private: true,
      members: ["team1", "person3"],
    });
    const conversation = made.conversation.id;
    await owner("conversations.invite", { conversation, member: "person4" });
    await owner("conversations.update", { conversation, topic: sentence(8) });
    await owner("conversations.remove", { conversation, member: "person4" });
    const dm = await owner("conversations.open", { with: [`agent${n % 6}`] });
    await owner("conversations.newTopic", { conversation: dm.conversation.id });
  },

  async notifications({ owner }, n) {
    await owner("notifications.preferences");
    await owner("notifications.setPreferences", { desktop: n % 2 ? "all" : "direct" });
    await owner("notifications.setAlerts", { conversation: `#public${n}`, alerts: "muted" });
    const { notifications } = await owner("notifications.list");
    await owner("notifications.markRead", { notifications: [notifications[n % notifications.length].id] });
  },

  async docs({ owner }, n) {
    const space = (await owner("spaces.create", { name: `Made ${n}`, readers: ["team2"] })).space.id;
    await owner("spaces.update", { space, name: `Kept ${n}` });
    await owner("sharing.set", { place: space, with: "team3", role: "write" });
    await owner("sharing.list", { place: space });
    const text = Array.from({ length: 20 }, () => sentence(60)).join("\n\n");
    const doc = (await owner("docs.create", { space, title: sentence(4), text })).doc.id;
    await owner("docs.update", { doc, version: 1, text: `${sentence(60)}\n\n${text}` });
    await owner("docs.get", { doc });
    await owner("docs.versions", { doc });
    await owner("docs.diff", { doc, version: 2 });
    await owner("docs.restore", { doc, version: 2, to: 1 });
    await owner("docs.delete", { doc });
    assert.equal((await owner("docs.import", form({ space }, "notes.md", text))).imported[0].outcome, "added");
  },

  async files({ owner, quietly }, n) {
    const conversation = (await quietly("conversations.get", { conversation: "#public2" })).conversation.id;
    const upload = async () =>
      (await owner("files.upload", form({ conversation }, `notes${n}.txt`, sentence(2000)))).file.id;
    const [file, kept] = [await upload(), await upload()];
    await quietly("messages.post", { conversation, text: "My notes", files: [file, kept] });
    await owner("files.get", { file });
    await owner("files.text", { file });
    await owner("files.list", { in: conversation });
    await owner("files.update", { file, level: "confidential" });
    await owner("files.delete", { file });
  },

  async teams({ owner }, n) {
    await owner("teams.create", { handle: `squad${n}`, members: ["person5", "person6"] });
    await owner("teams.update", { team: "team4", [n % 2 ? "remove" : "add"]: ["person7"] });
    await owner("people.update", { person: "person8", codeAccess: n % 2 === 1 });
    await owner("people.updateProfile", { name: `Owner ${n}` });
  },
};
