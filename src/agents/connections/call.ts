import { isAboveLevel } from "../../access/send.ts";
import { EarshotError, forbidden } from "../../platform/errors.ts";
import { action } from "../actions/action.ts";
import { agentById } from "../definitions/agents.ts";
import { mayOf } from "../definitions/definition.ts";
import { cut } from "../turns/reading.ts";
import type { Turn } from "../turns/turn.ts";
import { accessConnection, type Connection, connectionById, isReadOnly } from "./connection.ts";
import { withoutCredential } from "./credentials.ts";
import { recheck } from "./discover.ts";
import { recipientOf } from "./endpoint.ts";
import { ConnectionFailure } from "./failures.ts";
import { grantsOf } from "./grants.ts";
import { allowedRequest, callApi, isReading } from "./http.ts";
import { callMcpTool } from "./mcp.ts";
import { isNamedBy, toolsAt } from "./offers.ts";

const LONGEST_RESULT = 30_000;

interface Asked {
  connection: string;
  tool: string;
  arguments: Record<string, unknown>;
}

/** An approval freezes these, so a new address, a new definition or a new credential ends it. */
interface Frozen extends Asked {
  writes: boolean;
  recipient: string;
  definition: string;
}

const whoGetsIt = (connection: Connection) => `${recipientOf(connection.endpoint)}:${connection.credential}`;

function toolNamed(connection: Connection, name: string) {
  const tool = toolsAt(connection).find((each) => each.name === name && !each.unusable);
  if (!tool) throw forbidden("The connection no longer has that tool.");
  return tool;
}

/** A read needs no leave, so its server is first asked whether the tool is still the one that was reviewed. */
async function confirmed({ ctx }: Turn, connection: Connection, name: string): Promise<Connection> {
  const tool = toolNamed(connection, name);
  if (connection.endpoint.type === "http" || !isReadOnly(connection, tool)) return connection;
  const tested = await recheck(ctx, connection, tool);
  if (!tested.ok) throw new EarshotError(tested.code, tested.message, 502);
  return { ...connection, discovery: { tools: tested.tools } };
}

export const connectorCall = action<Asked, Frozen>({
  name: "connector_call",
  class: "connector_call",
  external: true,

  async plan(turn, asked) {
    const { ctx } = turn;
    const reached = await accessConnection(ctx, turn.scope, asked.connection);
    const { place } = reached;
    if (await isAboveLevel(ctx, turn.sources, place))
      throw forbidden("This turn has read something above the level of that connection, so it may not call it.");

    const connection = await confirmed(turn, reached.connection, asked.tool);
    const { endpoint, kind, approvers, neverAsker } = connection;
    const tool = toolNamed(connection, asked.tool);
    // The turn's definition is frozen, but a grant is access, and counts as it is now.
    const grant = (await grantsOf(ctx, await agentById(ctx, turn.agent.id))).find(
      (each) => each.connection === place.id,
    );
    if (!grant || !isNamedBy(grant, tool)) throw forbidden("You have not been allowed to do that.");

    const request = endpoint.type === "http" ? allowedRequest(ctx, endpoint, asked.arguments) : undefined;
    const writes = request ? !isReading(request.method) : !isReadOnly(connection, tool);
    const [given, role] = [request ?? asked.arguments, writes ? "write" : "read"] as const;
    const setting = mayOf(turn.agent, "connector_call");
    return {
      args: { ...asked, arguments: given, writes, recipient: whoGetsIt(connection), definition: tool.digest },
      place,
      needs: role,
      agentNeeds: role,
      may: !writes ? "alone" : grant.mode === "write" || setting === "never" ? setting : "ask",
      approvers: writes && approvers.length ? { among: approvers, neverAsker } : undefined,
      // The arguments of a read go freely to the company's own system.
      destination:
        kind === "open"
          ? { reach: "world", place: place.id }
          : writes
            ? { reach: "company", place: place.id }
            : undefined,
      expiresAt: grant.expiresAt ? Date.parse(grant.expiresAt) : undefined,
      title: request ? `Send a ${request.method} request to ${place.name}` : `Run ${tool.name} in ${place.name}`,
      preview: [
        ...(endpoint.type === "mcp" ? [{ label: "Sent to", text: endpoint.url }] : []),
        { label: request ? "Request" : "Arguments", text: JSON.stringify(given, null, 2), format: "json" },
      ],
    };
  },

  async run(args, { turn }) {
    const { ctx } = turn;
    const connection = await connectionById(ctx, args.connection);
    if (whoGetsIt(connection) !== args.recipient)
      throw forbidden("The connection has just been changed. Nothing was sent.");
    const timeout = connection.endpoint.timeoutSeconds * 1000;
    try {
      const { failed, text } = await (connection.endpoint.type === "http"
        ? callApi(ctx, connection, args.arguments, timeout)
        : callMcpTool(ctx, connection, toolNamed(connection, args.tool), args.arguments, timeout));
      const result = cut(await withoutCredential(ctx, connection, text), LONGEST_RESULT);
      if (failed) throw new EarshotError("tool_failed", result);
      return result;
    } catch (error) {
      // To the pipeline, any error but an EarshotError is an unknown outcome.
      throw args.writes && error instanceof ConnectionFailure && error.mayHaveRun ? new Error(error.message) : error;
    }
  },
});
