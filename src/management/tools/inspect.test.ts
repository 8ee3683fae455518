import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { creation, grant, manager } from "../../../test/support/management.ts";
import { acmeOnSlack } from "../../../test/support/slack.ts";

test("the snapshot grows with the role: own agents, then providers, then the team", async () => {
  const { ctx, founder, admin, engineer, guest } = await acme();
  await manager(ctx, engineer).make(creation("scribe"));
  const seenBy = async (person) => {
    const { agents, providers, team } = await manager(ctx, person).call("inspect_workspace");
    return [agents.map(({ requestedHandle }) => requestedHandle), !!providers, !!team];
  };
  expect(await seenBy(engineer)).toEqual([["scribe"], false, false]);
  expect(await seenBy(admin)).toEqual([["helper", "scribe"], true, false]);
  expect(await seenBy(founder)).toEqual([["helper", "scribe"], true, true]);
  await expect(seenBy(guest)).rejects.toMatchObject({ code: "forbidden" });
  await expect(manager(ctx, engineer).call("discover_slack_channels")).rejects.toMatchObject({
    code: "invalid_request",
  });
});

test("Slack's public channels are listed with the caller's private ones, and an agent can be published there", async () => {
  const { ctx, engineer, slack } = await acmeOnSlack();
  const me = manager(ctx, engineer);
  slack.addChannel("fresh", ["founder"]);
  const { teamId, channels } = await me.call("discover_slack_channels", { refresh: true });
  expect(teamId).toMatch(/^T/);
  expect(channels.map(({ name, isPrivate, isMember }) => [name, isPrivate, isMember])).toEqual([
    ["agency", false, false],
    ["crew", true, true],
    ["fresh", false, false],
    ["town", false, true],
  ]);
  await me.make(creation("scribe"));
  await me.make(grant("scribe", channels[1].id));
  expect((await me.call("inspect_workspace")).channels).toMatchObject([
    { name: "crew", grants: [{ agentId: "scribe" }] },
  ]);
});

test("a large workspace's channels and members come a page at a time, or by name", async () => {
  const numbered = (prefix, length) => Array.from({ length }, (_, n) => `${prefix}${100 + n}`);
  const [rooms, hires] = [numbered("room", 60), numbered("hire", 110)];
  const { ctx, founder } = await acme((file) => {
    file.people.push(...hires.map((handle) => ({ handle, name: handle })));
    file.channels.push(...rooms.map((name) => ({ name })), { name: "room-hidden", private: true, members: ["cfo"] });
  });
  const inspect = (input) => manager(ctx, founder).call("inspect_workspace", input);
  const pages = [await inspect({})];
  while (pages.at(-1).next) pages.push(await inspect({ after: pages.at(-1).next }));
  const starting = (prefix, names) => names.filter((name) => name.startsWith(prefix));
  const channelsOf = ({ channels }) => channels.map(({ name }) => name);
  const membersOf = ({ team }) => team.members.map(({ handle }) => handle);

  expect(pages.map(({ agents }) => agents.length)).toEqual([1, 0, 0]);
  expect(starting("room", pages.flatMap(channelsOf))).toEqual(rooms);
  expect(starting("hire", pages.flatMap(membersOf))).toEqual(hires);
  const found = await inspect({ find: "159" });
  expect([channelsOf(found), membersOf(found), found.agents, found.next]).toEqual([["room159"], ["hire159"], [], null]);
  expect((await inspect({ find: "HELP" })).agents).toHaveLength(1);
  await expect(inspect({ after: "made up" })).rejects.toMatchObject({ code: "invalid_request" });
});

test("a channel is found with its #, and an agent or a member with their @", async () => {
  const { ctx, founder } = await acme();
  const inspect = (find) => manager(ctx, founder).call("inspect_workspace", { find });
  for (const find of ["exec", "#exec"]) expect((await inspect(find)).channels).toMatchObject([{ name: "exec" }]);
  for (const find of ["helper", "@helper"]) expect((await inspect(find)).agents).toHaveLength(1);
  for (const find of ["cfo", "@cfo"]) expect((await inspect(find)).team.members).toMatchObject([{ handle: "cfo" }]);
});
