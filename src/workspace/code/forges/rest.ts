import { type Context, perContext } from "../../../platform/context.ts";
import { EarshotError } from "../../../platform/errors.ts";
import { sha256 } from "../../../platform/ids.ts";
import { outgoingFetch } from "../../../platform/outgoing.ts";
import { keptAnswers } from "./kept-answers.ts";

const TIMEOUT_MS = 30_000;
const MOST_PAGES = 200;
const PAGE_SIZE = 100;

/** The name of the stored credential of a forge, or of a plain git remote. */
export const credentialOf = (id: string) => `code:${id}`;
export const basicAuth = (userAndPassword: string) => `Basic ${Buffer.from(userAndPassword).toString("base64")}`;

/** The forge answered, and said no. So whatever was asked of it did not happen. */
export class Refused extends EarshotError {
  readonly answer: number;

  constructor(answer: number, message: string) {
    super("forge_refused", message, 424);
    this.answer = answer;
  }
}

/** For `.catch`, where a 404 only means that there is no such thing. */
export function absent(error: unknown): undefined {
  if (!(error instanceof Refused && error.answer === 404)) throw error;
}

/** Until when the forge has asked each token to wait. */
const pauses = perContext(() => new Map<string, number>());

function pauseAskedBy({ status, headers }: Response, message: string): number | undefined {
  if (status !== 403 && status !== 429) return;
  if (headers.has("retry-after")) return Date.now() + Number(headers.get("retry-after")) * 1000;
  if (headers.get("x-ratelimit-remaining") === "0") return Number(headers.get("x-ratelimit-reset")) * 1000;
  if (status === 429 || /rate limit/i.test(message)) return Date.now() + 60_000;
}

const hasNextPage = (headers: Headers) => headers.get("link")?.includes('rel="next"');

function jsonIn(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** GitHub's message may be only "Validation Failed", with the cause in a list beside it. */
function reasonIn(data: { message?: string; errors?: unknown } | undefined, { statusText }: Response) {
  const causes = Array.isArray(data?.errors) ? data.errors.flatMap((each) => each?.message ?? []) : [];
  return [data?.message ?? statusText, ...causes].join(": ").slice(0, 300);
}

/** The REST dialect that GitHub and Gitea share. Nothing is retried here: a sync comes again, and a write must not. */
export function restApi(ctx: Context, base: string, token: () => Promise<string>, ownHeaders = {}) {
  async function request(method: string, path: string, body?: object) {
    const bearer = await token();
    const caller = sha256(base + bearer);
    const wait = (pauses(ctx).get(caller) ?? 0) - Date.now();
    if (wait > 0) throw new Refused(429, `The forge's rate limit is used up for another ${Math.ceil(wait / 1000)} s.`);
    const url = base + path;
    const kept = method === "GET" ? keptAnswers(ctx).get(url) : undefined;
    const response = await outgoingFetch(ctx, "trusted")(url, {
      method,
      body: body && JSON.stringify(body),
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      headers: {
        ...ownHeaders,
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...(kept && { "if-none-match": kept.etag }),
        accept: "application/json",
        "content-type": "application/json",
        "user-agent": "Earshot",
      },
    });
    const [{ headers }, text] = [response, await response.text()];
    if (kept && response.status === 304) return { data: JSON.parse(kept.text), headers: kept.headers };
    const data = jsonIn(text);
    if (response.ok) {
      // Read as nothing, it would say that a branch is not protected.
      if (method === "GET" && data === undefined)
        throw new Refused(502, "The forge's answer is not JSON. Is its address right?");
      // A full last page looks the same once another follows it. An address with a time in it is asked only once.
      const lasts = !path.includes("since=") && (data?.length !== PAGE_SIZE || hasNextPage(headers));
      if (method === "GET" && lasts) keptAnswers(ctx).keep(url, text, headers);
      return { data, headers };
    }

    const isMove = response.status < 400;
    const message = isMove ? "It has been renamed or moved, and a redirect is not followed." : reasonIn(data, response);
    const until = pauseAskedBy(response, message);
    if (until) pauses(ctx).set(caller, until);
    const said = `The forge answered ${response.status}: ${message}`;
    throw response.status < 500 ? new Refused(response.status, said) : new Error(said);
  }

  return {
    get: async <Data>(path: string): Promise<Data> => (await request("GET", path)).data,
    send: async <Data>(method: string, path: string, body: object): Promise<Data> =>
      (await request(method, path, body)).data,

    /** Every page, or those up to the one where `enough` says so. A list is never silently cut short. */
    async all<Item>(path: string, enough?: (items: Item[]) => boolean): Promise<Item[]> {
      const items: Item[] = [];
      for (let page = 1; page <= MOST_PAGES; page++) {
        const query = `${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}&limit=50&page=${page}`;
        const { data, headers } = await request("GET", path + query);
        if (!Array.isArray(data)) throw new Refused(502, "The forge's answer is not a list. Is its address right?");
        items.push(...data);
        const more = hasNextPage(headers) || items.length < Number(headers.get("x-total-count"));
        if (!more || !data.length || enough?.(items)) return items;
      }
      throw new Refused(502, `The forge's list ${path} has over ${MOST_PAGES} pages.`);
    },
  };
}

export type RestApi = ReturnType<typeof restApi>;
