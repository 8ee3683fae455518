import { describe, expect, test, vi } from "vitest";
import { HELLO, halfAnswer, refusal, withModel } from "../../../test/support/calls.ts";
import { loopback, sendJson } from "../../../test/support/connection.ts";
import { scriptedModel } from "../../../test/support/model.ts";
import { providerStandIn, STREAMS } from "../../../test/support/providers.ts";
import { usageOf } from "../budgets/usage.ts";
import { modelAt } from "./choose.ts";

const SEARCH = {
  type: "function",
  name: "search",
  inputSchema: { type: "object", properties: { query: { type: "string" } } },
};

describe.each([
  { kind: "anthropic", name: "claude-sonnet-4-5", header: "x-api-key", usd: 0.054 },
  { kind: "openai", name: "gpt-5", header: "authorization", usd: 0.00875 },
  { kind: "google", name: "gemini-2.5-pro", header: "x-goog-api-key", usd: 0.00825 },
  { kind: "openai-compatible", name: "any", header: "authorization", usd: 0 },
])("$kind", ({ kind, name, header, usd }) => {
  async function provider(events, key?) {
    const { url, requests } = await providerStandIn(events);
    const file = { providers: [{ id: "p", kind, baseUrl: url, key }], models: { default: `p/${name}` } };
    return { requests, ...(await withModel(file)) };
  }

  test("streams text and a tool call, is charged at list prices, and gets its signature back", async () => {
    const { ctx, call, requests } = await provider(STREAMS[kind], "the-key");
    const seen = [];
    const first = await call({ tools: [SEARCH], onText: (text) => seen.push(text) });
    expect(seen).toEqual(["Let me ", "Let me look."]);
    const { toolCallId, input } = first.content.at(-1);
    expect(input).toEqual({ query: "refunds" });
    expect(requests[0].headers[header]).toContain("the-key");
    expect(await usageOf(ctx, "task-1")).toMatchObject({ calls: 1, outputTokens: 500, usd, estimatedCalls: 0 });

    const result = { type: "tool-result", toolCallId, toolName: "search", output: { type: "text", value: "30 days" } };
    const stored = JSON.parse(JSON.stringify(first.content));
    const second = await call({
      tools: [SEARCH],
      prompt: [...HELLO, { role: "assistant", content: stored }, { role: "tool", content: [result] }],
    });
    expect(JSON.stringify(requests[1].body)).toMatch(/"SIGNED".*Let me look|Let me look.*"SIGNED"/);
    expect(JSON.stringify(requests[1].body)).toContain("30 days");
    expect(second.content.at(-1).toolCallId).not.toBe(toolCallId);
    if (kind === "openai") expect(requests.map(({ body }) => body.store)).toEqual([false, false]);
    if (kind === "openai") expect(requests[0].body.tools).toMatchObject([{ name: "search", strict: false }]);
  });

  test("gets a call that an open model made under an id that it takes", async () => {
    const { call, requests } = await provider(STREAMS[kind]);
    const made = { toolCallId: "functions.search:0", toolName: "search" };
    const asked = { role: "assistant", content: [{ type: "tool-call", ...made, input: {} }] };
    const answered = {
      role: "tool",
      content: [{ type: "tool-result", ...made, output: { type: "text", value: "30" } }],
    };
    await call({ tools: [SEARCH], prompt: [...HELLO, asked, answered] });
    const sent = JSON.stringify(requests[0].body);
    expect(sent.includes("search:0")).toBe(kind === "openai-compatible");
    if (kind === "anthropic") expect(sent).toMatch(/"id":"(call_\w+)".*"tool_use_id":"\1"/);
  });

  test("a stream that ends early is a failure, not a short answer", async () => {
    const { ctx, call } = await provider(STREAMS[kind].slice(0, kind === "anthropic" ? 8 : kind === "openai" ? 6 : 2));
    await expect(call()).rejects.toThrow("broke off");
    expect(await usageOf(ctx, "task-1")).toMatchObject({ calls: 1, estimatedCalls: 1 });
  });

  test("takes no key from the vendors' own variables", async () => {
    for (const name of ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"])
      vi.stubEnv(name, "lying-around");
    const { call, requests } = await provider(STREAMS[kind]);
    await call().finally(vi.unstubAllEnvs);
    expect(JSON.stringify(requests)).toContain("Hello");
    expect(JSON.stringify(requests)).not.toContain("lying-around");
  });
});

test("arguments that are not a JSON object are marked, and the other calls stand", async () => {
  const { model, call } = await withModel();
  model.callsAll(["search", { query: "a" }], ["search", "{oops"], ["search", "[1]"], ["search", ""]);
  const { content, malformed } = await call();
  expect(content.map(({ input }) => input)).toEqual([{ query: "a" }, {}, {}, {}]);
  expect(malformed).toEqual(["call_2", "call_3"]);
});

test("a busy provider is asked again, no sooner than it said", async () => {
  const { ctx, model, call } = await withModel();
  const times = [];
  const timed = (step) => (request, response) => {
    times.push(performance.now());
    return step(request, response);
  };
  model
    .does(refusal(529, { "retry-after": "0" }))
    .does(timed(refusal(429, { "retry-after": "1" })))
    .does(timed(() => ({ text: "Here." })));
  expect((await call()).content).toEqual([{ type: "text", text: "Here." }]);
  expect(times[1] - times[0]).toBeGreaterThan(990);
  expect(await usageOf(ctx, "task-1")).toMatchObject({ calls: 1 });
});

test.each([
  [401, "Incorrect key sk-very-secret", "refused the key", 1],
  [404, "No such model", "was not found", 1],
  [400, "Exceeds the context length: Hello", "cannot take this much text", 1],
  [400, "Hello is invalid", "refused the request (HTTP 400)", 1],
  [429, "You exceeded your current quota", "out of credit", 1],
  [429, "Rate limit reached. Add a payment method under billing", "more requests than", 3],
  [400, "Input tokens exceed the configured limit", "cannot take this much text", 1],
  [500, "Oops", "failed at its provider (HTTP 500)", 3],
])(
  "HTTP %i (%s) is told in plain words that quote nothing, and costs nothing",
  async (status, said, told, attempts) => {
    const { ctx, model, call } = await withModel();
    model.always(refusal(status, { "retry-after": "0" }, said));
    const { message } = await call().catch((error) => error);
    expect(message).toContain(told);
    expect(message).not.toMatch(/sk-very|Hello/);
    expect(model.requests).toHaveLength(attempts);
    expect(await usageOf(ctx, "task-1")).toMatchObject({ calls: 0 });
  },
);

test("Gemini's limit by the minute is waited out for as long as its error says", async () => {
  const times = [];
  const { origin } = await loopback((_request, response) => {
    const details = [
      { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: times.length ? "3600s" : "1s" },
    ];
    const message = "You exceeded your current quota, please check your plan and billing details.";
    times.push(performance.now());
    sendJson(response, { error: { code: 429, status: "RESOURCE_EXHAUSTED", message, details } }, 429);
  });
  const { call } = await withModel({
    providers: [{ id: "p", kind: "google", baseUrl: origin }],
    models: { default: "p/any" },
  });
  await expect(call()).rejects.toThrow("more requests than");
  expect(times).toHaveLength(2);
  expect(times[1] - times[0]).toBeGreaterThan(990);
});

test("a prompt for GPT-5 keeps within its limit on input, which is less than its listed window", async () => {
  const { contextTokens } = await modelAt({ id: "p", kind: "openai" }, "gpt-5");
  expect(contextTokens).toBe(272_000);
});

test("a wait of an hour is a failure at once", async () => {
  const { model, call } = await withModel();
  model.always(refusal(429, { "retry-after": "3600" }));
  await expect(call()).rejects.toThrow("more requests than its provider allows");
  expect(model.requests).toHaveLength(1);
});

test("a provider that is down fails, and costs nothing", async () => {
  const { ctx, founder, call } = await withModel();
  const gone = await withModel();
  await gone.stop();
  await founder.call("providers.save", { id: "local", kind: "openai-compatible", baseUrl: gone.url });
  await expect(call()).rejects.toThrow("could not be reached");
  expect(await usageOf(ctx, "task-1")).toMatchObject({ calls: 0 });
});

test("silence ends the call, before the answer or within it", async () => {
  const { model, call } = await withModel();
  model.always(() => {});
  await expect(call({ patienceMs: 100 })).rejects.toThrow("was silent");
  model.always(halfAnswer(() => {}));
  await expect(call({ patienceMs: 100 })).rejects.toThrow("was silent");
});

test("a server that ignores the output cap is stopped", async () => {
  const { model, call } = await withModel();
  model.does(() => ({ chunks: Array(200).fill("x".repeat(1000)) }));
  await expect(call()).rejects.toThrow("kept writing");
});

test("a redirect is not followed, so the key and the prompt stay with the approved address", async () => {
  const [{ model, call }, elsewhere] = [await withModel(), await scriptedModel()];
  model.always(refusal(307, { location: `${elsewhere.url}/chat/completions` }));
  await expect(call()).rejects.toThrow("HTTP 307");
  expect(elsewhere.requests).toEqual([]);
});

test("half an emoji, left by a cut, is not sent on", async () => {
  const { model, call } = await withModel();
  await call({ prompt: [{ role: "user", content: [{ type: "text", text: `${"😀😀".slice(0, 3)} \\ud83d` }] }] });
  expect(model.requests[0].messages[0].content).toBe("😀\ufffd \\ud83d");
});

test("a provider that sends one endless line is stopped", async () => {
  const { model, call } = await withModel();
  model.does((_request, response) => void response.writeHead(200).write(`data: ${"x".repeat(33 * 2 ** 20)}`));
  await expect(call()).rejects.toThrow("over 32 MiB");
});

test("an error inside a stream is understood too", async () => {
  const { model, call } = await withModel();
  const error = { message: "This exceeds the context window" };
  model.always((_request, response) => void response.writeHead(200).end(`data: ${JSON.stringify({ error })}\n\n`));
  await expect(call()).rejects.toThrow("cannot take this much text");
});
