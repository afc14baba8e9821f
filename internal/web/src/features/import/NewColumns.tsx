import type { ColumnKind, ImportColumn } from "@/api/types";
import { kindNames } from "@/api/vocabulary";
import { Select } from "@/ui/controls/Select";
import { counted } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { optionsOf } from "@/ui/overlays/Menu";
import { Mapping, Mappings } from "./Mappings";

const kinds = optionsOf(kindNames).map((option) => ({ ...option, mark: <KindIcon kind={option.value} /> }));

interface Props {
  columns: ImportColumn[];
  chosen: Record<string, ColumnKind> | undefined;
  onChoose(column: string, kind: ColumnKind): void;
}

export function NewColumns({ columns, chosen = {}, onChoose }: Props) {
  const kindsByName = new Map(Object.entries(chosen));
  return (
    <Mappings title="Columns" hint="A column’s kind tells the charts when work starts and ends.">
      {columns.map(({ name, kind, cards, titles, archived }, place) => (
        <Mapping
          key={columns.findIndex((other) => other.name === name) === place ? name : `${place} ${name}`}
          name={name}
          detail={[counted(cards, "card") + (archived ? ", archived" : ""), ...titles].join(" · ")}
        >
          <Select
            label={`Kind of ${name}`}
            options={kinds}
            value={kindsByName.get(name) ?? kind}
            onChange={(kind) => onChoose(name, kind)}
          />
        </Mapping>
      ))}
    </Mappings>
  );
}
