import { MessageSquarePlus, Users } from "lucide-react";
import { lazy, useEffect } from "react";
import { useParams, useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Conversation, Message } from "../../lib/api.ts";
import { useAction, useOperation } from "../../lib/data.ts";
import { useDirectory } from "../../lib/directory.ts";
import { plural } from "../../lib/format.ts";
import { Slot } from "../../lib/registry.tsx";
import { useRemembered } from "../../lib/remembered.ts";
import { Badge, Button, cx, LevelBadge, Loaded, Page } from "../../ui/index.ts";
import { TopBar, useTitle } from "../../ui/page.tsx";
import { ConversationIcon, conversationPath, useConversation, useTitleOf } from "../conversations/conversations.tsx";
import { Beginning } from "./beginning.tsx";
import { MessageRow } from "./message.tsx";
import { Divider } from "./message-list.tsx";
import { Pane } from "./pane.tsx";
import { SidePanel } from "./side-panel.tsx";

const Details = lazy(() => import("../conversations/details.tsx"));

function ThreadHead({ id }: { id: string }) {
  const message = useOperation("messages.get", { message: id }).data?.message;
  return (
    message && (
      <div className="pt-4">
        <MessageRow message={message} />
        <Divider>{plural(message.replies ?? 0, "reply", "replies")}</Divider>
      </div>
    )
  );
}

function Shown({ conversation }: { conversation: Conversation }) {
  const { id, kind, topic, level, archived } = conversation;
  const { byHandle } = useDirectory();
  const [search] = useSearchParams();
  const [thread, target, details] = [search.get("thread"), search.get("message") ?? undefined, search.has("details")];
  const title = useTitleOf()(conversation);
  const newTopic = useAction("conversations.newTopic");
  const [, rememberVisit] = useRemembered("last conversation");
  const isAgent = (handle: string) => byHandle.get(handle.toLowerCase())?.kind === "agent";
  const close = () => navigate(conversationPath(id));
  const where = kind === "dm" ? title : `#${title}`;
  useTitle(where);
  useEffect(() => rememberVisit(id), [id, rememberVisit]);

  // In a channel an agent answers in the thread, so the asker is taken there.
  function followQuestion(message: Message) {
    const asked = kind !== "dm" && message.text.match(/(?<=(?<![\w./@])@)[\w-]*\w/g)?.some(isAgent);
    if (asked && location.pathname === conversationPath(id)) navigate(conversationPath(id, { thread: message.id }));
  }

  return (
    <div className="flex min-h-0 flex-1">
      <section
        aria-label="Conversation"
        className={cx("flex min-w-0 flex-1 flex-col", (thread || details) && "max-lg:hidden")}
      >
        <TopBar>
          <ConversationIcon conversation={conversation} />
          <h1 className="truncate text-[17px] font-bold">{title}</h1>
          {level !== "internal" && <LevelBadge level={level} />}
          {archived && <Badge>Archived</Badge>}
          <p className="w-0 flex-1 truncate pl-1 text-sm text-muted max-md:invisible">{topic}</p>
          <Slot name="conversationHeader" conversation={conversation} />
          {conversation.with.some(isAgent) && (
            <Button
              size="sm"
              variant="ghost"
              icon={MessageSquarePlus}
              onClick={() => newTopic.mutate({ conversation: id })}
            >
              <span className="max-sm:sr-only">New topic</span>
            </Button>
          )}
          <Button
            size="sm"
            variant="ghost"
            icon={Users}
            aria-label="Members and details"
            aria-pressed={details}
            onClick={() => navigate(conversationPath(id, details ? {} : { details: "" }))}
          >
            <span className="max-sm:hidden">Details</span>
          </Button>
        </TopBar>
        <Pane
          conversation={conversation}
          thread={null}
          target={thread ? undefined : target}
          start={<Beginning conversation={conversation} title={title} />}
          label={`Message ${where}`}
          onSent={followQuestion}
        />
      </section>
      {thread ? (
        <SidePanel title="Thread" where={where} onClose={close}>
          <Pane key={thread} {...{ conversation, thread, target }} start={<ThreadHead id={thread} />} label="Reply" />
        </SidePanel>
      ) : (
        details && (
          <SidePanel title="Details" where={where} onClose={close}>
            <Details conversation={conversation} />
          </SidePanel>
        )
      )}
    </div>
  );
}

export function ConversationPage() {
  const { id = "" } = useParams();
  const { conversation, query } = useConversation(id);
  if (conversation) return <Shown key={id} conversation={conversation} />;
  return (
    <Page title="Conversation">
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}
