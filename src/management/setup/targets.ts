import { z } from "zod";
import type { Connection } from "../../agents/connections/connection.ts";
import { GivenCredential } from "../../agents/connections/credentials.ts";
import type { Agent } from "../../agents/definitions/agents.ts";
import type { Definition } from "../../agents/definitions/definition.ts";
import { visibleDefinition } from "../../agents/definitions/present.ts";
import { saveAgent } from "../../agents/definitions/save.ts";
import { splitRef } from "../../agents/models/providers.ts";
import { invalid } from "../../platform/errors.ts";
import { HandleRef } from "../../platform/shapes.ts";
import { authorOf, type Call } from "../call.ts";
import type { SetupTarget } from "../changes/items.ts";
import { needToBeA } from "../changes/policy.ts";
import { editableAgent } from "../editable.ts";
import { knownProviders, mutableProvider, storeProviderKey } from "../kinds/providers.ts";
import { refusal } from "../refusals.ts";
import { connectionsOf, connectorSetup, entrySetup } from "./connections.ts";

export type LinkTarget =
  SetupTarget | { kind: "connector"; agentId: string; connectorId: string; ownerKind: "team" | "member" };

/** What a person enters on a setup page. */
export const Given = GivenCredential.extend({
  team: z.array(HandleRef).max(1000).optional().describe("Who may use a connection. Without it, it is personal"),
});
export type Given = z.output<typeof Given>;

/** What a link would set up, as things stand now. */
export interface Setup {
  action: string;
  /** The service, as people call it. */
  connector: string;
  /** The handle of the agent that it is for. */
  agent?: string;
  /** Where a credential would be sent. A link fails once this, its scopes or its basis change. */
  goesTo?: string;
  scopes: string[];
  basis?: unknown;
  /** It would replace a secret that is in use. */
  replaces: boolean;
  asks: { token?: boolean; headers?: string[]; signIn?: boolean; people?: boolean };
  /** Runs in a transaction. It gives back a connection that is still to be tried, or signed in to. */
  store(given: Given): Promise<Connection | undefined>;
}

async function providerSetup(call: Call, providerId: string): Promise<Setup> {
  needToBeA(call, "admin");
  const { id, baseUrl, hasKey } = await mutableProvider(call.ctx, providerId);
  return {
    action: "provider_credential",
    connector: id,
    goesTo: baseUrl,
    scopes: [],
    replaces: hasKey,
    asks: { token: true },
    async store({ token }) {
      if (!token) throw invalid("token: Give the provider's API key.");
      await storeProviderKey(call.ctx, id, token, call.me);
      return undefined;
    },
  };
}

async function repositorySetup(call: Call, agent: Agent, repositoryId: string): Promise<Setup> {
  const { ctx, scope } = call;
  const entry = (await visibleDefinition({ ctx, scope }, agent)).repositories.find(({ id }) => id === repositoryId);
  if (!entry)
    throw refusal(
      "not_found",
      `target.repositoryId: @${agent.handle} has no such entry. Add it with update_agent first.`,
    );
  const { fullName, role = "write" } = entry;
  return {
    action: "repository_access",
    connector: fullName,
    agent: agent.handle,
    scopes: [role],
    replaces: false,
    asks: {},
    async store() {
      if (!(await scope.named(fullName, ["repository"])).length)
        throw invalid(
          `No repository that you can read is named ${fullName}. An admin can add it under Settings, Code.`,
        );
      // A forge keeps its own installation, so the entry says only that it is linked. Saving it makes the grant.
      const repositories = agent.repositories.map((each) =>
        each === entry ? { ...each, role, installationId: 0 } : each,
      );
      await saveAgent(ctx, agent, { repositories }, authorOf(call));
      return undefined;
    },
  };
}

/** It throws unless the requester has authority over the target. */
export async function setupOf(call: Call, target: LinkTarget): Promise<Setup> {
  if (target.kind === "provider_credential") return providerSetup(call, target.providerId);
  const agent = await editableAgent(call, target.agentId ?? "");
  if (target.kind === "connector") return connectorSetup(call, agent, target.connectorId);
  if (target.kind === "repository_access") return repositorySetup(call, agent, target.repositoryId);
  return entrySetup(call, agent, target.kind === "mcp_connection" ? "mcp" : "http", target.connectionId);
}

type Access = Pick<Definition, "mcpServers" | "apiConnections" | "repositories" | "model">;

/** What an agent would still lack once it had this access. `now` is the agent as it is, if it exists. */
export async function missingSetups({ ctx, scope }: Call, access: Access, now: Pick<Agent, "id"> & Partial<Access>) {
  const agentId = now.id;
  const [{ providers }, { of }] = [await knownProviders(ctx), await connectionsOf(ctx, [now])];
  const missing: { label: string; target: SetupTarget }[] = [];
  for (const { id, source } of providers)
    if (source === "missing" && id === splitRef(access.model ?? "").provider)
      missing.push({ label: `a key for ${id}`, target: { kind: "provider_credential", providerId: id } });

  for (const { id, displayName, url, authMode, headerNames } of access.mcpServers) {
    const kept =
      of(agentId, "mcp", id)?.credential &&
      now.mcpServers?.some((old) => old.id === id && old.url === url && old.authMode === authMode);
    if (!kept && (authMode !== "none" || headerNames.length))
      missing.push({
        label: `a credential for ${displayName}`,
        target: { kind: "mcp_connection", agentId, connectionId: id },
      });
  }
  for (const { id, displayName, allowedHosts } of access.apiConnections) {
    const kept =
      of(agentId, "http", id)?.credential &&
      now.apiConnections?.some((old) => old.id === id && `${old.allowedHosts}` === `${allowedHosts}`);
    if (!kept)
      missing.push({
        label: `a credential for ${displayName}`,
        target: { kind: "api_connection", agentId, connectionId: id },
      });
  }
  for (const { id, fullName, allRepos } of access.repositories)
    if (!allRepos && !(await scope.named(fullName, ["repository"])).length)
      missing.push({
        label: `access to ${fullName}`,
        target: { kind: "repository_access", agentId, repositoryId: id },
      });
  return missing;
}
