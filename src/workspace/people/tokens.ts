import { audit } from "../../access/audit/log.ts";
import type { Authenticator } from "../../access/callers.ts";
import { accessChanged, accountChanged } from "../../access/changes.ts";
import { isPerson, PRINCIPAL_COLUMNS, toPrincipal } from "../../access/principals.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { newId, newToken, sha256 } from "../../platform/ids.ts";

const PREFIX = "earshot";

export function issueToken(ctx: Context, person: string, name: string, by: string | null) {
  const [id, token] = [newId("token"), newToken(PREFIX)];
  return ctx.db.atomically(async () => {
    await ctx.db
      .insertInto("api_tokens")
      .values({ id, hash: sha256(token), person, name, created_at: Date.now() })
      .execute();
    await audit(ctx, { action: "token.issued", by, detail: { token: id, person } });
    await accountChanged(ctx, person);
    return { id, token };
  });
}

/** Revokes all of a person's tokens, or one. Their open sockets check again at once. */
export async function revokeTokens(ctx: Context, person: string, only?: string): Promise<boolean> {
  const theirs = ctx.db.deleteFrom("api_tokens").where("person", "=", person).returning("id");
  const revoked = await (only ? theirs.where("id", "=", only) : theirs).execute();
  for (const { id } of revoked) await audit(ctx, { action: "token.revoked", by: person, detail: { token: id } });
  if (revoked.length) await accessChanged.emit(ctx, { people: [person], signedOut: true }, { people: [person] });
  return revoked.length > 0;
}

const holder = prepared((db, $: Slots<{ hash: string }>) =>
  db
    .selectFrom("api_tokens as t")
    .innerJoin("principals as p", "p.id", "t.person")
    .select(["t.id as credential", ...PRINCIPAL_COLUMNS.map((column) => `p.${column}` as const)])
    .where("t.hash", "=", $.hash),
);

export const byApiToken: Authenticator = async ({ db }, { bearer }) => {
  if (!bearer?.startsWith(`${PREFIX}_`)) return;
  const [row] = await holder(db, { hash: sha256(bearer) });
  const person = row && toPrincipal(row);
  return row && isPerson(person) ? { kind: "person", person, credential: row.credential } : undefined;
};
