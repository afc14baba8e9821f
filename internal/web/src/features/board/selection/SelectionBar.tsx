import { Archive, ListChecks, X } from "lucide-react";
import type { Board } from "@/api/types";
import { archive } from "@/features/board/cards/card-commands";
import { cardMenus, openCardMenu } from "@/features/board/cards/card-menu";
import { drawnLists, useDrawnLists } from "@/features/board/cards/drawn-lists";
import { Button, IconButton } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { clearSelection, drawnCards, isSelecting, useSelection } from "./selection";

export function SelectionBar({ board }: { board: Board }) {
  const selection = useSelection();
  const cards = drawnCards(selection.ids, drawnLists(useDrawnLists()));
  const shown = selection.picking || cards.length > 0;
  const summary = cards.length > 0 ? `${formatCount(cards.length)} selected` : "Choose cards";
  const button = { variant: "ghost", isDisabled: cards.length === 0 } as const;

  return (
    <>
      {/* Always in the page, since a live region that arrives with its text is not read out. */}
      <p className="selection-status" aria-live="polite">
        {shown && summary}
      </p>
      {shown && (
        <section className="selection-bar" aria-label="Selection">
          <strong>{summary}</strong>
          {cardMenus.map(({ kind, name, icon }) => (
            <Button
              key={kind}
              {...button}
              icon={icon}
              aria-label={name}
              aria-haspopup="dialog"
              onPress={({ target }) => openCardMenu(kind, cards, target.getBoundingClientRect())}
            >
              <span className="wide-only">{name}</span>
            </Button>
          ))}
          <Button {...button} icon={Archive} aria-label="Archive selected" onPress={() => archive(board, cards)}>
            <span className="wide-only">Archive</span>
          </Button>
          <IconButton icon={X} label="Clear the selection" onPress={clearSelection} />
        </section>
      )}
    </>
  );
}

/** Turns clicks and taps from opening cards to selecting them. */
export function SelectButton() {
  const selecting = useSelection(isSelecting);
  const toggle = () => (selecting ? clearSelection() : useSelection.setState({ picking: true }));
  return (
    <IconButton
      icon={ListChecks}
      label="Select cards"
      className="select-cards"
      aria-pressed={selecting}
      onPress={toggle}
    />
  );
}
