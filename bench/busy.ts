import { setTimeout as sleep } from "node:timers/promises";
import { sql } from "kysely";
import { placeChangedBy } from "../src/access/audit/entries.ts";
import { fileAudit } from "../src/access/audit/filing.ts";
import { linkAfter } from "../src/access/audit/log.ts";
import { changeGrants } from "../src/access/grants.ts";
import { saveSources } from "../src/access/sources.ts";
import { rowsOf } from "../src/platform/database/prepared.ts";
import { newId } from "../src/platform/ids.ts";
import { importMessages } from "../src/workspace/messages/import.ts";
import { postMessage } from "../src/workspace/messages/post.ts";
import { createRequest } from "../src/workspace/requests/requests.ts";
import { mcpStandIn, outsideTool } from "../test/support/connection.ts";
import { language, seeded } from "../test/support/language.ts";
import { VOCABULARY } from "./large-content.ts";
import { largeRepository, repository } from "./repository.ts";

const [REPLIES, ANSWERS, SOURCES, TOOLS, ENTRIES, REQUESTS, MENTIONS] = [10_000, 200, 40, 500, 200_000, 1000, 2000];
const TALKERS = 200;
const YEAR_MS = 365 * 86_400_000;

export const words = language(3, VOCABULARY);
const random = seeded(3);
const any = (list) => list[Math.floor(random() * list.length)];
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

async function knownIn({ db }) {
  const principals = await db.selectFrom("principals").selectAll().where("suspended", "=", 0).execute();
  const places = await db.selectFrom("places").select(["id", "kind", "name", "parent"]).execute();
  const who = (handle) => principals.find((each) => each.handle === handle);
  const idOf = (name) => places.find((each) => each.name === name).id;
  const idsOf = (test) => places.filter(test).map(({ id }) => id);
  const open = idsOf(({ name }) => /^space\d*[0156]$/.test(name));
  return {
    ...{ who, idOf },
    people: principals.filter(({ handle }) => handle.startsWith("person")),
    agents: principals.filter(({ kind }) => kind === "agent"),
    channels: idsOf(({ kind }) => kind === "public"),
    docs: idsOf(({ kind, parent }) => kind === "doc" && open.includes(parent)),
  };
}

/** Most are the three entries of a turn. Every hundredth is a change of grants. */
function auditEntry(n, { people, agents, channels, docs }) {
  const at = Date.now() - Math.floor(YEAR_MS * (1 - n / ENTRIES));
  const place = any(channels);
  if (n % 100 === 0) {
    const detail = { origin: "here", granted: [{ handle: any(people).handle, role: "write" }], removed: [] };
    return { at, action: "grants.changed", by: any(people).id, place, detail };
  }
  return {
    ...{ at, action: ["turn.started", "tool.search", "tool.read_doc"][n % 3], turn: `turn_${Math.floor(n / 3)}` },
    ...{ agent: any(agents).id, asker: any(people).id, place, audience: times(8, () => any(people).handle) },
    ...{ read: times(4, () => any(docs)), withheld: n % 50 === 1 ? [any(channels)] : [] },
  };
}

/** A thousand at once, since `audit` would take minutes on PostgreSQL. */
export async function fillAudit(ctx) {
  const [{ db }, known] = [ctx, await knownIn(ctx)];
  for (let from = 0; from < ENTRIES; from += 1000)
    await db.atomically(async () => {
      let link = await db.selectFrom("audit_head").selectAll().executeTakeFirstOrThrow();
      const rows = times(1000, (n) => {
        const { turn = null, asker = null, ...rest } = auditEntry(from + n, known);
        const entry = JSON.stringify({ ...rest, ...(turn && { turn, asker }) });
        link = linkAfter(link, { turn, asker, entry });
        return [link.seq, turn, asker, entry, link.hash, placeChangedBy(rest) ?? null];
      });
      await sql`
        insert into audit (seq, turn, asker, entry, hash, changed)
        select cast(value ->> 0 as bigint), value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5
        from ${rowsOf(db, sql`${JSON.stringify(rows)}`)}`.execute(db);
      await db.updateTable("audit_head").set(link).execute();
    });
  await fileAudit.run(ctx, null, { signal: ctx.closing });
}

async function fill(ctx) {
  const { db } = ctx;
  const known = await knownIn(ctx);
  const { who, idOf } = known;
  const each = async (count, work) => {
    for (let from = 0; from < count; from += 200)
      await db.atomically(async () => {
        for (let n = from; n < Math.min(count, from + 200); n++) await work(n);
      });
  };

  const add = [{ principal: who("person1").id, role: "write" }];
  await each(known.channels.length, (n) => changeGrants(ctx, known.channels[n], { add, by: null }));

  const thread = newId("message");
  const said = times(REPLIES + 1, (n) => ({
    ...(n ? { id: newId("message"), thread } : { id: thread, thread: null }),
    ...{ position: (Date.now() - REPLIES + n) * 1000, author: known.people[n % TALKERS].id, text: words.sentence(20) },
  }));
  await importMessages(ctx, idOf("public1"), said);

  await each(ANSWERS, async () => {
    const sourceSet = await saveSources(
      ctx,
      times(SOURCES, (n) => any(n % 2 ? known.docs : known.channels)),
    );
    await postMessage(ctx, {
      conversation: idOf("answers"),
      author: who("helper"),
      text: words.sentence(80),
      sourceSet,
      quiet: true,
    });
  });
  await each(MENTIONS, () =>
    postMessage(ctx, {
      conversation: any(known.channels),
      author: any(known.people),
      text: `@owner ${words.sentence(12)}`,
    }),
  );
  await each(REQUESTS, () => {
    const [request, { id }] = [{ kind: "bug", title: words.sentence(6), body: words.sentence(60) }, any(known.people)];
    return createRequest(ctx, request, [{ person: id }], id);
  });
  await fillAudit(ctx);
  return { thread, reply: said[REPLIES / 2].id, doc: known.docs[0], channel: known.channels[0] };
}

/** Waits until the server has no job to run now. */
export async function idle({ db }) {
  const due = () =>
    db
      .selectFrom("jobs")
      .select("id")
      .where((job) => job.or([job("lease", "is not", null), job("run_at", "<", Date.now())]));
  while (await due().executeTakeFirst()) await sleep(5);
}

/**
 * The large workspace with the inputs that no one tuned to. `person1` is in every public channel, `thread` has 10,000
 * replies by 200 people, #answers has 40 sources to an answer, @clerk has a connection of 500 tools, and the audit log has 200,000
 * entries. `owner` has 2,000 mentions and a queue of 1,000 requests.
 */
export async function busyServer(bench, settings = {}) {
  const desk = await mcpStandIn();
  const inputSchema = {
    type: "object",
    properties: Object.fromEntries(times(6, (n) => [`field${n}`, { type: "string", description: words.sentence(10) }])),
  };
  desk.tools.push(
    ...times(TOOLS - 2, (n) => outsideTool(`tool_${n}`, { description: words.sentence(30), inputSchema })),
  );
  const may = { merge: "alone", deploy: "alone", create_channel: "alone", edit_doc: "alone" };

  const server = await bench.server((file) => {
    file.providers[0].contextTokens = 200_000;
    file.channels.push({ name: "answers", members: ["owner"] });
    file.spaces.push({ name: "notes", writers: ["everyone"] });
    const [roles, environments] = [
      { everyone: "write" },
      [{ name: "production" }, { name: "staging", approvers: ["cfo", "founder"] }],
    ];
    file.repositories = [{ name: repository, url: largeRepository(), roles, environments }];
    file.connections = [
      {
        name: "desk",
        url: desk.url,
        kind: "company",
        writers: ["everyone"],
        managers: ["owner"],
        readTools: ["find_ticket"],
      },
    ];
    const skills = [
      { name: "triage", description: "Use to triage.", instructions: words.sentence(500), enabled: true },
    ];
    Object.assign(file.agents[0], {
      may,
      skills,
      openSpaces: true,
      spaces: { notes: "write" },
      repositories: { [repository]: "write" },
    });
    file.agents.push({ handle: "clerk", connections: { desk: "write" } });
  }, settings);

  const made = await fill(server.ctx);
  await (await server.as("owner"))("repositories.sync", { repository });
  await idle(server.ctx);
  if (bench.engine === "postgres") await server.ctx.db.engine.read({ sql: "analyze", parameters: [] });
  return { ...server, ...made, desk };
}
