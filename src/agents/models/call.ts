import { setTimeout as sleep } from "node:timers/promises";
import type { LanguageModelV4, LanguageModelV4FunctionTool, LanguageModelV4Prompt } from "@ai-sdk/provider";
import type { Context } from "../../platform/context.ts";
import type { Payer } from "../budgets/accounts.ts";
import { reserve } from "../budgets/reserve.ts";
import { Answer, type AssistantContent } from "./answer.ts";
import { callIdsIn, withPlainCallIds } from "./call-ids.ts";
import type { Model } from "./choose.ts";
import { clientOf, keyOf, PROVIDER_OPTIONS } from "./clients.ts";
import { inPlainWords, modelFailure, retryDelay, wasNeverTakenOn } from "./failures.ts";
import { withImages } from "./images.ts";
import { lacksKey } from "./providers.ts";
import { bytesIn, estimatedTokens, reportedTokens } from "./tokens.ts";

export type { AssistantContent };

export interface ModelRequest {
  prompt: LanguageModelV4Prompt;
  tools: LanguageModelV4FunctionTool[];
  payer: Payer;
  signal: AbortSignal;
  /** The caller writes as soon as it has the answer, so the call's cost is settled in that same commit. */
  writesNext?: boolean;
  onText(textSoFar: string): void;
  /** How long the provider may stay silent, before its answer or within it. */
  patienceMs?: number;
}

export interface ModelReply {
  /** The parts of an assistant message, ready to be stored as JSON and sent back unchanged. */
  content: AssistantContent;
  /** The ids of tool calls whose arguments were not a JSON object. */
  malformed: string[];
  /** The model reached its output cap. */
  cutOff: boolean;
}

// A reasoning model, or a local one that is still loading, can be silent for minutes.
const PATIENCE_MS = 180_000;
const LONGEST_CALL_MS = 20 * 60_000;
// Well above what a token holds, so this stops only a server that ignores the cap.
const CHARACTERS_PER_TOKEN = 16;

/** One answer from a model, within budget. Every failure is an error in plain words; an aborted signal throws its reason. */
export async function callModel(ctx: Context, model: Model, request: ModelRequest): Promise<ModelReply> {
  if (lacksKey(model.provider)) throw modelFailure(model, "has no key. An admin can add it in Settings, under Models.");
  const client = await clientOf(ctx, model, await keyOf(ctx, model.provider));

  const bytes = bytesIn(request.prompt, request.tools);
  const most = { input: Math.min(bytes, model.contextTokens), output: model.outputTokens };

  for (let attempt = 1; ; attempt++) {
    request.signal.throwIfAborted();
    const reservation = await reserve(ctx, model, request.payer, most);
    const answer = new Answer(callIdsIn(request.prompt));
    const failure = await stream(client, model, request, answer).catch((error: unknown) => ({ error }));

    const [reported, midway] = [reportedTokens(answer.finish?.usage), answer.written > 0];
    if (failure && !midway && !request.signal.aborted && wasNeverTakenOn(failure.error)) await reservation.release();
    else {
      const settle = () => reservation.settle(reported ?? estimatedTokens(bytes, answer.written), !reported);
      if (failure || !request.writesNext) await settle();
      else
        ctx.db.eventually(settle).catch((error) => ctx.log.error({ error }, "a call's cost stands at its reservation"));
    }
    if (!failure)
      return { content: answer.content, malformed: answer.malformed, cutOff: answer.finish?.reason === "length" };

    request.signal.throwIfAborted();
    const wait = midway ? undefined : retryDelay(failure.error, attempt);
    if (wait === undefined) throw inPlainWords(model, failure.error, midway);
    await sleep(wait, null, { signal: request.signal }).catch(() => request.signal.throwIfAborted());
  }
}

async function stream(client: LanguageModelV4, model: Model, request: ModelRequest, answer: Answer) {
  const { prompt, tools, signal, onText, patienceMs = PATIENCE_MS } = request;
  signal.throwIfAborted();
  const deadline = Date.now() + LONGEST_CALL_MS;
  const call = new AbortController();
  const stop = () => call.abort(signal.reason);
  const silence = setTimeout(
    () => call.abort(modelFailure(model, `was silent for ${Math.ceil(patienceMs / 1000)} seconds. Try again.`)),
    patienceMs,
  );
  signal.addEventListener("abort", stop);
  try {
    const { stream } = await client.doStream({
      prompt: withImages(
        model.provider.kind === "openai-compatible" ? prompt : withPlainCallIds(prompt),
        model.seesImages,
      ),
      // Unless told otherwise, OpenAI makes every optional argument a required one.
      tools: model.provider.kind === "openai" ? tools.map((tool) => ({ ...tool, strict: false })) : tools,
      // Anthropic's pings show that a model which thinks in silence is still there.
      includeRawChunks: model.provider.kind === "anthropic",
      maxOutputTokens: model.outputTokens,
      providerOptions: PROVIDER_OPTIONS[model.provider.kind],
      abortSignal: call.signal,
    });
    for await (const part of stream) {
      silence.refresh();
      answer.take(part);
      if (part.type === "text-delta") onText(answer.text);
      if (answer.written > model.outputTokens * CHARACTERS_PER_TOKEN || Date.now() > deadline)
        throw modelFailure(model, "kept writing past its limit, and was stopped.");
    }
    if (answer.finish?.reason === "content-filter") throw modelFailure(model, "declined to answer that.");
    if (!answer.finish || answer.finish.reason === "error") throw new Error("The stream ended early");
  } catch (error) {
    const reason = call.signal.aborted ? call.signal.reason : error;
    call.abort();
    throw reason;
  } finally {
    clearTimeout(silence);
    signal.removeEventListener("abort", stop);
  }
}
