import type { Conversation, Input } from "../../lib/api.ts";
import { useAction, useOperation } from "../../lib/data.ts";
import { Field, Section, Select } from "../../ui/index.ts";

type Alerts = Input<"notifications.setAlerts">["alerts"];

type Props = { conversation: Pick<Conversation, "id" | "kind">; label: string };

export function AlertsChoice({ conversation: { id, kind }, label }: Props) {
  const chosen = useOperation("notifications.preferences", {}).data?.conversations;
  const set = useAction("notifications.setAlerts");
  const stored = chosen?.find(({ conversation }) => conversation === id)?.alerts ?? "usual";
  return (
    <Field label={label}>
      <Select
        disabled={!chosen}
        value={set.isPending ? (set.variables as { alerts: Alerts }).alerts : stored}
        onChange={({ target }) => set.mutate({ conversation: id, alerts: target.value as Alerts })}
      >
        {kind !== "dm" && <option value="everything">Every message</option>}
        <option value="usual">{kind === "dm" ? "Every message" : "Mentions, and replies in your threads"}</option>
        <option value="muted">Muted: only approvals and decisions</option>
      </Select>
    </Field>
  );
}

export default function ConversationAlerts({ conversation }: { conversation: Conversation }) {
  return (
    <Section title="Notifications">
      <AlertsChoice conversation={conversation} label="Notify me of" />
    </Section>
  );
}
