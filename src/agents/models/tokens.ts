import type { LanguageModelV4FunctionTool, LanguageModelV4Prompt, LanguageModelV4Usage } from "@ai-sdk/provider";

/** `input` holds only the tokens that were neither read from the provider's cache nor written to it. */
export interface Tokens {
  input: number;
  cacheRead?: number;
  cacheWrite?: number;
  output: number;
}

export const promptTokens = ({ input, cacheRead = 0, cacheWrite = 0 }: Tokens) => input + cacheRead + cacheWrite;

// An image costs by its size on screen, not by its bytes.
const BYTES_FOR_AN_IMAGE = 6000;
const BYTES_PER_TOKEN = 4;

/** The size of a request. No token is shorter than a byte, so this is also the most tokens that it can hold. */
export function bytesIn(prompt: LanguageModelV4Prompt, tools: LanguageModelV4FunctionTool[]): number {
  let images = 0;
  const json = JSON.stringify(prompt, (_, value) => {
    if (!value?.mediaType || !value.data) return value;
    images++;
    return null;
  });
  return Buffer.byteLength(`[${json},${JSON.stringify(tools)}]`) + images * BYTES_FOR_AN_IMAGE;
}

/** For a call that ended without the provider's own count. */
export const estimatedTokens = (promptBytes: number, written: number): Tokens => ({
  input: Math.ceil(promptBytes / BYTES_PER_TOKEN),
  output: Math.ceil(written / BYTES_PER_TOKEN),
});

const count = (value: number | undefined) => Math.min(Math.max(Math.round(value || 0), 0), 1e9);

/** The provider's own count, if it gave one. Its total includes the cached tokens, which must not be charged twice. */
export function reportedTokens(usage: LanguageModelV4Usage | undefined): Tokens | undefined {
  if (!usage || !count(usage.inputTokens.total)) return undefined;
  const [cacheRead, cacheWrite] = [count(usage.inputTokens.cacheRead), count(usage.inputTokens.cacheWrite)];
  const input = count(count(usage.inputTokens.total) - cacheRead - cacheWrite);
  return { input, cacheRead, cacheWrite, output: count(usage.outputTokens.total) };
}
