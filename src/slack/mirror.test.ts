import { expect, test } from "vitest";
import { APP, acmeOnSlack } from "../../test/support/slack.ts";
import { changeStanding, principalWithHandle } from "../access/principals.ts";
import { revokeTokens } from "../workspace/people/tokens.ts";

const texts = async (person, where, more = {}) => (await person.history(where, more)).map(({ text }) => text);
const reads = async (person, conversation) => (await person.attempt("messages.list", { conversation })).ok;
const peopleOf = async (owner) =>
  Object.fromEntries((await owner.call("people.list")).people.map((each) => [each.handle, each]));
const HOUR = 3_600_000;

test("users are matched by verified email, and the rest become members or guests", async () => {
  const { founder, cfo, slack, settled } = await acmeOnSlack({
    prepare(slack) {
      slack.addUser("Zoë.Ng");
      slack.addUser("temp", { is_restricted: true });
      slack.addUser("claimer", { is_email_confirmed: false, profile: { email: "cfo@acme.test" } });
      slack.addUser("helper");
      slack.addChannel("claims", ["claimer"], { is_private: true });
    },
  });
  const people = await peopleOf(founder);
  expect(["zoe-ng", "temp", "visitor", "helper-2"].map((handle) => people[handle].role)).toEqual([
    "member",
    "guest",
    "guest",
    "member",
  ]);
  expect(await reads(cfo, "#board")).toBe(true);
  // Both of these have the CFO's address: one unconfirmed, and one from another organisation.
  expect([await reads(cfo, "#claims"), await reads(cfo, "#globex")]).toEqual([false, false]);

  await slack.changeUser("claimer", { is_email_confirmed: true, profile: { email: "admin@acme.test" } });
  await settled();
  expect((await peopleOf(founder)).claimer.suspended).toBe(true);
});

test("full members become guests if the owner says so, and still read the public channels", async () => {
  const { founder } = await acmeOnSlack({ membersAreMembers: false, prepare: (slack) => slack.addUser("fresh") });
  expect((await peopleOf(founder)).fresh.role).toBe("guest");
  const { members } = await founder.call("conversations.members", { conversation: "#town" });
  expect(members.map(({ handle }) => handle)).toContain("fresh");
});

test("deactivating someone in Slack suspends them, and making them a guest there demotes them", async () => {
  const { slack, founder, cfo, sales, settled } = await acmeOnSlack();
  const stale = structuredClone(slack.users.get("UCFO"));
  await slack.changeUser("cfo", { deleted: true });
  await slack.changeUser("sales", { is_restricted: true });
  await slack.changeUser("founder", { deleted: true });
  await settled();
  await slack.emit({ type: "user_change", user: stale });
  await settled();
  expect((await cfo.attempt("conversations.list")).status).toBe(401);
  expect([await reads(sales, "#crew"), await reads(sales, "#town")]).toEqual([true, false]);
  expect((await founder.call("slack.status")).slack.skipped).toEqual([
    { name: "a change to the last owner", count: 1 },
  ]);

  await slack.changeUser("cfo", { deleted: false });
  await settled();
  expect(await reads(cfo, "#board")).toBe(true);
});

test("Slack does not lift a suspension that an owner made", async () => {
  const { slack, founder, settled } = await acmeOnSlack();
  await founder.call("people.update", { person: "cfo", suspended: true });
  for (const deleted of [true, false]) {
    await slack.changeUser("cfo", { deleted });
    await settled();
  }
  expect((await peopleOf(founder)).cfo.suspended).toBe(true);
});

test("a change of someone's standing has every channel looked at again, and the end of their token does not", async () => {
  const { ctx, settled } = await acmeOnSlack();
  const { id } = await principalWithHandle(ctx, "cfo");
  async function jobsAfter(change) {
    await settled();
    const jobs = ctx.db.selectFrom("jobs").select("name").where("name", "like", "slack.re%").orderBy("name");
    return ctx.db.atomically(async () => [await change(), ...(await jobs.execute()).map(({ name }) => name)]);
  }
  expect(await jobsAfter(() => revokeTokens(ctx, id))).toEqual([true]);
  const [, ...started] = await jobsAfter(() => changeStanding(ctx, id, { role: "guest" }, null));
  expect(started).toEqual(["slack.regrant", "slack.review"]);
});

test("a channel's readers are Slack's, and follow joins, leaves and a turn to private", async () => {
  const { slack, newcomer, guest, cfo, settled } = await acmeOnSlack();
  const readers = (where) => Promise.all([newcomer, guest, cfo].map((person) => reads(person, where)));
  expect(await readers("#town")).toEqual([true, false, true]);
  expect(await readers("#agency")).toEqual([true, true, true]);
  expect(await readers("#board")).toEqual([false, false, true]);

  await slack.join("newcomer", "#board");
  slack.channel("#agency").is_private = true;
  await slack.say("founder", "#agency", "made this private", { subtype: "channel_convert_to_private" });
  await settled();
  expect(await readers("#agency")).toEqual([false, true, false]);

  const outage = slack.fail("conversations.info", { error: "internal_error", times: 99 });
  await slack.leave("cfo", "#board");
  await expect.poll(() => readers("#board")).toEqual([true, false, false]);
  outage.times = 0;
});

test("messages, threads, edits and deletions are mirrored, in whatever order they arrive", async () => {
  const { slack, engineer, settled } = await acmeOnSlack();
  const head = await slack.say("founder", "#crew", "Ask <@UENGINEER> about *zebras*");
  const reply = await slack.say("sales", "#crew", "Giraffes too", { thread: head });
  await settled();
  const [mirrored] = await engineer.history("#crew");
  expect(mirrored).toMatchObject({ author: "founder", text: "Ask @engineer about **zebras**", replies: 1 });
  expect(await texts(engineer, "#crew", { thread: mirrored.id })).toEqual(["Giraffes too"]);

  const original = structuredClone(head);
  await slack.edit("#crew", head, "About okapis");
  await slack.delete("#crew", reply);
  const late = slack.write("sales", "#crew", "Regretted");
  await slack.delete("#crew", late);
  await settled();
  for (const message of [original, reply, late]) await slack.emit({ ...message, channel: "CCREW" });
  await settled();
  expect(await texts(engineer, "#crew")).toEqual(["About okapis"]);
  const hits = async (query) => (await engineer.call("search.query", { query })).hits.length;
  expect([await hits("okapis"), await hits("zebras giraffes regretted")]).toEqual([1, 0]);
});

test("a sync heals what was missed, and answers a question that is still fresh", async () => {
  const [hourAgo, said] = [Date.now() - 1.5 * HOUR, {}];
  const { slack, engineer, sales, sync } = await acmeOnSlack({
    prepare(slack) {
      for (const [index, text] of ["edited", "deleted", "kept", "a", "b"].entries())
        said[text] = slack.write("founder", "#crew", text, { at: hourAgo + index });
    },
  });
  slack.offline = true;
  await slack.edit("#crew", said.edited, "now different");
  await slack.delete("#crew", said.deleted);
  await slack.leave("sales", "#crew");
  await slack.say("engineer", "#crew", "a reply", { thread: said.kept });
  await slack.say("engineer", "#crew", `${APP} too late`, { at: hourAgo + 10 });
  const fresh = await slack.say("engineer", "#crew", `${APP} anyone?`);
  slack.offline = false;
  expect(await reads(sales, "#crew")).toBe(true);

  slack.fail("conversations.members", { retryAfter: 1 });
  await sync();
  await sync();
  const history = await engineer.history("#crew");
  expect(history.map(({ text }) => text.replace(/^@?\w+ (?=too|any)/, ""))).toEqual([
    "now different",
    "kept",
    "a",
    "b",
    "too late",
    "anyone?",
  ]);
  expect(await texts(engineer, "#crew", { thread: history[1].id })).toEqual(["a reply"]);
  expect(await reads(sales, "#crew")).toBe(false);
  expect(slack.posts("#crew").map(({ thread_ts }) => thread_ts)).toEqual([fresh.ts]);
});

test("the app joins public channels only if asked, and a name that is taken here gets a suffix", async () => {
  const { slack, founder, settled } = await acmeOnSlack({
    prepare: (slack) => slack.addChannel("general", ["founder"], { app: false }),
  });
  expect(await reads(founder, "#general-slack")).toBe(false);
  await founder.call("slack.update", { joinPublic: true });
  await settled();
  await slack.emit({ type: "channel_created", channel: { id: slack.addChannel("fresh", ["cfo"], { app: false }).id } });
  await settled();
  expect([await reads(founder, "#general-slack"), await reads(founder, "#fresh")]).toEqual([true, true]);
});

test("a channel keeps its history when Slack gives it a new id", async () => {
  const { slack, cfo, settled } = await acmeOnSlack();
  const board = slack.channel("#board");
  slack.channels.delete(board.id);
  slack.channels.set("CVAULT", Object.assign(board, { id: "CVAULT", name: "vault" }));
  await slack.emit({ type: "channel_id_changed", old_channel_id: "CBOARD", new_channel_id: "CVAULT" });
  await settled();
  await slack.say("cfo", "#vault", "Still here.");
  await settled();
  expect(await texts(cfo, "#vault")).toEqual(["Our bid for Initech is 7.5 million.", "Still here."]);
});

test("what belongs in Slack cannot be changed from the web, but the level can", async () => {
  const { founder, cfo } = await acmeOnSlack();
  const conversation = "#board";
  const [{ id: message }] = await cfo.history(conversation);
  for (const [person, operation, input] of [
    [founder, "conversations.invite", { conversation, member: "newcomer" }],
    [founder, "conversations.remove", { conversation, member: "cfo" }],
    [founder, "conversations.update", { conversation, name: "other" }],
    [founder, "messages.post", { conversation, text: "Hello" }],
    [cfo, "messages.edit", { message, text: "Hello" }],
    [cfo, "messages.delete", { message }],
  ]) {
    expect((await person.attempt(operation, input)).error?.message, operation).toContain("do that in Slack");
  }
  const changed = await founder.call("conversations.update", { conversation, level: "confidential" });
  expect(changed.conversation).toMatchObject({ level: "confidential", mirror: "slack", can: { post: false } });
});

test("unknown events and subtypes are skipped and counted", async () => {
  const { slack, founder, settled } = await acmeOnSlack();
  for (const type of ["emoji_changed", "emoji_changed", "team_join"]) await slack.emit({ type });
  await slack.say("founder", "#crew", "A huddle", { subtype: "huddle_thread" });
  await settled();
  expect((await founder.call("slack.status")).slack.skipped).toEqual([
    { name: "malformed event: team_join", count: 1 },
    { name: "unknown event: emoji_changed", count: 2 },
    { name: "unknown message subtype: huddle_thread", count: 1 },
  ]);
  expect(await texts(founder, "#crew")).toEqual([]);
});

test("when Slack says that it is dropping events, history is read", async () => {
  const { slack, engineer, settled } = await acmeOnSlack();
  slack.write("founder", "#crew", "Dropped");
  await slack.dropsEvents();
  await settled();
  expect(await texts(engineer, "#crew")).toEqual(["Dropped"]);
});

test("the app's revoked token is a fault, and a person's is not", async () => {
  const { slack, founder, settled } = await acmeOnSlack();
  async function faultAfter(tokens) {
    await slack.emit({ type: "tokens_revoked", tokens });
    await settled();
    return (await founder.call("slack.status")).slack.lastFault?.code;
  }
  expect(await faultAfter({ oauth: ["UCFO"] })).toBeUndefined();
  expect(await faultAfter({ bot: ["UAPP"] })).toBe("token_revoked");
});
