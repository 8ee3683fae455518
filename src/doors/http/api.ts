import type { HttpBindings } from "@hono/node-server";
import { Hono, type Context as HonoContext } from "hono";
import { admit } from "../../access/callers.ts";
import { type AnyOperation, operationsOf, perform } from "../../access/operation.ts";
import { type Context, perContext } from "../../platform/context.ts";
import { EarshotError, forbidden, NotFound } from "../../platform/errors.ts";
import { limitBody, readBody } from "./body.ts";
import { addressOf, callerOf, countCall, fromOurPages, holdOpen } from "./caller.ts";
import { failureOf } from "./failure.ts";
import { metricsResponse, timeCall } from "./metrics.ts";
import { openApiOf } from "./openapi.ts";
import { pages } from "./pages.ts";

type Env = { Bindings: HttpBindings | undefined };

const HELD_BACK_MS = 1;

const json = (body: string, status = 200) =>
  new Response(body, {
    status,
    headers: { "content-type": "application/json", "cache-control": "no-store", "x-content-type-options": "nosniff" },
  });

const openApiText = perContext((ctx) => JSON.stringify(openApiOf(ctx.all("operations"), ctx.config.url)));

export function httpApp(ctx: Context): Hono<Env> {
  const app = new Hono<Env>();
  const identify = (c: HonoContext) => callerOf(ctx, (name) => c.req.header(name));
  const from = (c: HonoContext<Env>) =>
    addressOf(ctx, (name) => c.req.header(name), c.env?.incoming.socket.remoteAddress);
  const fail = (error: unknown) => {
    const { body, status } = failureOf(ctx, error);
    return json(body, status);
  };

  app.get("/healthz", () => json('{"ok":true}'));
  app.get("/readyz", async () => {
    if (ctx.closing.aborted) throw new EarshotError("unavailable", "This node is shutting down.");
    await ctx.db.selectFrom("migrations").select("name").limit(1).execute();
    return json('{"ok":true}');
  });
  app.get("/metrics", async (c) => {
    admit(await identify(c), "admin");
    return metricsResponse(ctx);
  });
  app.get("/api/v1/openapi.json", () => json(openApiText(ctx)));

  app.post("/api/v1/:name", async (c) => {
    const operation = operationsOf(ctx).get(c.req.param("name"));
    if (!operation)
      throw new EarshotError("unknown_operation", "There is no such operation. /api/v1/openapi.json lists them.", 404);
    const since = performance.now();
    const response = await call(c, operation).catch(fail);
    timeCall(ctx, operation.name, response.status, since);
    return response;
  });

  async function call(c: HonoContext<Env>, operation: AnyOperation) {
    let caller = await identify(c);
    const identifiedAt = performance.now();
    await countCall(ctx, caller, from(c));
    admit(caller, operation.who); // before the body is read, so that a stranger costs no memory
    const body = await readBody(c, operation.multipart);
    // Holding a body back must not keep a revoked credential alive.
    if (performance.now() - identifiedAt > HELD_BACK_MS) caller = await identify(c);
    const cookies: string[] = [];
    const browser = () => {
      if (!fromOurPages(ctx, (name) => c.req.header(name))) throw forbidden("Another site cannot sign you in or out.");
      return { headers: c.req.raw.headers, address: from(c), setCookie: (cookie: string) => cookies.push(cookie) };
    };
    const run = async () => perform(ctx, operation, caller, body, () => c.req.raw.signal, browser);
    const release = holdOpen(ctx, caller, from(c));
    const result = await run().finally(release);
    const response = json(JSON.stringify({ ok: true, result }));
    for (const cookie of cookies) response.headers.append("set-cookie", cookie);
    return response;
  }

  for (const { method, path, bodyLimit, counted, handle } of ctx.all("routes")) {
    app.on(method, path, async (c) => {
      if (counted) await countCall(ctx, await identify(c), from(c));
      await limitBody(c, bodyLimit);
      return handle(ctx, c.req.raw, { params: c.req.param(), address: from(c), caller: () => identify(c) });
    });
  }

  return app
    .route("/", pages())
    .onError(fail)
    .notFound(() => fail(new NotFound()));
}
