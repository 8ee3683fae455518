import { once } from "node:events";
import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { client } from "../../../test/support/client.ts";

test("a name is found as it is written, in any script", async () => {
  const cast = { ipek: "İpek Işık", sokratis: "ΣΩΚΡΑΤΗΣ" };
  const { founder } = await acme((file) =>
    file.people.push(...Object.entries(cast).map(([handle, name]) => ({ handle, name }))),
  );
  for (const [handle, find] of Object.entries(cast))
    expect((await founder.call("people.list", { find })).people).toMatchObject([{ handle }]);
});

test("an API token acts as its maker until they revoke it, which closes its socket", async () => {
  const { url, cfo, founder } = await acme();
  const { id, token } = await cfo.call("tokens.create", { name: "Reports" });
  const script = client(() => url, token);
  expect((await script.call("people.me")).person.handle).toBe("cfo");
  const { tokens } = await cfo.call("tokens.list");
  expect(tokens).toContainEqual({ id, name: "Reports", createdAt: expect.any(String) });
  expect((await founder.attempt("tokens.revoke", { id })).status).toBe(404);

  const closed = once((await script.listen()).socket, "close");
  await cfo.call("tokens.revoke", { id });
  await closed;
  expect((await script.attempt("people.list")).status).toBe(401);
});

test("only admins see email addresses, and only an owner changes one", async () => {
  const { founder, admin, cfo } = await acme();
  const emails = async (viewer) => (await viewer.call("people.list")).people.flatMap(({ email }) => email ?? []);
  await founder.call("people.update", { person: "cfo", email: "Money@acme.test" });
  expect(await emails(admin)).toContain("money@acme.test");
  expect(await emails(cfo)).toEqual([]);
  expect((await admin.attempt("people.update", { person: "founder", email: "admin2@acme.test" })).status).toBe(403);
  expect((await founder.attempt("people.update", { person: "sales", email: "money@acme.test" })).status).toBe(409);
});

test("members hear when the directory changes, and guests do not", async () => {
  const { founder, sales, cfo, guest } = await acme();
  const [member, outsider] = [await sales.listen(), await guest.listen()];
  await cfo.call("people.updateProfile", { name: "Chief of Money" });
  await founder.post("#partners", "This comes after the change.");
  await expect.poll(() => member.ofType("people.changed")).toHaveLength(1);
  await expect.poll(() => outsider.ofType("message.created")).toHaveLength(1);
  expect(outsider.ofType("people.changed")).toEqual([]);
  expect((await sales.call("people.list")).people).toContainEqual(expect.objectContaining({ name: "Chief of Money" }));
});

test("admins staff teams, all or nothing, and a guest neither joins one nor knows of any", async () => {
  const { admin, cfo, guest } = await acme();
  await admin.call("teams.create", { handle: "money", members: ["cfo", "sales"] });
  const { team } = await admin.call("teams.update", {
    team: "@money",
    name: "Money",
    add: ["engineer"],
    remove: ["sales"],
  });
  expect(team).toMatchObject({ name: "Money", members: ["cfo", "engineer"] });

  expect((await admin.attempt("teams.update", { team: "money", add: ["sales", "guest"] })).status).toBe(400);
  expect((await admin.attempt("teams.create", { handle: "half", members: ["nobody"] })).status).toBe(404);
  expect((await cfo.attempt("teams.update", { team: "billing", add: ["cfo"] })).status).toBe(403);
  expect((await cfo.call("teams.list")).teams).toMatchObject([{ handle: "billing", members: ["engineer"] }, team]);
  expect((await guest.call("teams.list")).teams).toEqual([]);
});

test("no handle can be taken that a mention would read as someone else's", async () => {
  const { admin } = await acme();
  await admin.call("teams.create", { handle: "cfo_office" });
  for (const handle of ["cfo_", "cfo-"])
    await expect(admin.call("teams.create", { handle })).rejects.toThrow("ends in a letter or a digit");
});

test("people are found by name or role, and by email only by those who see it", async () => {
  const { admin, sales } = await acme((file) => {
    file.people.push({ handle: "zoe", name: "Zoë", email: "secret@acme.test", role: "guest" });
  });
  const found = async (viewer, find) => (await viewer.call("people.list", { find })).people.map(({ handle }) => handle);
  expect([await found(admin, "secret@"), await found(sales, "secret@")]).toEqual([["zoe"], []]);
  expect([await found(sales, "ZOË"), await found(sales, "guest")]).toEqual([["zoe"], ["guest", "zoe"]]);
  expect(await sales.call("people.list", { limit: 1 })).toMatchObject({ people: [{ handle: "admin" }], next: "admin" });
});

test("a handle is found with its @, as the app shows it", async () => {
  const { sales } = await acme();
  for (const find of ["cfo", "@cfo"])
    expect((await sales.call("people.list", { find })).people).toMatchObject([{ handle: "cfo" }]);
});
