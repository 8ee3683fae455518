import { z } from "zod";
import { May } from "../../access/act.ts";
import { readByAgent } from "../../access/agent-reach.ts";
import { Level } from "../../access/levels.ts";
import { operation } from "../../access/operation.ts";
import { conflict } from "../../platform/errors.ts";
import { feature } from "../../platform/feature.ts";
import { HandleRef, Id } from "../../platform/shapes.ts";
import { openDm } from "../../workspace/conversations/conversations.ts";
import { markedMessages } from "../../workspace/marks/marks.ts";
import { MessageText, postMessage } from "../../workspace/messages/post.ts";
import { Message, presentMessage } from "../../workspace/messages/present.ts";
import { accessAgent, accessEditedAgent, isWorking, principalOf } from "../definitions/agents.ts";
import { ACTION_CLASSES, Definition, mayOf } from "../definitions/definition.ts";
import { visibleDefinition } from "../definitions/present.ts";
import { startTurn } from "../turns/start.ts";

const GRANTED = ["space", "repository", "summary", "connection"] as const;

const abilities = operation({
  name: "agents.abilities",
  description:
    "Those of the caller's spaces, repositories and connections that an agent reads too, and what it may do.",
  who: "person",
  input: z.strictObject({ agent: HandleRef }),
  output: z.object({
    places: z.array(z.object({ id: Id, kind: z.string(), name: z.string(), level: Level })),
    may: z.array(z.object({ action: z.enum(ACTION_CLASSES), setting: May })),
  }),
  async run({ ctx, me, scope }, input) {
    const agent = await accessAgent(ctx, me, input.agent);
    const definition = await visibleDefinition({ ctx, scope }, agent);
    const places = await readByAgent(ctx, agent.id, await scope.list(GRANTED));
    return {
      places: places
        .map(({ id, kind, name, level }) => ({ id, kind, name, level }))
        .sort((a, b) => a.name.localeCompare(b.name)),
      may: ACTION_CLASSES.map((action) => ({ action, setting: mayOf(definition, action) })),
    };
  },
});

const trial = operation({
  name: "agents.try",
  description:
    "Asks an agent with other instructions or another model, saving neither. It answers in a thread of the caller's DM with it. For its editors.",
  who: "member",
  writes: true,
  // Nothing here bears on access, which is always that of the saved definition.
  input: Definition.pick({ instructions: true, model: true })
    .partial()
    .extend({ agent: HandleRef, text: MessageText.regex(/\S/, "A question needs some text") }),
  output: z.object({ message: Message }),
  async run({ ctx, me, scope }, { agent: handle, text, ...unsaved }) {
    const agent = await accessEditedAgent(ctx, me, handle);
    if (!isWorking(agent)) throw conflict(`@${agent.handle} is switched off.`);
    const conversation = await openDm(ctx, [me, principalOf(agent)], me.id);
    const question = await postMessage(ctx, { conversation, author: me, text, quiet: true });
    const notes = { unsaved, notices: ["This was a trial, which saved no change."] };
    await startTurn(ctx, { agent, asker: me.id, conversation, thread: question.id, message: question.id, notes });
    return { message: await presentMessage(ctx, scope, question) };
  },
});

const feedback = operation({
  name: "agents.feedback",
  description: "An agent's latest rated answers, of those that the caller can read. For its editors.",
  who: "member",
  input: z.strictObject({ agent: HandleRef }),
  output: z.object({ helpful: z.array(Message), unhelpful: z.array(Message) }),
  async run({ ctx, me, scope }, input) {
    const agent = await accessEditedAgent(ctx, me, input.agent);
    return {
      helpful: await markedMessages(ctx, scope, { author: agent.id, mark: "helpful" }),
      unhelpful: await markedMessages(ctx, scope, { author: agent.id, mark: "unhelpful" }),
    };
  },
});

/** Getting to know an agent, and making it better. */
export const coaching = feature({ operations: [abilities, trial, feedback] });
