import { hash, randomBytes, randomUUID, timingSafeEqual } from "node:crypto";

/** Ids are random, so that they say nothing about rows that their reader cannot see. */
export function newId(prefix: string): string {
  const uuid = randomUUID(); // pooled entropy: several times quicker than randomBytes
  return `${prefix}_${uuid.slice(0, 8)}${uuid.slice(24)}`;
}

/** A bearer secret. Store only its `sha256`. */
export const newToken = (prefix: string) => `${prefix}_${randomBytes(32).toString("base64url")}`;

export const sha256 = (data: string | Uint8Array) => hash("sha256", data);

/** Takes as long wherever they differ. */
export const sameSecret = (a: string, b: string) => timingSafeEqual(Buffer.from(sha256(a)), Buffer.from(sha256(b)));
