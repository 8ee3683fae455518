import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4Prompt } from "@ai-sdk/provider";

const UNSEEN = { type: "text", text: "(An image, which this model cannot see.)" } as const;

/** Chat completions take no image in a tool's result, so images follow in a user's message, which all providers take. */
function imagesAfter(message: LanguageModelV4Message): LanguageModelV4Message[] {
  if (message.role !== "tool") return [message];
  const images: LanguageModelV4FilePart[] = [];
  const content = message.content.map((result) => {
    if (result.type !== "tool-result" || result.output.type !== "content") return result;
    const lines = result.output.value.map((part) => {
      if (part.type !== "file") return part.type === "text" ? part.text : "";
      images.push(part);
      return "(Its image follows.)";
    });
    return { ...result, output: { type: "text", value: lines.join("\n") } as const };
  });
  return [{ ...message, content }, ...(images.length ? [{ role: "user", content: images } as const] : [])];
}

/** A turn's model can change as its level rises, so each call checks again whether images may go. */
export const withImages = (prompt: LanguageModelV4Prompt, seesImages: boolean): LanguageModelV4Prompt =>
  prompt
    .flatMap(imagesAfter)
    .map((message) =>
      seesImages || message.role !== "user"
        ? message
        : { ...message, content: message.content.map((part) => (part.type === "file" ? UNSEEN : part)) },
    );
