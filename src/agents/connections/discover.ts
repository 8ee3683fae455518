import type { Context } from "../../platform/context.ts";
import { type Connection, connectionById, type Discovery, storeConnection } from "./connection.ts";
import { withoutCredential } from "./credentials.ts";
import { recipientOf } from "./endpoint.ts";
import { failureOf } from "./failures.ts";
import { probeApi } from "./http.ts";
import { listMcpTools } from "./mcp.ts";
import type { OutsideTool } from "./outside-tool.ts";

const FRESH_MS = 5 * 60_000;
const TIMEOUT_MS = 15_000;

export type Tested = { ok: true; tools: OutsideTool[] } | { ok: false; code: string; message: string };

async function ask(ctx: Context, connection: Connection, timeout: number, only?: string): Promise<Tested> {
  try {
    if (connection.endpoint.type === "http") return { ok: true, tools: await probeApi(ctx, connection, timeout) };
    const tools = JSON.stringify(await listMcpTools(ctx, connection, timeout, only));
    return { ok: true, tools: JSON.parse(await withoutCredential(ctx, connection, tools)) };
  } catch (error) {
    const { code, message } = failureOf(error);
    return { ok: false, code, message };
  }
}

/** Asks the connection for its tools, and keeps the answer. A failure keeps the tools that were known. */
export async function discover(ctx: Context, asked: Connection, timeout = TIMEOUT_MS): Promise<Tested> {
  const began = Date.now();
  return keep(ctx, asked, await ask(ctx, asked, timeout), began);
}

/** `discover` for the sake of one tool. While that one is as it was, the others' definitions are not gone through. */
export async function recheck(ctx: Context, asked: Connection, { name, digest }: OutsideTool): Promise<Tested> {
  if (asked.discovery.failure) return discover(ctx, asked);
  const began = Date.now();
  const tested = await ask(ctx, asked, TIMEOUT_MS, name);
  if (!tested.ok) return keep(ctx, asked, tested, began);
  return tested.tools[0]?.digest === digest ? tested : discover(ctx, asked);
}

async function keep(ctx: Context, asked: Connection, tested: Tested, began: number): Promise<Tested> {
  const checkedAt = Date.now();
  const { tools, failure, nextCheckAt = 0 } = asked.discovery;
  const unchanged = tested.ok && !failure && digestsOf(tools) === digestsOf(tested.tools);
  if (unchanged && checkedAt < nextCheckAt) return tested;

  await ctx.db.atomically(async () => {
    const connection = await connectionById(ctx, asked.id);
    if (recipientOf(connection.endpoint) !== recipientOf(asked.endpoint) || connection.credential !== asked.credential)
      return;
    // A server that fails quickly is asked again at once. One that keeps turns waiting is left alone for longer.
    const discovery: Discovery = tested.ok
      ? { tools: tested.tools, checkedAt, nextCheckAt: checkedAt + FRESH_MS }
      : {
          ...connection.discovery,
          failure: tested.message,
          checkedAt,
          nextCheckAt: tested.code === "timeout" ? checkedAt + 20 * (checkedAt - began) : 0,
        };
    await storeConnection(ctx, { ...connection, discovery });
  });
  return tested;
}

const digestsOf = (tools?: OutsideTool[]) => tools?.map(({ name, digest }) => name + digest).join();
