import { forbidden } from "../platform/errors.ts";
import type { Grant, Holder } from "./grants.ts";
import { type Level, rankOf } from "./levels.ts";
import type { Place } from "./places.ts";
import { isAdmin, isMember, isPerson, type Person, type Principal } from "./principals.ts";
import { allows, need } from "./scope.ts";

// Who may change a thing that they can already see.

export const isOwn = (me: Person, holder: string | null) => me.id === holder;

export function needToBe(me: Person, holder: string | null, refusal: string) {
  if (!isOwn(me, holder)) throw forbidden(refusal);
}

/** A proposal or a setup link is taken further only by whoever asked for it, and from where they asked. */
export const mayContinue = (me: Person, origin: string, begun: { person: string; origin: string }) =>
  isOwn(me, begun.person) && origin === begun.origin;

/** A routine goes to another agent only if it is in a DM, and its sponsor asks there. */
export const mayReassign = (me: Person, place: Place, sponsor: string, askedIn: string) =>
  place.kind === "dm" && isOwn(me, sponsor) && askedIn === place.id;

/** A place is run by its managers, and by any admin who can read it. Nobody runs a DM. */
export const manages = (me: Person, place: Place) =>
  place.kind !== "dm" && isMember(me) && (allows(place, "admin") || isAdmin(me));

export function needToManage(me: Person, place: Place): Place {
  if (!manages(me, place)) throw forbidden("Only those who manage this can do that.");
  return place;
}

/** Anyone may leave. */
export function needToRemove(me: Person, place: Place, leaving: Principal) {
  if (!isOwn(me, leaving.id)) needToManage(me, place);
}

/** The grant that lets the first member among these run a place. A guest, a team or an agent is never picked. */
export function firstManager(candidates: readonly Principal[]): Grant[] {
  const manager = candidates.find(isMember);
  return manager ? [{ principal: manager.id, role: "admin" }] : [];
}

/** A private channel whose last manager has left could never lose a member again, so someone who stays takes over. */
export function successor(channel: Pick<Place, "kind">, leaving: Principal, holders: readonly Holder[]): Grant[] {
  const staying = holders.filter((holder) => holder.id !== leaving.id && isPerson(holder) && !holder.suspended);
  const managed = channel.kind === "public" || staying.some(({ holds }) => holds === "admin");
  return managed || leaving.kind === "agent" ? [] : firstManager(staying);
}

export const mayInvite = (me: Person, place: Place) => place.kind !== "dm" && isMember(me) && allows(place, "write");

/** In Slack a mention is the invite. A guest's counts only in their own DM with the app. */
export const invitesByMention = (author: Principal, direct: boolean) => direct || isMember(author);

export function needToInvite(me: Person, place: Place) {
  if (place.kind === "dm") throw forbidden("A DM keeps its people. Open a new one with everyone who should be in it.");
  if (!mayInvite(me, place)) throw forbidden("You cannot invite anyone here.");
}

/** A runtime has its operator's own powers, and can remember. */
export interface RuntimeBinding {
  operator: string;
  conversation: string;
  levels: Level[];
}

/** Only its operator may be a runtime's asker, and only in the conversation that it is bound to. */
export const mayAsk = ({ runtime }: { runtime?: RuntimeBinding }, asker: string, conversation: string) =>
  !runtime || (runtime.operator === asker && runtime.conversation === conversation);

export const needToOperate = (me: Person, { operator }: RuntimeBinding) =>
  needToBe(me, operator, "Only a runtime's operator can change it.");

export interface Editable {
  creator: string | null;
  editPolicy: "creator_and_admins" | "all_workspace_members";
}

export const editsAgent = (me: Person, { creator, editPolicy }: Editable) =>
  isAdmin(me) || (isMember(me) && (creator === me.id || editPolicy === "all_workspace_members"));

export function needToEdit(me: Person, agent: Editable) {
  if (!editsAgent(me, agent)) throw forbidden("Only this agent's editors can do that.");
}

/** What someone brought to a place, such as a file, is theirs to take back, and its managers'. */
export const keeps = (me: Person, place: Place, bringer: string | null) => me.id === bringer || manages(me, place);

export function needToKeep(me: Person, place: Place, bringer: string | null) {
  if (!keeps(me, place, bringer)) throw forbidden("Only whoever added this, or someone who manages it, can do that.");
}

/** Anyone who may write there can raise a level. Only those who keep the thing can lower it. */
export function needToSetLevel(me: Person, place: Place, bringer: string | null, level: Level) {
  if (rankOf(level) < rankOf(place.level)) needToKeep(me, place, bringer);
  else if (!keeps(me, place, bringer)) need(place, "write");
}
