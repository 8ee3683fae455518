import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { audit } from "../../access/audit/log.ts";
import type { Route } from "../../access/operation.ts";
import { CONVERSATION_KINDS, type Place } from "../../access/places.ts";
import type { Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { NotFound } from "../../platform/errors.ts";
import { iso } from "../../platform/shapes.ts";
import { accessDoc } from "../docs/docs.ts";
import { downloadHeaders, scopeOfDownloader } from "../files/download.ts";
import { filesAt, presentFile } from "../files/files.ts";
import { readHistory } from "../messages/history.ts";
import type { StoredMessage } from "../messages/message.ts";
import { presentMessages } from "../messages/present.ts";
import { workspaceName } from "../setup/create.ts";
import { countAttempt } from "../sign-in/attempts.ts";

const PAGE = 200;
const MOST_EXPORTS = 5;

/** Asked again for each page, since an export may outlast its caller's access or their session. */
type ScopeNow = () => Promise<Scope>;

async function* messagesIn(
  ctx: Context,
  scopeNow: ScopeNow,
  place: Place,
  head?: StoredMessage,
): AsyncGenerator<object[]> {
  for (let after = 0, more = true; more;) {
    const scope = await scopeNow();
    await scope.access(place.id);
    const page = await readHistory(ctx, place, { head, after, limit: PAGE });
    yield (await presentMessages(ctx, scope, page.messages)).map((message) => ({ type: "message", ...message }));
    for (const message of page.messages) if (message.replies) yield* messagesIn(ctx, scopeNow, place, message);
    [after, more] = [page.messages.at(-1)?.position ?? 0, page.more];
  }
}

async function* contentOf(ctx: Context, scopeNow: ScopeNow, id: string): AsyncGenerator<object[]> {
  const scope = await scopeNow();
  const place = await scope.access(id);
  const { kind, name, level, archived } = place;
  const parent = place.parent && (await scope.covers([place.parent])).size ? place.parent : null;
  if (kind === "doc") {
    const { text, version, updatedAt } = await accessDoc(ctx, scope, id);
    yield [{ type: "doc", id, parent, title: name, level, version, updatedAt: iso(updatedAt), text }];
  } else if (kind === "file") {
    const url = `${ctx.config.url}/api/v1/files/${id}`;
    yield (await filesAt(ctx, [place])).map((file) => ({ type: "file", parent, url, ...presentFile(file) }));
  } else if (kind === "space") yield [{ type: "space", id, name, level, archived }];
  else {
    yield [{ type: "conversation", id, kind, name, level, archived }];
    yield* messagesIn(ctx, scopeNow, place);
  }
}

async function* recordsOf(ctx: Context, scopeNow: ScopeNow, roots: readonly Place[]): AsyncGenerator<object[]> {
  yield [{ type: "export", workspace: await workspaceName.get(ctx), at: iso(Date.now()) }];
  const ids = new Set(roots.map(({ id }) => id));
  for (const id of ids) {
    try {
      yield* contentOf(ctx, scopeNow, id);
    } catch (error) {
      if (!(error instanceof NotFound)) throw error; // deleted, or no longer theirs to read
    }
    for (const inner of await (await scopeNow()).inside(id))
      if (inner.kind === "doc" || inner.kind === "file") ids.add(inner.id);
  }
  yield [{ type: "end" }];
}

/** Everything that the caller can read, as JSON lines. No role adds to it. */
export const exportWorkspace: Route = {
  method: "GET",
  path: "/api/v1/export",
  counted: true,
  async handle(ctx, _request, call) {
    const scopeNow = () => scopeOfDownloader(ctx, call);
    const scope = await scopeNow();
    await countAttempt(ctx, [[`export by ${scope.person}`, MOST_EXPORTS]], "You have started too many exports.");
    const roots = await scope.list([...CONVERSATION_KINDS, "space", "doc", "file"]);
    await audit(ctx, {
      action: "workspace.exported",
      by: scope.person,
      asker: scope.person,
      read: roots.map(({ id }) => id),
    });

    async function* lines() {
      for await (const records of recordsOf(ctx, scopeNow, roots)) {
        yield records.map((record) => `${JSON.stringify(record)}\n`).join("");
        await setImmediate();
      }
    }
    const body = Readable.toWeb(Readable.from(lines(), { objectMode: false }));
    return new Response(body as ReadableStream, {
      headers: downloadHeaders(`earshot-${iso(Date.now()).slice(0, 10)}.jsonl`),
    });
  },
};
