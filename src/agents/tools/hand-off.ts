import { z } from "zod";
import { agentsKnownIn } from "../../access/directory.ts";
import { principalWithHandle } from "../../access/principals.ts";
import { scopeOfTurn } from "../../access/scope.ts";
import { invalid } from "../../platform/errors.ts";
import { HandleRef } from "../../platform/shapes.ts";
import { agentsById, isWorking } from "../definitions/agents.ts";
import { startTurn } from "../turns/start.ts";
import { tool } from "./tool.ts";

const MOST_HOPS = 6;

export const handOff = tool({
  name: "hand_off",
  description: "Passes the task to another agent, who answers here.",
  writes: true,
  offered: ({ row, conversation }) => row.hops < MOST_HOPS && row.message !== null && conversation.kind !== "dm",
  input: z.object({
    agent: HandleRef,
    brief: z.string().min(1).max(8000).describe("What it should do, and what you found"),
  }),
  async run(turn, input) {
    const { ctx, row, asker, sources, notes } = turn;
    const handed = ctx.db
      .selectFrom("turns")
      .select("id")
      .where("message", "=", row.message)
      .where("task", "=", row.task);
    if (await handed.where("hops", ">", row.hops).executeTakeFirst())
      throw invalid("You have already handed this off.");

    const [known, named] = await Promise.all([
      agentsKnownIn(ctx, row.conversation),
      principalWithHandle(ctx, input.agent),
    ]);
    const colleaguesAmong = async (ids: string[]) =>
      (await agentsById(ctx, ids)).filter((agent) => agent.id !== row.agent && isWorking(agent) && !agent.runtime);
    const [agent] = await colleaguesAmong(known.filter((id) => id === named?.id));
    if (!agent)
      throw invalid(
        `There is no such agent. There are: ${
          (await colleaguesAmong(known))
            .slice(0, 50)
            .map(({ handle }) => handle)
            .join(", ") || "none"
        }.`,
      );
    if ((await scopeOfTurn(ctx, { ...row, agent: agent.id }).covers(sources)).size < sources.size) {
      throw invalid(`@${agent.handle} cannot read all that you have read, so it cannot take this over.`);
    }

    const { conversation, thread, message, task } = row;
    const { heardOthers, items, references, cause, guarded } = notes;
    const brief = `@${turn.agent.handle} hands this over to you: ${input.brief}`;
    await startTurn(ctx, {
      agent,
      asker: asker.id,
      conversation,
      thread,
      message,
      task,
      hops: row.hops + 1,
      brief,
      sources,
      notes: { heardOthers, items, references, cause, guarded },
    });
    return `@${agent.handle} has it now. Say so in one line, and stop.`;
  },
});
