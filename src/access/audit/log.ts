import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { sha256 } from "../../platform/ids.ts";
import { firstWithLostAudience, storeAudience } from "./audiences.ts";
import { placeChangedBy, toEntry } from "./entries.ts";
import { BLOCK, filedUpTo, isFiledTruly } from "./filing.ts";

/** People, agents and places are given by id. */
export interface AuditEntry {
  action: string;
  by?: string | null;
  agent?: string;
  asker?: string;
  turn?: string;
  place?: string;
  /** The handles of the place's readers at that time. */
  audience?: readonly string[];
  read?: readonly string[];
  withheld?: readonly string[];
  /** Facts that any admin may see: no content, and no name of a place. */
  detail?: Record<string, unknown>;
  /** What a model wrote, such as a query, with the sources that Show needs. */
  wrote?: { text: string; sourceSet: string };
}

type Link = { seq: number; hash: string };
type Chained = { turn: string | null; asker: string | null; entry: string };

const head = prepared((db, _: Slots<unknown>) => db.selectFrom("audit_head").selectAll());
const moveHead = prepared((db, $: Slots<Link>) => db.updateTable("audit_head").set({ seq: $.seq, hash: $.hash }));
const insert = prepared((db, $: Slots<Link & Chained & { changed?: string }>) =>
  db
    .insertInto("audit")
    .values({ seq: $.seq, turn: $.turn, asker: $.asker, changed: $.changed, entry: $.entry, hash: $.hash }),
);

export const linkAfter = (previous: Link, row: Chained): Link => ({
  seq: previous.seq + 1,
  hash: sha256([previous.hash, previous.seq + 1, row.turn, row.asker, row.entry].join("\n")),
});

/** Appends to the hash chain, in the transaction of the thing that it records. Two must not overlap there. */
export function audit({ db }: Context, given: AuditEntry | Promise<AuditEntry>): Promise<void> {
  return db.atomically(async () => {
    const [entry, [previous]] = await Promise.all([given, head(db, {})]);
    if (!previous) throw new Error("The audit log has lost its head");
    const row = {
      turn: entry.turn ?? null,
      asker: entry.asker ?? null,
      entry: JSON.stringify({ at: Date.now(), ...entry, audience: await storeAudience({ db }, entry.audience) }),
    };
    const link = linkAfter(previous, row);
    await insert(db, { ...row, ...link, changed: placeChangedBy(entry) });
    await moveHead(db, link);
  });
}

export type Verification = ({ whole: true } & Link) | { whole: false; problem: string };

export async function verifyAudit({ db }: Pick<Context, "db">): Promise<Verification> {
  const filed = await filedUpTo({ db });
  // Read together, since a running server keeps appending.
  const end = await db
    .selectFrom("audit_head")
    .selectAll()
    .select(db.selectFrom("audit").select("seq").orderBy("seq", "desc").limit(1).as("last"))
    .executeTakeFirst();
  if (!end || (end.last ?? 0) !== end.seq)
    return { whole: false, problem: "entries were removed from its end, or added to it" };

  if (filed > end.seq) return { whole: false, problem: "its index names entries that it lacks" };

  let link: Link = { seq: 0, hash: "" };
  let page = db
    .selectFrom("audit")
    .selectAll()
    .where("seq", "<=", end.seq)
    .orderBy("seq")
    .limit(10 * BLOCK);
  const all = page;
  for (let rows = await page.execute(); rows.length; rows = await page.execute()) {
    for (const row of rows) {
      link = linkAfter(link, row);
      if (row.seq !== link.seq) return { whole: false, problem: `entry ${link.seq} is missing` };
      if (row.hash !== link.hash) return { whole: false, problem: `entry ${link.seq} was changed or moved` };
    }
    const entries = rows.map(toEntry);
    const lost = await firstWithLostAudience({ db }, entries);
    if (lost) return { whole: false, problem: `the audience of entry ${lost.seq} was changed or removed` };
    // 1 equivalent mutant: each entry has its row.
    const marked = entries.every((entry, n) => (placeChangedBy(entry) ?? null) === rows[n]?.changed);
    if (!marked || !(await isFiledTruly({ db }, entries, filed)))
      return { whole: false, problem: `its index was changed, at or before entry ${link.seq}` };
    page = all.where("seq", ">", link.seq);
  }
  return link.hash === end.hash ? { whole: true, ...link } : { whole: false, problem: "its last entry was replaced" };
}
