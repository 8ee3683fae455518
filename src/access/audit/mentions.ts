import { z } from "zod";
import { Id } from "../../platform/shapes.ts";
import { PLACE_KINDS } from "../places.ts";
import type { Scope } from "../scope.ts";

/** A place that the viewer cannot read has an id and nothing else. */
export const Mention = z.object({ id: Id, kind: z.enum(PLACE_KINDS).optional(), name: z.string().optional() });
export type Mention = z.infer<typeof Mention>;

export async function mentionsFor(scope: Scope, places: readonly string[]): Promise<(id: string) => Mention> {
  const readable = new Map((await scope.names(places)).map((place) => [place.id, place]));
  return (id) => readable.get(id) ?? { id };
}
