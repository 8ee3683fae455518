import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Timezone } from "../../platform/shapes.ts";
import { dueTimes, firstDue, inWords } from "./schedule.ts";

const cron = (expression, timezone = "America/New_York") => ({ schedule: { kind: "cron", expression }, timezone });
const once = (localDateTime) => ({ schedule: { kind: "once", localDateTime }, timezone: "Europe/Lisbon" });
const runs = (timing, after, most) => dueTimes(timing, Date.parse(after), most).map((at) => new Date(at).toISOString());
const NOW = Date.parse("2027-06-01T12:00Z");

test("a daily job runs once on the day that clocks go forward", () => {
  expect(runs(cron("30 2 * * *"), "2027-03-13T12:00Z", 2)).toEqual([
    "2027-03-14T07:00:00.000Z",
    "2027-03-15T06:30:00.000Z",
  ]);
  expect(runs(cron("30 2,14 * * *"), "2027-03-14T00:00Z", 1)).toEqual(["2027-03-14T07:00:00.000Z"]);
});

test("a daily job runs once on the day that clocks go back", () => {
  expect(runs(cron("30 1 * * *"), "2027-11-06T12:00Z", 2)).toEqual([
    "2027-11-07T05:30:00.000Z",
    "2027-11-08T06:30:00.000Z",
  ]);
  expect(runs(cron("30 1 * * *"), "2027-11-07T06:10Z", 1)).toEqual(["2027-11-08T06:30:00.000Z"]);
});

test("a daily job runs once on each local day, whatever the zone and hour", async () => {
  const zones = fc.constantFrom("America/New_York", "Europe/Lisbon", "Australia/Lord_Howe", "Asia/Kathmandu");
  const starts = fc.constantFrom("2027-03-10", "2027-03-25", "2027-04-01", "2027-09-30", "2027-10-28", "2027-11-03");
  await fc.assert(
    fc.property(zones, starts, fc.nat(23), fc.nat(59), (timeZone, start, hour, minute) => {
      const days = dueTimes(cron(`${minute} ${hour} * * *`, timeZone), Date.parse(start), 8).map(
        (at) => Date.parse(new Date(at).toLocaleDateString("sv", { timeZone })) / 86_400_000,
      );
      expect(days.map((day) => day - days[0])).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("one-off schedules count in their own time zone", () => {
  expect(firstDue(once("2027-07-01T09:00"), NOW)).toBe(Date.parse("2027-07-01T08:00Z"));
  expect(firstDue({ schedule: { kind: "in", minutes: 90 }, timezone: "UTC" }, NOW)).toBe(NOW + 90 * 60_000);
});

test.each([
  [cron("* * * * *"), /5 minutes apart/],
  [cron("0,58 0,23 * * *"), /5 minutes apart/],
  [cron("0 0 9 * * 1"), /five fields/],
  [cron("0 25 * * *"), /schedule.expression: .*hour/i],
  [cron("0 0 30 2 *"), /370 days/],
  [once("2027-05-01T09:00"), /future/],
  [once("2028-02-30T09:00"), /No such date/],
])("%j is refused with its cause", (timing, cause) => {
  expect(() => firstDue(timing, NOW)).toThrow(cause);
});

test("a time zone is an IANA name", () => {
  expect(["Asia/Tokyo", "Mars/Base", "+02:00"].map((zone) => Timezone.safeParse(zone).success)).toEqual([
    true,
    false,
    false,
  ]);
});

test("a schedule is put in plain words", async () => {
  expect(await inWords(cron("0 9 * * 1"), null)).toBe("At 09:00, only on Monday (America/New_York)");
});
