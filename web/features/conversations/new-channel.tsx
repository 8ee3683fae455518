import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { call, type Level } from "../../lib/api.ts";
import { refresh } from "../../lib/data.ts";
import { useMe } from "../../lib/directory.ts";
import { Dialog, Field, Form, Input, LevelField, Picker, Switch } from "../../ui/index.ts";
import { conversationPath } from "./conversations.tsx";

/** The fields that a channel is made and changed with. */
export const ChannelFields = ({ name = "", topic = "", level = "internal" }) => {
  const [typed, setTyped] = useState(name);
  return (
    <>
      <Field label="Name">
        <Input
          name="name"
          required
          autoComplete="off"
          placeholder="launch-plan"
          value={typed}
          onChange={({ target }) => setTyped(target.value.toLowerCase().replace(/^#/, "").replaceAll(" ", "-"))}
        />
      </Field>
      <Field label="Topic">
        <Input name="topic" maxLength={250} defaultValue={topic} placeholder="What is it for?" />
      </Field>
      <LevelField hint="It decides which models may read what is said here." defaultValue={level} />
    </>
  );
};

export default function NewChannel({ onClose }: { onClose(): void }) {
  const [members, setMembers] = useState<string[]>([]);
  const me = useMe();
  async function create({ name = "", topic, level, closed }: Record<string, string>) {
    const input = { name, topic, level: level as Level, private: Boolean(closed), members };
    const { conversation } = await call("conversations.create", input);
    await refresh("conversations.joined", "conversations.list");
    onClose();
    navigate(conversationPath(conversation.id));
  }
  return (
    <Dialog title="New channel" onClose={onClose}>
      <Form submit="Create the channel" onSubmit={create}>
        <ChannelFields />
        <Field label="Members">
          <Picker value={members} onChange={setMembers} kinds={["person", "team", "agent"]} exclude={[me.handle]} />
        </Field>
        <Switch name="closed" label="Private" hint="Only its members can find or read it. That goes for owners too." />
      </Form>
    </Dialog>
  );
}
