import { ChevronDown, Compass, Plus } from "lucide-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { useLocation, useRoute } from "wouter";
import type { Conversation } from "../../lib/api.ts";
import { useOperation } from "../../lib/data.ts";
import { useMay } from "../../lib/directory.ts";
import { openPath } from "../../lib/feature.ts";
import { useShortcut } from "../../lib/shortcuts.ts";
import { Avatar, Button, IconButton, Name } from "../../ui/index.ts";
import { SidebarLink } from "../../ui/sidebar-link.tsx";
import { preload } from "../chat/history.ts";
import { ConversationIcon, conversationPath, useConversation, useTitleOf } from "./conversations.tsx";

const NewChannel = lazy(() => import("./new-channel.tsx"));
const NewMessage = lazy(() => import("./new-message.tsx"));

const Group = ({ title, action, children }: { title: string; action: ReactNode; children: ReactNode }) => (
  <div className="mt-4 grid grid-cols-1 gap-px">
    <div className="flex h-7 items-center justify-between pl-2.5 text-[13px] font-semibold text-muted">
      {title} {action}
    </div>
    {children}
  </div>
);

const MOST_SHOWN = 1000;

/** The most active of the viewer's conversations, and the one that is open if that is not among them. */
function useShown() {
  const [limit, setLimit] = useState<number>();
  const { data } = useOperation("conversations.joined", { limit }, { keepPrevious: true });
  const open = useConversation(useRoute("/c/:id")[1]?.id).conversation;
  const active = data?.conversations ?? [];
  const leftOut = open?.joined && data?.more && !active.some(({ id }) => id === open.id) ? [open] : [];
  return {
    shown: [...leftOut, ...active].filter(({ archived }) => !archived),
    showMore: data?.more && !limit ? () => setLimit(MOST_SHOWN) : undefined,
  };
}

export function ConversationList() {
  const member = useMay("conversations.create");
  const [path, navigate] = useLocation();
  const titleOf = useTitleOf();
  const [Dialog, setDialog] = useState<typeof NewChannel>();
  const assistant = useOperation("agents.list", {}).data?.default;
  const { shown, showMore } = useShown();
  const channels = shown.filter(({ kind }) => kind !== "dm");
  const dms = shown.filter(({ kind }) => kind === "dm");

  function step(by: number, unreadOnly: boolean) {
    const isOpen = ({ id }: Conversation) => conversationPath(id) === path;
    const stops = [...channels, ...dms].filter((each) => !unreadOnly || each.unread || isOpen(each));
    const next = stops.at((stops.findIndex(isOpen) + by) % stops.length);
    if (next) navigate(conversationPath(next.id));
  }
  useShortcut("Alt+ArrowDown", ({ shiftKey }) => step(1, shiftKey));
  useShortcut("Alt+ArrowUp", ({ shiftKey }) => step(-1, shiftKey));

  const link = (conversation: Conversation) => (
    <SidebarLink
      key={conversation.id}
      href={conversationPath(conversation.id)}
      lead={<ConversationIcon conversation={conversation} />}
      count={conversation.unread}
      mentions={conversation.mentions}
      urgent={conversation.kind === "dm" || conversation.mentions > 0}
      onPointerEnter={() => preload(conversation.id)}
    >
      {titleOf(conversation)}
    </SidebarLink>
  );
  return (
    <>
      <Group
        title="Channels"
        action={
          member && <IconButton icon={Plus} size="sm" label="New channel" onClick={() => setDialog(NewChannel)} />
        }
      >
        {channels.map(link)}
        <SidebarLink href="/channels" lead={<Compass className="mx-0.5" />}>
          Browse channels
        </SidebarLink>
      </Group>
      <Group
        title="Direct messages"
        action={<IconButton icon={Plus} size="sm" label="New message" onClick={() => setDialog(NewMessage)} />}
      >
        {assistant && !dms.some(({ name }) => name === assistant) && (
          <SidebarLink href={openPath("dm", assistant)} lead={<Avatar handle={assistant} size="xs" />}>
            <Name handle={assistant} />
          </SidebarLink>
        )}
        {dms.map(link)}
      </Group>
      {showMore && (
        <Button variant="ghost" size="sm" icon={ChevronDown} className="mt-2" onClick={showMore}>
          Show quieter conversations
        </Button>
      )}
      <Suspense>{Dialog && <Dialog onClose={() => setDialog(undefined)} />}</Suspense>
    </>
  );
}
