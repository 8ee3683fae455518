import type {
  LanguageModelV4FunctionTool,
  LanguageModelV4Prompt,
  LanguageModelV4ToolResultOutput,
} from "@ai-sdk/provider";

export function textOf(result: LanguageModelV4ToolResultOutput): string {
  if (result.type === "content")
    return result.value.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
  return "value" in result ? String(result.value) : "";
}

const HOW_TO_CALL = `Earshot's tools are on the MCP server at $EARSHOT_MCP_URL, with $EARSHOT_TOKEN as the bearer token.
From a shell: earshot call tools.call '{"name": "search", "arguments": {"query": "refund policy"}}'`;

function linesOf(message: LanguageModelV4Prompt[number]): string[] {
  if (message.role === "system") return [];
  return message.content.flatMap((part) => {
    if (part.type === "text") return message.role === "assistant" ? `You: ${part.text}` : part.text;
    if (part.type === "tool-call") return `You called ${part.toolName} with ${JSON.stringify(part.input)}`;
    return part.type === "tool-result" ? `It gave: ${textOf(part.output)}` : [];
  });
}

/** A turn as one text, for a program that takes its prompt on stdin. It ends with what is to be answered. */
export function plainPrompt(prompt: LanguageModelV4Prompt, tools: LanguageModelV4FunctionTool[]): string {
  return [
    ...prompt.flatMap(({ role, content }) => (role === "system" ? content : [])),
    `# Tools\n\n${HOW_TO_CALL}`,
    tools
      .map(
        ({ name, description, inputSchema }) =>
          `- ${name}(${Object.keys(inputSchema.properties ?? {}).join(", ")}): ${description}`,
      )
      .join("\n"),
    "# The conversation\n\nWhat you print is your reply to it.",
    ...prompt.flatMap(linesOf),
  ].join("\n\n");
}
