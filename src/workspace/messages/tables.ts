import type { Generated } from "kysely";
import type { Migration } from "../../platform/database/migrate.ts";

declare module "../../platform/database/database.ts" {
  interface Tables {
    messages: {
      id: string;
      conversation: string;
      /** Its thread's first message or, at the top level, its conversation. */
      stream: string;
      /** Microseconds since 1970, nudged so as to rise within a conversation. It orders and dates messages. */
      position: number;
      author: string;
      text: string;
      source_set: string | null;
      client_id: string | null;
      deleted: Generated<number>;
      /** JSON of what few messages have: see Extras. */
      extras: string | null;
    };
  }
}

export const messageTables: Migration = {
  name: "messages-1",
  sql: () => `
    create table messages (
      id text primary key, conversation text not null references conversations, stream text not null,
      position bigint not null, author text not null references principals, text text not null, source_set text,
      client_id text, deleted integer not null default 0, extras text
    );
    -- Its last two columns let unread messages be counted without reading them.
    create index messages_in_stream on messages (stream, position, deleted, author);
    create index replies_by_author on messages (stream, author) where stream != conversation;
    create unique index messages_by_client_id on messages (author, conversation, client_id) where client_id is not null;`,
};
