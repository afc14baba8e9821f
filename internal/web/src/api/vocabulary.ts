import type { ColumnKind, Role } from "./types";

/** The API's enumerations as people read them, in the order that menus list them. */
export const roleNames: Record<Role, string> = { owner: "Owner", editor: "Editor", viewer: "Viewer" };

export const kindNames: Record<ColumnKind, string> = {
  todo: "Not started",
  doing: "In progress",
  done: "Finished",
  dropped: "Dropped",
};
