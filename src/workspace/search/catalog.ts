import { sql } from "kysely";
import { type Context, perContext } from "../../platform/context.ts";
import type { Database } from "../../platform/database/database.ts";
import { itemsOf, opaque, prepared, type Rows, rowsOf, type Slots } from "../../platform/database/prepared.ts";
import { oneAtATime } from "../../platform/one-at-a-time.ts";
import { ITEM_KINDS, type ItemKind } from "./tables.ts";

// The catalog has all that ranking needs to know of each filed passage, in eight bytes, so that no list repeats it.
// It is stored in pages. A server keeps a copy, and before each search reads the pages that have changed.

const BYTES = 8;
const PER_PAGE = 128;
// More would outlive a collection and overflow a read from the socket, which leaves the process megabytes larger.
const PAGES_PER_READ = 40;
const DAY_MS = 86_400_000;

export interface Entry {
  seq: number;
  /** The place without a parent that it is in. Each has a shelf. */
  root: string;
  kind: ItemKind;
  /** 1 if whoever reads its shelf may see it. Any other passage has to be checked, and counts in no statistic. */
  open: number;
  at: number;
  /** In terms. */
  length: number;
}

export const dayOf = (time: number) => Math.max(0, Math.min(Math.floor(time / DAY_MS), 0xffff));
export const LONGEST_PASSAGE = 0x7ff;

type Roots = { roots: readonly string[] };

const addShelves = prepared(
  (_, $: Slots<Roots>) => sql`
    insert into shelves (root) select r.value from json_each(${$.roots}) r
    where (select id from shelves where root = r.value) is null`,
);
const shelvesOf = prepared((db, $: Slots<Roots>) =>
  db.selectFrom("shelves").selectAll().where("root", "in", itemsOf($.roots)),
);
const shelvesAfter = prepared((db, $: Slots<{ id: number }>) =>
  db.selectFrom("shelves").selectAll().where("id", ">", $.id).orderBy("id"),
);

const pagesAmong = prepared(
  (_, $: Slots<{ pages: readonly number[] }>) => sql<{ page: number; entries: string | null }>`
    select cast(value as integer) as page, (select entries from catalog where page = cast(value as integer)) as entries
    from json_each(${$.pages})`,
);
const pagesAfter = prepared((db, $: Slots<{ version: number }>) =>
  db
    .selectFrom("catalog")
    .selectAll()
    .select(sql<number>`(select max(page) from catalog)`.as("last"))
    .select(sql<number>`(select max(id) from shelves)`.as("lastShelf"))
    .where("version", ">", opaque($.version))
    .orderBy("version")
    .limit(sql.lit(PAGES_PER_READ)),
);
const putPages = prepared(
  (db, $: Slots<{ rows: Rows }>) => sql`
    insert into catalog
    select cast(value ->> 0 as integer), (select coalesce(max(version), 0) from catalog) + cast(value ->> 1 as integer),
      value ->> 2
    from ${rowsOf(db, $.rows)} where true
    on conflict (page) do update set version = excluded.version, entries = excluded.entries`,
);

const pageOf = ({ seq }: { seq: number }) => Math.floor(seq / PER_PAGE);

async function rewrite<Each extends { seq: number }>(
  db: Database,
  passages: readonly Each[],
  write: (passage: Each, page: Buffer, offset: number) => void,
) {
  const pages = new Map<number, Buffer>();
  for (const { page, entries } of await pagesAmong(db, { pages: [...new Set(passages.map(pageOf))] }))
    pages.set(page, entries ? Buffer.from(entries, "base64") : Buffer.alloc(PER_PAGE * BYTES));
  for (const passage of passages)
    write(passage, pages.get(pageOf(passage)) as Buffer, (passage.seq % PER_PAGE) * BYTES);
  await putPages(db, { rows: Array.from(pages, ([page, bytes], at) => [page, at + 1, bytes.toString("base64")]) });
}

/** Adds or replaces entries. */
export async function enter({ db }: Context, entries: readonly Entry[]) {
  const roots = [...new Set(entries.map(({ root }) => root))];
  await addShelves(db, { roots });
  const shelves = new Map((await shelvesOf(db, { roots })).map(({ id, root }) => [root, id]));
  await rewrite(db, entries, ({ root, kind, open, at, length }, page, offset) => {
    page.writeInt32LE(((shelves.get(root) ?? 0) << 1) | open, offset);
    page.writeUInt16LE((length << 3) | ITEM_KINDS.indexOf(kind), offset + 4);
    page.writeUInt16LE(dayOf(at), offset + 6);
  });
}

export const strike = ({ db }: Context, passages: readonly { seq: number }[]) =>
  rewrite(db, passages, (_, page, offset) => page.fill(0, offset, offset + BYTES));

function grown<Numbers extends Int32Array | Uint16Array>(old: Numbers, larger: Numbers): Numbers {
  larger.set(old);
  return larger;
}

const view = new DataView(new ArrayBuffer(PER_PAGE * BYTES));
const bytes = Buffer.from(view.buffer);

export class Catalog {
  /** By passage: twice the id of its shelf, and one more if it is open. 0 if it is not filed. */
  shelving = new Int32Array();
  /** By passage: eight times its length, and the index of its kind. */
  shapes = new Uint16Array();
  days = new Uint16Array();
  /** By root, with the number and total length of its open passages. */
  readonly shelves = new Map<string, Shelf>();
  lastShelf = 0;
  readonly #shelvesById: Shelf[] = [];
  #version = 0;

  lengthOf(seq: number) {
    return (this.shapes[seq] as number) >> 3;
  }

  /** Its index in `ITEM_KINDS`. */
  kindOf(seq: number) {
    return (this.shapes[seq] as number) & 7;
  }

  async refresh(db: Database) {
    for (let more = true; more;) {
      const pages = await pagesAfter(db, { version: this.#version });
      if ((pages[0]?.lastShelf ?? 0) > this.lastShelf) await this.#addShelves(db);
      for (const { page, version, entries, last } of pages) {
        this.#makeRoom((last + 1) * PER_PAGE);
        this.#read(page * PER_PAGE, entries);
        this.#version = version;
      }
      more = pages.length === PAGES_PER_READ;
      // These will not be read again, and would take twice as much memory there as they do here.
      if (more) db.engine.emptyCache?.();
    }
    return this;
  }

  async #addShelves(db: Database) {
    for (const { id, root } of await shelvesAfter(db, { id: this.lastShelf })) {
      const shelf = { id, passages: 0, words: 0 };
      this.shelves.set(root, shelf);
      this.#shelvesById[id] = shelf;
      this.lastShelf = id;
    }
  }

  #makeRoom(passages: number) {
    if (passages <= this.shelving.length) return;
    const size = Math.ceil((passages * 1.25) / PER_PAGE) * PER_PAGE;
    this.shelving = grown(this.shelving, new Int32Array(size));
    this.shapes = grown(this.shapes, new Uint16Array(size));
    this.days = grown(this.days, new Uint16Array(size));
  }

  #read(first: number, entries: string) {
    bytes.write(entries, "base64");
    for (let seq = first, offset = 0; offset < PER_PAGE * BYTES; seq++, offset += BYTES) {
      this.#count(seq, -1);
      this.shelving[seq] = view.getInt32(offset, true);
      this.shapes[seq] = view.getUint16(offset + 4, true);
      this.days[seq] = view.getUint16(offset + 6, true);
      this.#count(seq, 1);
    }
  }

  #count(seq: number, sign: number) {
    const shelving = this.shelving[seq] as number;
    const shelf = shelving & 1 && this.#shelvesById[shelving >> 1];
    if (!shelf) return;
    shelf.passages += sign;
    shelf.words += sign * this.lengthOf(seq);
  }
}

interface Shelf {
  id: number;
  passages: number;
  words: number;
}

const copyOf = perContext(() => new Catalog());
const inTurn = oneAtATime();

/** The catalog as it is now. What a transaction reads may yet be undone, so that is not kept. */
export const readCatalog = (ctx: Context): Promise<Catalog> =>
  ctx.db.inTransaction ? new Catalog().refresh(ctx.db) : inTurn(ctx, "", () => copyOf(ctx).refresh(ctx.db));
