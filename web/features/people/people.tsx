import { useOperation } from "../../lib/data.ts";
import { useMay } from "../../lib/directory.ts";
import { plural } from "../../lib/format.ts";
import { Empty, List, Loaded, Page, Section, useFinder } from "../../ui/index.ts";
import { Invite, OpenInvites } from "./invites.tsx";
import { PersonRow } from "./person.tsx";

export default function People() {
  const { wanted, box, buttons } = useFinder("Find a person", "Find by name, handle or role");
  const invites = useMay("invites.create");
  const roles = useOperation("people.me", {}).data?.may.admit ?? [];
  const query = useOperation("people.list", wanted, { keepPrevious: true });
  return (
    <Page title="People" actions={invites && <Invite roles={roles} />}>
      {box}
      <Loaded query={query}>
        {({ people, next }) => (
          <Section
            title={
              next || wanted.after
                ? `From @${people[0]?.handle ?? wanted.after}`
                : plural(people.length, "person", "people")
            }
          >
            {people.length ? (
              <List>
                {people.map((person) => (
                  <PersonRow key={person.id} person={person} roles={roles} />
                ))}
              </List>
            ) : (
              <Empty title="No one matches" />
            )}
            {buttons(next)}
          </Section>
        )}
      </Loaded>
      {invites && <OpenInvites />}
    </Page>
  );
}
