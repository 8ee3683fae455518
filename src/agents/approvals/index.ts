import { sql } from "kysely";
import { accessChanged, placesOf } from "../../access/changes.ts";
import { presenter } from "../../access/delivery.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { feature } from "../../platform/feature.ts";
import { itemDeleted } from "../../workspace/items.ts";
import { storedMessage } from "../../workspace/messages/message.ts";
import { turnEnded } from "../turns/ending.ts";
import { wakeTurn } from "../turns/start.ts";
import {
  approvalFlagged,
  approvalResolved,
  approvalRow,
  approvalSettled,
  expireApproval,
  footingOf,
  review,
  settle,
} from "./approvals.ts";
import { approvalOperations } from "./operations.ts";
import { approvalCard, roomCard } from "./present.ts";
import { approvalTables } from "./tables.ts";

// Written into the query, so that it can use the partial index.
const FLAGGED = sql.lit("flagged" as const);

const allFlagged = prepared((db, _: Slots<unknown>) =>
  db.selectFrom("approvals").select(["id", "owner", "asker", "footing"]).where("state", "=", FLAGGED),
);
const flaggedIn = prepared((db, $: Slots<{ turn: string }>) =>
  db.selectFrom("approvals").select("id").where("turn", "=", $.turn).where("state", "=", FLAGGED),
);

const mootWithTurn = turnEnded.on(async (ctx, { turn }) => {
  for (const { id } of await flaggedIn(ctx.db, { turn: turn.id })) await settle(ctx, id, { state: "moot" });
});

const mootWithCard = itemDeleted.on(async (ctx, { cards = [] }) => {
  for (const { kind, id } of cards) if (kind === "approval") await settle(ctx, id, { state: "moot" });
});

const mootWithAccess = accessChanged.on(async (ctx, { people = [], ...change }) => {
  const places = new Set(placesOf(change));
  for (const row of await allFlagged(ctx.db, {})) {
    const footing = footingOf(row);
    const touched =
      [footing.place, ...footing.sources].some((place) => places.has(place)) ||
      people.includes(row.owner) ||
      people.includes(row.asker);
    if (touched) await review(ctx, await approvalRow(ctx, row.id));
  }
});

const wakeItsTurn = approvalSettled.on(async (ctx, { approval }) => approval.turn && wakeTurn(ctx, approval.turn));

export const approvals = feature({
  migrations: [approvalTables],
  jobs: [expireApproval],
  subscribers: [mootWithTurn, mootWithCard, mootWithAccess, wakeItsTurn],
  operations: approvalOperations,
  cards: [approvalCard],
  presenters: [
    presenter(approvalFlagged, (_ctx, _scope, { approval }) => ({ approval: { id: approval } })),
    presenter(approvalResolved, async (ctx, scope, { approval, toOwner }) => {
      const row = await approvalRow(ctx, approval);
      const sourceSet = toOwner ? null : (await storedMessage(ctx, row.message))?.sourceSet;
      return (await scope.showsOne(sourceSet)) ? { approval: await roomCard(ctx, row) } : undefined;
    }),
  ],
});
