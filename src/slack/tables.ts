import type { Generated, Selectable } from "kysely";
import type { Tables } from "../platform/database/database.ts";
import type { Migration } from "../platform/database/migrate.ts";

declare module "../platform/database/database.ts" {
  interface Tables {
    slack_users: {
      id: string;
      /** The Slack workspace that their standing is in. An export may be of another than the connected one. */
      team: string | null;
      person: string;
      standing: "member" | "guest" | "outsider" | "bot";
      active: number;
      /** Their suspension here came from Slack, so Slack can lift it. */
      suspends: number;
      /** Slack has confirmed their email address, so who they are here is settled. */
      matched: number;
      /** When Slack last changed them, in seconds. It orders events that arrive out of turn. */
      updated: number;
    };
    slack_channels: {
      conversation: string;
      channel: string;
      /** Slack gives a channel a new id when it is shared, and an export may still hold the old one. */
      former_id: string | null;
      team: string | null;
      /** JSON of what Slack last said of it: see Snapshot. */
      snapshot: string;
      /** When that was asked. Zero if it came from an export. */
      checked_at: number;
      /** The app is in it, and so hears it and may post. */
      joined: number;
      caught_up_at: number | null;
      /** Slack has asked for no posts until then. */
      paused_until: Generated<number>;
    };
    /** The outbox: one row for each message and each Slack conversation that it is to stand in. */
    slack_posts: {
      id: string;
      message: string;
      conversation: string;
      view: "message" | "notices" | "approval";
      source_set: string | null;
      /** A digest of its cards as they were shown, if it has any. A card can have readers of its own. */
      cards: string | null;
      position: number;
      /** Rises with each change, and goes back to zero once Slack has caught up with it. */
      pending: number;
      hidden: Generated<number>;
      /** A digest of who was listening when it was last found fit for them. */
      audience: string | null;
      /** Set from just before a part is sent until its outcome is known. No one else may send until then. */
      sending_until: number | null;
    };
    /** The Slack messages that a post became. */
    slack_parts: { post: string; number: number; ts: string; digest: string };
    slack_files: { id: string; conversation: string; file: string };
    slack_counts: { name: string; count: number };
  }
}

export type UserRow = Selectable<Tables["slack_users"]>;
export type ChannelRow = Selectable<Tables["slack_channels"]>;
export type PostRow = Selectable<Tables["slack_posts"]>;

export const slackTables: Migration = {
  name: "slack-1",
  sql: () => `
    create table slack_users (
      id text primary key, team text, person text not null references principals, standing text not null,
      active integer not null, suspends integer not null, matched integer not null, updated bigint not null
    );
    create index slack_users_by_person on slack_users (person);
    create table slack_channels (
      conversation text primary key references conversations, channel text not null unique, former_id text, team text,
      snapshot text not null, checked_at bigint not null, joined integer not null, caught_up_at bigint,
      paused_until bigint not null default 0
    );
    create index slack_channels_by_former_id on slack_channels (former_id);
    create table slack_posts (
      id text primary key, message text not null, conversation text not null references slack_channels,
      view text not null, source_set text, cards text, position bigint not null,
      pending integer not null, hidden integer not null default 0, audience text, sending_until bigint,
      unique (message, conversation, view)
    );
    create index slack_posts_by_conversation on slack_posts (conversation, pending);
    create index slack_posts_by_sources on slack_posts (source_set) where source_set is not null;
    create table slack_parts (
      post text not null references slack_posts, number integer not null, ts text not null, digest text not null,
      primary key (post, number)
    );
    create index slack_parts_by_ts on slack_parts (ts);
    create table slack_files (id text not null, conversation text not null, file text not null, primary key (id, file));
    create table slack_counts (name text primary key, count bigint not null);`,
};
