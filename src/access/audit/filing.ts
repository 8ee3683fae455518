import { type RawBuilder, sql } from "kysely";
import type { Context } from "../../platform/context.ts";
import { byEngine } from "../../platform/database/dialects.ts";
import { itemsOf, prepared, type Rows, rowsOf, type Slots } from "../../platform/database/prepared.ts";
import { job } from "../../platform/jobs.ts";
import { isKey, keyOfAction, keysOf, type StoredEntry, toEntry } from "./entries.ts";

// The log's index. It is filed a whole block at a time, in the background, so that appending pays nothing for it.

export const BLOCK = 500;
const BLOCKS_AT_ONCE = 100;
const EVERY_POSITION = new Set(Array(BLOCK).keys());

type Store = Pick<Context, "db">;

/** A block's own row, and for each key the positions in it of the entries that have that key. */
function indexOf(block: number, entries: readonly StoredEntry[]) {
  const positions = new Map<string, string>();
  for (const [position, entry] of entries.entries())
    for (const key of new Set(keysOf(entry))) positions.set(key, `${positions.get(key)?.concat(",") ?? ""}${position}`);
  const times = entries.map(({ at }) => at);
  const actions = JSON.stringify([...new Set(entries.map(({ action }) => action))]);
  return { summary: { block, earliest: Math.min(...times), latest: Math.max(...times), actions }, positions };
}

async function blocksFiled({ db }: Store): Promise<number> {
  const last = await db.selectFrom("audit_blocks").select("block").orderBy("block", "desc").limit(1).executeTakeFirst();
  return last ? last.block + 1 : 0;
}

/** The entries up to this one are in the index. */
export const filedUpTo = async (ctx: Store) => (await blocksFiled(ctx)) * BLOCK;

const insertKeys = prepared(
  (db, $: Slots<{ block: number; rows: Rows }>) => sql`
    insert into audit_keys select ${$.block}, value ->> 0, value ->> 1 from ${rowsOf(db, $.rows)}`,
);

export const fileAudit = job({
  name: "audit.file",
  everyMs: 60_000,
  async run(ctx, _, { signal }) {
    const { db } = ctx;
    for (let block = await blocksFiled(ctx); !signal.aborted; block++) {
      const rest = db
        .selectFrom("audit")
        .select(["seq", "entry"])
        .where("seq", ">", block * BLOCK);
      const rows = await rest.orderBy("seq").limit(BLOCK).execute();
      if (rows.at(-1)?.seq !== (block + 1) * BLOCK) return;
      const { summary, positions } = indexOf(block, rows.map(toEntry));
      await db.atomically(async () => {
        if ((await blocksFiled(ctx)) !== block) return;
        await db.insertInto("audit_blocks").values(summary).execute();
        await insertKeys(db, { block, rows: [...positions] });
      });
    }
  },
});

/** Whether the index says just what these entries do. They start a block. Otherwise it could hide one from a filter. */
export async function isFiledTruly({ db }: Store, all: readonly StoredEntry[], filed: number) {
  // 2 equivalent mutants: no block starts at `filed`, or is empty.
  for (let from = 0; (all[from]?.seq ?? Infinity) <= filed; from += BLOCK) {
    const entries = all.slice(from, from + BLOCK);
    const { summary, positions } = indexOf(Math.floor((entries[0]?.seq ?? 0) / BLOCK), entries);
    const stored = await db
      .selectFrom("audit_blocks")
      .selectAll()
      .where("block", "=", summary.block)
      .executeTakeFirst();
    const keys = await db.selectFrom("audit_keys").selectAll().where("block", "=", summary.block).execute();
    if (JSON.stringify(stored) !== JSON.stringify(summary) || keys.length !== positions.size) return false;
    if (keys.some((row) => positions.get(row.key) !== row.positions)) return false;
  }
  return true;
}

export interface Wanted {
  /** An entry has one key from each list. */
  keys: string[][];
  /** How its action starts. */
  action?: string;
  from?: number;
  until?: number;
}

const blocksOfTime = prepared((db, $: Slots<{ below: number; from: number; until: number }>) =>
  db
    .selectFrom("audit_blocks")
    .select(["block", "actions"])
    .where("block", "<", $.below)
    .where("latest", ">=", $.from)
    .where("earliest", "<", $.until)
    .orderBy("block", "desc")
    .limit(sql.lit(BLOCKS_AT_ONCE)),
);

// 1 equivalent mutant: SQLite does not run the other form.
/** Given a join, PostgreSQL might read every key of a block. */
const among = (list: RawBuilder<unknown>) => byEngine({ sqlite: sql`in ${list}`, postgres: sql`= any(array${list})` });

const filedUnder = prepared(
  (_, $: Slots<{ blocks: readonly number[]; keys: readonly string[] }>) => sql<{ block: number; positions: string }>`
    select block, string_agg(positions, ',') as positions from audit_keys
    where block ${among(sql`(select cast(value as integer) from json_each(${$.blocks}))`)} and key ${among(itemsOf($.keys))}
    group by block order by block desc`,
);

/** The numbers of the filed entries that may be wanted, newest first, a block at a time. */
export async function* lookUp({ db }: Store, wanted: Wanted, upTo: number) {
  const { action, from = 0, until = Number.MAX_SAFE_INTEGER } = wanted;
  for (let below: number | undefined = Math.ceil(upTo / BLOCK); below;) {
    const summaries = await blocksOfTime(db, { below, from, until });
    const lists = [...wanted.keys];
    if (action) {
      const actions = new Set(summaries.flatMap(({ actions }): string[] => JSON.parse(actions)));
      lists.push([...actions].filter((each) => each.startsWith(action)).map(keyOfAction));
    }

    let left = new Map(summaries.map(({ block }) => [block, EVERY_POSITION]));
    // A list with an odd key is not looked up. That only leaves more entries to read.
    for (const keys of lists.filter((keys) => keys.every(isKey))) {
      // 1 equivalent mutant: only blocks that are left are asked for.
      const rows = await filedUnder(db, { blocks: [...left.keys()], keys });
      const stillLeft = ({ block, positions }: (typeof rows)[number]) =>
        positions
          .split(",")
          .map(Number)
          .filter((position) => left.get(block)?.has(position));
      left = new Map(rows.map((row) => [row.block, new Set(stillLeft(row))]));
    }

    for (const [block, positions] of left)
      yield Array.from(positions, (position) => block * BLOCK + position + 1)
        .filter((seq) => seq <= upTo)
        .sort((a, b) => b - a);
    below = summaries[BLOCKS_AT_ONCE - 1]?.block;
  }
}
