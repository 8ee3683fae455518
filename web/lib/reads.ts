import type { Input, OperationName, Output, ServerEvent } from "../../src/api.ts";

type Cause<Name extends OperationName> =
  ServerEvent["type"] | ((event: ServerEvent, input: Input<Name>, loaded: Output<Name>) => boolean);

/** A search, a report or a preview. It answers for the moment of asking, so it is loaded each time it is opened. */
const ASKED = {};
/** The same, and also loaded again after these events, though other changes reach it unannounced. */
const askedAfter = (...causes: ServerEvent["type"][]) => ({ causes });
/** The state of work in the background, which sends no events. */
const polled = (refetchInterval: number) => ({ refetchInterval });

/** The message that an event is about. */
function messageIn(event: ServerEvent) {
  if (event.type === "message.created" || event.type === "message.updated") return event.message;
  return event.type === "message.deleted" ? event : undefined;
}

const AGENTS = ["agents.changed"] as const;
const CODE = ["repository.changed"] as const;
const DOCS = ["doc.changed"] as const;
const PEOPLE = ["people.changed"] as const;
const SETTINGS = ["settings.changed"] as const;
const APPROVALS = ["approval.flagged", "approval.resolved"] as const;
const CONNECTIONS = ["connection.changed", "agents.changed"] as const;
const REQUESTS = ["request.changed", "repository.changed"] as const;

/** Every read that a page may hold, with the events that make it stale. */
export const READS = {
  "directory.list": [
    ...PEOPLE,
    ...AGENTS,
    (event, _, { me }) => event.type === "conversation.updated" && me.role === "guest",
  ],
  "people.me": PEOPLE,
  "people.list": [...PEOPLE, "conversation.updated"],
  "teams.list": PEOPLE,
  "invites.list": [...PEOPLE, ...SETTINGS],
  "tokens.list": PEOPLE,
  "sessions.list": PEOPLE,
  "signIn.link": ASKED,
  "companySignIn.get": SETTINGS,
  "scim.get": SETTINGS,
  "mcp.clients": ["mcp.changed"],
  "mcp.request": ASKED,

  "conversations.list": ["conversation.updated"],
  "conversations.joined": [
    "conversation.updated",
    "notifications.changed",
    // Everyone hears of every public channel. Only a joined one has a count to load again, or may be moving up.
    (event, _, { conversations, more }) => {
      const message = (event.type !== "message.updated" || event.message.deleted) && messageIn(event);
      return !!message && !message.thread && (more || conversations.some(({ id }) => id === message.conversation));
    },
  ],
  "conversations.get": [
    "conversation.updated",
    "notifications.changed",
    (event, _, { conversation: { id, joined } }) => joined && messageIn(event)?.conversation === id,
  ],
  "conversations.members": ["conversation.updated", ...PEOPLE, ...AGENTS],
  "conversations.previewInvite": askedAfter("conversation.updated"),
  "conversations.usable": askedAfter("conversation.updated", "agents.changed"),
  "messages.get": [(event, { message }) => messageIn(event)?.id === message],
  "messages.list": [(event, { conversation }) => messageIn(event)?.conversation === conversation],
  "marks.list": ["marks.changed"],
  "marks.messages": [
    "marks.changed",
    (event, _, { messages }) => messages.some(({ id }) => id === messageIn(event)?.id),
  ],
  "notifications.list": [
    "notifications.changed",
    (event, _, { notifications }) =>
      event.type === "message.updated" && notifications.some(({ path }) => path.endsWith(event.message.id)),
  ],
  "notifications.preferences": ["notifications.changed", ...PEOPLE, ...SETTINGS],
  "email.get": SETTINGS,
  "search.query": ASKED,
  "today.get": REQUESTS,

  "spaces.list": [],
  "sharing.list": ASKED,
  "docs.list": DOCS,
  "docs.get": DOCS,
  "docs.versions": DOCS,
  "docs.diff": DOCS,
  "files.list": ["file.changed"],
  "files.get": ["file.changed"],
  "files.text": ["file.changed"],
  "artifacts.list": [...DOCS, "file.changed"],

  "forges.kinds": ASKED,
  "forges.list": [...SETTINGS, ...PEOPLE],
  "repositories.list": CODE,
  "repositories.settings": CODE,
  "code.read": CODE,
  "code.history": CODE,
  "code.grep": askedAfter(...CODE),
  "code.status": polled(15_000),
  "work.list": CODE,
  "work.get": CODE,
  "summaries.list": [...CODE, "conversation.updated"],
  "summaries.get": CODE,
  "requests.list": REQUESTS,
  "requests.get": REQUESTS,
  "requests.intake": SETTINGS,
  "requests.preview": ASKED,
  "listening.get": ["conversation.updated"],

  "agents.list": AGENTS,
  "agents.get": AGENTS,
  "agents.abilities": CONNECTIONS,
  "agents.history": CONNECTIONS,
  "agents.templates": ASKED,
  "agents.feedback": ASKED,
  "management.inspect": ASKED,
  "memory.get": AGENTS,
  "facts.list": ["facts.changed"],
  "routines.list": ["routine.changed", ...AGENTS],
  "routines.runs": ["routine.changed", ...AGENTS],
  "routines.preview": ASKED,
  "runtimes.list": AGENTS,
  "turns.explain": [(event, { turn }) => event.type === "turn.updated" && event.turn.id === turn],
  "approvals.list": APPROVALS,
  "approvals.get": APPROVALS,
  "decisions.list": ["decision.asked", "decision.ruled"],
  "connections.list": CONNECTIONS,
  "connections.get": CONNECTIONS,
  "connections.granted": CONNECTIONS,
  "connections.catalog": SETTINGS,
  "models.get": SETTINGS,
  "providers.list": SETTINGS,
  "budgets.get": SETTINGS,
  "usage.summary": ASKED,

  "audit.list": ASKED,
  "audit.exposure": ASKED,
  "access.review": ASKED,
  "retention.get": SETTINGS,
  "erasures.list": polled(3000),
  "slack.status": polled(2000),
  "slack.manifest": ASKED,
} satisfies { [Name in OperationName]?: readonly Cause<Name>[] | { refetchInterval?: number; causes?: unknown } };

export type ReadName = keyof typeof READS;

/** After these, any answer may have turned into a placeholder or back. */
export const changesEverything = ({ type }: ServerEvent) => type === "resync" || type === "access.changed";

/** `loaded` is undefined while the first load is under way, which may have started before the event. */
export function makesStale(event: ServerEvent, name: string, input: unknown, loaded: unknown) {
  const read: object | undefined = READS[name as ReadName];
  const causes = read && "causes" in read ? read.causes : read;
  if (!Array.isArray(causes)) return false;
  return causes.some((cause) =>
    typeof cause === "string" ? cause === event.type : loaded ? cause(event, input, loaded) : !!messageIn(event),
  );
}
