import type {
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
  LanguageModelV4Usage,
  SharedV4ProviderMetadata,
} from "@ai-sdk/provider";
import { newId } from "../../platform/ids.ts";

export type AssistantContent = Extract<LanguageModelV4Message, { role: "assistant" }>["content"];
type Part = AssistantContent[number];
type Prose = Extract<Part, { type: "text" | "reasoning" }>;

/** Gathers a model's stream into the message that goes back to it in the next request. */
export class Answer {
  readonly #callIds: Set<string>;
  readonly malformed: string[] = [];
  text = "";
  /** How many characters the model has written, of any kind. */
  written = 0;
  finish?: { reason: string; usage: LanguageModelV4Usage };
  readonly #parts: Part[] = [];
  readonly #open = new Map<string, Prose>();

  /** `callIds` are those already in the prompt. Some servers number their calls from zero in every answer. */
  constructor(callIds: Set<string>) {
    this.#callIds = callIds;
  }

  get content(): AssistantContent {
    // Providers refuse empty text, but reasoning may be nothing more than its signature.
    return this.#parts.filter((part) =>
      part.type === "text" ? part.text.trim() : part.type !== "reasoning" || part.text || part.providerOptions,
    );
  }

  take(part: LanguageModelV4StreamPart) {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const prose = this.#prose(type, part.id, part.type.endsWith("start"));
        const delta = "delta" in part ? part.delta : "";
        prose.text += delta;
        this.written += delta.length;
        if (type === "text") this.text += delta;
        return keepMetadata(prose, part.providerMetadata);
      }
      case "tool-input-delta":
        this.written += part.delta.length;
        return;
      case "tool-call": {
        const toolCallId = part.toolCallId && !this.#callIds.has(part.toolCallId) ? part.toolCallId : newId("call");
        this.#callIds.add(toolCallId);
        const input = argumentsIn(part.input);
        if (!input) this.malformed.push(toolCallId);
        // A made-up name goes back in the next request, where a provider would refuse any other character.
        const toolName = part.toolName.replace(/[^\w-]/g, "_").slice(0, 64) || "_";
        const call: Part = { type: "tool-call", toolCallId, toolName, input: input ?? {} };
        this.#parts.push(call);
        return keepMetadata(call, part.providerMetadata);
      }
      case "finish": {
        const { unified } = part.finishReason;
        if (unified !== "interrupted") this.finish = { reason: unified, usage: part.usage };
        return;
      }
      case "error":
        throw part.error;
    }
  }

  #prose(type: Prose["type"], id: string, starts: boolean): Prose {
    let prose = this.#open.get(type + id);
    if (!prose || starts) {
      prose = { type, text: "" } as Prose;
      this.#open.set(type + id, prose);
      this.#parts.push(prose);
    }
    return prose;
  }
}

/** Signatures arrive as metadata, and must go back unchanged as options. */
function keepMetadata(part: Part, metadata: SharedV4ProviderMetadata = {}) {
  for (const [provider, values] of Object.entries(metadata))
    part.providerOptions = { ...part.providerOptions, [provider]: { ...part.providerOptions?.[provider], ...values } };
}

function argumentsIn(json: string): object | undefined {
  try {
    const value = JSON.parse(json.trim() || "{}");
    return value && typeof value === "object" && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
