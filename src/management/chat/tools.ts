import { z } from "zod";
import { hasRank } from "../../access/callers.ts";
import { editsAgent } from "../../access/ownership.ts";
import { WORKSPACE } from "../../access/places.ts";
import { sourcesIn } from "../../access/sources.ts";
import { takeAction } from "../../agents/actions/pipeline.ts";
import { agentById } from "../../agents/definitions/agents.ts";
import { memoryOf } from "../../agents/memory/body.ts";
import { type ToolCall, tool, WAITING } from "../../agents/tools/tool.ts";
import type { Turn } from "../../agents/turns/turn.ts";
import { EarshotError } from "../../platform/errors.ts";
import { storedMessage } from "../../workspace/messages/message.ts";
import type { ChatOrigin } from "../call.ts";
import { managementTools } from "../catalog.ts";
import type { Outcome } from "../changes/batches.ts";
import { GUIDE } from "../guide/index.ts";
import { onlySchedules } from "../tool.ts";
import { confirmChange } from "../tools/changes.ts";
import { confirmByButton } from "./card.ts";
import { isManager } from "./manager.ts";

/** Only a member's own message can ask for a change: a routine, a hand-off or a runtime cannot. */
const mayManage = ({ row, asker, agent }: Turn) =>
  !!row.message && !row.brief && !agent.runtime && hasRank(asker, "member");

async function originOf(turn: Turn, call: ToolCall): Promise<ChatOrigin> {
  const { ctx, row, agent, asker } = turn;
  const [message, sources] = await Promise.all([storedMessage(ctx, row.message ?? ""), sourcesIn(ctx, call.sourceSet)]);
  return {
    door: "chat",
    conversation: row.conversation,
    thread: row.thread,
    agent: agent.id,
    selfOnly: !isManager(agent),
    said: message?.author === asker.id ? message.text : "",
    sources,
    read: (items) => turn.read(items),
  };
}

/** The setup is for members, so Show must keep it from a guest who joins later. */
async function openWorkspace(turn: Turn) {
  if ((await turn.read([{ id: WORKSPACE, place: WORKSPACE }])).length) return;
  // If it is in scope, then it was left out for its level, and `open` refuses.
  for (const workspace of await turn.scope.find([WORKSPACE])) await turn.open(workspace);
}

const waitsFor = ({ status, proposalId, outcomes }: { status?: string; proposalId?: string; outcomes?: Outcome[] }) =>
  status === "pending"
    ? proposalId
    : outcomes?.find(({ disposition }) => disposition === "confirmation_required")?.proposalId;

/** The key that the model gave makes a repeat harmless, so the tool simply runs again each time the turn wakes. */
const chatTool = ({ name, description, input, run }: (typeof managementTools)[number]) =>
  tool({
    name,
    description,
    input,
    offered: mayManage,
    listed: ({ agent, notes }) => isManager(agent) || notes.tools.includes(readGuide.name),
    async run(turn, given, call) {
      const [origin] = await Promise.all([originOf(turn, call), onlySchedules(given) || openWorkspace(turn)]);
      const envelope = await run(turn.ctx, turn.asker, origin, given);
      if (!envelope.ok) throw new EarshotError(envelope.error.code, JSON.stringify(envelope));

      let result: object = envelope.result;
      for (let proposal = waitsFor(result); proposal; proposal = waitsFor(result)) {
        const outcome = await takeAction(
          turn,
          { ...call, key: `${call.key}:${proposal}` },
          confirmByButton(origin),
          proposal,
        );
        if (outcome === WAITING || typeof outcome === "string") return outcome;
        result = outcome;
      }
      // A proposal's preview is for the requester alone, and its presentation retells it.
      const own = "digest" in result ? ["preview", "presentation"] : ["preview"];
      return JSON.stringify({ ok: true, result }, (key, value) => (own.includes(key) ? undefined : value));
    },
  });

const IN_CHAT = `## In chat

You cannot confirm anything. A change that needs it shows the person a card, and your call returns once they answer.
Setup links go to their DM. Reads show only what everyone here could see, so in a channel suggest a DM.
In front of a guest, only routines can be changed.
To schedule in this conversation, leave channelId out.`;

const readGuide = tool({
  name: "read_authoring_guide",
  description: "Call first if asked to change an agent's setup, skills or routines, or to schedule something.",
  input: z.object({}),
  offered: (turn) => mayManage(turn) && (isManager(turn.agent) || editsAgent(turn.asker, turn.agent)),
  async run({ ctx, agent }) {
    const [{ revision }, memory] = [await agentById(ctx, agent.id), await memoryOf(ctx, agent.id)];
    const own = `You can manage only yourself: agentId ${agent.id}, at revision ${revision}. Your memory is at revision ${memory.revision}.`;
    return [GUIDE.guide, GUIDE.files["skill-creation.md"], IN_CHAT, isManager(agent) ? "" : own].join("\n");
  },
});

export const chatTools = [
  readGuide,
  ...managementTools.filter(({ name }) => name !== confirmChange.name).map(chatTool),
];
