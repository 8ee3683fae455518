import { expect, test } from "vitest";
import { acme } from "../support/acme.ts";
import { DEVICES, expectAccessible, openPage, PHONE, screenshot } from "../support/browser.ts";
import { approach, composer, go, leaveThread, say, sidebarLink, textsIn } from "../support/chat.ts";

test.for(DEVICES)(
  "on a %s, people post, react, edit, reply and delete, and see each other do it",
  async ([device, options]) => {
    const { url, founder, engineer } = await acme();
    const [mine, theirs] = [await openPage(url, founder, "/", options), await openPage(url, engineer, "/", options)];
    const press = (name) => mine.getByRole("button", { name, exact: true }).click();
    const enterOr = (button) => (device === "phone" ? press(button) : mine.keyboard.press("Enter"));
    async function choose(text, item) {
      const message = mine.getByRole("article").filter({ hasText: text });
      await approach(message);
      await message.getByRole("button", { name: "More actions" }).click();
      await mine.getByRole("menuitem", { name: item }).click();
    }

    await composer(theirs).waitFor();
    await composer(mine).pressSequentially("Hello @eng");
    await theirs.getByText("Founder is typing").waitFor();
    await mine.keyboard.press("Enter");
    await mine.keyboard.type("**welcome** :tad");
    await mine.getByRole("option", { name: ":tada:" }).click();
    await enterOr("Send");
    const seen = theirs.getByRole("article").filter({ hasText: "Hello @engineer welcome 🎉" });
    expect(await seen.locator("strong").innerText()).toBe("welcome");

    await approach(seen);
    await seen.getByRole("button", { name: "React with 👍" }).click();
    await mine.getByRole("button", { name: "👍 1" }).waitFor();
    await seen.getByRole("button", { name: "Reply in thread" }).click();
    await say(theirs, "Glad to be here", "Reply");
    await mine.getByRole("link", { name: "1 reply New" }).waitFor();
    await expectAccessible(theirs);
    await screenshot(theirs, `thread-${device}`);

    await (device === "phone" ? choose("welcome", "Edit") : composer(mine).press("ArrowUp"));
    await mine.getByLabel("Edit the message").fill("Hello again");
    await expectAccessible(mine);
    await screenshot(mine, `editing-${device}`);
    await enterOr("Save");
    await theirs.getByRole("log", { name: "Replies" }).getByText("Hello again").waitFor();

    await leaveThread(theirs);
    await choose("The offsite is in Lisbon.", "Delete");
    await press("Delete");
    await expect.poll(() => textsIn(theirs)).toEqual(["Hello again"]);
  },
);

test("the Enter that confirms Chinese or Japanese input sends nothing", async () => {
  const { url, founder } = await acme();
  const page = await openPage(url, founder);
  await composer(page).fill("こん");
  await composer(page).dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await composer(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  expect(await composer(page).inputValue()).toBe("こん");

  await composer(page).fill("こんにちは");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  await say(page, "Next");
  await expect
    .poll(async () => (await founder.history("#general")).slice(1).map(({ text }) => text))
    .toEqual(["こんにちは", "Next"]);
});

test("after a lost connection the page equals a fresh load, and what was typed is sent once", async () => {
  const { url, founder, engineer } = await acme();
  const [edited, deleted] = [await engineer.post("#general", "Frist"), await engineer.post("#general", "Oops")];
  const page = await openPage(url, founder);
  await page.getByText("Oops").waitFor();

  await page.context().setOffline(true);
  await page.getByText("You are offline").waitFor();
  await say(page, "Written in a tunnel");
  await page.getByText("Not sent.").waitFor();
  for (const text of ["One", "Two", "Three"]) await engineer.post("#general", text);
  await engineer.call("messages.edit", { message: edited.id, text: "First" });
  await engineer.call("messages.delete", { message: deleted.id });
  expect(await textsIn(page)).toEqual(["The offsite is in Lisbon.", "Frist", "Oops"]);

  const reconnecting = page.waitForEvent("websocket");
  await page.context().setOffline(false);
  await reconnecting;
  await engineer.post("#general", "Four");

  await expect.poll(() => textsIn(page)).toEqual(expect.arrayContaining(["Four", "Written in a tunnel"]));
  const caughtUp = await textsIn(page);
  expect(caughtUp.slice(0, 5)).toEqual(["The offsite is in Lisbon.", "First", "One", "Two", "Three"]);
  expect(caughtUp).toHaveLength(7);
  await page.reload();
  await expect.poll(() => textsIn(page)).toEqual(caughtUp);
});

test("a page that wakes after a long silence catches up, though its socket never said that it had died", async () => {
  const { url, founder, engineer } = await acme();
  const page = await openPage(url, founder);
  await page.addInitScript(`{
    let first = true;
    window.WebSocket = new Proxy(WebSocket, {
      construct: (Real, args) => (first ? ((first = false), { close() {} }) : new Real(...args)),
    });
  }`);
  await page.reload();
  await page.getByText("The offsite is in Lisbon.").waitFor();
  await engineer.post("#general", "While you slept");
  await page.evaluate(() => {
    const now = Date.now;
    Date.now = () => now() + 120_000;
    dispatchEvent(new Event("focus"));
  });
  await page.getByText("While you slept").waitFor();
});

test("deleting the only unread reply clears its badge in every tab, and after a reload", async () => {
  const { url, founder, engineer } = await acme();
  const head = await founder.post("#mixed", "Who has the numbers?");
  const tabs = [await openPage(url, founder), await openPage(url, founder)];
  const reply = await engineer.post("#mixed", "@founder I do", { thread: head.id });
  const badges = (tab) => Promise.all(["mixed", "Today"].map((name) => sidebarLink(tab, name).textContent()));
  for (const tab of tabs) await expect.poll(() => badges(tab)).toEqual(["mixed1 unread, 1 for you", "Today1 unread"]);

  await engineer.call("messages.delete", { message: reply.id });
  for (const tab of tabs) await expect.poll(() => badges(tab)).toEqual(["mixed", "Today"]);
  await tabs[0].reload();
  expect(await badges(tabs[0])).toEqual(["mixed", "Today"]);
});

test("a line marks the new messages, reading clears the count, and a draft is kept", async () => {
  const { url, founder, engineer } = await acme();
  await engineer.post("#mixed", "Seen before");
  await founder.call("conversations.markRead", { conversation: "#mixed" });
  const page = await openPage(url, founder);
  await composer(page).fill("Half a thought");
  await engineer.post("#mixed", "Fresh");
  await sidebarLink(page, "mixed 1 unread").click();
  expect(await page.locator("div:text-is('New messages') + article .prose").innerText()).toBe("Fresh");
  await expect.poll(() => sidebarLink(page, "mixed").textContent()).toBe("mixed");

  await go(page, "general");
  await page.reload();
  expect(await composer(page).inputValue()).toBe("Half a thought");
});

test("a streaming answer leaves a reader who scrolled up in place, and is followed again from the bottom", async () => {
  const { url, founder, model } = await acme();
  const dm = await founder.dm("helper");
  model.says(Array.from({ length: 60 }, (_, line) => `Earlier ${line}`).join("\n\n"));
  await founder.ask("helper", "Fill the page");

  let release = () => {};
  async function* chunks() {
    for (const part of ["first", "second", "third"]) {
      yield `${"A line.\n\n".repeat(12)}End of the ${part} part.\n\n`;
      await new Promise<void>((resolve) => (release = resolve));
    }
  }
  model.does(() => ({ chunks: chunks() }));
  const page = await openPage(url, founder, `/c/${dm}`);
  const log = page.getByRole("log");
  const gap = () => log.evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
  await say(page, "Go on");
  await page.getByText("End of the first part.").waitFor();
  await expect.poll(gap).toBeLessThan(2);

  await log.evaluate((box) => box.scrollBy(0, -700));
  const top = async () => (await page.getByText("Earlier 50").boundingBox()).y;
  const before = await top();
  release();
  await page.getByText("End of the second part.").waitFor();
  expect(Math.abs((await top()) - before)).toBeLessThanOrEqual(2);
  expect(await gap()).toBeGreaterThan(700);

  await log.evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await page.getByRole("button", { name: "Jump to latest" }).waitFor({ state: "detached" });
  release();
  await page.getByText("End of the third part.").waitFor();
  await expect.poll(gap).toBeLessThan(2);

  await page.setViewportSize(PHONE.viewport);
  await expect.poll(gap).toBeLessThan(2);
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText("Stopped by the asker.").waitFor();
  expect(await page.getByText("End of the third part.").count()).toBe(1);
});

test("a link opens a message deep in long history, which scrolls both ways in a bounded page", async () => {
  const messages = Array.from({ length: 600 }, (_, n) => ({ author: n % 2 ? "founder" : "sales", text: `Note ${n}` }));
  const { url, founder } = await acme((file) =>
    file.channels.push({ name: "long", members: ["founder", "sales"], messages }),
  );
  const [hit] = (await founder.call("search.query", { query: "note 300" })).hits;
  const page = await openPage(url, founder, `/open/message/${hit.id}`);
  const log = page.getByRole("log");
  const top = async (text) => (await page.getByText(text, { exact: true }).boundingBox()).y;
  await expect.poll(() => top("Note 300")).toSatisfy((y) => y > 50 && y < 600);

  const [first] = await textsIn(page);
  const before = await log.evaluate((box) => {
    box.scrollTo(0, 0);
    return box.querySelector("[data-message] .prose").getBoundingClientRect().y;
  });
  await page.getByText("Note 210").waitFor();
  expect(Math.abs((await top(first)) - before)).toBeLessThan(30);
  await log.evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await page.getByText("Note 340").waitFor();
  expect((await textsIn(page)).length).toBeLessThanOrEqual(100);

  await page.getByRole("button", { name: "Jump to latest" }).click();
  await expect.poll(() => top("Note 599")).toSatisfy((y) => y > 500 && y < 700);
});

test("someone in very many channels sees the active ones, and can reach the rest", async () => {
  const names = Array.from({ length: 110 }, (_, n) => `room-${String(n).padStart(3, "0")}`);
  const { url, founder, engineer } = await acme((file) => {
    file.channels.push(...names.map((name) => ({ name, members: ["founder", "engineer"] })));
  });
  for (const name of names) await founder.post(`#${name}`, name === "room-109" ? "It was in #room-001" : "Hello");
  const page = await openPage(url, engineer, "/");
  await sidebarLink(page, "room-109").click();
  expect(await sidebarLink(page, "room-00").count()).toBe(0);

  await page.getByRole("article").getByRole("link", { name: "#room-001" }).click();
  await sidebarLink(page, "room-001").waitFor();
  await founder.post("#room-002", "Back to life");
  await sidebarLink(page, "room-002").waitFor();

  const more = page.getByRole("button", { name: "Show quieter conversations" });
  await more.scrollIntoViewIfNeeded();
  await screenshot(page, "many-channels");
  await more.click();
  await sidebarLink(page, "room-000").waitFor();
  expect(await more.count()).toBe(0);
});
