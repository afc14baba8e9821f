import type { ColumnKind, Filters, LaneKind, LocatedCard, Role, Sort } from "./types";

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

export const sortNames: Record<Sort, string> = {
  manual: "By hand",
  due: "Due date",
  "-due": "Due date, latest first",
  "-updated": "Recently changed",
  updated: "Longest unchanged",
  "-created": "Newest first",
  created: "Oldest first",
  title: "Title",
  "-title": "Title, Z to A",
};

export const laneKindNames: Record<LaneKind, string> = { assignee: "Assignee", label: "Label", parent: "Parent" };

export const noneNames: Record<LaneKind, string> = { assignee: "No assignee", label: "No label", parent: "No parent" };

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

/** What someone is given until an owner chooses. A guest should not be able to change everything by default. */
export const startingRole = (isGuest: boolean): Role => (isGuest ? "commenter" : "editor");
