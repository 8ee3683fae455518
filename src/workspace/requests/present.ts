import { z } from "zod";
import { allows } from "../../access/scope.ts";
import { Id, iso, Time } from "../../platform/shapes.ts";
import { cardKind } from "../messages/cards.ts";
import { type ListedRequest, RequestKind, RequestState, requestsAt, TRIAGES } from "./requests.ts";

export const ShownRequest = z.object({
  id: Id,
  type: RequestKind,
  title: z.string(),
  team: z.string().describe('The handle of the team or person that has it, or "owners"'),
  state: RequestState,
  updatedAt: Time,
  triages: z.boolean().describe("It is in the caller's queue"),
});

const outline = ({ id, kind, title, handle, state }: ListedRequest) => ({
  id,
  type: kind,
  title,
  team: handle ?? "owners",
  state,
});

export const presentRequest = (request: ListedRequest): z.infer<typeof ShownRequest> => ({
  ...outline(request),
  updatedAt: iso(request.updated_at),
  triages: allows(request.place, TRIAGES),
});

export const requestCard = cardKind({
  kind: "request",
  present: async (ctx, scope, id) => (await requestsAt(ctx, await scope.find([id]))).map(outline)[0],
  describe: () => "A card for a request",
});
