import { sql } from "kysely";
import { z } from "zod";
import { Level } from "../../access/levels.ts";
import { manages, mayInvite } from "../../access/ownership.ts";
import { CONVERSATION_KINDS, type Place } from "../../access/places.ts";
import type { Person } from "../../access/principals.ts";
import { allows, type Scope } from "../../access/scope.ts";
import type { Context } from "../../platform/context.ts";
import { itemsOf, prepared, type Slots } from "../../platform/database/prepared.ts";
import { Id, iso, Time } from "../../platform/shapes.ts";

const MOST_UNREAD = 100;

export const ListedConversation = z.object({
  id: Id,
  kind: z.enum(CONVERSATION_KINDS),
  name: z.string().describe("A channel's name, or the handles of the others in a DM"),
  topic: z.string(),
  archived: z.boolean(),
  joined: z.boolean().describe("False for a public channel that the caller can read but has not joined"),
  with: z.array(z.string()).describe("The handles of the others in a DM"),
});
export type ListedConversation = z.infer<typeof ListedConversation>;

export const Conversation = ListedConversation.extend({
  level: Level,
  mirror: z.string().nullable().describe("The outside system that it mirrors, such as slack"),
  unread: z
    .number()
    .describe(`Messages, and replies that concern the caller. Messages are counted up to ${MOST_UNREAD}`),
  mentions: z.number(),
  readAt: Time.nullable().describe("The caller has read its messages up to this time"),
  can: z.object({ post: z.boolean(), invite: z.boolean(), manage: z.boolean() }),
});
export type Conversation = z.infer<typeof Conversation>;

type Viewing = { ctx: Context; me: Person; scope: Scope };
type Mine = { me: string; id?: string };
type Among = { me: string; ids: readonly string[] };

const grantedTo = (me: Slots<Mine>["me"]) => sql`
  select g.place from team_members t cross join grants g where t.person = ${me} and g.principal = t.team`;

/** A grant to `everyone` lets someone read a public channel, but does not put them in it. */
const joinedBy = (me: Slots<Mine>["me"]) => sql`${grantedTo(me)} and t.team != 'everyone'`;

const joinedIds = prepared(
  (_, $: Slots<Mine>) =>
    sql<{ ids: string | null }>`select string_agg(place, ',') as ids from (${joinedBy($.me)}) joined`,
);

const topicsFor = prepared(
  (_, $: Slots<Mine>) => sql<{ id: string; topic: string }>`
    select id, topic from conversations where topic != '' and id in (${grantedTo($.me)})`,
);

interface State {
  id: string;
  topic: string;
  mirror: string | null;
  position: number | null;
  unread: number;
}

const unreadUpTo = (most: number, me: Slots<Mine>["me"]) => sql`
  case when c.mirror is not null or c.last_position <= coalesce(r.position, 0) then 0 else (
    select count(*) from (
      select 1 from messages m
      where m.stream = c.id and m.position > coalesce(r.position, 0) and m.author != ${me} and m.deleted = 0
      limit ${sql.lit(most)}) capped) end`;

const stateOf = ($: Slots<{ me: string }>) => sql`
  c.id, c.topic, c.mirror, r.position, ${unreadUpTo(MOST_UNREAD, $.me)} as unread
  from conversations c left join read_marks r on r.person = ${$.me} and r.conversation = c.id`;

const statesAmong = prepared((_, $: Slots<Among>) => sql<State>`select ${stateOf($)} where c.id in ${itemsOf($.ids)}`);

// A private channel can name `everyone`, who are then all in it.
const joinedByUrgency = prepared(
  (_, $: Slots<Mine>) => sql<{ id: string }>`
    select c.id from conversations c left join read_marks r on r.person = ${$.me} and r.conversation = c.id
    where c.id in (
      select place from grants where principal = 'everyone' except select id from places where kind = 'public'
      union all ${joinedBy($.me)})
    order by
      case when c.id in (select place from notifications where person = ${$.me} and read = 0 and kind = 'mention')
        then (select archived from places where id = c.id) else 1 end,
      case when c.dm_key is null then 0 else ${unreadUpTo(1, $.me)} end desc, c.last_position desc, c.id`,
);

const oneState = prepared(
  (_, $: Slots<Mine>) => sql<State & { joins: number }>`
    select (select count(*) from (${joinedBy($.me)} and g.place = ${$.id}) joined) as joins, ${stateOf($)} where c.id = ${$.id}`,
);

interface Notices {
  place: string;
  replies: number;
  mentions: number;
}

const noticesIn = prepared(
  (_, $: Slots<Among>) => sql<Notices>`
    select place, count(thread) as replies, count(case when kind = 'mention' then 1 end) as mentions
    from notifications where person = ${$.me} and read = 0 and (thread is not null or kind = 'mention')
      and place in ${itemsOf($.ids)} group by place`,
);

const others = prepared((db, $: Slots<Among>) =>
  db
    .selectFrom("grants")
    .innerJoin("principals", "id", "principal")
    .select(["place", "handle"])
    .where("place", "in", itemsOf($.ids))
    .where("id", "!=", $.me)
    .orderBy("handle"),
);

/** Gives the outline of any of these conversations. */
async function outlinesOf({ ctx, me }: Viewing, places: readonly Place[]) {
  const company = new Map(places.filter(({ kind }) => kind === "dm").map(({ id }) => [id, [] as string[]]));
  for (const { place, handle } of company.size ? await others(ctx.db, { me: me.id, ids: [...company.keys()] }) : [])
    company.get(place)?.push(handle);

  return ({ id, kind, name, archived }: Place, topic = "", joins = false): ListedConversation => {
    const handles = company.get(id);
    return {
      id,
      kind: kind as Conversation["kind"],
      name: handles ? handles.join(", ") || me.handle : name,
      topic,
      archived,
      joined: joins || kind !== "public",
      with: handles ?? [],
    };
  };
}

function detailsOf(me: Person, place: Place, state?: State, notices?: Notices) {
  const { mirror = null, unread = 0, position } = state ?? {};
  return {
    level: place.level,
    mirror,
    unread: unread + (notices?.replies ?? 0),
    mentions: notices?.mentions ?? 0,
    readAt: position ? iso(Math.floor(position / 1000)) : null,
    can: { post: !mirror && allows(place, "write"), invite: mayInvite(me, place), manage: manages(me, place) },
  };
}

const byName = (a: { name: string }, b: { name: string }) => (a.name < b.name ? -1 : Number(a.name > b.name));

export async function readableConversations(call: Viewing): Promise<ListedConversation[]> {
  const { ctx, me, scope } = call;
  const [places, [mine], rows] = await Promise.all([
    scope.list(CONVERSATION_KINDS),
    joinedIds(ctx.db, { me: me.id }),
    topicsFor(ctx.db, { me: me.id }),
  ]);
  const [outline, joined] = [await outlinesOf(call, places), new Set(mine?.ids?.split(","))];
  const topics = new Map(rows.map(({ id, topic }) => [id, topic]));
  return places.map((place) => outline(place, topics.get(place.id), joined.has(place.id))).sort(byName);
}

/** Counting what is unread costs too much to do for thousands, so it takes those most likely to be wanted. */
export async function joinedConversations(call: Viewing, limit: number) {
  const { ctx, me, scope } = call;
  const ranked = (await joinedByUrgency(ctx.db, { me: me.id })).map(({ id }) => id);
  const readable = await scope.covers(ranked);
  const all = ranked.filter((id) => readable.has(id));
  const ids = all.slice(0, limit);
  const [places, stateRows, noticeRows] = await Promise.all([
    scope.find(ids),
    statesAmong(ctx.db, { me: me.id, ids }),
    noticesIn(ctx.db, { me: me.id, ids }),
  ]);
  const states = new Map(stateRows.map((row) => [row.id, row]));
  const notices = new Map(noticeRows.map((row) => [row.place, row]));
  const outline = await outlinesOf(call, places);
  const conversations: Conversation[] = places.map((place) => {
    const state = states.get(place.id);
    return Object.assign(outline(place, state?.topic, true), detailsOf(me, place, state, notices.get(place.id)));
  });
  return { conversations: conversations.sort(byName), more: all.length > limit };
}

export async function presentConversation(call: Viewing, id: string): Promise<{ conversation: Conversation }> {
  const { ctx, me, scope } = call;
  const place = await scope.access(id);
  const [state] = await oneState(ctx.db, { me: me.id, id });
  const [notices] = await noticesIn(ctx.db, { me: me.id, ids: [id] });
  const outline = (await outlinesOf(call, [place]))(place, state?.topic, !!state?.joins);
  const followed = outline.joined || !state ? state : { ...state, unread: 0, position: null };
  return { conversation: { ...outline, ...detailsOf(me, place, followed, notices) } };
}
