import { placesCalled } from "../../access/audit/withheld.ts";
import { EarshotError, invalid, NotFound, parseArguments } from "../../platform/errors.ts";
import { together } from "../../platform/together.ts";
import { cut } from "../turns/reading.ts";
import { announceTurn } from "../turns/store.ts";
import { stream } from "../turns/streaming.ts";
import type { Call, Result } from "../turns/transcript.ts";
import { type Turn, TurnOver } from "../turns/turn.ts";
import { type AnyTool, RichResult, type ToolCall, WAITING } from "./tool.ts";

export const MOST_TOOLS = 128;
export const MOST_CALLS = 200;
const LONGEST_RESULT = 40_000;
const LONGEST_AUDITED = 2000;

/** The tools that a turn is offered now. */
export async function toolsOf(turn: Turn, { builtIn = false } = {}): Promise<AnyTool[]> {
  const listed = turn.ctx.all("tools").filter((tool) => tool.listed?.(turn) ?? true);
  const offered = await Promise.all(listed.map((tool) => !tool.offered || tool.offered(turn)));
  const tools = listed.filter((_, index) => offered[index]);
  for (const toolset of builtIn ? [] : turn.ctx.all("toolsets"))
    tools.push(...(await toolset(turn, MOST_TOOLS - tools.length)));
  return tools.slice(0, MOST_TOOLS);
}

async function toolCalled(turn: Turn, name: string): Promise<AnyTool> {
  const own = turn.ctx.all("tools").find((tool) => tool.name === name);
  const tool = own
    ? (!own.offered || (await own.offered(turn))) && own
    : (await toolsOf(turn)).find((tool) => tool.name === name);
  if (!tool) throw invalid("There is no such tool here.");
  return tool;
}

function resultOf(value: string | object): Result {
  if (value instanceof RichResult) return value.output;
  return { type: "text", value: cut(typeof value === "string" ? value : JSON.stringify(value), LONGEST_RESULT) };
}

/**
 * The one gate before every tool. It checks access afresh, and stores the result together with the turn's sources
 * and an audit entry. Whatever goes wrong comes back to the model as an error result. A call that waits stores none.
 */
export async function callTool(turn: Turn, call: Call, store: (result: Result) => Promise<void>): Promise<void> {
  const { ctx } = turn;
  const { toolName, toolCallId, input, step } = call;
  const about: ToolCall = { key: `${turn.id}:${call.key}`, sourceSet: step.sourceSet, withheld: [] };
  // The name of a connection's tool would give the connection away, so it stays with the text that Show guards.
  const action = `tool.${ctx.all("tools").some(({ name }) => name === toolName) ? toolName : "other"}`;

  // If this fails, so will the write of the result.
  const live = stream(turn, () => {});
  let progress = "";
  const record = (result: Result) =>
    ctx.db.atomically(async () => {
      live.cancel();
      turn.notes.tools.push(toolName.slice(0, 128));
      await store(result);
      const wrote = {
        text: `${toolName} ${JSON.stringify(input)}`.slice(0, LONGEST_AUDITED),
        sourceSet: step.sourceSet,
      };
      await together([
        turn.save({ progress }), // it stands while the model reads the result
        turn.audit({ action, wrote, withheld: about.withheld, detail: { failed: result.type === "error-text" } }),
      ]);
      if (progress) await announceTurn(ctx, turn.row);
    });

  turn.signal.throwIfAborted();
  await turn.scope.access(turn.conversation.id);
  try {
    if (turn.notes.tools.length >= MOST_CALLS)
      throw invalid(`A turn makes at most ${MOST_CALLS} calls. Answer with what you have.`);
    if (step.malformed.includes(toolCallId))
      throw invalid("The arguments were not a valid JSON object. Send the call again.");
    const tool = await toolCalled(turn, toolName);
    const run = async () => {
      const value = await tool.run(turn, parseArguments(tool.input, input), about);
      if (value !== WAITING) await record(resultOf(value));
      else if (tool.writes) await turn.save(); // fails the write if the turn was stopped
    };
    progress = tool.progress ?? "";
    if (progress) live.write({ progress });
    await (tool.writes ? ctx.db.atomically(run) : run());
  } catch (error) {
    if (error instanceof TurnOver || turn.signal.aborted) throw error;
    if (error instanceof NotFound && error.target)
      about.withheld.push(...(await placesCalled(ctx, turn.scope, error.target)));
    if (!(error instanceof EarshotError)) ctx.log.error({ error, turn: turn.id, action }, "a tool failed");
    await record({
      type: "error-text",
      value: error instanceof EarshotError ? error.message : "The tool failed unexpectedly.",
    });
  } finally {
    await live.end();
  }
}
