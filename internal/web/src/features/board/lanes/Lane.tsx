import { Ban, ChevronDown, CircleDashed, EyeOff, Plus, Square, SquareCheck } from "lucide-react";
import { memo, type ReactNode, useState } from "react";
import { canEdit } from "@/api/boards";
import { fieldNamed, type LaneId, laneName } from "@/api/cache/lanes";
import { type Counts, type List, sumOf } from "@/api/cache/view";
import { useLocatedCards } from "@/api/card-lookup";
import { useView } from "@/api/live/use-board";
import type { Board, Column, LaneKind, ViewSpec } from "@/api/types";
import { blockedFilterNames, noneName, unseenParentName } from "@/api/vocabulary";
import { CardList } from "@/features/board/cards/CardList";
import { Composer, useCardDraft } from "@/features/board/cards/Composer";
import { CollapsedColumn } from "@/features/board/columns/CollapsedColumn";
import { useCollapsed } from "@/features/board/columns/collapse";
import { LaneContext, useDrag } from "@/features/board/drag/drag-state";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { counted, formatCount } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { LabelDot } from "@/ui/display/LabelChip";
import { priorities } from "@/ui/display/Priority";
import { ProgressBar } from "@/ui/display/ProgressBar";
import { useOutOfSight } from "./in-sight";
import { estimatedListHeight } from "./lanes";

interface Props {
  board: Board;
  /** The whole board's filters and sort, without this lane. */
  spec: ViewSpec;
  kind: LaneKind;
  id: LaneId;
  /** The lane's counts from the whole board's view, shown until the lane's own view has loaded. */
  counts: Counts["byColumn"] | undefined;
  collapsed: boolean;
  onToggle(): void;
  onOpenCard(id: number): void;
}

export function Lane({ board, spec, kind, id, counts: told = {}, collapsed, onToggle, onOpenCard }: Props) {
  const lane = laneName(kind, id);
  const { view, error, refetch } = useView(board.id, { ...spec, lanes: undefined, lane }, { enabled: !collapsed });
  const counts = (!collapsed && view?.counts.byColumn) || told;
  const { mark, name, parent } = useIdentity(board, kind, id);

  return (
    // biome-ignore lint/a11y/useSemanticElements: two lanes may share a name, which two regions may not.
    <div className="lane" role="group" aria-label={name}>
      <header className="lane-header">
        <div className="lane-title">
          <h2>
            <Button
              variant="ghost"
              icon={ChevronDown}
              className="lane-toggle"
              aria-expanded={!collapsed}
              onPress={onToggle}
            >
              {mark}
              <span className="truncate">{name}</span>
            </Button>
          </h2>
          <span className="lane-count">{formatCount(sumOf(counts))}</span>
          {parent && (
            <Button variant="ghost" aria-label={`Open ${parent.key}`} onPress={() => onOpenCard(parent.id)}>
              {parent.key}
              <ProgressBar percent={parent.progress} />
            </Button>
          )}
        </div>
      </header>
      {!collapsed && error && !view && (
        <div className="lane-title lane-failure">
          <Button onPress={() => refetch()}>This lane did not load. Try again</Button>
        </div>
      )}
      {!collapsed && (view || !error) && (
        <LaneContext value={lane}>
          <div className="lane-columns" aria-busy={!view}>
            {board.columns.map((column) => {
              const [list, count] = [view?.lists.get(column.id), counts[column.id] ?? 0];
              return view && list ? (
                <Cell key={column.id} {...{ board, column, list, count, onOpenCard }} spec={view.spec} />
              ) : (
                <LoadingCell key={column.id} columnId={column.id} count={count} />
              );
            })}
          </div>
        </LaneContext>
      )}
    </div>
  );
}

function useIdentity(board: Board, kind: LaneKind, id: LaneId) {
  const { cards, isPending } = useLocatedCards(kind === "parent" && typeof id === "number" ? [id] : []);
  const named = (mark: ReactNode, name: string) => ({ mark, name, parent: undefined });
  const field = fieldNamed(board, kind);
  if (id === null) return named(<CircleDashed />, noneName(field?.name ?? kind));
  if (field && id === "true") return named(<SquareCheck />, `${field.name}: Yes`);
  if (field && id === "false") return named(<Square />, `${field.name}: No`);
  if (field) return named(null, field.options.find((option) => option.id === id)?.name ?? "…");
  if (id === "true" || id === "false") return named(id === "true" ? <Ban /> : <CircleDashed />, blockedFilterNames[id]);
  if (typeof id === "string") {
    const priority = priorities.find(({ value }) => value === id);
    return named(priority && <priority.icon />, priority?.name ?? id);
  }

  const member = kind === "assignee" && board.members.find((member) => member.id === id);
  if (member) return named(<Avatar id={id} name={member.name} />, member.name);
  const label = kind === "label" && board.labels.find((label) => label.id === id);
  if (label) return named(<LabelDot color={label.color} />, label.name);

  const card = cards.get(id);
  if (!card) return isPending ? named(null, "…") : named(<EyeOff />, unseenParentName);
  // The dialog shows only this board's cards.
  return {
    ...named(<KindIcon kind={card.column_kind} />, card.title),
    parent: card.board_id === board.id ? card : undefined,
  };
}

interface CellProps {
  board: Board;
  spec: ViewSpec;
  column: Column;
  list: List;
  count: number;
  onOpenCard(id: number): void;
}

function LoadingCell({ columnId, count }: { columnId: number; count: number }) {
  const collapsed = useCollapsed(columnId);
  const outOfSight = useOutOfSight(columnId);
  const height = estimatedListHeight(collapsed || outOfSight ? 0 : count);
  return <div className="column lane-cell-loading" data-collapsed={collapsed || undefined} style={{ height }} />;
}

const countedAtAGlance = 4;

const Cell = memo(function Cell({ board, spec, column, list, count, onOpenCard }: CellProps) {
  const [draft] = useCardDraft(column, spec);
  const [composing, setComposing] = useState(Boolean(draft));
  const collapsed = useCollapsed(column.id);
  const outOfSight = useOutOfSight(column.id);
  const targeted = useDrag(
    ({ item, target }) => item?.kind === "card" && target?.columnId === column.id && target.lane === spec.lane,
  );
  return (
    // biome-ignore lint/a11y/useSemanticElements: a region for each column of each lane would swamp the landmarks.
    <div
      className="column lane-cell"
      role="group"
      aria-label={column.name}
      data-column-id={column.id}
      data-lane={spec.lane}
      data-targeted={targeted || undefined}
      data-collapsed={collapsed || undefined}
      data-out-of-sight={outOfSight || undefined}
    >
      {collapsed ? (
        <CollapsedColumn column={column} count={count} />
      ) : (
        <>
          <CardList
            {...{ board, spec, list, count, onOpenCard }}
            columnId={column.id}
            followEnd={composing ? "bottom" : null}
          />
          {canEdit(board) &&
            (composing ? (
              <Composer {...{ board, column, spec, onOpenCard }} end="bottom" onClose={() => setComposing(false)} />
            ) : (
              <Button variant="ghost" icon={Plus} className="add-card" onPress={() => setComposing(true)}>
                Add card
              </Button>
            ))}
          {count > countedAtAGlance && !composing && <span className="lane-cell-count">{counted(count, "card")}</span>}
        </>
      )}
    </div>
  );
});
