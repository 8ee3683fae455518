import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { acme } from "../support/acme.ts";
import { DESKTOP, expectAccessible, openPage, PHONE, screenshot } from "../support/browser.ts";
import { go } from "../support/chat.ts";
import { acmeWithCode, FIX, uses } from "../support/code.ts";
import { mailServer } from "../support/smtp.ts";

const itemsOf = (page, name) => page.getByRole("list", { name, exact: true }).getByRole("listitem").allInnerTexts();
const button = (page, name) => page.getByRole("button", { name });

describe.each(Object.entries({ desktop: DESKTOP, phone: PHONE }))("on a %s", (device, options) => {
  async function check(page, name) {
    await expectAccessible(page);
    expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
    await screenshot(page, `${name}-${device}`);
  }

  test("from what an agent can use, to how it answered, to who could have seen it", async () => {
    const { url, founder, model } = await acme();
    model.calls("search", { query: "Globex <img src=x>" }).says("We bid 4.2 million [1].");
    const { question } = await founder.turn("helper", "What did we bid?", { in: "#leads" });
    const page = await openPage(url, founder, `/c/${question.conversation}`, options);

    await button(page, "What agents can use here").click();
    await expect.poll(() => itemsOf(page, "Docs and files")).toEqual(["finance", "handbook"]);
    await check(page, "usable");
    await founder.call("conversations.invite", { conversation: "#leads", member: "newcomer" });
    await expect.poll(() => itemsOf(page, "Docs and files")).toEqual(["handbook"]);

    await page.goto(`/c/${question.conversation}?thread=${question.id}`);
    await button(page, "How this was made").click();
    await expect.poll(() => itemsOf(page.getByRole("dialog"), "Sources")).toEqual(["exec", "leads"]);
    await page.getByText('search {"query":"Globex <img src=x>"}').waitFor();
    await page.getByText("240 in 2 calls").waitFor();
    await check(page, "making");

    await page.getByRole("link", { name: "Who could have seen this?" }).click();
    await expect
      .poll(async () => (await itemsOf(page, "Who can see it now")).join())
      .toMatch(/^[^,]*Cfo,[^,]*Founder$/);
    await button(page, /granted: newcomer/).waitFor();
    await check(page, "exposure");
  });

  test("an admin filters and exports the log and reviews access, and learns no hidden name", async () => {
    const { url, admin, sales, model } = await acme();
    model.calls("search", { query: "refunds" });
    await sales.turn("helper", "go", { in: "#mixed" });
    const page = await openPage(url, admin, "/settings/audit", options);
    await page.getByLabel("Only where something was withheld").click();
    await expect.poll(() => itemsOf(page, "Entries")).toHaveLength(1);
    await button(page, /tool\.search/).click();
    expect(await itemsOf(page, "Audience")).toHaveLength(3);
    await page.getByRole("link", { name: "Refunds", exact: true }).waitFor();
    expect(await page.getByRole("main").innerText()).not.toMatch(/mixed|exec|finance/);
    await check(page, "audit");

    const download = page.waitForEvent("download");
    await page.getByRole("link", { name: "Export as JSON lines" }).click();
    expect(JSON.parse(readFileSync(await (await download).path(), "utf8"))).toMatchObject({ action: "tool.search" });

    if (device === "phone") await button(page, "All settings").click();
    await page.getByRole("link", { name: "Access review" }).click();
    await page.getByLabel("Person, team or agent").fill("cfo");
    await page.getByRole("option", { name: /Cfo/ }).click();
    await page.getByText("Any that you cannot read come last").waitFor();
    expect(await page.getByRole("list", { name: "Places" }).innerText()).toContain("handbook");
    expect(await page.getByRole("list", { name: "Places" }).innerText()).not.toMatch(/exec|leads|finance/);
    await check(page, "review");
  });

  test("Today gathers reviews, requests and mentions as they come", async () => {
    const world = await acmeWithCode();
    const { url, founder, engineer } = world;
    await uses(world, engineer, "open_pull_request", FIX);
    const page = await openPage(url, engineer, "/", options);
    await go(page, "Today");
    await expect.poll(() => itemsOf(page, "To review")).toHaveLength(1);
    await engineer.call("requests.create", { kind: "bug", title: "Charged twice", body: "Again." });
    await founder.post("#mixed", "@engineer can you look at the invoices?");
    await expect.poll(() => itemsOf(page, "Your requests")).toEqual([expect.stringContaining("Charged twice")]);
    const mention = page.getByRole("link", { name: "Founder mentioned you in #mixed" });
    await mention.waitFor();
    await check(page, "today");
    await mention.click();
    await page.getByRole("log").getByText("can you look at the invoices?").waitFor();
  });

  test("an owner sets up email, quiet hours and a muted channel", async () => {
    const [{ url, founder }, mail] = [await acme(), await mailServer()];
    const page = await openPage(url, founder, "/settings/email", { ...options, timezoneId: "Europe/Lisbon" });
    const { host, port, from, user, password } = mail.settings;
    const fields = { "SMTP host": host, Port: `${port}`, "Send from": from, User: user, Password: password };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await button(page, "Check and save").click();
    await page.getByText(/could not be used.*STARTTLS/).waitFor();
    await page.getByLabel("Encryption").selectOption("none");
    await button(page, "Check and save").click();
    await button(page, "Send me a test").click();
    await expect.poll(() => mail.received).toHaveLength(1);
    await check(page, "email");

    await page.goto(`/c/${(await founder.post("#mixed", "Hello")).conversation}?details`);
    await page.getByLabel("Notify me of").selectOption("muted");
    const stored = () => founder.call("notifications.preferences");
    await expect.poll(async () => (await stored()).conversations).toHaveLength(1);

    await page.goto("/settings/notifications");
    await page.getByRole("switch", { name: "Quiet hours" }).check();
    await button(page, /^Save$/).click();
    const quietHours = { from: "19:00", until: "08:00", timezone: "Europe/Lisbon" };
    await expect.poll(async () => (await stored()).preferences.quietHours).toEqual(quietHours);
    expect(await page.getByLabel("#mixed").inputValue()).toBe("muted");
    await check(page, "notifications");
  });
});

test("a mention pops up on the desktop and leads to its message, unless its conversation is muted", async () => {
  const { url, founder, sales } = await acme();
  await sales.call("notifications.setAlerts", { conversation: "#general", alerts: "muted" });
  const page = await openPage(url, sales, "/today");
  await page.getByText("Nothing waits for you").waitFor();
  // Headless Chromium has no desktop, and its pages always have the focus.
  await page.evaluate(`
    document.hasFocus = () => false;
    window.popped = [];
    window.Notification = class {
      static permission = "granted";
      constructor(title, { body }) { popped.push(Object.assign(this, { title, body })); }
      close() {}
    };`);
  await founder.post("#general", "@sales muted");
  await page.getByText("@sales muted").waitFor();
  const { conversation } = await founder.post("#mixed", "@sales **now** please");
  await expect
    .poll(() => page.evaluate("popped.map(({ title, body }) => [title, body])"))
    .toEqual([["Founder mentioned you", "@sales now please"]]);
  await page.evaluate("popped[0].onclick()");
  await page.waitForURL(new RegExp(conversation));
});
