import type { LanguageModelV4, SharedV4ProviderOptions } from "@ai-sdk/provider";
import { type Context, perContext } from "../../platform/context.ts";
import { readSecret } from "../../platform/secrets.ts";
import type { Model } from "./choose.ts";
import { keyName, type Provider, type ProviderKind } from "./providers.ts";
import { providerFetch } from "./transport.ts";

// The key and the address are always given, since these packages would otherwise look for them in the environment.
type Settings = { baseURL: string; apiKey: string; fetch: typeof fetch };

const CLIENTS: Record<ProviderKind, (name: string, settings: Settings) => Promise<LanguageModelV4>> = {
  anthropic: async (name, settings) => (await import("@ai-sdk/anthropic")).createAnthropic(settings)(name),
  openai: async (name, settings) => (await import("@ai-sdk/openai")).createOpenAI(settings).responses(name),
  google: async (name, settings) => (await import("@ai-sdk/google")).createGoogle(settings)(name),
  // The package files a Gemini signature under this name, and sends back only what it finds under "google".
  "openai-compatible": async (name, settings) =>
    (await import("@ai-sdk/openai-compatible")).createOpenAICompatible({
      ...settings,
      name: "google",
      includeUsage: true,
    })(name),
};

export const PROVIDER_OPTIONS: Partial<Record<ProviderKind, SharedV4ProviderOptions>> = {
  anthropic: { anthropic: { cacheControl: { type: "ephemeral" } } },
  openai: { openai: { store: false } },
};

export async function keyOf(ctx: Context, provider: Provider): Promise<string> {
  if (!provider.hasKey) return "";
  return (provider.source === "env" ? ctx.config.firstModel?.key : await readSecret(ctx, keyName(provider))) ?? "";
}

const made = perContext(() => new Map<string, { settings: string; client: Promise<LanguageModelV4> }>());

/** Kept between calls, since making one compiles its schemas. */
export function clientOf(ctx: Context, { ref, name, provider }: Model, apiKey: string): Promise<LanguageModelV4> {
  const settings = [provider.kind, provider.baseUrl, provider.trust, apiKey].join(" ");
  const kept = made(ctx).get(ref);
  if (kept?.settings === settings) return kept.client;

  const fetch = providerFetch(ctx, provider.trust);
  const client = CLIENTS[provider.kind](name, { baseURL: provider.baseUrl, apiKey, fetch });
  made(ctx).set(ref, { settings, client });
  return client;
}
