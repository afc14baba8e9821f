import type { ColumnKind, Filters, LocatedCard, Role, Sort } from "./types";

/** The API's enumerations as people read them, in the order that menus list them. */
export const roleNames: Record<Role, string> = {
  owner: "Owner",
  editor: "Editor",
  commenter: "Commenter",
  viewer: "Viewer",
};

export const kindNames: Record<ColumnKind, string> = {
  todo: "Not started",
  doing: "In progress",
  done: "Finished",
  dropped: "Dropped",
};

export const sortNames = {
  manual: "By hand",
  priority: "Priority",
  due: "Due date",
  "-due": "Due date, latest first",
  start: "Start date",
  estimate: "Estimate",
  key: "Key",
  "-updated": "Recently changed",
  updated: "Longest unchanged",
  "-created": "Newest first",
  created: "Oldest first",
  title: "Title",
  "-title": "Title, Z to A",
} satisfies Record<Sort, string>;

export const laneKindNames = {
  assignee: "Assignee",
  label: "Label",
  parent: "Parent",
  priority: "Priority",
  blocked: "Blocked",
};

/** Each filter, by the name that `not` knows it by. */
export const filterNames: Record<string, string> = {
  ...laneKindNames,
  label_name: "Label",
  column: "Column",
  state: "State",
  due: "Due date",
  start: "Start date",
  q: "Text",
};

export const zoomNames = { weeks: "Weeks", months: "Months", quarters: "Quarters" };

export const noneName = (thing: string) => `No ${thing}`;

export const isArchived = (card: LocatedCard) => Boolean(card.archived_at) || card.column_archived;

/** Where a card is, for a list that shows it away from its board. */
export const placeOf = ({ archived_at, column_archived, column_name }: LocatedCard) =>
  archived_at ? "Archived" : column_archived ? `Archived with ${column_name}` : column_name;

export const unseenParentName = "A card that you cannot see";

export const dueFilterNames: Record<NonNullable<Filters["due"]>, string> = {
  overdue: "Overdue",
  today: "Today",
  week: "Within a week",
  any: "Has a due date",
  none: "No due date",
};

/** For a start date, and for a custom field of dates. */
export const dayFilterNames = { past: "Before today", today: "Today", week: "Within a week", future: "After today" };

export const startFilterNames = { ...dayFilterNames, any: "Has a start date", none: "No start date" };

export const blockedFilterNames = { true: "Blocked", false: "Not blocked" };

export const stateFilterNames = { open: "Open", finished: "Finished or dropped" };

/** What someone is given until an owner chooses. A guest should not be able to change everything by default. */
export const startingRole = (isGuest: boolean): Role => (isGuest ? "commenter" : "editor");
