import type { Generated } from "kysely";
import type { Migration } from "../../platform/database/migrate.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    notifications: {
      seq: Generated<number>;
      id: string;
      person: string;
      kind: string;
      place: string | null;
      subject: string;
      thread: string | null;
      actor: string | null;
      text: string;
      source_set: string | null;
      path: string;
      at: number;
      read: Generated<number>;
      /** It is still to be considered for an email. */
      owes_email: number;
    };
    /** JSON: see Preferences. */
    notification_preferences: { person: string; preferences: string };
    /** Someone's choice for one conversation, where it is not the usual. */
    conversation_alerts: { conversation: string; person: string; alerts: "everything" | "muted" };
  }
}

export const notificationTables: Migration = {
  name: "notifications-1",
  sql: ({ serial }) => `
    create table notifications (
      seq ${serial}, id text not null, person text not null, kind text not null, place text, subject text not null,
      thread text, actor text, text text not null, source_set text, path text not null, at bigint not null,
      read integer not null default 0, owes_email integer not null
    );
    create index notifications_by_person on notifications (person, seq);
    create index notifications_unread on notifications (person, place) where read = 0;
    create index notifications_by_subject on notifications (subject);
    create index notifications_by_actor on notifications (actor) where actor is not null;
    create index notifications_owing_email on notifications (person) where owes_email = 1;
    create table notification_preferences (person text primary key references principals, preferences text not null);
    create table conversation_alerts (
      conversation text not null references places, person text not null references principals, alerts text not null,
      primary key (conversation, person)
    );
    create index conversation_alerts_by_person on conversation_alerts (person);`,
};
