import { z } from "zod";
import { mayContinue } from "../../access/ownership.ts";
import { discover } from "../../agents/connections/discover.ts";
import { entryConnection } from "../../agents/connections/entries.ts";
import { AgentId } from "../../agents/definitions/definition.ts";
import { invalid } from "../../platform/errors.ts";
import { Id } from "../../platform/shapes.ts";
import { chatOf, keyOf } from "../call.ts";
import { adminUrl, editableAgent } from "../editable.ts";
import { refusal } from "../refusals.ts";
import { connectorCalled } from "../setup/connections.ts";
import { changeLink, issueLink, linkById, statusOfLink, targetOf } from "../setup/links.ts";
import { setupOf } from "../setup/targets.ts";
import { managementTool } from "../tool.ts";

export const prepareConnectorSetup = managementTool({
  name: "prepare_connector_setup",
  description:
    "Gives the page where the person connects a service from the catalog to one agent. No secret passes through you.",
  effect: "reads",
  input: z.strictObject({
    agentId: AgentId,
    connector: z.string().trim().min(1).max(128).describe("An id or name from inspect_workspace's connectors"),
    ownerKind: z.enum(["team", "member"]).describe("Whether a team shares the account, or it is the person's own"),
  }),
  async perform(call, { agentId, ownerKind, ...input }) {
    const { ctx } = call;
    const agent = await editableAgent(call, agentId);
    const { id, name } = connectorCalled(input.connector);
    const about = { agent: { id: agentId, name: agent.name }, connector: { id, name }, ownerKind };
    if (!chatOf(call))
      return { ...about, handoffUrl: `${adminUrl(ctx)}/${agentId}/connections/new/${id}/${ownerKind}` };
    const target = { kind: "connector" as const, agentId, connectorId: id, ownerKind };
    const link = await ctx.db.atomically(async () => issueLink(call, target, await setupOf(call, target)));
    return { ...about, ...link, instruction: "The link is in the person's DM with you." };
  },
});

export const testMcpConnection = managementTool({
  name: "test_mcp_connection",
  description: "Connects to one of an agent's MCP servers with its stored secret, and lists the tools that it offers.",
  effect: "reads",
  openWorld: true,
  input: z.strictObject({ agentId: AgentId, connectionId: Id }),
  async perform(call, { agentId, connectionId }) {
    const { ctx, scope } = call;
    const agent = await editableAgent(call, agentId, call.viewers);
    if (!agent.mcpServers.some(({ id }) => id === connectionId))
      throw invalid(`connectionId: @${agent.handle} has no such MCP server.`);
    const connection = await entryConnection(ctx, agentId, "mcp", connectionId);
    if (!(await scope.covers([connection.id])).size)
      return {
        ok: false,
        code: "forbidden",
        message: "It runs on someone else's account. Ask them, or send request_setup.",
      };
    const tested = await discover(ctx, connection);
    return tested.ok
      ? { ok: true, tools: tested.tools.map(({ name, description }) => ({ name, description })) }
      : tested;
  },
});

export const revokeSetupLink = managementTool({
  name: "revoke_setup_link",
  description:
    "Ends one of your setup links and, with reissue, makes another. Use it when a link was lost or seen by others.",
  effect: "destroys",
  input: z.strictObject({ setupOperationId: Id, reissue: z.boolean().default(false) }),
  perform: (call, { setupOperationId, reissue }) =>
    call.ctx.db.atomically(async () => {
      const { ctx, me, origin } = call;
      const link = await linkById(ctx, setupOperationId);
      if (!link || !mayContinue(me, keyOf(origin), link))
        throw refusal("setup_not_found", "setupOperationId: That is not a link that you asked for from here.");
      if (link.state === "expired")
        throw refusal("setup_expired", "The link has expired. Send request_setup for a new one.");
      if (!["pending", "claimed", "failed"].includes(link.state))
        throw refusal("setup_unavailable", `The link is ${link.state}, so it cannot be revoked.`);
      const revoked = await statusOfLink(ctx, await changeLink(ctx, link, { state: "revoked", failure: null }));
      const target = targetOf(link);
      return { revoked, replacement: reissue ? await issueLink(call, target, await setupOf(call, target)) : undefined };
    }),
});
