import { Plus } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Card } from "@/api/types";
import { Composer } from "@/features/board/cards/Composer";
import type { LayoutProps } from "@/features/board/layout-props";
import { Button } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { KindIcon } from "@/ui/display/KindIcon";
import { toast } from "@/ui/overlays/toasts";

interface Props extends Pick<LayoutProps, "view" | "onOpenCard"> {
  /** The table's rows. */
  cards: readonly Card[];
  onReveal(index: number): void;
}

/** Adds cards to a chosen column, and brings each new row into sight. */
export function AddRow({ view: { board, spec, lists }, cards, onOpenCard, onReveal }: Props) {
  const [composing, setComposing] = useState(false);
  const [columnId, setColumnId] = useState<number>();
  const [added, setAdded] = useState<Card>();

  const reveal = useEffectEvent(({ id, key, column_id }: Card) => {
    const index = cards.findIndex((card) => card.id === id);
    if (index >= 0) return onReveal(index);
    // The composer has said where a card is that its column does not show either.
    if (lists.get(column_id)?.cards.some((card) => card.id === id))
      toast({ title: `${key} is further down the table`, action: { label: "Open", run: () => onOpenCard(id) } });
  });
  useEffect(() => {
    if (added) reveal(added);
  }, [added]);

  const column = board.columns.find(({ id }) => id === columnId) ?? board.columns[0];
  if (!column) return null;
  if (!composing) {
    return (
      <Button variant="ghost" icon={Plus} className="add-card" onPress={() => setComposing(true)}>
        Add card
      </Button>
    );
  }
  const options = board.columns.map(({ id, name, kind }) => ({ value: id, name, mark: <KindIcon kind={kind} /> }));
  return (
    <>
      <Select label="Add to" variant="secondary" options={options} value={column.id} onChange={setColumnId} />
      <Composer
        {...{ board, column, spec, onOpenCard }}
        end="bottom"
        onAdded={setAdded}
        onClose={() => setComposing(false)}
      />
    </>
  );
}
