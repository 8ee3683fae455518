import { sql } from "kysely";
import { readersAmong } from "../../access/readers.ts";
import type { Context } from "../../platform/context.ts";
import { prepared, type Slots } from "../../platform/database/prepared.ts";
import { event } from "../../platform/events.ts";
import { newId } from "../../platform/ids.ts";
import { mailServerOf } from "./email/server.ts";

const EXCERPT_LENGTH = 280;

export interface Notice {
  /** Such as "mention", "reply", "dm", "answer", "decision" or "approval". */
  kind: string;
  /** Only this place's readers are told, and only for as long as they can read it. */
  place?: string;
  /** The id of what it is about, by which it can be revised or withdrawn. */
  subject: string;
  thread?: string | null;
  actor?: string;
  text: string;
  /** Needed whenever a model wrote any of the text. */
  sourceSet?: string | null;
  /** Where it leads in the web app. */
  path: string;
}

/** Clients answer it by loading their notifications and unread counts again. */
export const notificationsChanged = event("notifications.changed").of<{ created?: string }>();

const insert = prepared(
  (_, $: Slots<Notice & { id: string; people: readonly string[]; at: number; owesEmail: number }>) => sql`
    insert into notifications (id, person, kind, place, subject, thread, actor, text, source_set, path, at, owes_email)
    select ${$.id}, value, ${$.kind}, ${$.place}, ${$.subject}, ${$.thread}, ${$.actor}, ${$.text}, ${$.sourceSet}, ${$.path}, ${$.at}, ${$.owesEmail}
    from json_each(${$.people})`,
);

const excerpt = (text: string) => (text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}…` : text);

/** The one way to tell people of something. */
export function notify(ctx: Context, recipients: readonly string[], notice: Notice): Promise<void> {
  return ctx.db.atomically(async () => {
    const others = [...new Set(recipients)].filter((id) => id !== notice.actor);
    const [people, mailServer] = await Promise.all([
      readersAmong(ctx, others, notice.place ? [notice.place] : []),
      mailServerOf(ctx),
    ]);
    if (!people.length) return;
    const id = newId("notice");
    const owesEmail = Number(mailServer !== undefined);
    await insert(ctx.db, { ...notice, text: excerpt(notice.text), id, people, at: Date.now(), owesEmail });
    await notificationsChanged.emit(ctx, { created: id }, { people });
  });
}

const withdraw = prepared((db, $: Slots<{ subject: string }>) =>
  db.deleteFrom("notifications").where("subject", "=", $.subject).returning(["person", "place"]),
);
const reword = prepared((db, $: Slots<{ subject: string; text: string }>) =>
  db.updateTable("notifications").set({ text: $.text }).where("subject", "=", $.subject).returning(["person", "place"]),
);

/** Follows a change to what was announced: new text, or null if it is gone. */
export function reviseNotices(ctx: Context, subject: string, text: string | null): Promise<void> {
  const { db } = ctx;
  return db.atomically(async () => {
    const rows = await (text === null ? withdraw(db, { subject }) : reword(db, { subject, text: excerpt(text) }));
    if (rows[0])
      await notificationsChanged.emit(
        ctx,
        {},
        { people: rows.map(({ person }) => person), place: rows[0].place ?? undefined },
      );
  });
}
