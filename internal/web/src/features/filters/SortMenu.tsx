import { ArrowDownNarrowWide, ArrowDownUp } from "lucide-react";
import type { Sort } from "@/api/types";
import { MenuItem, MenuSeparator } from "@/ui/overlays/Menu";
import { ChoiceMenu } from "./ChoiceMenu";

interface Props {
  names: Record<Sort, string>;
  /** The sort that leaves nothing in the URL. */
  usual: Sort;
  sort: Sort | undefined;
  note?: string;
  onChange(sort: Sort | undefined): void;
}

export function SortMenu({ names, usual, sort = usual, note, onChange }: Props) {
  const { [usual]: unset = "", ...others } = names;
  const reverse = sort.startsWith("-") ? sort.slice(1) : `-${sort}`;
  return (
    <ChoiceMenu
      label="Sort"
      icon={ArrowDownNarrowWide}
      unset={unset}
      names={sort in names ? others : { ...others, [sort]: `${names[reverse] ?? "…"}, reversed` }}
      value={sort === usual ? undefined : sort}
      note={note}
      onChange={onChange}
    >
      {sort !== "manual" && (
        <>
          <MenuItem icon={ArrowDownUp} onAction={() => onChange(reverse === usual ? undefined : reverse)}>
            Reverse the order
          </MenuItem>
          <MenuSeparator />
        </>
      )}
    </ChoiceMenu>
  );
}
