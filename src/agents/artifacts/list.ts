import { sql } from "kysely";
import { z } from "zod";
import { likelyFor } from "../../access/browse.ts";
import { Level } from "../../access/levels.ts";
import { operation } from "../../access/operation.ts";
import { notIssued } from "../../platform/cursors.ts";
import { containing } from "../../platform/database/containing.ts";
import { Cursor, Id, iso, Time } from "../../platform/shapes.ts";
import { labelOf } from "../../workspace/conversations/conversations.ts";

const PAGE = 50;
const CURSOR = "cursor:artifacts";

const Kind = z.enum(["doc", "file"]);
const Artifact = z.object({
  id: Id,
  kind: Kind,
  name: z.string(),
  level: Level,
  where: z.string().nullable().describe("Its space or conversation, if the caller can read that too"),
  updatedAt: Time,
});

const TIMES = { doc: sql`select id, updated_at as at from docs`, file: sql`select id, at from files` };
type Position = { at: number; id: string };

export const listArtifacts = operation({
  name: "artifacts.list",
  description: "The docs and files that the caller can open, most recently changed first.",
  who: "person",
  input: z.strictObject({
    kind: Kind.optional(),
    name: z.string().max(240).default("").describe("A part of the name"),
    before: Cursor.optional(),
  }),
  output: z.object({ artifacts: z.array(Artifact), next: Cursor.nullable() }),
  async run({ ctx, me, scope }, { kind, name, before }) {
    const cursor = before && ctx.vault.open(CURSOR, before);
    if (before && !cursor) throw notIssued();

    async function pageBelow({ at, id }: Position) {
      const lists = (kind ? [kind] : Kind.options).map(
        (each) => sql`
        select * from (
          select t.id, t.at from (${TIMES[each]}) t cross join places x
          where x.id = t.id and (t.at, t.id) < (${at}, ${id}) and x.archived = 0
            and ${containing(name, "x.name")} and ${likelyFor(me, "x.id")}
          order by t.at desc, t.id desc limit ${PAGE + 1}
        ) listed`,
      );
      const all = sql<Position>`${sql.join(lists, sql` union all `)} order by at desc, id desc limit ${PAGE + 1}`;
      return (await all.execute(ctx.db)).rows;
    }

    // The scope may still hide some of each page, so it reads on until it has enough.
    const visible = [];
    let below: Position | undefined = cursor ? JSON.parse(cursor) : { at: Number.MAX_SAFE_INTEGER, id: "" };
    while (below && visible.length <= PAGE) {
      const rows = await pageBelow(below);
      const places = new Map((await scope.find(rows.map(({ id }) => id))).map((place) => [place.id, place]));
      for (const { id, at } of rows) {
        const place = places.get(id);
        if (place) visible.push({ ...place, at });
      }
      below = rows[PAGE];
    }

    const page = visible.slice(0, PAGE);
    const parents = new Map(
      (await scope.find(page.flatMap(({ parent }) => parent ?? []))).map((place) => [place.id, labelOf(place)]),
    );
    const last = visible.length > PAGE ? page.at(-1) : undefined;
    return {
      artifacts: page.map(({ id, kind, name, level, parent, at }) => ({
        id,
        kind: Kind.parse(kind),
        name,
        level,
        where: parents.get(parent ?? "") ?? null,
        updatedAt: iso(at),
      })),
      next: last ? ctx.vault.seal(CURSOR, JSON.stringify({ at: last.at, id: last.id })) : null,
    };
  },
});
