import { type Selectable, sql } from "kysely";
import type { Tables } from "./database/database.ts";
import { itemsOf, prepared, type Slots } from "./database/prepared.ts";

export type JobRow = Selectable<Tables["jobs"]>;
type Held = Pick<JobRow, "id"> & { lease: string };

export const putJob = prepared((db, $: Slots<JobRow>) =>
  db
    .insertInto("jobs")
    .values({
      id: $.id,
      name: $.name,
      lane: $.lane,
      payload: $.payload,
      run_at: $.run_at,
      lease: $.lease,
      attempts: $.attempts,
    })
    .onConflict((row) =>
      row.column("id").doUpdateSet({ payload: $.payload, run_at: $.run_at, lease: $.lease, attempts: $.attempts }),
    ),
);

export const nextDue = prepared(
  (_, $: Slots<{ names: readonly string[] }>) => sql<{ name: string; run_at: number | null }>`
    select value as name, (select run_at from jobs where name = value order by run_at limit 1) as run_at
    from json_each(${$.names})`,
);

export const dueLanes = prepared((db, $: Slots<{ name: string; now: number }>) =>
  db
    .selectFrom("jobs")
    .select("lane")
    .where("name", "=", $.name)
    .where("run_at", "<=", $.now)
    .groupBy("lane")
    .orderBy(({ fn }) => fn.min("run_at")),
);

export const claimJobs = prepared(
  (db, $: Slots<{ name: string; lane: string; now: number; until: number; lease: string; most: number }>) =>
    db
      .updateTable("jobs")
      .set((row) => ({ lease: $.lease, run_at: $.until, attempts: row("attempts", "+", 1) }))
      .where("id", "in", (due) =>
        due
          .selectFrom("jobs")
          .select("id")
          .where("name", "=", $.name)
          .where("lane", "=", $.lane)
          .where("run_at", "<=", $.now)
          .orderBy("run_at")
          .limit($.most),
      )
      .returningAll(),
);

export const renewLeases = prepared((db, $: Slots<{ ids: string[]; leases: string[]; until: number }>) =>
  db
    .updateTable("jobs")
    .set({ run_at: $.until })
    .where("id", "in", itemsOf($.ids))
    .where("lease", "in", itemsOf($.leases))
    .returning("id"),
);

export const dropJob = prepared((db, $: Slots<{ id: string }>) => db.deleteFrom("jobs").where("id", "=", $.id));

export const finishJob = prepared((db, $: Slots<Held>) =>
  db.deleteFrom("jobs").where("id", "=", $.id).where("lease", "=", $.lease),
);

export const releaseJob = prepared((db, $: Slots<Held & { at: number; attempts: number }>) =>
  db
    .updateTable("jobs")
    .set({ lease: null, run_at: $.at, attempts: $.attempts })
    .where("id", "=", $.id)
    .where("lease", "=", $.lease),
);
