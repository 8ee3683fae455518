import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../src/platform/package.ts";
import { acme } from "./support/acme.ts";
import { startServer, temporaryFolder } from "./support/workspace.ts";

// A stand-in for a coding CLI. The last word of its prompt says what it does.
const CLI = `
const prompt = require("fs").readFileSync(0, "utf8");
const does = {
  echo: () => console.log(prompt.split("\\n").at(-1), JSON.stringify(process.env)),
  search: () => console.log(require("child_process").execFileSync(process.execPath,
    [process.argv[1], "call", "tools.call", '{"name":"search","arguments":{"query":"refunds"}}']).toString()),
  fail: () => process.exit(3),
  flood: () => setInterval(() => console.log("x".repeat(9000)), 1),
  hang: () => { require("fs").writeFileSync(process.argv[2], String(process.pid)); console.log("Thinking"); setInterval(() => {}, 1000); },
};
does[prompt.split(" ").at(-1)]();`;

/** Runs a program with the founder's token, and approves the card that it asks for. */
async function running({ founder, url }, ...args) {
  const env = {
    PATH: process.env.PATH,
    EARSHOT_URL: url,
    EARSHOT_TOKEN: founder.token,
    A_COPY: `Bearer ${founder.token}`,
  };
  const child = spawn(process.execPath, args, { env, cwd: packagePath(), stdio: "ignore" });
  onTestFinished(() => child.kill("SIGKILL"));
  const flagged = async () => (await founder.call("approvals.list", { state: "flagged" })).approvals;
  await expect.poll(flagged).toMatchObject([{ class: "connect_runtime" }]);
  await founder.call("approvals.resolve", { approval: (await flagged())[0].id, verdict: "approve" });
  await expect
    .poll(async () => (await founder.call("runtimes.list")).runtimes.every(({ online }) => online))
    .toBe(true);
}

const EARSHOT = packagePath("dist/earshot.js");
const connect = (world, options, ...command) =>
  running(world, EARSHOT, "connect", "laptop", ...options, "--", ...command);

test("earshot connect gives a command the prompt and a turn's token, never its operator's, and outlasts a restart", async () => {
  const world = await acme();
  const { founder, env, ctx, stop } = world;
  await connect(world, [], process.execPath, "-e", CLI, EARSHOT);

  const { text } = await founder.ask("laptop", "$(touch owned) `id`; echo");
  expect(text).toMatch(/^@founder: \$\(touch owned\) `id`; echo .*"EARSHOT_TOKEN":"turn_/);
  expect(text).not.toContain(founder.token);

  await stop();
  await startServer(env, { port: ctx.config.port });
  const question = await founder.post(await founder.dm("laptop"), "search");
  await expect.poll(async () => (await founder.turnsOf(question))[0].reply?.text).toContain("30 days");
});

test("a command that fails, floods or is stopped ends its turn with the cause", async () => {
  const world = await acme();
  const { founder } = world;
  const pidFile = join(temporaryFolder(), "pid");
  await connect(world, [], process.execPath, "-e", CLI, EARSHOT, pidFile);
  expect(await founder.turn("laptop", "fail")).toMatchObject({
    state: "failed",
    reply: { text: expect.stringContaining("exited with code 3") },
  });
  expect((await founder.ask("laptop", "flood")).text).toContain("more than 38,000 characters");

  const { conversation } = await founder.post(await founder.dm("laptop"), "hang");
  const underWay = async () => (await founder.call("turns.list", { conversation })).turns;
  await expect.poll(underWay).toMatchObject([{ text: "Thinking\n" }]);
  await founder.call("turns.stop", { turn: (await underWay())[0].id });
  await expect
    .poll(() =>
      Promise.resolve()
        .then(() => process.kill(Number(readFileSync(pidFile, "utf8")), 0))
        .catch(({ code }) => code),
    )
    .toBe("ESRCH");
});

test.each([
  ["was not found", [], ["no-such-program"]],
  ["stopped after 0.2 seconds", ["--timeout", "0.2"], [process.execPath, "-e", "setInterval(() => {}, 1000)"]],
])("a turn says that the command %s", async (cause, options, command) => {
  const world = await acme();
  await connect(world, options, ...command);
  expect(await world.founder.turn("laptop", "go")).toMatchObject({
    state: "failed",
    reply: { text: expect.stringContaining(cause) },
  });
});

test("the example runtime answers through the typed client", async () => {
  const world = await acme();
  await running(world, "examples/client/runtime.ts");
  expect(await world.founder.ask("finder", "refunds")).toMatchObject({ text: "Refunds are given within 30 days. [1]" });
});
