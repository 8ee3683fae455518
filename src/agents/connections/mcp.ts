import type { CallToolResult, Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Context } from "../../platform/context.ts";
import type { Connection } from "./connection.ts";
import { ConnectionFailure } from "./failures.ts";
import { inSession } from "./mcp-session.ts";
import { ListedTool, type OutsideTool, shownName, toOutsideTool } from "./outside-tool.ts";
import { MOST_BYTES } from "./requests.ts";

const MOST_TOOLS = 500;
const MOST_PAGES = 100;

// Looser than the client's own check, by which one tool with an odd schema would fail the whole list.
const ToolsPage = z.object({ tools: z.array(ListedTool), nextCursor: z.string().nullish() });

/** With `only`, it still reads every page, since a later tool of the same name takes the place of an earlier one. */
export const listMcpTools = (
  ctx: Context,
  connection: Connection,
  timeout: number,
  only?: string,
): Promise<OutsideTool[]> =>
  inSession(ctx, connection, timeout, async (client, options) => {
    const [names, tools] = [new Set<string>(), new Map<string, OutsideTool>()];
    let [cursor, size]: [string | undefined, number] = [undefined, 0];
    for (let pages = 0; pages < MOST_PAGES && names.size <= MOST_TOOLS && size <= MOST_BYTES; pages++) {
      const page: z.infer<typeof ToolsPage> = await client.request(
        { method: "tools/list", params: { cursor } },
        ToolsPage,
        options,
      );
      const known = names.size;
      for (const listed of page.tools.slice(0, MOST_TOOLS + 1)) {
        const name = shownName(listed.name);
        names.add(name);
        if (only !== undefined && name !== only) continue;
        const tool = toOutsideTool(listed);
        tools.set(tool.name, tool);
        size += JSON.stringify(tool).length;
      }
      // An empty cursor is a cursor by the protocol. Some servers end with one, and take it for the start.
      const isLast = page.nextCursor == null || (cursor === "" && names.size === known);
      if (isLast && names.size <= MOST_TOOLS && size <= MOST_BYTES) return [...tools.values()];
      cursor = page.nextCursor ?? undefined;
    }
    throw new ConnectionFailure(
      "too_large",
      `The server's tools are more than the limit of ${MOST_TOOLS}, ${MOST_PAGES} pages or 4 MiB.`,
    );
  });

export function callMcpTool(
  ctx: Context,
  connection: Connection,
  tool: OutsideTool,
  input: Record<string, unknown>,
  timeout: number,
) {
  const { name, schema } = tool;
  return inSession(ctx, connection, timeout, async (client, options) => {
    try {
      // Given the definition, the client neither sends the call twice nor compiles a schema from outside.
      const toolDefinition = { name, inputSchema: schema } as Tool;
      const result = await client.callTool({ name, arguments: input }, { ...options, toolDefinition });
      return { failed: result.isError === true, text: textOf(result) };
    } catch (error) {
      const { ProtocolError } = await import("@modelcontextprotocol/client");
      if (error instanceof ProtocolError) return { failed: true, text: error.message };
      throw error;
    }
  });
}

function textOf({ content = [], structuredContent }: CallToolResult): string {
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
    return part.type === "resource" && "text" in part.resource
      ? part.resource.text
      : `(Left out: ${part.type} content.)`;
  });
  return (
    texts.join("\n") || (structuredContent === undefined ? "(An empty reply.)" : JSON.stringify(structuredContent))
  );
}
