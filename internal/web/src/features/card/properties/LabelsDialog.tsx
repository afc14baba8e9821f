import { Tag, Trash2 } from "lucide-react";
import { useDraft } from "@/api/drafts";
import { deleteLabel, editLabel } from "@/api/labels";
import type { Board, Label } from "@/api/types";
import { Button, IconButton } from "@/ui/controls/Button";
import { InlineInput } from "@/ui/controls/InlineInput";
import { type LabelColor, LabelDot, labelColorNames } from "@/ui/display/LabelChip";
import { EmptyState } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { Dialog } from "@/ui/overlays/Dialog";
import { Menu, MenuChoice, optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";

const colors = optionsOf(labelColorNames).map((option) => ({ ...option, mark: <LabelDot color={option.value} /> }));

/** The order in which new labels get colours. Neighbours here are far apart in hue. */
const colorOrder: LabelColor[] = ["blue", "red", "green", "purple", "orange", "teal", "pink", "yellow", "gray"];

/** The colour that the board uses least. */
export function freshColor({ labels }: Board): LabelColor {
  const uses = (color: LabelColor) => labels.filter((label) => label.color === color).length;
  return colorOrder.reduce((best, color) => (uses(color) < uses(best) ? color : best));
}

export function LabelsDialog({ board, onClose }: { board: Board; onClose(): void }) {
  return (
    <Dialog title={`Labels of ${board.name}`} onClose={onClose}>
      {board.labels.length === 0 ? (
        <EmptyState icon={Tag} title="No labels are left">
          Create one by typing its name in a card’s list of labels.
        </EmptyState>
      ) : (
        <ul className="rows">
          {board.labels.map((label) => (
            <LabelRow key={label.id} label={label} />
          ))}
        </ul>
      )}
    </Dialog>
  );
}

function LabelRow({ label }: { label: Label }) {
  const draft = useDraft<string>(`label.${label.id}.name`);
  const swatch = (
    <Button
      variant="ghost"
      className="icon-button"
      aria-label={`Colour of ${label.name}: ${labelColorNames[label.color]}`}
    >
      <LabelDot color={label.color} />
    </Button>
  );
  const askToDelete = () =>
    confirmThen({
      title: "Delete this label?",
      consequence: `“${label.name}” will be taken off every card on this board. This cannot be undone.`,
      label: "Delete label",
      action: () => deleteLabel(label),
    });
  return (
    <li className="row label-row">
      <Menu trigger={swatch} placement="bottom start">
        <MenuChoice
          label="Colour"
          options={colors}
          value={label.color}
          onChange={(color) => attempt("The colour was not changed", () => editLabel(label, { color }))}
        />
      </Menu>
      <InlineInput
        label={`Name of ${label.name}`}
        value={label.name}
        maxLength={200}
        draft={draft}
        failure="The label was not renamed"
        onSave={async (name) => name && editLabel(label, { name })}
      />
      <IconButton icon={Trash2} label={`Delete ${label.name}`} onPress={askToDelete} />
    </li>
  );
}
