import { useQuery } from "@tanstack/react-query";
import { Bookmark, CalendarSync, Pencil, Plus, Save, Trash2, Undo2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { savedViewsQuery } from "@/api/saved-views";
import type { Board, SavedView, ViewSettings } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { confirmThen } from "@/ui/overlays/confirm";
import { Menu, MenuChoice, MenuItem, MenuSeparator } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { FeedDialog } from "./FeedDialog";
import { deleteView, editView } from "./requests";
import { fingerprintOf, incompleteNote, useOpenView, useShowView } from "./use-open-view";
import { ViewDialog } from "./ViewDialog";

interface Props {
  /** Absent on All cards. */
  board?: Board;
  openId?: number;
  /** What the page shows now. */
  current: ViewSettings;
  /** Each rise opens the menu. */
  presses?: number;
}

const isShared = (view: SavedView) => view.shared || view.team_id !== null;

export function ViewMenu({ board, openId, current, presses }: Props) {
  const { data: views = [], error, isPending } = useQuery(savedViewsQuery(board?.id));
  const open = views.find(({ id }) => id === openId);
  const changed = open && fingerprintOf(open.settings) !== fingerprintOf(current);
  const [dialog, setDialog] = useState<"new" | "edit" | "feed">();
  const close = () => setDialog(undefined);
  const show = useShowView();
  useOpenView(open, current);

  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!presses || isPending) return;
    button.current?.focus();
    button.current?.click();
  }, [presses, isPending]);

  const name = open && (changed ? `${open.name} (changed)` : open.name);
  const trigger = (
    <Button
      ref={button}
      variant="ghost"
      icon={Bookmark}
      className="filter-button"
      aria-label={name && `Views: ${name}`}
      data-set={open ? true : undefined}
    >
      <span className="truncate">{name ?? "Views"}</span>
    </Button>
  );
  const hint = views.length === 0 ? "A view keeps the filters and the order that you have now." : undefined;

  return (
    <>
      <Menu trigger={trigger} note={error?.message ?? (open?.incomplete ? incompleteNote(open) : hint)}>
        {[...Map.groupBy(views, (view) => (isShared(view) ? "Shared" : "Only for you"))]
          .sort()
          .map(([label, group]) => (
            <MenuChoice
              key={label}
              label={label}
              options={group.map(({ id, name }) => ({ value: id, name }))}
              value={open?.id ?? 0}
              onChange={(id) => show(group.find((view) => view.id === id))}
            />
          ))}
        {views.length > 0 && <MenuSeparator />}
        {open?.can_edit && (changed || (board && open.incomplete)) && (
          <MenuItem
            icon={Save}
            onAction={() => attempt("The view was not saved", () => editView(open, { settings: current }))}
          >
            {isShared(open) ? "Save changes for everyone" : "Save changes"}
          </MenuItem>
        )}
        {changed && (
          <MenuItem icon={Undo2} onAction={() => show(open)}>
            Discard changes
          </MenuItem>
        )}
        <MenuItem icon={Plus} onAction={() => setDialog("new")}>
          Save as a new view…
        </MenuItem>
        {open?.can_edit && (
          <MenuItem icon={Pencil} onAction={() => setDialog("edit")}>
            Rename or share…
          </MenuItem>
        )}
        {open && (
          <MenuItem icon={CalendarSync} onAction={() => setDialog("feed")}>
            Calendar feed…
          </MenuItem>
        )}
        {open?.can_edit && (
          <MenuItem icon={Trash2} onAction={() => askToDelete(open)}>
            Delete view…
          </MenuItem>
        )}
        {open && (
          <MenuItem icon={X} onAction={() => show()}>
            Close view
          </MenuItem>
        )}
      </Menu>
      {dialog === "new" && <ViewDialog board={board} settings={current} onClose={close} />}
      {dialog === "edit" && open && <ViewDialog board={board} view={open} settings={current} onClose={close} />}
      {dialog === "feed" && open && <FeedDialog view={open} onClose={close} />}
    </>
  );
}

const askToDelete = (view: SavedView) =>
  confirmThen({
    title: `Delete “${view.name}”?`,
    consequence: `${isShared(view) ? "It goes for everyone" : "It goes"}, with its calendar feeds. No card changes.`,
    label: "Delete view",
    action: () => deleteView(view),
  });
