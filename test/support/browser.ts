import { mkdirSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { type Browser, chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { findChromium } from "./programs.ts";

export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };

export const DEVICES = Object.entries({ desktop: DESKTOP, phone: PHONE });

const loading = new WeakMap();
let browser: Promise<Browser> | undefined;
export const launchOptions = () => ({
  executablePath: findChromium(),
  args: ["--disable-background-networking", "--disable-gpu"],
});

afterAll(async () => {
  await (await browser)?.close();
  browser = undefined;
});

/**
 * A page of a running workspace, signed in as `person` if one is given. The test fails if the page throws, logs an
 * error or asks an origin not in `elsewhere` for anything. Other
 * `options` are Playwright's: `PHONE`, `{ colorScheme: "dark" }`.
 */
export async function openPage(url, person?, path = "/", { elsewhere = [], ...options } = {}) {
  browser ??= chromium.launch(launchOptions());
  const context = await (await browser).newContext({ ...DESKTOP, baseURL: url, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT_MS ?? 30_000));
  if (person) await context.setExtraHTTPHeaders({ authorization: `Bearer ${person.token}` });

  const problems = [];
  context.on("weberror", (error) => problems.push(error.error().stack));
  context.on("console", (message) => {
    // Chromium itself logs each refusal and lost connection, which the app handles.
    const handled = /^Failed to load resource: (.* status of 4|net::)|^WebSocket connection/.test(message.text());
    if (message.type() === "error" && !handled) problems.push(message.text());
  });
  context.on("request", (request) => {
    if (![url, ...elsewhere].includes(new URL(request.url()).origin))
      problems.push(`Asked another origin: ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });

  const page = await context.newPage();
  const requests = new Set();
  loading.set(page, requests);
  page.on("request", (request) => requests.add(request));
  for (const end of ["requestfinished", "requestfailed"]) page.on(end, (request) => requests.delete(request));
  page.on("domcontentloaded", () => requests.clear());
  await page.goto(path);
  return page;
}

/** Goes to a path without loading the app again, and waits until the page has all that it asked for. */
export async function moveTo(page, path) {
  await page.evaluate((path) => history.pushState(null, "", path), path);
  await settled(page);
}

export async function settled(page) {
  for (let calm = 0; calm < 3;) {
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20))));
    const busy = loading.get(page).size || (await page.getByRole("status", { name: "Loading" }).count());
    calm = busy ? 0 : calm + 1;
  }
}

/** Fails on any serious or critical axe finding, in light and in dark. */
export async function expectAccessible(page) {
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

/** Saves `NAME.png` in the folder that `SCREENSHOTS` names, if it is set. */
export async function screenshot(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  mkdirSync(folder, { recursive: true });
  await page.screenshot({ path: join(folder, `${name}.png`) });
}
