import { expect, test } from "vitest";
import { names, office } from "../../test/support/office.ts";
import { lostByInviting } from "./narrowing.ts";
import { changeStanding } from "./principals.ts";

test("a newcomer without Code access loses what needs it, even where they are named or it is inside", async () => {
  const { ctx, place, scope, ann, admin, sales } = await office();
  const room = await scope(ann).access(await place("private", "room", { eng: "write" }));
  const [open, needsCode] = [{ everyone: "read" }, true];
  await place("repository", "app", open, { needsCode });
  await place("doc", "design", { ann: "read" }, { parent: await place("space", "handbook", open), needsCode });
  await place("file", "patch", { ann: "read" }, { parent: room.id, needsCode });
  await place("file", "photo", { ann: "read" }, { parent: room.id });

  const lost = async (invited) => names(await lostByInviting(ctx, scope(ann), room, invited));
  expect([await lost(sales), await lost(admin)]).toEqual([["app", "design", "patch"], []]);
});

test("someone who is suspended has no say in what a conversation can use", async () => {
  const { ctx, place, scope, ann, admin, sales } = await office();
  const room = await scope(ann).access(await place("private", "room", { admin: "write", eng: "write" }));
  await place("space", "specs", { eng: "read" });
  await changeStanding(ctx, admin.id, { suspended: true }, null);
  expect(names(await lostByInviting(ctx, scope(ann), room, sales))).toEqual(["specs"]);
});
