import { useState } from "react";
import { useOperation } from "../../lib/data.ts";
import type { Slots } from "../../lib/feature.ts";
import { Checkbox, Field, Form, Input, Notice, Options, Select, Textarea } from "../../ui/index.ts";
import { useJoined } from "../conversations/conversations.tsx";
import type { Changes, Item } from "../management/changes.tsx";
import type { Routine } from "./routines.tsx";
import { type Timing, TimingFields } from "./timing.tsx";

type Props = Slots["agentRoutines"] & { routine?: Routine; changes: Changes; close(): void };

const WEEKLY: Timing = {
  schedule: { kind: "cron", expression: "0 9 * * 1" },
  timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
};

export function RoutineForm({ agent, routine, changes, close }: Props) {
  const [timing, setTiming] = useState<Timing>(
    routine ? { schedule: routine.schedule, timezone: routine.timezone } : WEEKLY,
  );
  const [channelId, setChannel] = useState("");
  const preview = useOperation("routines.preview", { agent: agent.handle, ...timing }, { keepPrevious: true });
  const channels = useJoined()?.filter(({ kind, archived }) => kind !== "dm" && !archived);
  const members = useOperation(
    "conversations.members",
    channelId ? { conversation: channelId, kind: "agent", limit: 1000 } : null,
  ).data?.members;

  async function save({ name = "", taskText = "", quiet }: Record<string, string>) {
    const where = { workspaceId: "workspace", agentId: agent.id } as const;
    const outside = members && !members.some(({ handle }) => handle === agent.handle);
    const grant: Item[] = outside
      ? [{ kind: "grant_agent_channel", itemId: "grant", ...where, channelId, expectedRevision: 0 }]
      : [];
    const saving: Item = {
      ...{
        kind: "save_routine",
        itemId: "routine",
        ...where,
        ...timing,
        name,
        taskText,
        channelId: channelId || undefined,
      },
      ...{ routineId: routine?.id, expectedVersion: routine?.version, description: routine?.description },
      outputPolicy: quiet ? "post_on_change" : "post",
    };
    if (await changes.applyAll([...grant, saving])) close();
  }

  return (
    <Form submit="Save" disabled={!!preview.error || (!!channelId && !members)} onSubmit={save}>
      <Field label="Name">
        <Input name="name" required maxLength={200} defaultValue={routine?.name} />
      </Field>
      <Field label="Task" hint="A run sees no earlier chat, so say all that it needs.">
        <Textarea name="taskText" required maxLength={20_000} defaultValue={routine?.taskText} />
      </Field>
      {!routine && (
        <Field label="Posts in">
          <Select value={channelId} onChange={({ target }) => setChannel(target.value)}>
            <option value="">Your DM with @{agent.handle}</option>
            <Options of={channels?.map(({ id, name }) => [id, `#${name}`])} />
          </Select>
        </Field>
      )}
      <TimingFields timing={timing} onChange={setTiming} />
      <Checkbox
        name="quiet"
        label="Post only when there is something new"
        defaultChecked={routine?.outputPolicy === "post_on_change"}
      />
      {preview.error ? (
        <Notice tone="danger">{preview.error.message.replace(/^[\w.]+: /, "")}</Notice>
      ) : (
        preview.data && (
          <Notice>
            <p className="font-semibold">{preview.data.inWords}</p>
            <ul>
              {preview.data.nextRuns.map((run) => (
                <li key={run}>{run}</li>
              ))}
            </ul>
            <p className="mt-2">A run waits for your approval before {preview.data.waitsFor.join(", or ")}.</p>
          </Notice>
        )
      )}
    </Form>
  );
}
