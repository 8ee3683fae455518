export const AUTHORING = `# Authoring agents in Earshot (version 1.0.0)

You act for one signed-in person, with their authority and no more.

## Every change

1. Call inspect_workspace. It gives each agent's id and revision. workspaceId is always "workspace".
   In a large workspace, give it find, with a part of the name of the agent, channel or person that you need.
2. Send the change with a new idempotencyKey. Reuse a key only to retry the very same request.
3. Read each outcome's disposition:
   - applied: done, from the agent's next turn on. "changed" holds the new revision.
   - confirmation_required: nothing happened yet. Show the person the preview (get_operation with the proposalId),
     and call confirm_workspace_change once they agree. Do that before you propose anything else, because a newer
     proposal makes the last one stale. Confirming also runs the rest of the batch.
   - setup_required: give the person the setupUrl. It is shown only once.
   - failed, skipped, browser_handoff: read its message. Earlier items stay applied, so never resend the whole batch.

| The person wants | Use |
|---|---|
| A new agent, or a change that they spelled out | apply_workspace_changes |
| Instructions or a skill that you drafted | propose_workspace_changes, with guideVersion "1.0.0" |
| A skill from GitHub | propose_skill_import |
| One skill on, off or gone | manage_agent_skill |
| A service from the catalog | prepare_connector_setup |
| The last change taken back | undo_workspace_change |

Never ask for a key, token or password, and never put one in a tool call. People enter them on a setup page.

## Create an agent

Send it alone, with no connections or repositories. Leave model out to use the workspace's.

    {"kind":"create_agent","itemId":"a","agent":{"id":"release-scribe","name":"Release Scribe",
     "description":"Drafts release notes.","instructions":"You write release notes for customers. ..."}}

It is then at revision 1. It can read public channels; patch {"openSpaces":true} to let it read the docs that every
member reads. If the status is clarification_required, ask whether the existing agent is meant.

Good instructions say whom the agent serves, what a good answer looks like and when to stop and ask. Put a procedure
that is needed only sometimes in a skill: see skill-creation.md. Instructions, skills and memory reach every audience
that the agent talks to, so keep confidential facts in docs, where access is checked for each audience.

## Change it

A patch names only the fields that change. A list replaces the whole list, so resend the entries that stay.

    {"kind":"update_agent","itemId":"a","agentId":"release-scribe","expectedRevision":1,"patch":{"instructions":"..."}}

Memory has a revision of its own, from inspect_memory. It is 0 while the memory is empty.

    {"kind":"update_agent_memory","itemId":"a","agentId":"release-scribe","expectedRevision":0,"body":"..."}

## Connect a service

Add the entry, and ask for its setup link in the same batch. allowedTools lists the tools that the agent may call;
test_mcp_connection shows what the server offers.

    {"kind":"update_agent","itemId":"a","agentId":"release-scribe","expectedRevision":2,"patch":{"mcpServers":[
     {"id":"desk","displayName":"Helpdesk","url":"https://desk.example.com/mcp","transport":"streamable-http",
      "authMode":"bearer","headerNames":[],"allowedTools":["get_ticket"],"enabled":true}]}}

    {"kind":"request_setup","itemId":"b","dependsOn":["a"],
     "target":{"kind":"mcp_connection","agentId":"release-scribe","connectionId":"desk"}}

## Publish it to a channel

channelId is an id or a #name. A grant's revision is 0 while it is absent, and 1 once it is there.

    {"kind":"grant_agent_channel","itemId":"a","workspaceId":"workspace","channelId":"#general",
     "agentId":"release-scribe","expectedRevision":0}

## Schedule a routine

The agent must be in the channel first. Without channelId, it posts in the person's DM with the agent. Ask for the
person's time zone. A run sees no earlier chat, so taskText must stand alone.

    {"kind":"save_routine","itemId":"a","workspaceId":"workspace","channelId":"#general","agentId":"release-scribe",
     "name":"Weekly digest","description":"","taskText":"Sum up what shipped since the last run.",
     "schedule":{"kind":"cron","expression":"0 9 * * 1"},"timezone":"Europe/Lisbon","outputPolicy":"post"}

A schedule may also be {"kind":"once","localDateTime":"2030-01-31T09:00"} or {"kind":"in","minutes":30}.
post_on_change stays silent when there is nothing new. To edit a routine, add routineId and expectedVersion.

## Recipes

preview_workspace_recipe gives operations, and batches of their item ids. Apply each batch in its own call, in order,
confirming as you go. If the first batch asks for a provider's key, wait until get_operation says completed.
`;
