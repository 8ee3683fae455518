import { expect, test } from "vitest";
import {
  acmeWithCode,
  approve,
  FIX,
  REPOSITORY as repository,
  SOURCE,
  uses,
  waiting,
} from "../../../test/support/code.ts";

const BUG = { kind: "bug", title: "Customers are charged twice", body: "Globex paid twice in May." };
const listed = async (person) => (await person.call("requests.list")).requests;
const news = async (person) =>
  (await person.history(await person.dm("helper")))
    .map(({ text }) => text)
    .filter((text) => text.startsWith("The request “"));

test("a reader's report is confirmed, reaches the code's owners, and comes back triaged, scheduled and shipped", async () => {
  const world = await acmeWithCode({
    settings: { environments: [{ name: "production" }] },
    change: (file) => (file.agents[0].may = { merge: "alone", deploy: "alone" }),
  });
  const { cfo, engineer, founder, sales, model } = world;
  await uses(world, engineer, "deploy", { environment: "production" });
  model
    .calls("read_code", { repository, path: "src/charge.js" })
    .calls("file_request", { ...BUG, paths: ["src/charge.js"] });
  const turn = await cfo.turn("helper", "Customers are charged twice. Fix it.");
  expect(await waiting(cfo)).toMatchObject([{ class: "share", details: { readers: ["cfo", "engineer"] } }]);
  expect(await listed(engineer)).toEqual([]);

  const { reply } = await approve(cfo, { ended: async () => (await cfo.turnsOf(turn.question))[0] });
  expect(reply.text).toMatch(new RegExp(`${SOURCE}.*went to @billing`, "s"));
  const [{ id: request, ...filed }] = await listed(engineer);
  expect(filed).toMatchObject({ title: BUG.title, team: "billing", state: "new", triages: true });
  for (const outsider of [founder, sales]) expect(await listed(outsider)).toEqual([]);
  await expect(cfo.call("requests.update", { request, state: "shipped" })).rejects.toThrow(/Only the team/);

  await engineer.call("requests.openIssue", { request });
  await engineer.call("requests.update", { request, state: "scheduled", note: "This week." });
  await uses(world, engineer, "open_pull_request", { ...FIX, body: "Fixes #1" });
  await uses(world, engineer, "merge_pull_request", { number: 2 });
  await expect.poll(() => listed(cfo)).toMatchObject([{ state: "merged" }]);
  await uses(world, engineer, "deploy", { environment: "production" });
  await expect.poll(() => listed(cfo)).toMatchObject([{ state: "shipped" }]);
  expect((await news(cfo)).map((text) => text.split("” [1] ")[1])).toEqual([
    "has been triaged.",
    "is scheduled.\n\nThe team says: This week.",
    "has been merged.",
    "has shipped.",
  ]);
  expect((await cfo.call("requests.get", { request })).request.work).toMatchObject([
    { state: "closed" },
    { state: "merged" },
  ]);
});

test("a request is routed by CODEOWNERS, then the repository's team, then the intake team, then the owners", async () => {
  const { founder, sales, remote, sync } = await acmeWithCode();
  const teamFor = async (more) => (await sales.call("requests.preview", { title: "Broken", ...more })).team;
  expect(await teamFor({ repository, paths: ["api/a.ts"] })).toBe("backend");
  expect(await teamFor({ repository, paths: ["api/v2/b.ts"] })).toBe("billing");
  expect(await teamFor({ repository, paths: ["api"] })).toBe("backend");

  remote.commit({ CODEOWNERS: "*.md cfo@acme.test\n*.js @acme/nobody\n" });
  await sync();
  expect(await teamFor({ repository, paths: ["README.md"] })).toBe("cfo");
  expect(await teamFor({ repository, paths: ["src/charge.js"] })).toBe("billing");
  await founder.call("repositories.update", { repository, team: "backend" });
  expect(await teamFor({ repository })).toBe("backend");

  expect((await sales.call("requests.create", BUG)).request.team).toBe("owners");
  expect(await listed(founder)).toMatchObject([{ triages: true }]);
  await founder.call("requests.intake", { team: "billing" });
  expect(await teamFor({})).toBe("billing");
});

test("the draft points out a similar open request only to someone who can see it, and a declined draft goes nowhere", async () => {
  const world = await acmeWithCode();
  const { sales, cfo, engineer } = world;
  const { request } = await sales.call("requests.create", { ...BUG, repository });
  const draft = async (person) => {
    const turn = await uses(world, person, "file_request", { ...BUG, title: "A customer was charged twice" });
    const [{ id, details }] = await waiting(person);
    await person.call("approvals.resolve", { approval: id, verdict: "decline" });
    await turn.ended();
    return details.preview.find(({ label }) => /similar/.test(label))?.text;
  };
  expect(await draft(sales)).toBe(`${BUG.title} (new, with billing)`);
  expect(await draft(cfo)).toBeUndefined();
  await engineer.call("requests.update", { request: request.id, state: "declined" });
  expect(await draft(sales)).toBeUndefined();
  expect(await listed(engineer)).toHaveLength(1);
  expect(JSON.stringify(await sales.call("notifications.list"))).toContain("was declined");
});

test("the similar request is the open one that shares most words, and at least half of the shorter title", async () => {
  const { sales, engineer } = await acmeWithCode();
  const file = async (title) => (await sales.call("requests.create", { ...BUG, title, repository })).request.id;
  const similar = async (title) => (await sales.call("requests.preview", { title })).similar?.id;
  const [best, second] = [await file("Invoice export drops rows"), await file("Invoice export is slow today")];
  for (let n = 0; n < 11; n++)
    await engineer.call("requests.update", { request: await file("Exported invoices drop a row"), state: "declined" });

  expect(await similar("Exported invoices drop a row")).toBe(best);
  expect(await similar("Slow")).toBe(second);
  expect(await similar("Rows dropped during nightly backup jobs run late")).toBe(best);
  expect(await similar("Invoice colours look wrong")).toBeUndefined();
});

test("a person's own branch that names the request moves it on, and where no deploy is seen it says merged", async () => {
  const { sales, remote, sync } = await acmeWithCode();
  const { request } = await sales.call("requests.create", { ...BUG, repository });
  remote.commit({ x: "1" }, `Charge once\n\nFor ${request.id}`, "topic");
  await sync();
  remote.git("push", remote.url, "HEAD:main", ":topic");
  await sync();
  await expect.poll(() => listed(sales)).toMatchObject([{ state: "merged" }]);
  const [work] = (await sales.call("requests.get", { request: request.id })).request.work;
  expect(work).toMatchObject({ title: "Charge once", state: "merged" });
  expect(work.whole).toBeUndefined();
});

test("a team with someone who lacks Code access gets the asker's own words, and none of a model that read code", async () => {
  const world = await acmeWithCode();
  const { founder, cfo, engineer, model } = world;
  async function fileWithSource() {
    model.calls("read_code", { repository, path: "src/charge.js" });
    await approve(
      cfo,
      await uses(
        world,
        cfo,
        "file_request",
        { kind: "bug", title: SOURCE, body: SOURCE },
        { text: "Globex paid twice. It was in May." },
      ),
    );
    return (await engineer.call("requests.get", { request: (await listed(engineer))[0].id })).request;
  }
  expect(await fileWithSource()).toMatchObject({ title: SOURCE, body: SOURCE });
  await founder.call("people.update", { person: "engineer", codeAccess: false });
  expect(await fileWithSource()).toMatchObject({
    title: "Globex paid twice",
    body: "Globex paid twice. It was in May.",
  });
});

test("customer data never goes into a request", async () => {
  const world = await acmeWithCode({
    change: (file) => file.channels.push({ name: "tickets", level: "customer", members: ["cfo"] }),
  });
  expect((await uses(world, world.cfo, "file_request", BUG, { in: "#tickets" })).result()).toMatch(/customer data/);
  expect(await waiting(world.cfo)).toEqual([]);
});

test("pressing twice opens one issue", async () => {
  const { cfo, engineer } = await acmeWithCode();
  const { id: request } = (await cfo.call("requests.create", { ...BUG, repository })).request;
  const presses = await Promise.all([1, 2].map(() => engineer.attempt("requests.openIssue", { request })));
  expect(presses.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await engineer.call("work.list", { repository, type: "issue" })).work).toHaveLength(1);
});
