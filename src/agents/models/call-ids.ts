import type { LanguageModelV4Message, LanguageModelV4Prompt } from "@ai-sdk/provider";
import { sha256 } from "../../platform/ids.ts";

export const callIdsIn = (prompt: LanguageModelV4Prompt) =>
  new Set(
    prompt.flatMap(({ role, content }) =>
      role === "assistant" ? content.flatMap((part) => (part.type === "tool-call" ? [part.toolCallId] : [])) : [],
    ),
  );

const plain = (id: string) => (/^[\w-]{1,64}$/.test(id) ? id : `call_${sha256(id).slice(0, 24)}`);

/** A turn can change its provider. The vendors refuse ids such as `functions.search:0`, which some open models need. */
export const withPlainCallIds = (prompt: LanguageModelV4Prompt): LanguageModelV4Prompt =>
  prompt.map((message) => {
    if (message.role !== "assistant" && message.role !== "tool") return message;
    const content = message.content.map((part) =>
      "toolCallId" in part ? { ...part, toolCallId: plain(part.toolCallId) } : part,
    );
    return { ...message, content } as LanguageModelV4Message;
  });
