import { UsersRound } from "lucide-react";
import { useState } from "react";
import { call, type Output } from "../../lib/api.ts";
import { refresh, useOperation } from "../../lib/data.ts";
import { useDirectory, useMay } from "../../lib/directory.ts";
import { plural } from "../../lib/format.ts";
import {
  AddDialog,
  Avatar,
  Button,
  Dialog,
  Empty,
  Field,
  Form,
  Input,
  List,
  Loaded,
  Page,
  Picker,
  Row,
  useFinder,
} from "../../ui/index.ts";
import { NameAndHandle } from "../sign-in/name-and-handle.tsx";

type Team = Output<"teams.list">["teams"][number];

const NAMES_SHOWN = 6;
const without = (list: string[], others: string[]) => list.filter((handle) => !others.includes(handle));

function TeamForm({ team, close }: { team?: Team; close(): void }) {
  const [before] = useState(team?.members ?? []); // so that saving undoes no one else's change
  const [members, setMembers] = useState(before);
  const guests = useDirectory().entries.flatMap(({ guest, handle }) => (guest ? [handle] : []));
  async function save({ name = "", handle = "" }) {
    if (!team) await call("teams.create", { handle, name, members });
    else
      await call("teams.update", {
        team: team.handle,
        name,
        add: without(members, before),
        remove: without(before, members),
      });
    await refresh("teams", "directory");
    close();
  }
  return (
    <Form submit={team ? "Save" : "Create team"} onSubmit={save}>
      {team ? (
        <Field label="Name">
          <Input name="name" required maxLength={120} defaultValue={team.name} />
        </Field>
      ) : (
        <NameAndHandle label="Name" hint="Mentioning it reaches the whole team." />
      )}
      <Field label="Members" hint="They can read whatever is shared with the team. Guests cannot be in one.">
        <Picker value={members} onChange={setMembers} exclude={guests} />
      </Field>
    </Form>
  );
}

export default function Teams() {
  const mayEdit = useMay("teams.update");
  const { nameOf } = useDirectory();
  const { wanted, boxIfLong, buttons } = useFinder("Find a team");
  const query = useOperation("teams.list", wanted, { keepPrevious: true });
  function summary({ handle, members }: Team) {
    const names = members.slice(0, NAMES_SHOWN).map(nameOf);
    if (members.length > NAMES_SHOWN) names.push(plural(members.length - NAMES_SHOWN, "other"));
    return `@${handle} · ${names.join(", ") || "No one yet"}`;
  }
  const create = <AddDialog title="New team">{(close) => <TeamForm close={close} />}</AddDialog>;
  return (
    <Page
      title="Teams"
      description="Share with a team, and access follows people as they join and leave it."
      actions={mayEdit && create}
    >
      {boxIfLong(query.data?.next)}
      <Loaded query={query}>
        {({ teams }) =>
          teams.length ? (
            <List>
              {teams.map((team) => (
                <Row key={team.id} lead={<Avatar handle={team.handle} />} title={team.name} detail={summary(team)}>
                  {mayEdit && (
                    <Dialog
                      title={team.name}
                      trigger={
                        <Button size="sm" aria-label={`Edit ${team.name}`}>
                          Edit
                        </Button>
                      }
                    >
                      {(close) => <TeamForm team={team} close={close} />}
                    </Dialog>
                  )}
                </Row>
              ))}
            </List>
          ) : (
            <Empty icon={UsersRound} title={wanted.find ? "No team matches" : "No teams yet"} />
          )
        }
      </Loaded>
      {buttons(query.data?.next)}
    </Page>
  );
}
