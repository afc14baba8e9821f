import { SlidersHorizontal } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { filtersOf, isReversed, namesInUse } from "@/api/filter";
import type { Board, Filters } from "@/api/types";
import { Popup } from "@/ui/overlays/Popup";
import { FilterButton } from "./FilterButton";
import { titleOf } from "./filters";

interface Form {
  filters: Filters;
  onChange(filters: Filters): void;
}

interface Props extends Form {
  board?: Board;
  /** The filters that have a button of their own. */
  inBar: readonly string[];
  children(form: Form): ReactNode;
}

/** Opens the whole filter as a form, and names those of its parts that the bar does not show. */
export function MoreFilters({ board, inBar, ...form }: Props) {
  const { filters } = form;
  const isShown = (name: string) => (name === "q" ? !isReversed(filters, name) : inBar.includes(name));
  const [first, ...more] = namesInUse(filters).filter((name) => !isShown(name));
  const chosen = first && `${titleOf(first, board)}${more.length > 0 ? ` +${more.length}` : ""}`;
  return (
    <Popup label="All filters" trigger={<FilterButton label="More" icon={SlidersHorizontal} chosen={chosen} />}>
      {() => <OpenForm {...form} />}
    </Popup>
  );
}

/** Keeps its own copy, since the URL takes a change too late for a field that is being typed in. */
function OpenForm({ filters: opened, onChange: send, children }: Form & Pick<Props, "children">) {
  const [filters, setFilters] = useState(() => filtersOf(opened));
  function onChange(next: Filters) {
    setFilters(next);
    send(next);
  }
  return <Suspense>{children({ filters, onChange })}</Suspense>;
}
