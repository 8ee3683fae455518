import type { Level } from "../../access/levels.ts";
import { highest } from "../../access/levels.ts";
import type { Context } from "../../platform/context.ts";
import { listedWindow } from "./catalog.ts";
import { modelSetup, type Provider, splitRef } from "./providers.ts";

export interface Model {
  /** `provider/model`. */
  ref: string;
  name: string;
  provider: Provider;
  /** Its window, which holds the prompt and the answer. */
  contextTokens: number;
  outputTokens: number;
  seesImages: boolean;
}

export type Choice = { kind: "model"; model: Model } | { kind: "builtin" } | { kind: "none" };

export async function modelAt(provider: Provider, name: string): Promise<Model> {
  const ownServer = provider.kind === "openai-compatible";
  const contextTokens =
    provider.contextTokens ?? (await listedWindow(provider, name)) ?? (ownServer ? 32_768 : 128_000);
  return {
    ref: `${provider.id}/${name}`,
    name,
    provider,
    contextTokens,
    outputTokens: Math.min(ownServer ? 8192 : 16_384, Math.floor(contextTokens / 8)),
    seesImages: provider.seesImages ?? !ownServer,
  };
}

/**
 * The agent's own model if its provider may process `level`, else the workspace's for that level. Given the levels of
 * all of a turn's sources, the highest picks the model, and its provider must be allowed each of them.
 */
export async function chooseModel(
  ctx: Context,
  agentModel: string | null | undefined,
  level: Level | readonly Level[] | Promise<readonly Level[]>,
): Promise<Choice> {
  const [given, { providers, models }] = await Promise.all([level, modelSetup(ctx)]);
  const levels = [given].flat();
  const providerOf = (ref?: string | null) => providers.find(({ id }) => ref?.startsWith(`${id}/`));

  for (const ref of [agentModel ?? models.default, models[highest(levels)], models.default]) {
    const provider = providerOf(ref);
    if (ref && provider && levels.every((each) => provider.levels.includes(each)))
      return { kind: "model", model: await modelAt(provider, splitRef(ref).name) };
  }
  return { kind: [agentModel, ...Object.values(models)].some(providerOf) ? "none" : "builtin" };
}
