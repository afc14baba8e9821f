import { ArrowDownToLine, ArrowUpToLine } from "lucide-react";
import { useState } from "react";
import type { ShownView } from "@/api/cache/pending";
import type { Card } from "@/api/types";
import { moveAndFollow, reorder, sortedByHand } from "@/features/board/keyboard/move-keys";
import { PickerList } from "@/ui/controls/PickerList";
import { foldText } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { hasDrawnLists } from "./drawn-lists";

interface Props {
  view: ShownView;
  cards: readonly Card[];
  onPick(move: () => void): void;
}

/** The other columns, and the two ends of the one that the cards are in. */
export function MoveToList({ view, cards, onPick }: Props) {
  const [typed, setTyped] = useState("");
  const { board } = view;
  const home = board.columns.find(({ id }) => cards.every((card) => card.column_id === id));

  const columns = board.columns
    .filter((column) => column !== home)
    .map(({ id, name, kind }) => ({
      key: id,
      name,
      mark: <KindIcon kind={kind} />,
      pick: () => onPick(() => moveAndFollow(board, { cards, columnId: id, anchor: {} })),
    }));
  const ends = (
    [
      { key: "top", name: `Top of ${home?.name}`, mark: <ArrowUpToLine /> },
      { key: "bottom", name: `Bottom of ${home?.name}`, mark: <ArrowDownToLine /> },
    ] as const
  ).map((end) => ({ ...end, pick: () => onPick(() => reorder(view, cards, end.key)) }));

  const rows = [...columns, ...(home && sortedByHand(view) && hasDrawnLists() ? ends : [])].filter(({ name }) =>
    foldText(name).includes(foldText(typed.trim())),
  );
  const note = rows.length === 0 ? "There is no such column to move to." : undefined;
  return <PickerList label="Move to" placeholder="Move to…" {...{ typed, rows, note }} onType={setTyped} />;
}
