import ICAL from "ical.js";
import { unwrap } from "@/api/problem";
import { expect, test } from "../e2e/harness";
import { byId } from "../e2e/harness/account";

// ical.js is the parser that Thunderbird uses.
test("a calendar program reads a feed's titles and days as they were given", async ({ owner, request }) => {
  const cards = [
    { title: String.raw`a, b; c: "d" \n \ END:VEVENT`, start_date: "2040-02-28", due_date: "2040-03-01" },
    { title: "長い題名 👩‍👩‍👧 é ".repeat(12).trim(), start_date: null, due_date: "2040-12-31" },
    { title: "Starts after it is due", start_date: "2041-06-01", due_date: "2041-05-01" },
  ];
  const board = await owner.createBoard({ "Now, or; never": cards.map(({ title }) => title) });
  for (const { title, ...dates } of cards) await board.edit(title, dates);
  const body = { name: "Dates, all; of them", settings: {} };
  const view = await unwrap(owner.api.POST("/api/v1/boards/{id}/views", { ...byId(board.id), body }));
  const { url } = await unwrap(owner.api.POST("/api/v1/views/{id}/calendar-feed", byId(view.id)));

  const feed = await (await request.get(url)).body();
  const calendar = ICAL.Component.fromString(new TextDecoder("utf-8", { fatal: true }).decode(feed));
  const events = calendar.getAllSubcomponents("vevent").map((event) => new ICAL.Event(event));
  expect(events.map(({ summary }) => summary)).toEqual(cards.map(({ title }, at) => `${board.key}-${at + 1} ${title}`));
  // An event ends on the day after its last.
  expect(events.map(({ startDate, endDate }) => `${startDate} ${endDate}`)).toEqual([
    "2040-02-28 2040-03-02",
    "2040-12-31 2041-01-01",
    "2041-05-01 2041-05-02",
  ]);
  expect(new Set(events.map(({ uid }) => uid)).size).toBe(cards.length);
  expect(events[0]?.description).toMatch(/^Roadmap · Now, or; never\nhttp/);
  expect(calendar.getFirstPropertyValue("version")).toBe("2.0");
  const lineLengths = String(feed)
    .split("\r\n")
    .map((line) => Buffer.byteLength(line));
  expect(Math.max(...lineLengths)).toBeLessThanOrEqual(75);
});
