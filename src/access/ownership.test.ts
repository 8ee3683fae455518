import { expect, test } from "vitest";
import { office } from "../../test/support/office.ts";
import { May, strictest } from "./act.ts";
import { needToOwn } from "./approvers.ts";
import { mayFileRequests } from "./intake.ts";
import {
  firstManager,
  invitesByMention,
  mayAsk,
  mayContinue,
  mayInvite,
  mayReassign,
  needToEdit,
  needToInvite,
  needToKeep,
  needToManage,
  needToOperate,
  needToRemove,
  needToSetLevel,
  successor,
} from "./ownership.ts";
import { isActive } from "./principals.ts";
import { need } from "./scope.ts";

const person = (id, role) => ({ id, kind: "person", role });
const [admin, ann, bob, guest] = [
  person("admin", "admin"),
  person("ann", "member"),
  person("bob", "member"),
  person("guest", "guest"),
];
const [team, agent] = ["team", "agent"].map((kind) => ({ id: kind, kind, role: null }));

/** A place as someone who holds `role` there finds it. */
const holding = (role, more = {}) => ({ kind: "private", level: "internal", archived: false, role, ...more });
const dm = holding("admin", { kind: "dm" });

test("a role allows what it reaches, and an archived place allows only its management", async () => {
  const { place, scope, ann, bob } = await office();
  const id = await place("private", "old", { ann: "admin", bob: "write" }, { archived: true });
  const [managed, written] = [await scope(ann).access(id), await scope(bob).access(id)];
  expect(need(managed, "admin")).toBe(managed);
  expect(() => need(written, "write")).toThrow("archived");
  expect(() => need(written, "maintain")).toThrow("needs maintain access");
  expect(() => need(written, "admin")).toThrow("Only those who manage");
});

test("a place is run by its managers and by admins who read it, but never by a guest, and a DM by no one", () => {
  expect(needToManage(ann, holding("admin"))).toEqual(holding("admin"));
  needToManage(admin, holding("read"));
  expect(() => needToManage(ann, holding("maintain"))).toThrow("Only those who manage");
  expect(() => needToManage(guest, holding("admin"))).toThrow("Only those who manage");
  expect(() => needToManage(admin, dm)).toThrow("Only those who manage");
});

test("members who write in a channel may invite", () => {
  needToInvite(ann, holding("write"));
  expect(() => needToInvite(admin, holding("read"))).toThrow("cannot invite");
  expect(() => needToInvite(guest, holding("write"))).toThrow("cannot invite");
  expect(() => needToInvite(ann, dm)).toThrow("A DM keeps its people");
  expect(mayInvite(ann, dm)).toBe(false);
});

test("the first member manages a new place, and takes over a private channel that its last manager leaves", () => {
  const toBob = [{ principal: "bob", role: "admin" }];
  expect(firstManager([team, agent, guest, bob, ann])).toEqual(toBob);
  expect(firstManager([team, guest])).toEqual([]);

  const holds = (role) => (holder) => ({ ...holder, holds: role });
  const holders = [
    ...[ann, team].map(holds("admin")),
    ...[agent, guest, { ...admin, id: "gone", suspended: true }, bob, admin].map(holds("write")),
  ];
  expect(successor(holding("admin"), ann, holders)).toEqual(toBob);
  expect(successor(holding("admin"), admin, holders)).toEqual([]);
  expect(successor(holding("admin", { kind: "public" }), ann, holders)).toEqual([]);
  expect(successor(holding("admin"), agent, holders.slice(1))).toEqual([]);
});

test("a runtime answers, and is changed by, its operator alone", () => {
  const runtime = { operator: "ann", conversation: "here" };
  expect(mayAsk({}, "bob", "there")).toBe(true);
  expect(mayAsk({ runtime }, "ann", "here")).toBe(true);
  expect(mayAsk({ runtime }, "bob", "here")).toBe(false);
  expect(mayAsk({ runtime }, "ann", "there")).toBe(false);
  needToOperate(ann, runtime);
  expect(() => needToOperate(admin, runtime)).toThrow("operator");
});

test("an agent is edited by its creator and admins, or by all members if it says so", () => {
  const own = { creator: "ann", editPolicy: "creator_and_admins" };
  const open = { creator: "guest", editPolicy: "all_workspace_members" };
  needToEdit(ann, own);
  needToEdit(admin, own);
  needToEdit(bob, open);
  expect(() => needToEdit(bob, own)).toThrow("editors");
  expect(() => needToEdit(guest, open)).toThrow("editors");
});

test("a file is kept by its uploader and by managers, who alone can lower its level", () => {
  needToKeep(ann, holding("read"), "ann");
  needToKeep(bob, holding("admin"), "ann");
  expect(() => needToKeep(bob, holding("write"), "ann")).toThrow("whoever added this");

  for (const level of ["public", "customer"]) needToSetLevel(ann, holding("read"), "ann", level);
  for (const level of ["internal", "customer"]) needToSetLevel(bob, holding("write"), "ann", level);
  expect(() => needToSetLevel(bob, holding("write"), "ann", "public")).toThrow("whoever added this");
  expect(() => needToSetLevel(bob, holding("read"), "ann", "customer")).toThrow("needs write access");
});

test("no rank stands in for an approval's owner", () => {
  needToOwn(ann, "ann");
  expect(() => needToOwn(admin, "ann")).toThrow("Only its owner");
});

test("an action of several kinds takes the strictest setting, and one of no kind is never allowed", () => {
  expect(May.options.map((may) => strictest(may))).toEqual(["alone", "ask", "never"]);
  expect([strictest("ask", "alone"), strictest("ask", "never"), strictest()]).toEqual(["ask", "never", "never"]);
});

test("what someone began is taken further only by them, and from there", () => {
  const begun = { person: "ann", origin: "web" };
  expect([mayContinue(ann, "web", begun), mayContinue(admin, "web", begun), mayContinue(ann, "mcp", begun)]).toEqual([
    true,
    false,
    false,
  ]);
  const home = { ...dm, id: "home" };
  expect([
    mayReassign(ann, home, "ann", "home"),
    mayReassign(admin, home, "ann", "home"),
    mayReassign(ann, home, "ann", "elsewhere"),
    mayReassign(ann, { ...home, kind: "private" }, "ann", "home"),
  ]).toEqual([true, false, false, false]);
});

test("anyone may leave, and only a manager removes someone else", () => {
  needToRemove(guest, holding("write"), guest);
  needToRemove(ann, holding("admin"), bob);
  expect(() => needToRemove(ann, holding("write"), bob)).toThrow("manage");
});

test("a guest files no request, and brings an agent only into their own DM; the suspended do nothing", () => {
  expect([ann, guest].map(mayFileRequests)).toEqual([true, false]);
  expect([invitesByMention(ann, false), invitesByMention(guest, true), invitesByMention(guest, false)]).toEqual([
    true,
    true,
    false,
  ]);
  expect([false, 0, true, 1].map((suspended) => isActive({ suspended }))).toEqual([true, true, false, false]);
});
