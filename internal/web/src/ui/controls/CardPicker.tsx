import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useState } from "react";
import { KindIcon } from "@/ui/display/KindIcon";
import { Popup, type PopupProps } from "@/ui/overlays/Popup";
import { PickerList } from "./PickerList";
import { useDebounced } from "./use-debounced";

interface Found {
  id: number;
  key: string;
  title: string;
  board_name: string;
  column_kind: ComponentProps<typeof KindIcon>["kind"];
  archived_at: string | null;
  column_archived: boolean;
}

interface Props<Card> {
  label: string;
  search(q: string, signal: AbortSignal): Promise<Card[]>;
  /** Which of the cards found may be picked. */
  accept?(card: Card): boolean;
  onPick(card: Card): void;
}

/** A button that opens a search, in which one card is picked. */
export function CardPicker<Card extends Found>({
  trigger,
  footer,
  onPick,
  ...list
}: Props<Card> & PopupProps & { footer?(close: () => void): ReactNode }) {
  return (
    <Popup trigger={trigger} label={list.label}>
      {(close) => (
        <>
          <CardSearchList
            {...list}
            onPick={(card) => {
              close();
              onPick(card);
            }}
          />
          {footer && <div className="popup-footer">{footer(close)}</div>}
        </>
      )}
    </Popup>
  );
}

/** A CardPicker's list, for a dialog of one's own. */
export function CardSearchList<Card extends Found>({ label, search, accept = () => true, onPick }: Props<Card>) {
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim());
  const found = useQuery({
    queryKey: ["card-picker", label, q],
    queryFn: ({ signal }) => (q ? search(q, signal) : []),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const rows = (found.data ?? []).filter(accept).map((card) => ({
    key: card.id,
    name: card.title,
    mark: <KindIcon kind={card.column_kind} />,
    detail: `${card.key} · ${card.archived_at || card.column_archived ? "Archived" : card.board_name}`,
    exact: card.key === q.toUpperCase() || q.endsWith(`card=${card.key}`),
    pick: () => onPick(card),
  }));

  const stale = q !== typed.trim() || found.isPlaceholderData;

  function whyNone() {
    if (!typed.trim()) return "Type words from a card, its key or its address.";
    if (stale || found.isPending) return "Searching…";
    return found.error?.message ?? "No card matches.";
  }

  return (
    <div className="card-search">
      <PickerList
        label={label}
        placeholder="Search cards…"
        typed={typed}
        onType={setTyped}
        rows={rows}
        stale={stale}
        note={rows.length > 0 ? undefined : whyNone()}
      />
    </div>
  );
}
