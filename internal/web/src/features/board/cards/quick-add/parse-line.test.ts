import fc from "fast-check";
import { expect, test } from "vitest";
import { cardOfLine, parseLine, type Vocabulary } from "./parse-line";

const vocabulary: Vocabulary = {
  members: [
    { id: 1, name: "Ana Silva", handle: "ana-silva" },
    { id: 2, name: "Zoë Ng", handle: "zoe-ng" },
    { id: 3, name: "Ana Costa", handle: "ana-costa" },
    { id: 4, name: "Gone", handle: "gone", deactivated: true },
  ],
  labels: ["Bug", "Needs design", "Needs", "12"].map((name, index) => ({ id: index + 1, name, color: "gray" })),
  today: "2027-03-10", // a Wednesday
  userId: 3,
};
const read = (line: string, ...literal: string[]) => cardOfLine(line, vocabulary, literal);

test("people, labels, a priority and a date leave the title", () => {
  expect(read("!High Fix  #bug login tomorrow @Zoë, @me #needs design #needs-design !low", "!low")).toEqual({
    title: "Fix login tomorrow !low",
    assignee_ids: [2, 3],
    label_ids: [1, 2],
    priority: "high",
  });
  expect(read("Fix login tomorrow @ana-silva")).toEqual({
    title: "Fix login",
    assignee_ids: [1],
    due_date: "2027-03-11",
  });
  expect(read("Call @Ana Costa.")).toEqual({ title: "Call", assignee_ids: [3] });
  expect(read("Report due fri for the board").title).toBe("Report for the board");
  expect(read("Turn it on tomorrow").title).toBe("Turn it on");
});

test.each([
  ["today", "2027-03-10"],
  ["fri", "2027-03-12"],
  ["on Wednesday", "2027-03-17"],
  ["by sun", "2027-03-14"],
  ["next week", "2027-03-15"],
  ["next fri", "2027-03-19"],
  ["in 3 days", "2027-03-13"],
  ["due in 2 weeks.", "2027-03-24"],
  ["12 Mar", "2027-03-12"],
  ["March 9th", "2028-03-09"],
  ["29 feb", "2028-02-29"],
  ["due May 1, 2030", "2030-05-01"],
  ["2027-03-12", "2027-03-12"],
])("%s is %s", (phrase, due_date) => expect(read(`Ship ${phrase}`)).toEqual({ title: "Ship", due_date }));

test.each([
  "fix #12",
  "Write to bob@ana-silva or ana-silva@example.com",
  "Ask @ana, @gone and @nobody",
  "Port to C# #unknown !important",
  "See https://example.com/#bug",
  "It may",
  "Plan May",
  "Friday release notes",
  "Notes from Friday",
  "Plan for next week",
  "Look at where I sat",
  "Buy 2 markers",
  "Ship 30 Feb",
  "Ship 2027-13-01",
  "Ship 1 Jan 1066",
  "Tomorrow",
  "@me  #bug",
])("%s stays as typed", (line) => expect(read(line)).toEqual({ title: line }));

test("what was pasted or declined stays, and no shorter term is found in it", () => {
  expect(read("Ask @me #bug !high", "Ask @me\t#bug")).toEqual({ title: "Ask @me #bug", priority: "high" });
  for (const term of ["#needs design", "due fri", "next fri", "on 12 Mar"]) {
    expect(read(`Ship ${term}`, term)).toEqual({ title: `Ship ${term}` });
  }
});

test("no word is ever lost, and declining every term gives the line back", () => {
  const known = "@me @zoe #bug #needs design !high !low due by on next week fri 12 mar 2027 tomorrow".split(" ");
  const lines = fc.array(fc.oneof(fc.constantFrom(...known), fc.string({ unit: "binary", maxLength: 3 })));
  const sorted = (text: string) => text.split(/\s+/).filter(Boolean).sort();
  fc.assert(
    fc.property(lines, (words) => {
      const line = words.join(" ");
      const { title, terms } = parseLine(line, vocabulary, []);
      expect(sorted([title, ...terms.map(({ text }) => text)].join(" "))).toEqual(sorted(line));
      expect(title === "").toBe(line.trim() === "");
      expect(read(line, line, ...terms.map(({ text }) => text))).toEqual({ title: line.trim() });
    }),
    { seed: 17, numRuns: 500 },
  );
});
