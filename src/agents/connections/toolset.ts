import { z } from "zod";
import { ownerIds } from "../../access/directory.ts";
import { sha256 } from "../../platform/ids.ts";
import { notify } from "../../workspace/notifications/notify.ts";
import { takeAction } from "../actions/pipeline.ts";
import { type AnyTool, tool } from "../tools/tool.ts";
import type { Turn } from "../turns/turn.ts";
import { connectorCall } from "./call.ts";
import { type Connection, lacksCredential } from "./connection.ts";
import { discover } from "./discover.ts";
import { grantedIn, type Offer, offersOf } from "./offers.ts";

const FIRST_LIST_MS = 5000;

// The tool's own server checks them.
const Arguments = z.record(z.string(), z.unknown());

/** The tools of the connections in a turn's scope. */
export async function connectionTools(turn: Turn, room: number): Promise<AnyTool[]> {
  const granted = await grantedIn(turn.ctx, turn.scope, turn.agent);
  if (!granted.length) return [];
  if (!refreshedFor.has(turn)) {
    refreshedFor.add(turn);
    await Promise.all(granted.map(({ connection }) => refreshTools(turn, connection)));
    if (granted.some(({ connection }) => !connection.discovery.tools)) return connectionTools(turn, room);
  }
  const offers = offersOf(granted, room);
  await reportLeftOut(
    turn,
    offers.filter(({ leftOut }) => leftOut),
  );
  return offers.filter(({ leftOut }) => !leftOut).map(toTool);
}

const refreshedFor = new WeakSet<Turn>();

/** A turn waits only for a server whose tools are not known at all. */
async function refreshTools(turn: Turn, connection: Connection) {
  const { ctx } = turn;
  const { tools, nextCheckAt = 0 } = connection.discovery;
  if (connection.endpoint.type === "http" || lacksCredential(connection)) return;
  const due = nextCheckAt <= Date.now();
  if (tools)
    return void (due && discover(ctx, connection).catch((error) => ctx.log.debug({ error }, "tools were not listed")));
  if (!due || !(await discover(ctx, connection, FIRST_LIST_MS)).ok)
    turn.notice("A connection could not be reached, so its tools were left out.");
}

const toTool = ({ name, place, tool: outside }: Offer) =>
  tool({
    name,
    description: outside.description,
    schema: outside.schema,
    input: Arguments,
    progress: "Using a connection",
    async run(turn, input, call) {
      const result = await takeAction(turn, call, connectorCall, {
        connection: place.id,
        tool: outside.name,
        arguments: input,
      });
      if (typeof result !== "string" || !turn.sources.has(place.id)) return result;
      return `${turn.cite({ kind: "connection", id: place.id, place: place.id, title: place.name })} ${result}`;
    },
  });

/** Tells the agent's creator, or else the owners, once for each set of tools. */
async function reportLeftOut({ ctx, agent }: Turn, leftOut: Offer[]) {
  for (const place of new Set(leftOut.map(({ place }) => place))) {
    const names = leftOut.filter((offer) => offer.place === place).map(({ tool }) => tool.name);
    const subject = `left out ${sha256([agent.id, place.id, ...names].join())}`;
    if (await ctx.db.selectFrom("notifications").select("id").where("subject", "=", subject).executeTakeFirst())
      continue;
    await notify(ctx, agent.creator ? [agent.creator] : await ownerIds(ctx), {
      kind: "connection",
      place: place.id,
      subject,
      text: `${agent.name} is not offered ${names.length} of the tools of ${place.name}. Its page says why: ${names.join(", ")}`,
      path: `/agents/${agent.handle}?tab=tools`,
    });
  }
}
