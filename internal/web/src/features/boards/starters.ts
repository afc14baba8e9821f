import type { ColumnKind } from "@/api/types";

const starter = (name: string, kinds: Record<string, ColumnKind>) => ({
  name,
  columns: Object.entries(kinds).map(([name, kind]) => ({ name, kind })),
});

export const basic = starter("Basic", { "To do": "todo", Doing: "doing", Done: "done" });

/** The starting points that every installation has. */
export const starters = [
  basic,
  starter("Software", { Backlog: "todo", Ready: "todo", "In progress": "doing", Review: "doing", Done: "done" }),
  starter("Requests", { New: "todo", "In progress": "doing", Waiting: "doing", Resolved: "done", Declined: "dropped" }),
  starter("Content", { Ideas: "todo", Drafting: "doing", Editing: "doing", Scheduled: "doing", Published: "done" }),
  starter("Hiring", { Applied: "todo", Interviewing: "doing", Offer: "doing", Hired: "done", "Not hired": "dropped" }),
];
