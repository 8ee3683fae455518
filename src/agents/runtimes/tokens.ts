import type { Authenticator } from "../../access/callers.ts";
import { isActive } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { newToken, sha256 } from "../../platform/ids.ts";
import { legOf } from "./queries.ts";
import type { LegRow } from "./tables.ts";

export const newRuntimeToken = () => newToken("runtime");

const holder = prepared((db, $: Slots<{ hash: string }>) =>
  db
    .selectFrom("runtimes as r")
    .innerJoin("agents as a", "a.id", "r.id")
    .innerJoin("principals as operator", "operator.id", "a.creator")
    .select(["r.id", "operator.suspended"])
    .where("r.token_hash", "=", $.hash),
);

export const byRuntimeToken: Authenticator = async ({ db }, { bearer }) => {
  const [runtime] = bearer?.startsWith("runtime_") ? await holder(db, { hash: sha256(bearer) }) : [];
  return runtime && isActive(runtime) ? { kind: "runtime", id: runtime.id } : undefined;
};

/** It is stored nowhere. It names a leg, and counts only while the runtime is working on that leg. */
export const turnToken = ({ vault }: Context, { turn, number }: LegRow) =>
  `turn_${vault.seal("turn", `${turn} ${number}`)}`;

export const byTurnToken: Authenticator = async ({ db, vault }, { bearer }) => {
  const [turn, number] =
    (bearer?.startsWith("turn_") && vault.open("turn", bearer.slice("turn_".length))?.split(" ")) || [];
  const [leg] = turn ? await legOf(db, { turn }) : [];
  return leg?.state === "taken" && leg.number === Number(number) ? { kind: "turn", id: leg.turn } : undefined;
};
