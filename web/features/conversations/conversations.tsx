import { Hash, Lock, Users } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { call, type Output } from "../../lib/api.ts";
import { refresh, useOperation } from "../../lib/data.ts";
import { useDirectory } from "../../lib/directory.ts";
import { Avatar } from "../../ui/index.ts";

type Listed = Output<"conversations.list">["conversations"][number];

export const useJoined = () => useOperation("conversations.joined", {}).data?.conversations;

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
