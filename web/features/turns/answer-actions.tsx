import { Lock, RefreshCw } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { useAction } from "../../lib/data.ts";
import { useMe } from "../../lib/directory.ts";
import type { Slots } from "../../lib/feature.ts";
import { Button } from "../../ui/index.ts";
import { usePane } from "../chat/context.ts";
import { conversationPath } from "../conversations/conversations.tsx";

export function AnswerActions({ turn }: Slots["underAnswer"]) {
  const { kind, with: others, can } = usePane().conversation;
  const retry = useAction("turns.retry");
  const askPrivately = useAction("turns.askPrivately", {
    refresh: ["conversations.joined"],
    onSuccess: ({ message }) => navigate(conversationPath(message.conversation)),
  });
  if (turn.asker !== useMe().handle) return null;
  return (
    <>
      {(kind !== "dm" || others.length > 1) && (
        <Button
          size="sm"
          variant="ghost"
          icon={Lock}
          title="Ask again in a DM, where only your own access bounds the answer"
          busy={askPrivately.isPending}
          onClick={() => askPrivately.mutate({ turn: turn.id })}
        >
          Ask privately
        </Button>
      )}
      {can.post && (
        <Button
          size="sm"
          variant="ghost"
          icon={RefreshCw}
          busy={retry.isPending}
          onClick={() => retry.mutate({ turn: turn.id })}
        >
          {turn.failed ? "Try again" : "Regenerate"}
        </Button>
      )}
    </>
  );
}
