import { Pencil } from "lucide-react";
import { useState } from "react";
import { labelsOf } from "@/api/card-facts";
import { createLabel } from "@/api/labels";
import type { Card } from "@/api/types";
import { type FieldProps, useField } from "@/features/card/use-field";
import { Button } from "@/ui/controls/Button";
import { labelOptions, TickList } from "@/ui/controls/Picker";
import { LabelChip } from "@/ui/display/LabelChip";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { freshColor, LabelsDialog } from "./LabelsDialog";
import { Value, ValueButton } from "./Property";
import { setLabel, toggled } from "./tags";

export function Labels({ board, card, editable }: FieldProps<Card>) {
  const [managing, setManaging] = useState(false);
  const [ids, change] = useField(card, "label_ids", "The labels were not changed");
  const labels = labelsOf({ ...card, label_ids: ids }, board);
  const chips = labels.map(({ id, name, color }) => <LabelChip key={id} name={name} color={color} />);
  if (!editable) return <Value>{labels.length > 0 && chips}</Value>;

  const toggle = (id: number, on: boolean) => change(toggled(id, on), () => setLabel(card.id, id, on));
  const create = (name: string) =>
    attempt(`The label “${name}” was not created`, async () => {
      toggle((await createLabel(board.id, { name, color: freshColor(board) })).id, true);
    });
  const trigger = (
    <ValueButton name="Labels" words={labels.map(({ name }) => name).join(", ")} prompt="Add labels">
      {chips}
    </ValueButton>
  );

  return (
    <>
      <Popup label="Labels" trigger={trigger}>
        {(close) => (
          <>
            <TickList
              label="Labels"
              options={labelOptions(board.labels)}
              selected={ids}
              onToggle={toggle}
              onCreate={create}
              empty="This board has no labels yet. Type a name to create one."
            />
            {board.labels.length > 0 && (
              <div className="popup-footer">
                <Button
                  variant="ghost"
                  icon={Pencil}
                  onPress={() => {
                    close();
                    setManaging(true);
                  }}
                >
                  Edit labels
                </Button>
              </div>
            )}
          </>
        )}
      </Popup>
      {managing && <LabelsDialog board={board} onClose={() => setManaging(false)} />}
    </>
  );
}
