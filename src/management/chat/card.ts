import { EVERYONE } from "../../access/principals.ts";
import { audienceOf } from "../../access/readers.ts";
import { action } from "../../agents/actions/action.ts";
import type { Details } from "../../agents/approvals/approvals.ts";
import type { ChatOrigin } from "../call.ts";
import type { Preview } from "../changes/preview.ts";
import { accessProposal, previewIn } from "../changes/proposals.ts";
import { confirm } from "../changes/service.ts";
import { openCall } from "../tool.ts";

async function differenceOf(before: unknown, after: unknown): Promise<string> {
  const [{ diffLines }, { stringify }] = await Promise.all([import("diff"), import("yaml")]);
  const [old = "", next = ""] = [before, after].map((side) => (side ? stringify(side, { lineWidth: 0 }) : ""));
  // Every line is kept, since a share has to show exactly what would be stored.
  return (diffLines(old, next, { maxEditLength: 1000 }) ?? [...diffLines(old, ""), ...diffLines("", next)])
    .map(({ added, removed, value }) => value.replace(/\n$/, "").replace(/^/gm, added ? "+ " : removed ? "- " : "  "))
    .join("\n");
}

async function rowsOf({ changes, missingSetup }: Preview) {
  const rows: Details["preview"] = [];
  for (const { summary, warning, before, after, sharedWith } of changes) {
    rows.push({ label: summary, text: await differenceOf(before, after), format: "diff" });
    const reach = sharedWith?.reach === "world" && "Anyone who can ask the agent may learn this text, guests included.";
    if (warning || reach) rows.push({ label: "Before you approve", text: [warning, reach].filter(Boolean).join(" ") });
  }
  return missingSetup.length ? [...rows, { label: "Still to set up", text: missingSetup.join(", ") }] : rows;
}

/** A proposal made in chat is an approval that its requester owns: their button confirms it, and nothing else can. */
export const confirmByButton = (origin: ChatOrigin) =>
  action({
    name: "confirm_workspace_change",
    class: "manage",
    external: true, // each item is a transaction of its own
    async plan(turn, proposalId: string) {
      const { ctx, asker } = turn;
      const proposal = await accessProposal({ ctx, me: asker, origin }, proposalId);
      const preview = previewIn(proposal);
      const readers: string[] = [];
      for (const { sharedWith: to } of preview.changes)
        if (to) readers.push(...(to.reach === "world" ? [EVERYONE] : await audienceOf(ctx, to.place)));
      return {
        args: { proposalId, digest: proposal.digest },
        place: turn.conversation,
        needs: "read",
        confirm: readers.length > 0,
        readers,
        title: "Change the workspace's setup",
        preview: await rowsOf(preview),
      };
    },
    run: async ({ proposalId }, { turn }) =>
      (await confirm(await openCall(turn.ctx, turn.asker, origin), proposalId)).result,
  });
