import { Hash, Lock, Users } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { call, type Output } from "../../lib/api.ts";
import { refresh, stillShown, useOperation } from "../../lib/data.ts";
import { useDirectory } from "../../lib/directory.ts";
import { Avatar } from "../../ui/index.ts";

type Listed = Output<"conversations.list">["conversations"][number];

/** With their unread counts. Someone who is in very many gets those that are most active. */
export const useActive = () => useOperation("conversations.joined", {}).data?.conversations;

export function useJoined(): Listed[] | undefined {
  const active = useOperation("conversations.joined", {}).data;
  const readable = useOperation("conversations.list", active?.more ? {} : null).data;
  return active?.more ? readable?.conversations.filter(({ joined }) => joined) : active?.conversations;
}

/** One of very many may drop out of the active ones while it is open, so it is loaded on its own too. */
export function useConversation(id: string | undefined) {
  const active = useOperation("conversations.joined", {}).data;
  const mine = active?.conversations.find((conversation) => conversation.id === id);
  const query = useOperation("conversations.get", id && active && (active.more || !mine) ? { conversation: id } : null);
  return { conversation: mine ?? stillShown(query)?.conversation, query };
}

export function conversationPath(id: string, view: { thread?: string; message?: string; details?: "" } = {}) {
  const search = new URLSearchParams(view).toString();
  return `/c/${id}${search && `?${search}`}`;
}

export async function dmPath(handles: string[]) {
  const { conversation } = await call("conversations.open", { with: handles });
  await refresh("conversations.joined");
  return conversationPath(conversation.id);
}

export const openDm = async (handles: string[]) => navigate(await dmPath(handles));

/** A channel's name, or the names of the others in a DM. */
export function useTitleOf() {
  const { me, nameOf } = useDirectory();
  return ({ kind, name, with: others }: Listed) =>
    kind === "dm" ? others.map(nameOf).join(", ") || `${me.name} (you)` : name;
}

export function ConversationIcon({ conversation: { kind, name, with: others } }: { conversation: Listed }) {
  if (kind === "dm" && others.length < 2) return <Avatar handle={name} size="xs" />;
  const Icon = { public: Hash, private: Lock, dm: Users }[kind];
  return <Icon className="mx-0.5 text-muted" />;
}
