import { X } from "lucide-react";
import { searchCards, useLocatedCard } from "@/api/card-lookup";
import { unseenCard } from "@/api/card-name";
import { editCard } from "@/api/cards";
import type { Card } from "@/api/types";
import { isArchived } from "@/api/vocabulary";
import { detachWithUndo, useLinkable } from "@/features/card/relations/tree";
import type { FieldProps } from "@/features/card/use-field";
import { Button } from "@/ui/controls/Button";
import { CardPicker } from "@/ui/controls/CardPicker";
import { attempt } from "@/ui/overlays/toasts";
import { Value, ValueButton } from "./Property";

export function Parent({ card, editable }: FieldProps<Card>) {
  const linkable = useLinkable(card);
  const parent = useLocatedCard(card.parent_id);
  const link = (parent_id: number | null) =>
    attempt("The parent was not changed", () => editCard(card.id, { parent_id }));

  const name = card.parent_id !== null ? (parent === null ? unseenCard : (parent?.title ?? "…")) : null;
  const mark = parent && isArchived(parent) && "(archived)";
  const shown = name && (
    <>
      <span className="truncate">{name}</span> {mark && <span className="faint">{mark}</span>}
    </>
  );
  if (!editable) return <Value>{shown}</Value>;

  const removal = (close: () => void) => (
    <Button
      variant="ghost"
      icon={X}
      onPress={() => {
        close();
        if (parent && linkable(parent)) detachWithUndo(card, parent);
        else link(null);
      }}
    >
      Remove the parent
    </Button>
  );
  return (
    <CardPicker
      label="Parent"
      trigger={
        <ValueButton name="Parent" words={mark ? `${name} ${mark}` : name} prompt="Set a parent">
          {shown}
        </ValueButton>
      }
      search={searchCards}
      accept={linkable}
      onPick={({ id }) => link(id)}
      footer={name ? removal : undefined}
    />
  );
}
