import { Archive, SquareCheck } from "lucide-react";
import { useRef } from "react";
import { Popover } from "react-aria-components";
import { flushSync } from "react-dom";
import type { ShownView } from "@/api/cache/pending";
import { SetList } from "@/features/board/selection/SetList";
import { startPicking, useSelection } from "@/features/board/selection/selection";
import { nameCards } from "@/ui/display/format";
import { MenuItem } from "@/ui/overlays/Menu";
import { MenuList } from "@/ui/overlays/MenuList";
import { archive } from "./card-commands";
import { cardMenus, closeCardMenu, type OpenMenu, openCardMenu } from "./card-menu";
import { MoveToList } from "./MoveToList";
import { TagList } from "./TagList";

/** The menu of one card or of the selection, opened by a key, a right click or the selection bar. */
export function CardMenu({ view, menu: { kind, cards, at } }: { view: ShownView; menu: OpenMenu }) {
  const anchor = useRef<HTMLDivElement>(null);
  const unselected = useSelection(({ ids }) => cards.find(({ id }) => !ids.has(id)));
  const { board } = view;
  const { left, top, width, height } = at;
  /** An open menu keeps the focus to itself, so it closes before an action sends the focus to a card. */
  const closeThen = (action: () => void) => {
    flushSync(closeCardMenu);
    action();
  };

  return (
    <>
      <div ref={anchor} className="card-menu-anchor" style={{ left, top, width, height }} />
      <Popover
        className={kind === "actions" ? "popover" : "popover card-menu"}
        aria-label={nameCards(cards)}
        triggerRef={anchor}
        placement="bottom start"
        offset={4}
        isOpen
        onOpenChange={closeCardMenu}
      >
        {kind === "actions" && (
          <MenuList aria-label={nameCards(cards)} autoFocus="first">
            {cardMenus.map((list) => (
              <MenuItem
                key={list.kind}
                icon={list.icon}
                shortcut={list.kind}
                onAction={() => closeThen(() => openCardMenu(list.kind, cards, at))}
              >
                {`${list.name}…`}
              </MenuItem>
            ))}
            {unselected && (
              <MenuItem
                icon={SquareCheck}
                shortcut="select"
                onAction={() => closeThen(() => startPicking(unselected.id))}
              >
                Select
              </MenuItem>
            )}
            <MenuItem icon={Archive} shortcut="archive" onAction={() => closeThen(() => archive(board, cards))}>
              Archive
            </MenuItem>
          </MenuList>
        )}
        {kind === "moveTo" && <MoveToList view={view} cards={cards} onPick={closeThen} />}
        {(kind === "label" || kind === "assign") && <TagList board={board} cards={cards} kind={kind} />}
        {kind === "set" && <SetList board={board} cards={cards} onPick={closeThen} />}
      </Popover>
    </>
  );
}
