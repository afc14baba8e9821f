import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ChevronsLeftRight, Eye, EyeOff, ListFilter } from "lucide-react";
import { useCallback, useMemo, useRef } from "react";
import { canEdit } from "@/api/boards";
import { type LaneCounts, type LaneId, laneName } from "@/api/cache/lanes";
import type { ShownView } from "@/api/cache/pending";
import { hasFilters } from "@/api/cache/view";
import type { Column, LaneKind } from "@/api/types";
import { withKeptRows } from "@/features/board/cards/kept-rows";
import { AddColumn } from "@/features/board/columns/AddColumn";
import { ColumnHeader } from "@/features/board/columns/ColumnHeader";
import { toggleColumn, useCollapsed } from "@/features/board/columns/collapse";
import { BoardDrag } from "@/features/board/drag/BoardDrag";
import { useDrag, useDropEdge } from "@/features/board/drag/drag-state";
import { useCursor } from "@/features/board/keyboard/cursor";
import { Button, IconButton } from "@/ui/controls/Button";
import { counted } from "@/ui/display/format";
import { EmptyState } from "@/ui/layout/states";
import { useSightOfHeading } from "./in-sight";
import { Lane } from "./Lane";
import { estimatedLaneHeight, lanesOf } from "./lanes";
import "./swimlanes.css";

interface Layout {
  collapsed?: string[];
  empty?: true;
}

interface Props {
  /** The whole board, for its counts. Each lane reads its own cards. */
  view: ShownView;
  kind: LaneKind;
  layout: Layout;
  onLayout(part: Layout): void;
  onOpenCard(id: number): void;
}

const noCounts: LaneCounts = new Map();
const inUrl = (id: LaneId) => String(id ?? "none");

/** Draws only the lanes in view, so only those are loaded and kept current. */
export function Swimlanes({ view, kind, layout: { collapsed = [], empty }, onLayout, onOpenCard }: Props) {
  const { board, spec } = view;
  const counts = view.counts.byLane ?? noCounts;
  const scroller = useRef<HTMLDivElement>(null);
  const dragging = useDrag(({ item }) => item !== null);
  const liftedFrom = useDrag(({ item }) => (item?.kind === "card" ? item.lane : undefined));
  const focused = useCursor(({ lane, transit }) => transit?.to ?? lane);

  const filtered = hasFilters(spec);
  const all = useMemo(() => lanesOf(board, kind, counts), [board, kind, counts]);
  // The last lane is where a card is dragged to take its value away, and a pair of lanes is of no use without both.
  const used = useMemo(
    () => all.filter((id) => counts.has(id) || (!filtered && (id === null || id === "true" || id === "false"))),
    [all, counts, filtered],
  );
  const lanes = empty ? all : used;
  const isCollapsed = (id: LaneId) => collapsed.includes(inUrl(id));

  const rows = useVirtualizer({
    count: lanes.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => inUrl(lanes[index] ?? null), [lanes]),
    estimateSize: (index) => estimatedLaneHeight(counts.get(lanes[index] ?? null), isCollapsed(lanes[index] ?? null)),
    overscan: 1,
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexOf = (name?: string) => (name ? lanes.findIndex((id) => laneName(kind, id) === name) : -1);
        return withKeptRows(defaultRangeExtractor(range), indexOf(liftedFrom), indexOf(focused));
      },
      [lanes, kind, liftedFrom, focused],
    ),
  });

  function toggle(id: LaneId) {
    const others = collapsed.filter((other) => other !== inUrl(id));
    onLayout({ collapsed: isCollapsed(id) ? others : [...others, inUrl(id)] });
  }

  return (
    <>
      <div ref={scroller} className="columns swimlanes" data-scrolls="xy" data-dragging={dragging || undefined}>
        <div className="lane-columns lane-headings">
          {board.columns.map((column) => (
            <Heading key={column.id} view={view} column={column} />
          ))}
          {canEdit(board) && <AddColumn board={board} />}
        </div>
        <div className="lanes" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ key, index, start }) => {
            const id = lanes[index] ?? null;
            return (
              <div key={key} ref={rows.measureElement} className="lane-slot" style={{ top: start }} data-index={index}>
                <Lane
                  {...{ board, spec, kind, id, onOpenCard }}
                  counts={counts.get(id)}
                  collapsed={isCollapsed(id)}
                  onToggle={() => toggle(id)}
                />
              </div>
            );
          })}
        </div>
        <div className="lanes-footer">
          {lanes.length === 0 && (
            <EmptyState icon={ListFilter} title="No cards match">
              Change the filters, or clear them.
            </EmptyState>
          )}
          {used.length < all.length && (
            <Button
              variant="ghost"
              icon={empty ? EyeOff : Eye}
              onPress={() => onLayout({ empty: empty ? undefined : true })}
            >
              {empty ? "Hide" : "Show"} {counted(all.length - used.length, "empty lane")}
            </Button>
          )}
        </div>
      </div>
      <BoardDrag view={view} />
    </>
  );
}

function Heading({ view: { board, spec, counts, totals }, column }: { view: ShownView; column: Column }) {
  const edge = useDropEdge("column", column.id);
  const lifted = useDrag(({ item }) => item?.kind === "column" && item.column.id === column.id);
  const collapsed = useCollapsed(column.id);
  const heading = useRef<HTMLElement>(null);
  useSightOfHeading(heading, column.id);
  return (
    <section
      ref={heading}
      className="column"
      aria-label={column.name}
      data-column-id={column.id}
      data-drop-edge={edge}
      data-lifted={lifted || undefined}
      data-collapsed={collapsed || undefined}
    >
      {collapsed ? (
        <IconButton icon={ChevronsLeftRight} label={`Expand ${column.name}`} onPress={() => toggleColumn(column.id)} />
      ) : (
        <ColumnHeader
          spec={spec}
          board={board}
          column={column}
          count={counts.byColumn[column.id] ?? 0}
          total={totals[column.id] ?? 0}
        />
      )}
    </section>
  );
}
