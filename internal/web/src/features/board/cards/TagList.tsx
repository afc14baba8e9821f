import { useState } from "react";
import type { Board, Card } from "@/api/types";
import { drawnCards } from "@/features/board/selection/selection";
import { labelOptions, peopleOptions, TickList } from "@/ui/controls/Picker";
import { uniqueById } from "@/ui/layout/unique-by-id";
import { attempt } from "@/ui/overlays/toasts";
import { drawnLists, useDrawnLists } from "./drawn-lists";
import { tagAndFollow } from "./tag-cards";

const kinds = {
  label: {
    label: "Labels",
    field: "label_ids",
    options: (board: Board) => labelOptions(board.labels),
    empty: "This board has no labels yet. Open a card to create one.",
  },
  assign: {
    label: "Assignees",
    field: "assignee_ids",
    options: (board: Board) => peopleOptions(board.members),
    empty: undefined,
  },
} as const;

/** Labels or assigns some cards together. An option is ticked when all of them have it. */
export function TagList({ board, cards, kind }: { board: Board; cards: readonly Card[]; kind: keyof typeof kinds }) {
  const { label, field, options, empty } = kinds[kind];
  const [chosen, setChosen] = useState<Record<number, boolean | undefined>>({});
  const drawn = drawnCards(new Set(cards.map(({ id }) => id)), drawnLists(useDrawnLists()));
  const current = uniqueById([...cards, ...drawn]);

  const listed = options(board).map((option) => {
    const having = current.filter((card) => card[field].includes(option.value)).length;
    const mixed = chosen[option.value] === undefined && having > 0 && having < cards.length;
    const ticked = chosen[option.value] ?? having === cards.length;
    return { ...option, ticked, ...(mixed && { detail: `${having} of ${cards.length}` }) };
  });

  function toggle(id: number, ticked: boolean) {
    attempt(`The ${label.toLowerCase()} were not changed`, async () => {
      setChosen((rest) => ({ ...rest, [id]: ticked }));
      try {
        await tagAndFollow(board, cards, field, id, ticked);
      } catch (error) {
        setChosen((rest) => ({ ...rest, [id]: undefined }));
        throw error;
      }
    });
  }

  const selected = listed.filter(({ ticked }) => ticked).map(({ value }) => value);
  return <TickList label={label} options={listed} selected={selected} onToggle={toggle} empty={empty} />;
}
