import { expect, test } from "vitest";
import { names, office } from "../../test/support/office.ts";
import { judgeDraftFromCode, mayTakeRequests, scopeOfListener } from "./intake.ts";
import { highest, Level, levelAt } from "./levels.ts";
import { PLACE_KINDS } from "./places.ts";
import { changeStanding, createPrincipal } from "./principals.ts";
import { roleAt } from "./roles.ts";
import {
  extentOf,
  hasWidened,
  isAboveLevel,
  judgeSend,
  mayBeShared,
  needToWiden,
  standingShareHolds,
  waivedForPullRequest,
} from "./send.ts";
import { loadSources, mayRemember, saveSources, sourcesIn, sourcesOfCopy } from "./sources.ts";

test("the further a write goes, the less it may draw on", async () => {
  const { ctx, place } = await office();
  const team = { eng: "read" };
  const [room, crm] = [
    await place("private", "room", team),
    await place("connection", "crm", team, { level: "customer" }),
  ];
  const site = await place("space", "site", { everyone: "read" }, { level: "public" });
  const handbook = await place("space", "handbook", { everyone: "read" });
  const [specs, exec] = [await place("space", "specs", team), await place("private", "exec", { ann: "read" })];
  const tickets = await place("space", "tickets", { everyone: "read" }, { level: "customer" });
  async function verdicts(source, place = room, waived = []) {
    const to = (reach) => judgeSend(ctx, [site, source], { reach, place }, waived);
    return [await to("earshot"), await to("company"), await to("world")].join(" ");
  }
  expect(await verdicts(room)).toBe("go go go");
  expect(await verdicts(handbook)).toBe("go go share");
  expect(await verdicts(specs)).toBe("go share share");
  expect(await verdicts(exec)).toBe("share share share");
  expect(await verdicts(exec, room, [exec])).toBe("go go go");
  expect(await verdicts(tickets, room, [tickets])).toBe("go never never");
  expect(await verdicts(tickets, crm)).toBe("go go never");
  expect(await verdicts(crm, handbook)).toBe("never never never");
  expect(await judgeSend(ctx, [exec, specs], { reach: "world" }, [exec])).toBe("share");
});

test("customer data is never shared, widened or remembered, and no call goes below its sources' level", async () => {
  const { ctx, place } = await office();
  const [usual, secret, tickets] = await Promise.all(
    ["internal", "confidential", "customer"].map((level) => place("space", level, {}, { level })),
  );
  expect([await mayBeShared(ctx, [usual, secret]), await mayBeShared(ctx, [usual, tickets])]).toEqual([true, false]);
  expect([mayRemember(["confidential"]), mayRemember(["public", "customer"])]).toEqual([true, false]);
  needToWiden({ level: "confidential" });
  expect(() => needToWiden({ level: "customer" })).toThrow("customer data");
  const above = await Promise.all(Level.options.map((level) => isAboveLevel(ctx, [usual, secret], { level })));
  expect(above).toEqual([true, true, false, false]);
});

test("the highest level counts, and an unknown one is the strictest, as an unknown role is the weakest", () => {
  expect([highest([]), highest(["internal", "confidential", "public"])]).toEqual(["public", "confidential"]);
  expect([levelAt(9), roleAt(9)]).toEqual(["customer", "read"]);
});

test("a share holds for the readers, the reach and the sources that it was given for", () => {
  expect([hasWidened(["ann", "bob"], ["ann"]), hasWidened(["ann"], ["ann", "bob"])]).toEqual([false, true]);

  const extent = (reach, kind, outsiders) => extentOf({ reach }, { kind, outsiders });
  const first = extent("company", "private", false);
  expect(extent("company", "private", false)).toBe(first);
  expect([
    extent("world", "private", false),
    extent("company", "public", false),
    extent("company", "private", true),
  ]).not.toContain(first);

  const share = { shared: ["room"], destination: "crm" };
  expect(standingShareHolds(share, ["room", "crm"], false)).toBe(true);
  expect(standingShareHolds(share, ["room", "crm"], true)).toBe(false);
  expect(standingShareHolds(share, ["room", "exec"], false)).toBe(false);
});

test("a pull request leaves out the conversation only if the asker alone named that private repository", () => {
  const repository = { name: "Acme/Web-App", summary: "summary", private: true };
  const waived = (thread, more = {}, heardOthers = false) =>
    waivedForPullRequest({ ...repository, ...more }, { conversation: "room", heardOthers, thread });
  for (const text of ["fix acme/web-app", "in WEB-APP.", "https://git.example/acme/web-app", "x/acme/web-app/pull/1"])
    expect(waived(["!", text]), text).toEqual(["summary", "room"]);
  for (const text of [
    "?",
    "web-apps",
    "my-web-app",
    "web.-app",
    "other/web-app",
    "x/acme/web-app2",
    "x/notacme/web-app",
  ])
    expect(waived([text]), text).toEqual(["summary"]);
  expect(waived(["web-app"], { private: false })).toEqual(["summary"]);
  expect(waived(["web-app"], {}, true)).toEqual(["summary"]);
});

test("a set of sources is stored once, whatever its order", async () => {
  const { ctx } = await office();
  const [ab, bc] = [await saveSources(ctx, ["a", "b"]), await saveSources(ctx, ["b", "c"])];
  expect(await saveSources(ctx, ["b", "a", "b"])).toBe(ab);
  expect(ab).toHaveLength(32);
  expect((await sourcesIn(ctx, ab, null, bc)).sort()).toEqual(["a", "b", "c"]);
  expect(await loadSources(ctx, [null, undefined])).toEqual(new Map());
});

test("words that are copied to a lower level keep the place that they came from as a source", async () => {
  const { ctx, place } = await office();
  const [low, high] = [await place("dm", "low", {}, { level: "public" }), await place("private", "high")];
  const sourceSet = await saveSources(ctx, ["earlier"]);
  const copied = async (conversation, to) =>
    new Set(await sourcesIn(ctx, await sourcesOfCopy(ctx, { conversation, sourceSet }, to)));
  for (const [from, to] of [
    [low, high],
    [high, high],
    [low, "missing"],
  ])
    expect(await copied(from, to)).toEqual(new Set(["earlier"]));
  for (const [from, to] of [
    [high, low],
    ["missing", high],
    [high, "missing"],
  ])
    expect(await copied(from, to)).toEqual(new Set(["earlier", from]));
});

test("a listener reads its channel, and the summaries that its team reads too", async () => {
  const { ctx, place, ann, eng, helper } = await office();
  const inside = { ann: "write", helper: "write" };
  const everyPlace = async () => (await ctx.db.selectFrom("places").select("id").execute()).map(({ id }) => id);
  const listen = async (conversation, team = eng.id) =>
    scopeOfListener(ctx, { asker: ann.id, agent: helper.id, conversation, team }, await everyPlace());
  const room = await place("private", "room", inside);
  await place("summary", "shared", { ...inside, bob: "read" });
  await place("summary", "not bob's", inside);
  await place("summary", "customers", { ...inside, bob: "read" }, { level: "customer" });
  await place("space", "specs", { ...inside, bob: "read" });
  const { channel, scope } = await listen(room);
  expect([channel.id, names(await scope.list(PLACE_KINDS))]).toEqual([room, ["room", "shared"]]);

  await expect(listen(await place("private", "a", { ann: "write" }))).rejects.toThrow("must both be in");
  await expect(listen(await place("private", "b", inside, { level: "customer" }))).rejects.toThrow("customer data");
  await expect(listen(await place("private", "c", inside, { outsiders: true }))).rejects.toThrow("organisation");
  await expect(listen(room, helper.id)).rejects.toThrow("no members");
});

test("a request drafted from code never goes to someone without Code access", async () => {
  const { ctx, place, ann, bob, sales } = await office();
  const [code, room] = [
    await place("repository", "app", { ann: "read" }, { needsCode: true }),
    await place("dm", "dm"),
  ];
  expect(await judgeDraftFromCode(ctx, [code, room], [ann])).toBe("go");
  expect(await judgeDraftFromCode(ctx, [code, room], [ann, bob])).toBe("warn");
  expect(await judgeDraftFromCode(ctx, [code, room], [ann, sales])).toBe("own_words");
  expect(await judgeDraftFromCode(ctx, [room], [ann, sales])).toBe("go");
});

test("requests go to a team or a member with someone there to read them", async () => {
  const { ctx, ann, bob, guest, eng, helper } = await office();
  const empty = await createPrincipal(ctx, { kind: "team", handle: "empty", name: "Empty" }, null);
  await changeStanding(ctx, bob.id, { suspended: true }, null);
  const takers = [];
  for (const each of [ann, bob, guest, eng, empty, helper]) if (await mayTakeRequests(ctx, each)) takers.push(each);
  expect(names(takers)).toEqual(["ann", "eng"]);
});
