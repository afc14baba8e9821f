import { Bell, ChevronsRightLeft, Link2, Undo2 } from "lucide-react";
import { useEffect } from "react";
import { canEdit } from "@/api/boards";
import type { ShownView } from "@/api/cache/pending";
import { useUser } from "@/api/session";
import type { Card } from "@/api/types";
import { cardCommands } from "@/features/board/cards/card-commands";
import { closeCardMenu, useCardMenu } from "@/features/board/cards/card-menu";
import { everyColumn } from "@/features/board/cards/drawn-lists";
import { toggleColumn } from "@/features/board/columns/collapse";
import { useDrag } from "@/features/board/drag/drag-state";
import { SelectionBar } from "@/features/board/selection/SelectionBar";
import { clearSelection } from "@/features/board/selection/selection";
import { type Command, useCommands } from "@/ui/keyboard/commands";
import { NotFetchedDialog } from "@/ui/layout/on-demand";
import { preloaded } from "@/ui/layout/preloaded";
import { canUndo, forgetUndo, undo } from "@/ui/overlays/undo";
import { focusedCard, focusedPlace, keepFocus } from "./cursor";
import { cursorKeys } from "./cursor-keys";
import { selectionKeys } from "./selection-keys";
import "@/features/board/selection/selection.css";

const CardMenu = preloaded(
  async () => (await import("@/features/board/cards/CardMenu")).CardMenu,
  () => <NotFetchedDialog onClose={closeCardMenu} />,
);

interface Props {
  view: ShownView;
  onToggleWatch(card: Card): void;
  onCopyLink(card: Card): void;
}

function onFocusedCard(act: (card: Card) => void): Command {
  return {
    when: () => focusedCard() !== undefined,
    run() {
      const card = focusedCard();
      if (card) act(card);
    },
  };
}

const collapsing: Command = {
  when: () => (focusedPlace()?.list.columnId ?? everyColumn) !== everyColumn,
  run() {
    const place = focusedPlace();
    if (place) toggleColumn(place.list.columnId);
  },
};

/** The keyboard, the selection and undo, over whatever lists of cards are on the page. */
export function BoardKeys({ view, onToggleWatch, onCopyLink }: Props) {
  const dragging = useDrag(({ item }) => item !== null);
  useEffect(keepFocus, []);
  const commands: Command[] = [
    ...cursorKeys,
    { ...collapsing, name: "Collapse or expand the column", icon: ChevronsRightLeft, shortcut: "collapse" },
    {
      ...collapsing,
      shortcut: "open",
      when: () => document.activeElement?.matches(".column[data-collapsed]") ?? false,
    },
    { name: "Watch or unwatch the card", icon: Bell, shortcut: "watch", ...onFocusedCard(onToggleWatch) },
    { name: "Copy link", icon: Link2, shortcut: "copyLink", ...onFocusedCard(onCopyLink) },
  ];
  useCommands(dragging ? [] : commands);
  return canEdit(view.board) && <Editing view={view} dragging={dragging} />;
}

function Editing({ view, dragging }: { view: ShownView; dragging: boolean }) {
  const { menu } = useCardMenu();
  const commands = [
    ...cardCommands(view, useUser().id),
    ...selectionKeys,
    { name: "Undo", icon: Undo2, shortcut: "undo", when: canUndo, run: () => undo() } as const,
  ];
  useCommands(dragging ? [] : commands);
  // Other filters hide other cards, which must not stay selected unseen.
  const spec = JSON.stringify(view.spec);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the change itself is the reason.
  useEffect(() => clearSelection, [spec]);
  useEffect(
    () => () => {
      closeCardMenu();
      forgetUndo();
    },
    [],
  );

  return (
    <>
      <SelectionBar board={view.board} />
      {menu && <CardMenu key={menu.kind} view={view} menu={menu} />}
    </>
  );
}
