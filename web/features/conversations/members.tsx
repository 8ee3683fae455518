import { UserMinus, UserPlus } from "lucide-react";
import type { Conversation } from "../../lib/api.ts";
import { useAction, useOperation } from "../../lib/data.ts";
import { useMe } from "../../lib/directory.ts";
import { Avatar, Badge, Button, Confirm, Dialog, IconButton, Loaded, Section, useFinder } from "../../ui/index.ts";
import { Invite } from "./invite.tsx";

export function Members({ conversation }: { conversation: Conversation }) {
  const { id, name, kind, can } = conversation;
  const me = useMe();
  const { wanted, boxIfLong, buttons } = useFinder("Find a member");
  const query = useOperation("conversations.members", { conversation: id, ...wanted }, { keepPrevious: true });
  const remove = useAction("conversations.remove", { inline: true });
  const present = query.data?.members.map(({ handle }) => handle) ?? [];
  const add = can.invite && (
    <Dialog
      title={`Add to #${name}`}
      trigger={
        <Button size="sm" icon={UserPlus}>
          Add someone
        </Button>
      }
    >
      {(close) => <Invite conversation={conversation} present={present} onDone={close} />}
    </Dialog>
  );
  return (
    <Section
      title="Members"
      description={kind === "public" && "Everyone else in the company can read it too."}
      actions={add}
    >
      {boxIfLong(query.data?.next)}
      <Loaded query={query}>
        {({ members }) => (
          <ul aria-label="Members" className="grid grid-cols-1 gap-1.5 text-sm">
            {members.map((member) => (
              <li key={member.handle} className="flex items-center gap-2">
                <Avatar handle={member.handle} name={member.name} size="sm" />
                <span className="truncate font-semibold">{member.name}</span>
                <span className="flex-1 truncate text-muted">@{member.handle}</span>
                {member.kind === "agent" && <Badge tone="agent">Agent</Badge>}
                {member.guest && <Badge tone="warn">Guest</Badge>}
                {member.manages && <Badge>Manager</Badge>}
                {can.manage && kind !== "dm" && member.handle !== me.handle && (
                  <Confirm
                    title={`Remove ${member.name} from #${name}?`}
                    action="Remove"
                    trigger={<IconButton icon={UserMinus} size="sm" label={`Remove ${member.name}`} />}
                    onConfirm={() => remove.mutateAsync({ conversation: id, member: member.handle })}
                  />
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {query.data?.members.length === 0 && wanted.find && <p className="text-sm text-muted">No one matches.</p>}
      {buttons(query.data?.next)}
    </Section>
  );
}
