import { z } from "zod";
import { audit } from "../../access/audit/log.ts";
import { operation } from "../../access/operation.ts";
import { accessAgent } from "../../agents/definitions/agents.ts";
import type { Context } from "../../platform/context.ts";
import { conflict, EarshotError, invalid } from "../../platform/errors.ts";
import { secretReplaced } from "../../platform/rotation.ts";
import { deleteSecret, saveSecret } from "../../platform/secrets.ts";
import { Done, HandleRef } from "../../platform/shapes.ts";
import { webClient } from "../api.ts";
import { isRefusal, refusalOf } from "../faults.ts";
import { followInstallation } from "../inbound/socket.ts";
import { installation, lastFault, SECRETS } from "../installation.ts";
import { stopVouching } from "../mirror/channels.ts";
import { syncSoon } from "../mirror/sync.ts";
import { setIcon } from "../outbound/icons.ts";
import { SCOPES } from "./manifest.ts";
import { forgetSignIn } from "./sign-in.ts";

const token = (prefix: string, what: string) =>
  z
    .string()
    .trim()
    .max(500)
    .regex(new RegExp(`^${prefix}-[\\w-]+$`), `${what} starts with ${prefix}-`);

const refused = (what: string) => (error: unknown) => {
  throw isRefusal(error)
    ? invalid(`Slack refused the ${what}: ${refusalOf(error)}.`)
    : new EarshotError("unavailable", "Slack could not be reached. Nothing was changed.");
};

/** Whose token it is, once it is known to hold every scope. */
async function checkBot(ctx: Context, botToken: string) {
  const who = await (await webClient(ctx, botToken)).auth.test().catch(refused("bot token"));
  const missing = Object.entries(SCOPES).filter(([scope]) => !who.response_metadata?.scopes?.includes(scope));
  if (missing.length) {
    const named = missing.map(([scope, why]) => `${scope} (${why})`).join(", ");
    throw invalid(
      `The Slack app lacks ${named}. Add what is missing under OAuth & Permissions, and reinstall the app.`,
    );
  }
  const { team_id: team, team: teamName = "Slack", user_id: botUser, bot_id: botId } = who;
  if (!team || !botUser || !botId || who.is_enterprise_install)
    throw invalid("Install the app in one Slack workspace, and give its bot token.");
  return { team, teamName, botUser, botId };
}

const Choices = {
  membersAreMembers: z.boolean().describe("Slack's full members who are new here become members, not guests"),
  joinPublic: z.boolean().describe("The app joins every public channel, now and later"),
};

export const connect = operation({
  name: "slack.connect",
  description: "Connects a Slack workspace, or replaces its tokens. It names any scope that the app lacks.",
  who: "owner",
  input: z
    .strictObject({
      botToken: token("xoxb", "A bot token"),
      appToken: token("xapp", "An app-level token").optional().describe("For Socket Mode"),
      signingSecret: z.string().trim().min(16).max(200).optional().describe("For events over HTTP"),
      membersAreMembers: Choices.membersAreMembers.optional(),
      joinPublic: Choices.joinPublic.optional(),
    })
    .refine(({ appToken, signingSecret }) => !appToken !== !signingSecret, "Give either appToken or signingSecret"),
  output: z.object({ team: z.string() }),
  async run({ ctx, me }, { membersAreMembers, joinPublic, ...secrets }) {
    const who = await checkBot(ctx, secrets.botToken);
    if (secrets.appToken) {
      await (await webClient(ctx, secrets.appToken)).apps.connections
        .open()
        .catch(refused("app-level token, which needs connections:write"));
    }
    await ctx.db.atomically(async () => {
      const before = await installation.get(ctx);
      if (before && before.team !== who.team) throw conflict(`${before.teamName} is connected. Disconnect it first.`);
      const choices = {
        transport: secrets.appToken ? ("socket" as const) : ("http" as const),
        membersAreMembers: membersAreMembers ?? before?.membersAreMembers ?? true,
        joinPublic: joinPublic ?? before?.joinPublic ?? false,
      };
      await installation.set(ctx, { ...who, ...choices, agent: before?.agent ?? null });
      for (const [field, name] of Object.entries(SECRETS)) {
        const value = secrets[field as keyof typeof SECRETS];
        await (value ? saveSecret(ctx, name, value) : deleteSecret(ctx, name));
      }
      await lastFault.set(ctx, null);
      await audit(ctx, { action: "slack.connected", by: me.id, detail: { team: who.team, ...choices } });
      await syncSoon(ctx);
    });
    await followInstallation(ctx);
    return { team: who.teamName };
  },
});

async function installed(ctx: Context) {
  const found = await installation.get(ctx);
  if (!found) throw invalid("Slack is not connected.");
  return found;
}

export const update = operation({
  name: "slack.update",
  description: "Changes how Slack is mirrored, who answers by default, or an agent's icon.",
  who: "owner",
  writes: true,
  input: z.strictObject({
    membersAreMembers: Choices.membersAreMembers.optional(),
    joinPublic: Choices.joinPublic.optional(),
    agent: HandleRef.optional().describe("Answers when a mention of the app names no agent"),
    icon: z
      .strictObject({
        agent: HandleRef,
        emoji: z.string().regex(/^:?[a-z0-9_+-]{1,100}:?$/, "Give an emoji's name, such as owl"),
      })
      .optional(),
  }),
  output: Done,
  async run({ ctx, me }, { agent, icon, ...choices }) {
    const before = await installed(ctx);
    await installation.set(ctx, {
      ...before,
      ...choices,
      agent: agent ? (await accessAgent(ctx, me, agent)).id : before.agent,
    });
    if (icon) await setIcon(ctx, (await accessAgent(ctx, me, icon.agent)).id, icon.emoji.replaceAll(":", ""));
    await audit(ctx, { action: "slack.changed", by: me.id, detail: { ...choices, agent } });
    if (choices.joinPublic) await syncSoon(ctx);
    return {};
  },
});

export const syncNow = operation({
  name: "slack.sync",
  description: "Starts a sync with Slack now.",
  who: "admin",
  writes: true,
  input: z.strictObject({}),
  output: Done,
  async run({ ctx }) {
    await installed(ctx);
    await syncSoon(ctx);
    return {};
  },
});

async function uninstall(ctx: Context, by: string | null) {
  const { team } = await installed(ctx);
  await installation.set(ctx, null);
  for (const name of Object.values(SECRETS)) await deleteSecret(ctx, name);
  await forgetSignIn(ctx);
  const live = await ctx.db.selectFrom("slack_channels").select("conversation").where("checked_at", ">", 0).execute();
  await stopVouching(ctx, live, Date.now());
  await audit(ctx, { action: "slack.disconnected", by, detail: { team } });
}

export const followNewSecret = secretReplaced.on(async (ctx, { lost, tell }) => {
  if (!(await installation.get(ctx))) return;
  if (lost) {
    await uninstall(ctx, null);
    tell("An owner connects Slack again. Mirrored conversations are withheld until then.");
  }
  tell("Buttons already posted in Slack no longer work. Open approvals and decisions are answered in the web app.");
});

export const disconnect = operation({
  name: "slack.disconnect",
  description: "Forgets Slack's tokens. Mirrored conversations are kept, and withheld until Slack is connected again.",
  who: "owner",
  input: z.strictObject({}),
  output: Done,
  async run({ ctx, me }) {
    await ctx.db.atomically(() => uninstall(ctx, me.id));
    await followInstallation(ctx);
    return {};
  },
});
