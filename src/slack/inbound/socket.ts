import { setTimeout } from "node:timers/promises";
import type { SocketModeClient } from "@slack/socket-mode";
import { type Context, perContext } from "../../platform/context.ts";
import { readSecret } from "../../platform/secrets.ts";
import { clientOptions, silent } from "../api.ts";
import { noteFault } from "../faults.ts";
import { installation, SECRETS } from "../installation.ts";
import { syncSoon } from "../mirror/sync.ts";
import { accept } from "./receive.ts";

/** How soon a server hears that another one has changed the connection. */
const CHECK_MS = 10_000;
const LONGEST_BACKOFF_MS = 60_000;
/** Slack retries what it could not deliver. After a longer gap than this, history is read too. */
const SHORT_GAP_MS = 30_000;

const state = perContext((): { token?: string; stop?: AbortController; open: boolean } => ({ open: false }));

export const socketIsOpen = (ctx: Context) => state(ctx).open;

async function openSocket(ctx: Context, appToken: string): Promise<SocketModeClient> {
  const { SocketModeClient } = await import("@slack/socket-mode");
  // Its own reconnection throws where nothing can catch it, which would end the process when the network is down.
  const options = { appToken, autoReconnectEnabled: false, logger: silent, clientOptions: clientOptions(ctx) };
  return new SocketModeClient(options).on("slack_event", ({ ack, body }) =>
    // Only what is stored is acknowledged, so Slack sends the rest again.
    accept(ctx, body)
      .then(() => ack())
      .catch((error) => ctx.closing.aborted || ctx.log.warn({ error }, "a Slack event was not acknowledged")),
  );
}

async function stayConnected(ctx: Context, token: string, signal: AbortSignal) {
  let lostAt = Date.now();
  for (let failures = 0; !signal.aborted;) {
    const socket = await openSocket(ctx, token);
    const close = () => void socket.disconnect();
    const closed = new Promise((resolve) => socket.once("disconnected", resolve));
    signal.throwIfAborted();
    signal.addEventListener("abort", close);
    try {
      await socket.start();
      state(ctx).open = true;
      if (Date.now() - lostAt > SHORT_GAP_MS) await syncSoon(ctx);
      const openedAt = Date.now();
      await closed;
      lostAt = Date.now();
      failures = lostAt - openedAt > LONGEST_BACKOFF_MS ? 0 : failures + 1;
    } catch (error) {
      failures++;
      close();
      if (!signal.aborted) await noteFault(ctx, error).catch(() => {});
    }
    signal.removeEventListener("abort", close);
    signal.throwIfAborted();
    state(ctx).open = false;
    await setTimeout(Math.min(125 * 2 ** failures, LONGEST_BACKOFF_MS), undefined, { signal });
  }
}

/** Opens or closes this server's socket, to match what is stored. */
export async function followInstallation(ctx: Context) {
  const wanted = (await installation.get(ctx))?.transport === "socket";
  const token = wanted ? await readSecret(ctx, SECRETS.appToken) : undefined;
  const now = state(ctx);
  if (token === now.token || ctx.closing.aborted) return;
  now.stop?.abort();
  const stop = new AbortController();
  Object.assign(now, { token, stop, open: false });
  if (!token) return;
  stayConnected(ctx, token, stop.signal).catch((error) => {
    if (stop.signal.aborted) return;
    ctx.log.error({ error }, "the Slack socket stopped");
    now.token = undefined; // the next check starts it again
  });
}

export async function startListening(ctx: Context) {
  const check = () =>
    followInstallation(ctx).catch((error) => ctx.log.error({ error }, "could not read Slack's settings"));
  const timer = setInterval(check, CHECK_MS).unref();
  ctx.closing.addEventListener("abort", () => {
    clearInterval(timer);
    state(ctx).stop?.abort();
  });
  await check();
  if (await installation.get(ctx)) await syncSoon(ctx);
}
