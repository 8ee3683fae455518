import type { Context } from "../platform/context.ts";
import { event } from "../platform/events.ts";
import { guestsKnowing } from "./directory.ts";

/**
 * What someone may read or do has changed: in `place`, or anywhere for `people`. Clients that hear it load
 * again what they show, since any answer may have turned into a placeholder or back.
 */
export const accessChanged = event("access.changed").of<{
  place?: string;
  /** In the stead of `place`, for one change to many. */
  places?: readonly string[];
  people?: readonly string[];
  /** They have only lost a session or a token, and may read all that they could. */
  signedOut?: true;
}>();

/** The places that a change of access is about, however it names them. */
export const placesOf = ({ place, places = [] }: { place?: string; places?: readonly string[] }) =>
  place ? [place] : places;

export const levelChanged = event("level.changed").of<{ place: string }>();

/** A place has another parent, or has begun or ceased to ask more of its readers than its root does. */
export const footingChanged = event("footing.changed").of<{ place: string; conversation: boolean }>();

/** Members' clients answer it by loading their lists of people and teams again. */
export const peopleChanged = event("people.changed").of<null>();

/** Guests hear only of those whom they know of, so only if `about` names one. */
export async function directoryChanged(ctx: Context, about?: string) {
  await peopleChanged.emit(ctx, null, { place: "workspace" });
  if (about) await peopleChanged.emit(ctx, null, { people: await guestsKnowing(ctx, about) });
}

/** Someone's own password, sessions or tokens. */
export const accountChanged = (ctx: Context, person: string) => peopleChanged.emit(ctx, null, { people: [person] });
