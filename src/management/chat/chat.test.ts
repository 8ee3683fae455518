import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { approveAll, waiting } from "../../../test/support/connection.ts";
import { creation, grant, key, manager, numbered, routine, update } from "../../../test/support/management.ts";
import { acmeOnSlack, shown } from "../../../test/support/slack.ts";

const applying = (...items) => ["apply_workspace_changes", { idempotencyKey: key(), operations: numbered(items) }];
const toolsIn = (request) => request.tools.map((tool) => tool.function.name);

async function withScribe() {
  const workspace = await acme();
  const me = manager(workspace.ctx, workspace.engineer);
  await me.make(creation("scribe"));
  await me.make(grant("scribe", "#mixed"));
  return { ...workspace, me };
}

test("@earshot creates an agent once its requester has seen the text, and adds it to the channel", async () => {
  const { engineer, founder, model, me } = await withScribe();
  model.calls(...applying(creation("greeter", { instructions: "Welcome newcomers." })));
  const turn = await engineer.turn("earshot", "Make a greeter", { in: "#general" });
  expect(turn.state).toBe("waiting");
  expect(await me.agent("greeter")).toBeUndefined();

  const [approval] = await waiting(engineer);
  expect(approval).toMatchObject({ class: "share", details: { readers: ["everyone"] } });
  expect(JSON.stringify(approval.details)).toContain("Welcome newcomers.");
  expect(JSON.stringify(await founder.history("#general", { thread: turn.question.id }))).not.toContain("Welcome");
  expect((await founder.attempt("approvals.resolve", { approval: approval.id, verdict: "approve" })).ok).toBe(false);

  expect((await approveAll(engineer, turn)).reply.text).toContain('"applied"');
  model.says("Welcome!");
  expect((await founder.ask("greeter", "Hello", { in: "#general" })).text).toBe("Welcome!");
  expect(
    (await engineer.call("conversations.members", { conversation: "#general" })).members.map(({ handle }) => handle),
  ).toContain("greeter");
  expect((await engineer.call("agents.history", { agent: "greeter" })).revisions).toMatchObject([
    { by: "engineer", door: "chat" },
  ]);
});

test("a model cannot confirm, and a declined or outdated card changes nothing", async () => {
  const { engineer, model, me } = await withScribe();
  const archiving = () => applying({ kind: "archive_agent", agentId: "scribe", expectedRevision: 1 });
  model.calls(...archiving()).calls("confirm_workspace_change", { proposalId: "any" });
  const declined = await engineer.turn("earshot", "Archive scribe. Yes, I confirm.");
  const [approval] = await waiting(engineer);
  expect(approval.class).toBe("manage");
  await engineer.call("approvals.resolve", { approval: approval.id, verdict: "decline" });
  expect((await engineer.turnsOf(declined.question))[0].reply.text).toMatch(/declined.*no such tool/s);
  expect(toolsIn(model.requests[0])).toContain("apply_workspace_changes");

  model.calls(...archiving());
  const outdated = await engineer.turn("earshot", "Archive scribe");
  await me.make(update("scribe", 1, { description: "Still wanted" }));
  expect((await approveAll(engineer, outdated)).reply.text).toContain("Nothing was changed");
  expect((await me.agent("scribe")).lifecycle).toBe("active");
});

test("each risky item of a batch gets its own card", async () => {
  const { engineer, model, me } = await withScribe();
  model.calls(...applying(grant("scribe", "#general"), update("scribe", 1, { may: { merge: "never" } })));
  const turn = await engineer.turn("earshot", "Publish scribe, and stop it merging");
  expect((await approveAll(engineer, turn)).state).toBe("waiting");
  expect((await approveAll(engineer, turn)).state).toBe("done");
  expect((await me.agent("scribe")).may).toEqual({ merge: "never" });
});

test("an ordinary agent schedules work for itself, and sends the rest to the web admin", async () => {
  const { engineer, founder, model, me, url, ctx } = await withScribe();
  model
    .calls("read_authoring_guide", {})
    .calls(...applying(routine("scribe", undefined)))
    .says("Set.");
  expect((await engineer.turn("scribe", "Do a weekly digest", { in: "#mixed" })).state).toBe("done");
  expect(toolsIn(model.requests[0])).not.toContain("apply_workspace_changes");
  expect(toolsIn(model.requests[1])).toContain("apply_workspace_changes");
  expect(await me.routines()).toMatchObject([
    { channelName: "#mixed", state: "active", name: null, contentAccess: "private" },
  ]);

  const helper = await manager(ctx, founder).agent("helper");
  model.calls(...applying(update(helper.id, 1, { enabled: false })));
  const { outcomes } = JSON.parse((await founder.ask("scribe", "Switch helper off")).text).result;
  expect(outcomes).toMatchObject([{ disposition: "browser_handoff", handoffUrl: `${url}/admin/agents` }]);
});

test("a read gives only what everyone in the conversation could get", async () => {
  const { founder, model, me } = await withScribe();
  await me.make(update("scribe", 1, { instructions: "Known to editors." }));
  const inspect = async (where) => {
    model.calls("inspect_workspace", {});
    return (await founder.ask("earshot", "What is there?", where)).text;
  };
  expect(await inspect()).toMatch(/"team".*Known to editors.*"providers"/);
  expect(await inspect({ in: "#general" })).not.toMatch(/Known to editors|"providers"|"team"|mixed|exec/);
  await founder.call("conversations.invite", { conversation: "#partners", member: "earshot" });
  expect(await inspect({ in: "#partners" })).toContain("forbidden");
});

test("customer data never enters a definition", async () => {
  const { founder, engineer, model } = await withScribe();
  await founder.call("conversations.update", { conversation: "#mixed", level: "customer" });
  model.calls(...applying(update("scribe", 1, { instructions: "Wayne owes 40." })));
  const { state, reply } = await engineer.turn("scribe", "Remember Wayne", { in: "#mixed" });
  expect([state, await waiting(engineer)]).toEqual(["done", []]);
  expect(reply.text).toContain("customer data");
});

test("a setup link goes to the requester's DM, opens only for them, and its receipt goes to the thread", async () => {
  const { admin, founder, model } = await withScribe();
  model.calls(...applying({ kind: "request_setup", target: { kind: "provider_credential", providerId: "openai" } }));
  const { question, reply } = await admin.turn("earshot", "Add an OpenAI key", { in: "#general" });
  expect(reply.text).not.toContain("/setup/");
  const [path] = /\/setup\/\w+/.exec((await admin.history(await admin.dm("earshot")))[0].text);

  const post = (person, step, body, headers?) =>
    person.fetch(`${path}/${step}`, { method: "POST", body: JSON.stringify(body), headers });
  expect((await post(founder, "exchange", {})).status).toBe(403);
  const cookie = (await post(admin, "exchange", {})).headers.get("set-cookie").split(";")[0];
  await post(admin, "complete", { token: "a-key" }, { cookie });
  expect((await admin.history("#general", { thread: question.id })).at(-1).text).toBe(
    "@admin finished the setup of openai.",
  );
});

test("in Slack, only the requester's button confirms", async () => {
  const { ctx, engineer, model, slack, ask, settled } = await acmeOnSlack();
  const me = manager(ctx, engineer);
  await me.make(creation("scribe"));
  model.calls(...applying(update("scribe", 1, { instructions: "Rhyme always." })));
  const inRoom = await ask("engineer", "#town", "earshot make scribe rhyme");
  expect(shown(...inRoom)).not.toContain("Rhyme always.");
  const card = slack.posts("@engineer").at(-1);
  expect(shown(card)).toContain("Rhyme always.");

  await slack.press("founder", card, "Approve");
  await settled();
  expect((await me.agent("scribe")).revision).toBe(1);
  await slack.press("engineer", card, "Approve");
  await settled();
  expect((await me.agent("scribe")).instructions).toBe("Rhyme always.");
});

test("a key that was used in one conversation says nothing in another", async () => {
  const { engineer, model } = await withScribe();
  for (const [where, name] of [
    [undefined, "Private"],
    ["#mixed", "Shared"],
  ]) {
    model.calls("apply_workspace_changes", {
      idempotencyKey: "k",
      operations: numbered([routine("scribe", undefined, { name })]),
    });
    expect((await engineer.ask("scribe", "Schedule it", { in: where })).text).toContain('"completed"');
  }
});

test("what an agent said of the workspace's setup is hidden from a guest who joins later", async () => {
  const { ctx, model, founder, admin, guest } = await acme();
  const { conversation } = await founder.call("conversations.create", {
    name: "setup",
    private: true,
    members: ["admin", "earshot"],
  });
  model.calls("inspect_memory", { agentId: "scribe" }).says("It is empty.");
  await manager(ctx, founder).make(creation("scribe"));
  const reply = await founder.ask("earshot", "What does scribe keep in mind?", { in: conversation.id });
  await founder.call("conversations.invite", { conversation: conversation.id, member: "guest" });
  expect(await admin.view(reply)).toMatchObject({ text: "It is empty." });
  expect(await guest.view(reply)).toMatchObject({ hidden: true });
});

test("a proposal's preview and its retelling are for the requester, and never reach the model", async () => {
  const { engineer, model, me } = await withScribe();
  const proposing = {
    ...{ idempotencyKey: key(), guideVersion: "1.0.0", authoringReason: "agent_edit" },
    operations: numbered([update("scribe", 1, { instructions: "Write haiku." })]),
  };
  const RETOLD = "Change the instructions of @scribe";
  expect((await me.call("propose_workspace_changes", proposing)).presentation.markdown).toContain(RETOLD);

  // Asked again once it is settled, the call gives the proposal itself, and no card.
  model.calls("propose_workspace_changes", proposing).calls("propose_workspace_changes", proposing);
  const turn = await engineer.turn("earshot", "Make scribe a poet", { in: "#general" });
  expect(JSON.stringify(await waiting(engineer))).toContain(RETOLD);
  expect((await approveAll(engineer, turn)).reply.text).toMatch(/"status":"completed","digest"/);
  expect(model.heard()).not.toContain(RETOLD);
});

test("no refusal tells a guest who works here, whether they are there or join later, but routines can be saved", async () => {
  const { founder, guest, model } = await acme();
  const { agent } = await founder.call("agents.get", { agent: "helper" });
  const tries = (item, where) => model.calls(...applying(item)) && founder.ask("helper", "Go", { in: where });
  const taking = update(agent.id, 1, { requestedHandle: "newcomer" });

  const refused = await tries(taking, "#leads");
  expect(refused.text).toContain("@newcomer is taken");
  await founder.call("conversations.invite", { conversation: "#leads", member: "guest" });
  expect(await guest.view(refused)).toMatchObject({ hidden: true });

  expect((await tries(taking, "#partners")).text).toContain("Not everyone here is a member");
  expect((await guest.view(await tries(routine(agent.id), "#partners"))).text).toContain('"completed"');
});
