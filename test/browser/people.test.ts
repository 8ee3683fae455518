import { expect, test } from "vitest";
import { acme } from "../support/acme.ts";
import { expectAccessible, openPage, PHONE, screenshot } from "../support/browser.ts";
import { localIssuer } from "../support/issuer.ts";
import { earshot, spawnServer } from "../support/process.ts";
import { authenticatorCode, PASSWORD } from "../support/visitor.ts";
import { emptyStore } from "../support/workspace.ts";

const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

async function fill(page, values) {
  for (const [label, value] of Object.entries(values)) await page.getByLabel(label, { exact: true }).fill(value);
}

async function look(page, name) {
  await expectAccessible(page);
  await screenshot(page, name);
}

const inside = (page) => page.locator("#main").waitFor();

test("from the link that a new server prints, to a colleague who joins, signs in and is suspended", async () => {
  const { url, output } = await spawnServer(await emptyStore());
  const ada = await openPage(url);
  await ada.getByText("This server has no workspace yet").waitFor();
  await ada.goto(/http\S+\/join#\S+/.exec(output())[0]);
  await fill(ada, { "Workspace name": "Initech", "Your name": "Ada Löve", Password: PASSWORD });
  expect(await ada.getByLabel("Handle").inputValue()).toBe("ada-love");
  await look(ada, "first-run");
  await press(ada, "Create workspace");
  await inside(ada);

  await ada.goto("/settings/people");
  await press(ada, "Invite");
  await fill(ada, { Email: "kim@initech.test" });
  await press(ada, "Make the link");
  const invite = await ada.getByLabel("Invite link").inputValue();
  await ada.getByText("This link points at 127.0.0.1").waitFor();
  await look(ada, "invite");
  await press(ada, "Close");

  const phone = await openPage(url, undefined, invite, PHONE);
  await phone.getByText("Ada Löve invited kim@initech.test as a member").waitFor();
  await fill(phone, { "Your name": "Kim", Password: PASSWORD });
  await press(phone, "Join");
  await inside(phone);
  await ada.getByText("@kim · kim@initech.test").waitFor(); // with no reload
  await look(ada, "people");

  const laptop = await openPage(url, undefined, invite);
  await laptop.getByText("This link has been used").waitFor();
  await laptop.goto("/settings/profile");
  await fill(laptop, { "Email or handle": "kim@initech.test", Password: "not her password" });
  await press(laptop, "Sign in");
  await laptop.getByText("That email, handle or password is wrong").waitFor();
  await look(laptop, "sign-in");
  await fill(laptop, { Password: PASSWORD });
  await press(laptop, "Sign in");
  await laptop.getByText("This browser").waitFor(); // the page that she asked for
  await look(laptop, "profile");

  await press(ada, "Manage Kim");
  await ada.getByRole("menuitem", { name: "Suspend" }).click();
  await press(ada, "Suspend");
  for (const page of [phone, laptop]) await page.getByText("Sign in to Initech").waitFor();
});

test("an owner gets in by a link from the command line, sets up two-step sign-in, a team and a token", async () => {
  const { url, env } = await acme();
  const { stdout } = await earshot({ ...env, EARSHOT_URL: url }, "password-link", "founder");
  const page = await openPage(url, undefined, stdout.trim());
  await fill(page, { Password: PASSWORD });
  await press(page, "Set password");
  await inside(page);

  await page.goto("/settings/profile");
  await press(page, "Set up");
  await fill(page, { "Your password": PASSWORD });
  await press(page, "Continue");
  const key = await page.getByLabel("Key", { exact: true }).inputValue();
  await look(page, "two-step");
  await fill(page, { "Code from the app": authenticatorCode(key) });
  await press(page, "Turn on");
  await page.getByText("Your password works only with a code").waitFor();

  const other = await openPage(url, undefined, "/settings/teams");
  await fill(other, { "Email or handle": "founder", Password: PASSWORD });
  await press(other, "Sign in");
  await fill(other, { Code: authenticatorCode(key) });
  await press(other, "Sign in");
  await press(other, "New team");
  await fill(other, { Name: "Deal Desk", Members: "sal" });
  await other.getByRole("option", { name: /Sales/ }).click();
  await press(other, "Create team");
  await other.getByText("@deal-desk · Sales").waitFor();
  await look(other, "teams");

  await other.goto("/settings/tokens");
  await press(other, "New token");
  await fill(other, { "What is it for?": "Reports" });
  await press(other, "Create token");
  const EARSHOT_TOKEN = await other.getByLabel("Your token").inputValue();
  expect((await earshot({ EARSHOT_URL: url, EARSHOT_TOKEN }, "call", "teams.list")).stdout).toContain("Deal Desk");
  await look(other, "tokens");

  await page.getByRole("button", { name: "Account" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await page.getByText("Sign in to Acme").waitFor();
  await page.goto("/settings/profile");
  await page.getByText("Sign in to Acme").waitFor();
});

test("an owner sets up company sign-in, and a colleague comes in through it to the page that they asked for", async () => {
  const [{ url, founder }, issuer] = [await acme(), await localIssuer()];
  const { clientId, clientSecret, issuer: address } = issuer.settings;
  const owner = await openPage(url, founder, "/settings/company-sign-in");
  await fill(owner, {
    Issuer: address,
    "Name on the button": "Okta",
    "Client id": clientId,
    "Client secret": clientSecret,
  });
  await press(owner, "Map a group");
  await fill(owner, { Group: "Billing staff" });
  await press(owner, "Save");
  await owner.getByText("The sign-in page offers it now").waitFor();
  await press(owner, "Make a token");
  await press(owner, "Make token");
  await owner.getByLabel("SCIM token", { exact: true }).waitFor();
  await look(owner, "company");

  const page = await openPage(url, undefined, "/settings/teams", { elsewhere: [address] });
  const claims = { sub: "1", email: "cfo@acme.test", groups: ["Billing staff"] };
  issuer.says(claims);
  await page.getByRole("link", { name: "Sign in with Okta" }).click();
  await page.getByText("has not verified your email address").waitFor();
  await look(page, "company-refused");
  issuer.says({ ...claims, email_verified: true });
  await page.goto("/settings/teams");
  await page.getByRole("link", { name: "Sign in with Okta" }).click();
  await page.getByText("@billing · Cfo, Engineer").waitFor();

  await owner.goto("/settings/people");
  await press(owner, "Manage Cfo");
  await owner.getByRole("menuitem", { name: "Unlink company account" }).click();
  await press(owner, "Unlink");
  await owner.getByText("Unlinked").waitFor();
});

test("a demo's sign-in page offers its people", async () => {
  const { ctx, url } = await acme();
  ctx.config.demo = true;
  const page = await openPage(url, undefined, "/settings/profile", PHONE);
  await page.getByText("Try Acme").waitFor();
  await look(page, "demo-sign-in");
  await page.getByRole("link", { name: "Sales" }).click();
  expect(await page.getByLabel("Handle").inputValue()).toBe("@sales");
});

test("long lists of people, teams, members and channels are walked and searched", async () => {
  const numbered = (prefix, length) => Array.from({ length }, (_, n) => `${prefix}${100 + n}`);
  const hires = numbered("hire", 120);
  const { url, founder } = await acme((file) => {
    file.people.push(...hires.map((handle) => ({ handle, name: handle })));
    file.teams.push(...numbered("squad", 60).map((handle) => ({ handle, members: [] })));
    file.channels.push(...numbered("room", 60).map((name) => ({ name })));
    file.channels.push({ name: "all-hands", members: ["founder", "helper", ...hires] });
  });
  const page = await openPage(url, founder);
  async function walk(label, last, name) {
    const [lastOne, box] = [page.getByText(`@${last}`), page.getByLabel(label)];
    await page.getByRole("button", { name: "Next" }).waitFor();
    expect(await lastOne.count()).toBe(0);
    await press(page, "Next");
    await lastOne.waitFor();
    await look(page, name);
    await press(page, "Previous");
    await lastOne.waitFor({ state: "detached" });
    await box.fill(last.toUpperCase());
    await lastOne.waitFor();
  }

  await page.goto("/settings/people");
  await walk("Find a person", "hire219", "people-paged");
  await page.goto("/settings/teams");
  await walk("Find a team", "squad159", "teams-paged");
  const { id } = (await founder.call("conversations.get", { conversation: "#all-hands" })).conversation;
  await page.goto(`/c/${id}?details`);
  await walk("Find a member", "hire219", "members-paged");

  await press(page, "What agents can use here");
  await press(page, "More channels");
  await page.getByRole("link", { name: "room159" }).waitFor();
  expect(await page.getByRole("button", { name: /^Show/ }).count()).toBe(0);
  await look(page, "usable-paged");
});
