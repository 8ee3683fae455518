import * as fc from "fast-check";
import { expect, test } from "vitest";
import { acme } from "../../../test/support/acme.ts";
import { client } from "../../../test/support/client.ts";
import { EarshotError } from "../../platform/errors.ts";
import { changesInPatch, equality } from "./changes.ts";
import { groupAfter } from "./groups.ts";
import { userAfter } from "./users.ts";

async function directory() {
  const workspace = await acme();
  const { founder, url } = workspace;
  const { token } = await founder.call("scim.makeToken");
  async function send(method, path, body?, as = client(() => url, token)) {
    const response = await as.fetch(`/scim/v2/${path}`, { method, body: JSON.stringify(body) });
    return { code: response.status, ...JSON.parse((await response.text()) || "{}") };
  }
  return {
    ...workspace,
    send,
    patch: (path, ...Operations) =>
      send("PATCH", path, { schemas: ["urn:ietf:params:scim:api:messages:2.0:PatchOp"], Operations }),
    provision: async (handle) => (await send("POST", "Users", { userName: `${handle}@acme.test`, active: true })).id,
    person: async (id) => (await founder.call("people.list")).people.find((person) => person.id === id),
    team: async (id) => (await founder.call("teams.list")).teams.find((team) => team.id === id),
  };
}

const filter = (text) => `?filter=${encodeURIComponent(text)}`;

test("Okta's forms: look up, create, replace, and deactivate with no path", async () => {
  const { send, patch, person } = await directory();
  const lookUp = () => send("GET", `Users${filter('userName eq "Kim.Lee@acme.test"')}&startIndex=1&count=100`);
  expect(await lookUp()).toMatchObject({ code: 200, totalResults: 0, Resources: [] });
  const user = {
    schemas: ["urn:ietf:params:scim:schemas:core:2.0:User"],
    userName: "kim.lee@acme.test",
    name: { givenName: "Kim", familyName: "Lee" },
    emails: [{ primary: true, value: "kim@acme.test", type: "work" }],
    locale: "en-US",
    externalId: "00u1",
    groups: [],
    password: "made up by the directory",
    active: true,
  };
  const { id, code } = await send("POST", "Users", user);
  expect([code, await person(id)]).toMatchObject([
    201,
    { handle: "kim-lee", name: "Kim Lee", email: "kim@acme.test", role: "member" },
  ]);
  expect(await send("POST", "Users", user)).toMatchObject({ code: 409, scimType: "uniqueness", status: "409" });
  const [found] = (await lookUp()).Resources;
  expect(JSON.stringify(found)).not.toContain(user.password);

  await send("PUT", `Users/${id}`, { ...found, name: { givenName: "Kim", familyName: "Park" } });
  expect(await patch(`Users/${id}`, { op: "replace", value: { active: false } })).toMatchObject({
    code: 200,
    active: false,
  });
  expect(await person(id)).toMatchObject({ name: "Kim Park", suspended: true });
  await patch(`Users/${id}`, { op: "replace", value: { active: true } });
  expect((await person(id)).suspended).toBe(false);
});

test("Entra's forms: capitalised operations, flags as text, filtered paths, extensions and DELETE", async () => {
  const { send, patch, person, cfo } = await directory();
  const emails = [
    { type: "other", value: "home@example.test" },
    { Primary: true, type: "work", value: "CFO@acme.test" },
  ];
  const { id } = await send("POST", "Users", {
    userName: "money@acme.example",
    externalId: "0a21",
    active: "True",
    emails,
    roles: [],
  });
  expect(id).toBe(cfo.id); // already here, by that address
  await patch(
    `Users/${id}`,
    { op: "Replace", path: 'emails[type eq "work"].value', value: "chief@acme.test" },
    { op: "Add", path: "urn:ietf:params:scim:schemas:extension:enterprise:2.0:User:department", value: "Finance" },
    { op: "Add", path: "emails", value: [{ type: "home", value: "dana@example.test" }] },
    { op: "replace", value: { "name.givenName": "Dana", "name.familyName": "Ito" } },
  );
  expect(await person(id)).toMatchObject({ email: "chief@acme.test", name: "Dana Ito" });
  for (const text of ['externalId eq "0a21"', 'emails[type eq "work"].value eq "Chief@acme.test"'])
    expect((await send("GET", `Users${filter(text)}`)).Resources).toMatchObject([{ id }]);

  expect((await cfo.attempt("people.list")).status).toBe(200);
  await patch(`Users/${id}`, { op: "Replace", path: "active", value: "False" });
  expect((await cfo.attempt("people.list")).status).toBe(401);
  expect([(await send("DELETE", `Users/${id}`)).code, (await send("GET", `Users/${id}`)).code]).toEqual([204, 404]);
});

test("a group is a new team, whose members follow both directories' forms", async () => {
  const { send, patch, provision, team } = await directory();
  const [cfo, sales, guest] = [await provision("cfo"), await provision("sales"), await provision("guest")];
  const { id } = await send("POST", "Groups", { displayName: "Billing", members: [{ value: cfo }, { value: guest }] });
  expect(await team(id)).toMatchObject({ handle: "billing-2", members: ["cfo"] });
  const after = async (...operations) => (await patch(`Groups/${id}`, ...operations)) && (await team(id)).members;

  expect(await after({ op: "Add", path: "members", value: [{ $ref: null, value: sales }] })).toEqual(["cfo", "sales"]);
  expect(await after({ op: "Remove", path: "members", value: [{ $ref: null, value: sales }] })).toEqual(["cfo"]);
  expect(await after({ op: "replace", value: { id, displayName: "Money" } })).toEqual(["cfo"]);
  expect(await after({ op: "add", path: "members", value: [{ value: sales }, { value: "person_nobody" }] })).toEqual([
    "cfo",
  ]);
  const swap = [
    { op: "remove", path: `members[value eq "${cfo}"]` },
    { op: "add", path: "members", value: [{ value: sales }] },
  ];
  expect(await after(...swap)).toEqual(["sales"]);
  const { Resources } = await send("GET", `Groups${filter('displayName eq "Money"')}&excludedAttributes=members`);
  expect([Resources[0].id, Resources[0].members]).toEqual([id, undefined]);

  await send("PUT", `Groups/${id}`, { displayName: "Money", members: [{ value: cfo }, { value: sales }] });
  await send("DELETE", `Users/${sales}`);
  expect((await team(id)).members).toEqual(["cfo"]);
  await send("DELETE", `Groups/${id}`);
  expect((await team(id)).members).toEqual([]);
});

test("the directory cannot lift an owner's suspension, suspend the last owner, or touch what it did not provision", async () => {
  const { founder, engineer, send, patch, provision, person } = await directory();
  const cfo = await provision("cfo");
  await founder.call("people.update", { person: "cfo", suspended: true });
  const setActive = (id, value) => patch(`Users/${id}`, { op: "replace", path: "active", value });
  expect((await setActive(cfo, true)).active).toBe(false);
  await setActive(cfo, false);
  expect((await setActive(cfo, true)).active).toBe(false);
  expect((await setActive(await provision("founder"), false)).code).toBe(409);
  expect((await setActive(engineer.id, false)).code).toBe(404);
  expect((await person(engineer.id)).suspended).toBe(false);
  expect((await send("GET", "Users?startIndex=2&count=5")).Resources).toHaveLength(1);
});

test("only the current SCIM token gets in, and only an owner makes one", async () => {
  const { founder, admin, stranger, send } = await directory();
  for (const path of ["Users", "Schemas", "ResourceTypes", "ServiceProviderConfig"])
    expect((await send("GET", path)).code).toBe(200);
  expect(await send("GET", `Users${filter('userName co "a"')}`)).toMatchObject({
    code: 400,
    scimType: "invalidFilter",
  });
  for (const someone of [founder, stranger]) expect((await send("GET", "Users", undefined, someone)).code).toBe(401);
  expect((await admin.attempt("scim.makeToken")).status).toBe(403);
  await founder.call("scim.revokeToken");
  expect((await send("GET", "Users")).code).toBe(401);
});

test("a filter gives back any value that was quoted, and any patch is applied or refused in words", async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: "binary" }),
      (value) => equality(`userName eq ${JSON.stringify(value)}`).value === value,
    ),
    { seed: 1 },
  );
  const path = fc.oneof(
    fc.constantFrom("name", "emails", "active", "members", "members[", "__proto__", undefined),
    fc.string(),
  );
  const operation = fc.record({ op: fc.constantFrom("Add", "replace", "remove", "move"), path, value: fc.jsonValue() });
  const appliers = [
    (changes) => userAfter({ userName: "a" }, changes),
    (changes) => groupAfter({ displayName: "a" }, [], changes),
  ];
  await fc.assert(
    fc.property(fc.array(operation, { maxLength: 2 }), fc.constantFrom(...appliers), (Operations, apply) => {
      try {
        apply(changesInPatch({ Operations }));
      } catch (error) {
        expect(error).toBeInstanceOf(EarshotError);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
