import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import type { Dispatcher } from "undici";
import { type Context, perContext } from "./context.ts";
import { EarshotError, forbidden } from "./errors.ts";

/** Whose address it is. Only one that the operator or an owner gave may reach a private network. */
export type Trust = "trusted" | "untrusted";

const clients = perContext(async (ctx) => {
  const [undici, { default: ipaddr }] = await Promise.all([import("undici"), import("ipaddr.js")]);
  const refusal = (host: string, addresses: string[]) =>
    addresses.some((address) => ipaddr.process(address).range() !== "unicast") && !ctx.config.allowHosts.includes(host)
      ? forbidden(`${host} is a private address. The operator can allow it with EARSHOT_ALLOW_HOSTS.`)
      : null;

  // The check is made on the address that is dialled, so a redirect or a second DNS answer cannot dodge it.
  const guardedLookup: LookupFunction = (host, options, callback) =>
    lookup(host, options, (error, found, family) => {
      if (error) return callback(error, found, family);
      callback(refusal(host, typeof found === "string" ? [found] : found.map(({ address }) => address)), found, family);
    });
  // Over HTTP/2, everyone's calls to one host would share a connection, and all fail with it.
  const dial = undici.buildConnector({ lookup: guardedLookup, allowH2: false });

  const dispatchers: Record<Trust, Dispatcher> = {
    trusted: new undici.Agent({ allowH2: false }),
    untrusted: new undici.Agent({
      connect(options, callback) {
        const refused = isIP(options.hostname) ? refusal(options.hostname, [options.hostname]) : null;
        if (refused) callback(refused, null);
        else dial(options, callback);
      },
    }),
  };
  ctx.closing.addEventListener("abort", () => {
    for (const dispatcher of Object.values(dispatchers)) void dispatcher.destroy();
  });
  return { fetch: undici.fetch as unknown as typeof fetch, request: undici.request, dispatchers };
});

function clientsOutsideTransactions(ctx: Context) {
  if (ctx.db.inTransaction) throw new Error("A network call inside a transaction would hold up every writer");
  return clients(ctx);
}

/** The `fetch` for every request that leaves the server. Give each call a timeout, and cap what you read. */
export function outgoingFetch(ctx: Context, trust: Trust): typeof fetch {
  return async (input, init) => {
    const { fetch, dispatchers } = await clientsOutsideTransactions(ctx);
    try {
      return await fetch(input, { ...init, dispatcher: dispatchers[trust] } as RequestInit);
    } catch (error) {
      throw error instanceof Error && error.cause instanceof EarshotError ? error.cause : error;
    }
  };
}

/** The same guard, for a hot path: one plain request, with no redirects and a Node stream as its body. */
export async function outgoingRequest(
  ctx: Context,
  trust: Trust,
  url: string,
  options: Omit<Dispatcher.RequestOptions, "origin" | "path">,
) {
  const { request, dispatchers } = await clientsOutsideTransactions(ctx);
  return request(url, { ...options, dispatcher: dispatchers[trust] });
}

/** A response's body. `needSize` throws once it has grown too large. */
export async function cappedBody({ body }: Response, needSize: (bytes: number) => void): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    needSize(bytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Whether this error of the network means that the request was never sent. */
export const neverConnected = (error: unknown) =>
  /REFUSED|UNREACH|ENOTFOUND|EAI_AGAIN|CONNECT_TIMEOUT|CERT|TLS|SSL/.test(String(Object(error).code));
