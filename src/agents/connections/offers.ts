import type { Place } from "../../access/places.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { sha256 } from "../../platform/ids.ts";
import type { Agent } from "../definitions/agents.ts";
import { type Connection, connectionsAt, isReadOnly, lacksCredential, type Reached } from "./connection.ts";
import { type AgentGrant, grantsOf } from "./grants.ts";
import { requestTool } from "./http.ts";
import type { OutsideTool } from "./outside-tool.ts";

export type Granted = Reached & { grant: AgentGrant };

/** The connections that an agent is granted and that are in `scope`. */
export async function grantedIn(ctx: Context, scope: Scope, agent: Agent): Promise<Granted[]> {
  const grants = await grantsOf(ctx, agent);
  const reached = await connectionsAt(ctx, await scope.find(grants.map(({ connection }) => connection)));
  return grants.flatMap((grant) =>
    reached.filter(({ place }) => place.id === grant.connection).map((each) => ({ ...each, grant })),
  );
}

export const toolsAt = ({ endpoint, discovery }: Connection): OutsideTool[] =>
  endpoint.type === "http" ? [requestTool(endpoint)] : (discovery.tools ?? []);

export const isNamedBy = ({ tools }: AgentGrant, tool: OutsideTool) => !tools || tools.includes(tool.name);

export interface Offer {
  place: Place;
  tool: OutsideTool;
  /** What the model calls it. */
  name: string;
  leftOut?: string;
}

/** Each granted tool, with the reason if it is left out. Connections share the room evenly. */
export function offersOf(granted: Granted[], room: number): Offer[] {
  const names = new Set<string>();
  const ranked = granted.flatMap(({ place, connection, grant }) => {
    const usable = (tool: OutsideTool) =>
      grant.mode !== "read" || connection.endpoint.type === "http" || isReadOnly(connection, tool);
    const tools = lacksCredential(connection)
      ? []
      : toolsAt(connection).filter((tool) => isNamedBy(grant, tool) && usable(tool));
    return tools.map((tool, rank) => ({ place, tool, rank, name: nameFor(connection.prefix, tool.name, names) }));
  });
  const fitting = new Set(
    ranked
      .filter(({ tool }) => !tool.unusable)
      .sort((a, b) => a.rank - b.rank)
      .slice(0, Math.max(room, 0)),
  );
  return ranked.map((offer) => {
    const { place, tool, name } = offer;
    const leftOut = tool.unusable ?? (fitting.has(offer) ? undefined : "A model is offered at most 128 tools.");
    return { place, tool, name, leftOut };
  });
}

/** CONNECTION__TOOL, within what every provider takes as a name. */
function nameFor(prefix: string, tool: string, taken: Set<string>): string {
  const plain = (text: string) => text.replace(/[^A-Za-z0-9_-]+/g, "_");
  const wanted = `${plain(prefix).slice(0, 30)}__${plain(tool)}`.replace(/^(?=[0-9-])/, "_");
  let name = wanted;
  for (let attempt = 0; name.length > 64 || taken.has(name); attempt++)
    name = `${wanted.slice(0, 57)}_${sha256(`${prefix} ${tool} ${attempt}`).slice(0, 6)}`;
  taken.add(name);
  return name;
}
