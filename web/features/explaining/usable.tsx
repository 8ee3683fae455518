import { useState } from "react";
import type { Conversation } from "../../lib/api.ts";
import { useOperation } from "../../lib/data.ts";
import { useDirectory } from "../../lib/directory.ts";
import { Button, Field, Loaded, Name, Notice, Options, Section, Select, usePager } from "../../ui/index.ts";
import { type Place, PlaceChips } from "./place.tsx";

/** More than a page of channels, so that "More channels" passes over none. */
const AT_FIRST = 60;

const GROUPS = {
  Conversations: ["public", "private", "dm"],
  "Docs and files": ["space", "doc", "file"],
  Code: ["repository", "summary"],
  Connections: ["connection"],
  Requests: ["request"],
};

function Group({ title, places }: { title: string; places: Place[] }) {
  const [all, setAll] = useState(false);
  const more = !all && places.length > AT_FIRST && (
    <Button size="sm" variant="ghost" onClick={() => setAll(true)}>
      Show {(places.length - AT_FIRST).toLocaleString()} more
    </Button>
  );
  return (
    <Section title={title} actions={more}>
      <PlaceChips label={title} places={all ? places : places.slice(0, AT_FIRST)} />
    </Section>
  );
}

export default function Usable({ conversation }: { conversation: Conversation }) {
  const [chosen, choose] = useState<string>();
  const { nameOf } = useDirectory();
  const { before: after, buttons } = usePager(chosen ?? "", ["Previous", "More channels"]);
  const query = useOperation(
    "conversations.usable",
    { conversation: conversation.id, agent: chosen, after },
    { keepPrevious: true },
  );
  const alone = conversation.kind === "dm" && conversation.with.length < 2;
  return (
    <Loaded query={query}>
      {({ agents, agent, places, next }) =>
        agent ? (
          <>
            {agents.length > 1 && (
              <Field label="Agent">
                <Select value={chosen ?? agent} onChange={({ target }) => choose(target.value)}>
                  <Options of={agents.map((handle) => [handle, nameOf(handle)])} />
                </Select>
              </Field>
            )}
            <p className="text-sm text-muted">
              <Name handle={agent} /> draws only on what it and {alone ? "you" : "every reader of this conversation"}{" "}
              can read.{!alone && " For anything else of yours, ask it privately."}
            </p>
            {Object.entries(GROUPS).map(([title, kinds]) => {
              const group = places.filter(({ kind }) => kinds.includes(kind));
              return group.length > 0 && <Group key={`${agent} ${title}`} title={title} places={group} />;
            })}
            {buttons(next)}
          </>
        ) : (
          <Notice>No agent answers in this conversation, so none uses anything here.</Notice>
        )
      }
    </Loaded>
  );
}
