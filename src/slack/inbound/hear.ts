import { invitesByMention } from "../../access/ownership.ts";
import { isActive, type Person, type Principal, principalById } from "../../access/principals.ts";
import { agentsById, isWorking } from "../../agents/definitions/agents.ts";
import { turnsStartedBy } from "../../agents/turns/store.ts";
import { type Context, perContext } from "../../platform/context.ts";
import { storedMessage } from "../../workspace/messages/message.ts";
import { postMessage } from "../../workspace/messages/post.ts";
import type { Slack } from "../api.ts";
import { noteFault } from "../faults.ts";
import { isDirect, knownChannel } from "../mirror/channels.ts";
import { attachFiles, fetchFiles } from "../mirror/files.ts";
import { catchUpSoon, keepAsHistory, readThread } from "../mirror/history.ts";
import { headsAt, idOf, mirrorMessages, textOf, threadTsOf } from "../mirror/messages.ts";
import { lookUpUsers } from "../mirror/people.ts";
import { lookUpChannel, refreshChannel } from "../mirror/refresh.ts";
import { partsOf } from "../outbound/blocks.ts";
import { queuePost } from "../outbound/outbox.ts";
import { whisper } from "../outbound/whisper.ts";
import { positionOf, type SlackMessage } from "../shapes.ts";
import type { ChannelRow } from "../tables.ts";
import { usersIn } from "../text/from-slack.ts";
import { APP, address, agentAtWork, inviteAgents } from "./address.ts";

const MOST_MENTIONS = 50;
const UNREAD_THREAD =
  "The earlier messages of this thread could not be read from Slack, so any answer goes without them.";

/** Brings in a thread that began before the mirror did. Says whether that worked. */
async function readEarlier(
  ctx: Context,
  slack: Slack,
  row: ChannelRow,
  threadTs: string,
  before: string,
): Promise<boolean> {
  try {
    const earlier = (await readThread(slack, row.channel, threadTs)).filter(
      ({ ts }) => positionOf(ts) < positionOf(before),
    );
    await keepAsHistory(ctx, slack, row, earlier);
    return true;
  } catch (error) {
    await noteFault(ctx, error);
    return false;
  }
}

/** Shows that work on a question has begun, and tells its asker of any agent that will not answer. */
async function acknowledge(
  ctx: Context,
  slack: Slack,
  { channel, said, id }: { channel: string; said: SlackMessage; id: string },
  asked: readonly Principal[],
) {
  const ids = asked.map((agent) => agent.id);
  const off = (await agentsById(ctx, ids)).filter((agent) => !isWorking(agent));
  const began = (await turnsStartedBy(ctx.db, { message: id })).length > 0;
  const asker = { channel, user: said.user as string, thread_ts: threadTsOf(said) };
  await Promise.all([
    began && slack.web.reactions.add({ channel, timestamp: said.ts, name: "eyes" }),
    whisper(ctx, slack, asker, partsOf(off.map(({ handle }) => `@${handle} is switched off.`).join("\n"))),
  ]);
}

async function store(ctx: Context, slack: Slack, channel: string, said: SlackMessage, quiet: boolean) {
  const known = await knownChannel(ctx, channel);
  const row = known?.joined ? known : await refreshChannel(ctx, slack, channel);
  if (!row) return;
  if (!known?.joined) await catchUpSoon(ctx, row);
  const { conversation } = row;
  const id = idOf(conversation, said.ts);
  const stored = await storedMessage(ctx, id);
  // What a bot says is history: it starts no turn, so two bots cannot keep each other talking.
  if (stored || said.bot_id || !said.user) return mirrorMessages(ctx, conversation, [said]);

  const users = await lookUpUsers(ctx, slack, [said.user, ...usersIn(said.text ?? "").slice(0, MOST_MENTIONS)]);
  const person = users.get(said.user)?.person;
  if (!person) return;
  const author = (await principalById(ctx, person)) as Person;
  const silent = quiet || !isActive(author);

  const threadTs = threadTsOf(said);
  const thread = threadTs ? (await headsAt(ctx, conversation, [threadTs]))(threadTs) : null;
  const setting = { author: person, conversation, thread, direct: isDirect(row) };
  const written = textOf(said, (user) => (user === slack.botUser ? APP : users.get(user)?.handle));
  const { text, agents } = await address(ctx, slack, author, setting, written);
  const asks = !silent && (agents.length > 0 || (await agentAtWork(ctx, setting)) !== undefined);

  const head = thread && (await storedMessage(ctx, thread));
  const lacksHead = Boolean(threadTs) && (!head || head.deleted);
  const unread = threadTs && lacksHead && asks && !(await readEarlier(ctx, slack, row, threadTs, said.ts));
  const files = await fetchFiles(ctx, slack, conversation, author, said.files ?? []);
  const notices = [...(unread ? [UNREAD_THREAD] : []), ...files.problems];
  const extras = { cards: files.cards.length ? files.cards : undefined, notices: notices.length ? notices : undefined };

  // A turn's scope comes from the channel's readers, so they must be Slack's of this moment.
  const saveReaders = asks && !setting.direct ? await lookUpChannel(ctx, slack, channel) : undefined;

  const isNew = await ctx.db.atomically(async () => {
    if (saveReaders && !(await saveReaders())) return false;
    if (await storedMessage(ctx, id)) return false;
    if (threadTs && lacksHead) await mirrorMessages(ctx, conversation, [], [threadTs]);
    if (asks && invitesByMention(author, setting.direct)) await inviteAgents(ctx, conversation, agents, author.id);
    const position = positionOf(said.ts);
    const message = await postMessage(ctx, {
      id,
      conversation,
      thread,
      author,
      text,
      position,
      quiet: silent,
      extras: extras.cards || extras.notices ? extras : undefined,
    });
    await attachFiles(ctx, message);
    if (asks && extras.notices) await queuePost(ctx, message, "notices");
    return true;
  });
  // Its failure is not worth doing the rest again for.
  if (isNew && asks) await acknowledge(ctx, slack, { channel, said, id }, agents).catch(() => {});
}

const underWay = perContext(() => new Map<string, Promise<unknown>>());

/**
 * Mirrors something that was said in Slack, which may start turns. However often it is delivered, it is stored once.
 * Copies that arrive together, as a mention's two events do, also share their calls to Slack.
 */
export function hear(ctx: Context, slack: Slack, channel: string, said: SlackMessage, quiet = false): Promise<unknown> {
  const [all, key] = [underWay(ctx), `${channel} ${said.ts}`];
  const hearing = all.get(key) ?? store(ctx, slack, channel, said, quiet).finally(() => all.delete(key));
  all.set(key, hearing);
  return hearing;
}
