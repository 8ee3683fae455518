import { Logs, UserSearch } from "lucide-react";
import { useState } from "react";
import { useSearchParams } from "wouter";
import type { Output } from "../../lib/api.ts";
import { useOperation } from "../../lib/data.ts";
import { plural, shortDate } from "../../lib/format.ts";
import { Badge, Button, Empty, Field, LinkButton, List, Loaded, Page, Picker, Row, Section } from "../../ui/index.ts";
import { People, Traceable } from "./entry.tsx";

type Review = Output<"access.review">;
type Grant = Review["places"][number]["through"][number];

const NOTES: Record<string, string> = {
  team: "Its people also read whatever is open to every member.",
  agent: "A turn reads these only if its whole audience can too.",
};

function inWords({ handle, origin, expiresAt }: Grant, own: string) {
  const via = handle === own ? "Named directly" : handle === "everyone" ? "Open to every member" : `Team @${handle}`;
  return `${via}${origin === "here" ? "" : `, synced from ${origin}`}${expiresAt ? `, until ${shortDate(expiresAt)}` : ""}`;
}

/** One page of places, and then the next once it is asked for. */
function Places({ handle, places, next }: Pick<Review, "places" | "next"> & { handle: string }) {
  const [more, setMore] = useState(false);
  const later = useOperation("access.review", more && next ? { handle, after: next } : null);
  return (
    <>
      {places.length > 0 && (
        <List aria-label="Places">
          {places.map(({ place, role, through }) => (
            <Row
              key={place.id}
              title={<Traceable places={[place]} />}
              detail={
                <>
                  <span className="font-semibold text-ink capitalize">{role}</span> ·{" "}
                  {through.map((grant) => inWords(grant, handle)).join("; ")}
                </>
              }
            />
          ))}
        </List>
      )}
      {next &&
        (more ? (
          <Loaded query={later}>{(page) => <Places handle={handle} {...page} />}</Loaded>
        ) : (
          <Button onClick={() => setMore(true)}>Show more</Button>
        ))}
    </>
  );
}

function Reviewed({ handle, kind, standing, related, total, places, next }: Review & { handle: string }) {
  const log = kind !== "team" && (
    <LinkButton size="sm" icon={Logs} href={`/settings/audit?${kind}=${handle}`}>
      In the audit log
    </LinkButton>
  );
  return (
    <>
      {standing && (
        <p className="flex flex-wrap gap-2">
          <Badge tone="accent" className="capitalize">
            {standing.role}
          </Badge>
          <Badge>{standing.codeAccess ? "Code access" : "No Code access"}</Badge>
          {standing.suspended && <Badge tone="danger">Suspended</Badge>}
        </p>
      )}
      {related.length > 0 && (
        <Section title={kind === "team" ? "People" : "Teams"}>
          <People label={kind === "team" ? "People" : "Teams"} handles={related} />
        </Section>
      )}
      <Section
        title={`Reads ${plural(total, "place")}`}
        description={`Docs and files go with their space or conversation. ${NOTES[kind] ?? ""} Any that you cannot read come last, as ids.`}
        actions={log}
      >
        <Places handle={handle} places={places} next={next} />
      </Section>
    </>
  );
}

export default function AccessReview() {
  const [search, setSearch] = useSearchParams();
  const handle = search.get("of");
  const query = useOperation("access.review", handle ? { handle } : null);
  return (
    <Page title="Access review">
      <Field label="Person, team or agent">
        <Picker
          single
          kinds={["person", "team", "agent"]}
          value={search.getAll("of")}
          onChange={([of]) => setSearch(of ? { of } : {})}
        />
      </Field>
      {handle ? (
        <Loaded query={query}>{(review) => <Reviewed key={handle} handle={handle} {...review} />}</Loaded>
      ) : (
        <Empty icon={UserSearch} title="See what someone can read, and why">
          A place that you cannot read yourself shows only as an id.
        </Empty>
      )}
    </Page>
  );
}
