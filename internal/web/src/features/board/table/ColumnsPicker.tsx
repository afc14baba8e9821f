import { Columns3 } from "lucide-react";
import { Button } from "@/ui/controls/Button";
import { Picker } from "@/ui/controls/Picker";
import { type TableColumn, titleId } from "./table-columns";

interface Props {
  offered: readonly TableColumn[];
  chosen: readonly TableColumn[];
  onChange(ids: string[]): void;
}

/** Chooses what the table shows. What is ticked is added at the right. */
export function ColumnsPicker({ offered, chosen, onChange }: Props) {
  const ids = chosen.map(({ id }) => id);
  return (
    <Picker
      label="Table columns"
      trigger={
        <Button variant="ghost" icon={Columns3} className="table-columns">
          Table columns
        </Button>
      }
      options={offered.flatMap(({ id, name }) => (id === titleId ? [] : { value: id, name }))}
      selected={ids}
      onToggle={(id, on) => onChange(on ? [...ids, id] : ids.filter((other) => other !== id))}
    />
  );
}
