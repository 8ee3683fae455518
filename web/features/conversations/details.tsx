import { Archive, LogOut, Pencil } from "lucide-react";
import { navigate } from "wouter/use-browser-location";
import { type Conversation, call } from "../../lib/api.ts";
import { refresh, useAction } from "../../lib/data.ts";
import { useMe } from "../../lib/directory.ts";
import { Slot } from "../../lib/registry.tsx";
import { Button, Confirm, Dialog, Form, LEVELS, LevelBadge, Scroller, Section } from "../../ui/index.ts";
import { Members } from "./members.tsx";
import { ChannelFields } from "./new-channel.tsx";

export default function Details({ conversation }: { conversation: Conversation }) {
  const { id, name, kind, topic, level, archived, joined, mirror, can } = conversation;
  const me = useMe();
  const update = useAction("conversations.update", { inline: true });
  async function leave() {
    await call("conversations.remove", { conversation: id, member: me.handle });
    await refresh("conversations.joined", "conversations.list");
    navigate("/");
  }
  const edit = can.manage && kind !== "dm" && (
    <Dialog
      title={`Edit #${name}`}
      trigger={
        <Button size="sm" icon={Pencil}>
          Edit
        </Button>
      }
    >
      {(close) => (
        <Form submit="Save" onSubmit={(values) => update.mutateAsync({ conversation: id, ...values }).then(close)}>
          <ChannelFields {...conversation} />
        </Form>
      )}
    </Dialog>
  );
  return (
    <Scroller className="relative grid grid-cols-1 content-start gap-7 overflow-y-auto p-4 outline-none md:p-5">
      <Section title="About" description={topic} actions={edit}>
        <p className="flex items-center gap-2 text-sm text-muted">
          <LevelBadge level={level} /> {LEVELS[level].hint}
        </p>
      </Section>
      <Members conversation={conversation} />
      <Slot name="conversationDetails" conversation={conversation} />
      {kind !== "dm" && !mirror && (
        <div className="flex flex-wrap gap-2 border-t pt-5">
          {joined && (
            <Confirm
              title={`Leave #${name}?`}
              description={kind === "private" && "You will need an invitation to come back."}
              action="Leave"
              trigger={<Button icon={LogOut}>Leave</Button>}
              onConfirm={leave}
            />
          )}
          {can.manage && (
            <Confirm
              title={`${archived ? "Restore" : "Archive"} #${name}?`}
              description="An archived channel can be read and searched, but no one can post in it."
              harmless={archived}
              action={archived ? "Restore" : "Archive"}
              trigger={<Button icon={Archive}>{archived ? "Restore" : "Archive"}</Button>}
              onConfirm={() => update.mutateAsync({ conversation: id, archived: !archived })}
            />
          )}
        </div>
      )}
    </Scroller>
  );
}
