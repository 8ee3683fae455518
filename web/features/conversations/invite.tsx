import { useState } from "react";
import { type Conversation, call } from "../../lib/api.ts";
import { refresh, useOperation } from "../../lib/data.ts";
import { useEntry } from "../../lib/directory.ts";
import { Field, Form, KindIcon, Notice, Picker } from "../../ui/index.ts";

const MOST_NAMED = 8;

/** Adding someone can narrow what agents use here. The button waits until that has been said. */
export function Invite(props: { conversation: Conversation; present: string[]; onDone(): void }) {
  const [chosen, setChosen] = useState<string[]>([]);
  const [member = ""] = chosen;
  const entry = useEntry(member);
  const input = { conversation: props.conversation.id, member };
  const preview = useOperation("conversations.previewInvite", member ? input : null);
  const { narrows = [], joined } = preview.data ?? {};
  async function invite() {
    await call("conversations.invite", input);
    await refresh("conversations");
    props.onDone();
  }
  return (
    <Form
      submit={narrows.length ? "Add anyway" : "Add"}
      disabled={!preview.data || preview.isFetching || joined}
      onSubmit={invite}
    >
      <Field label="Who" hint="They will be able to read the channel's history.">
        <Picker
          single
          value={chosen}
          onChange={setChosen}
          kinds={["person", "team", "agent"]}
          exclude={props.present}
        />
      </Field>
      {preview.error && <Notice tone="danger">{preview.error.message}</Notice>}
      {joined && <Notice>{entry?.name} is in this channel already.</Notice>}
      {narrows.length > 0 && (
        <Notice tone="warn">
          <p className="font-semibold">Agents will no longer use these here, since {entry?.name} cannot read them:</p>
          <ul className="my-2 grid gap-1">
            {narrows.slice(0, MOST_NAMED).map(({ id, kind, name }) => (
              <li key={id} className="flex items-center gap-2">
                <KindIcon kind={kind} /> {name || "A direct message"}
              </li>
            ))}
            {narrows.length > MOST_NAMED && <li>and {narrows.length - MOST_NAMED} more</li>}
          </ul>
          Earlier answers that drew on them stay hidden from {entry?.name}.
        </Notice>
      )}
    </Form>
  );
}
