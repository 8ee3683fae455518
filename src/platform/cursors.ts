import type { Context } from "./context.ts";
import { invalid } from "./errors.ts";

/** Positions count hidden rows too, so they go out encrypted and at a fixed length. */
export const sealCursor = ({ vault }: Context, list: string, position: number) =>
  vault.seal(`cursor:${list}`, position.toString(36).padStart(11, "0"));

export const notIssued = () => invalid("That cursor was not issued for this list. Start again without it.");

export function openCursor({ vault }: Context, list: string, cursor: string): number {
  const position = vault.open(`cursor:${list}`, cursor);
  if (position === undefined) throw notIssued();
  return Number.parseInt(position, 36);
}
