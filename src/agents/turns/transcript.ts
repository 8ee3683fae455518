import type {
  LanguageModelV4Prompt,
  LanguageModelV4ToolCallPart,
  LanguageModelV4ToolResultOutput,
} from "@ai-sdk/provider";
import { together } from "../../platform/together.ts";
import type { AssistantContent } from "../models/call.ts";
import { openingOf } from "./opening.ts";
import { tokensIn } from "./reading.ts";
import { insertStep, stepsOf, type TurnRow } from "./store.ts";
import type { Turn } from "./turn.ts";

const DROPPED: Result = {
  type: "text",
  value: "(This result was dropped to make room. Call the tool again if you need it.)",
};

export type Result = LanguageModelV4ToolResultOutput;

/** One answer from the model that called tools. */
export interface Step {
  content: AssistantContent;
  malformed: string[];
  /** All that the model had read when it wrote this. */
  sourceSet: string;
}

export interface Call extends LanguageModelV4ToolCallPart {
  /** Names this call within its turn, the same after any restart. */
  key: string;
  step: Step;
}

type Opening = Awaited<ReturnType<typeof openingOf>>;

/** What has passed between a turn and its model. Each part is stored before anything relies on it. */
export class Transcript {
  readonly #turn: Turn;
  readonly #opening: Opening;
  readonly steps: Step[];
  readonly #results: Map<string, Result>;

  private constructor(turn: Turn, opening: Opening, steps: Step[], results: Map<string, Result>) {
    this.#turn = turn;
    this.#opening = opening;
    this.steps = steps;
    this.#results = results;
  }

  static async load(turn: Turn, threadTokens: () => Promise<number> | number): Promise<Transcript> {
    const parts = new Map(
      (await stepsOf(turn.ctx.db, { turn: turn.id })).map(({ name, value }) => [name, JSON.parse(value)]),
    );
    const steps: Step[] = [];
    while (parts.has(`${steps.length}`)) steps.push(parts.get(`${steps.length}`));
    return new Transcript(turn, parts.get("opening") ?? (await openingOf(turn, threadTokens)), steps, parts);
  }

  get question(): string {
    return this.#opening.question;
  }

  calls(index: number): Call[] {
    const step = this.steps[index];
    if (!step) return [];
    return step.content
      .filter((part) => part.type === "tool-call")
      .map((call, order) => ({ ...call, step, key: `${index}.${order}` }));
  }

  resultOf = ({ key }: Call) => this.#results.get(key);

  unanswered = () => this.steps.flatMap((_, index) => this.calls(index)).filter((call) => !this.resultOf(call));

  /** A turn that answers at once has no need to. */
  async keepOpening() {
    if (!this.steps.length && !this.#results.has("opening")) await this.#store("opening", this.#opening);
  }

  /** Saves the turn too, with `change`. */
  addStep({ content, malformed }: Omit<Step, "sourceSet">, change?: Partial<TurnRow>) {
    const turn = this.#turn;
    return turn.ctx.db.atomically(async () => {
      const step = { content, malformed, sourceSet: await turn.sourceSet() };
      await together([turn.save(change), this.keepOpening(), this.#store(`${this.steps.length}`, step)]);
      turn.ctx.db.afterCommit(() => this.steps.push(step));
    });
  }

  async addResult({ key }: Call, result: Result) {
    await this.#store(key, result);
    this.#turn.ctx.db.afterCommit(() => this.#results.set(key, result));
  }

  /** Each call is followed at once by exactly one result. Past `tokens`, the oldest results give way. */
  prompt(tokens: number): LanguageModelV4Prompt {
    const sizeOf = (value: unknown) => tokensIn(JSON.stringify(value, (key, part) => (key === "data" ? "" : part)));
    const results = this.steps.flatMap((_, index) => this.calls(index).map(this.resultOf));
    let excess = this.steps.length ? sizeOf([this.#opening.prompt, this.steps, results]) - tokens : 0;

    const exchanges = this.steps.flatMap(({ content }, index): LanguageModelV4Prompt => {
      const answered = this.calls(index).map((call) => {
        let output = this.resultOf(call) ?? DROPPED;
        if (excess > 0) [excess, output] = [excess - sizeOf(output), DROPPED];
        return { type: "tool-result" as const, toolCallId: call.toolCallId, toolName: call.toolName, output };
      });
      return [
        { role: "assistant", content },
        { role: "tool", content: answered },
      ];
    });
    return [...this.#opening.prompt, ...exchanges];
  }

  #store = (name: string, value: unknown) =>
    insertStep(this.#turn.ctx.db, { turn: this.#turn.id, name, value: JSON.stringify(value) });
}
