import { CircleUserRound, ListTree, Tag } from "lucide-react";
import { Suspense } from "react";
import { useLocatedCards } from "@/api/card-lookup";
import { nameInAssignee } from "@/api/filter";
import { laneKindNames, noneName, unseenParentName } from "@/api/vocabulary";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";
import { Popup } from "@/ui/overlays/Popup";
import { FilterButton } from "./FilterButton";
import { idsAmong, type TagFilterProps } from "./filters";

const TagOptions = onDemand(async () => (await import("./TagOptions")).TagOptions, NotFetched);

const icons = { assignee: CircleUserRound, label: Tag, parent: ListTree };

/** A filter by assignees, labels or parents, of which any may match. */
export function TagFilter({ reversed, ...props }: TagFilterProps & { reversed?: boolean }) {
  const { board, kind, values } = props;
  const label = laneKindNames[kind];
  const [first] = values;
  const parents = useLocatedCards(kind === "parent" ? idsAmong(values.slice(0, 1)) : []);

  function nameOf(value: string) {
    if (value === "none") return noneName(kind);
    if (value === "me") return "Me";
    const id = Number(value);
    if (kind === "parent") return parents.cards.get(id)?.title ?? (parents.isPending ? "…" : unseenParentName);
    const known: { id: number; name: string }[] = kind === "label" ? board.labels : board.members;
    return known.find((thing) => thing.id === id)?.name ?? nameInAssignee(value) ?? "…";
  }

  const chosen = first && (values.length > 1 ? `${nameOf(first)} +${values.length - 1}` : nameOf(first));
  return (
    <Popup
      label={label}
      trigger={<FilterButton label={label} icon={icons[kind]} chosen={chosen} reversed={reversed} />}
    >
      {() => (
        <Suspense>
          <TagOptions {...props} />
        </Suspense>
      )}
    </Popup>
  );
}
