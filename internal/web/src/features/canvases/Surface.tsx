import { Background, ConnectionMode, Panel, ReactFlow, type ReactFlowProps, useReactFlow } from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, useId, useMemo, useState } from "react";
import { IconButton } from "@/ui/controls/Button";
import { Arrow } from "./Arrow";
import type { Drawing, Selection } from "./drawing";
import { FigureView } from "./FigureView";
import { type FigureNode, flowEdges, flowNodes, nothing } from "./flow";
import "@xyflow/react/base.css";
import "./canvas.css";

const nodeTypes = { figure: FigureView };
const edgeTypes = { arrow: Arrow };
const fitting = { maxZoom: 1, padding: "24px" } as const;
const panStep = 64;

export const arrowKeys: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

interface Props extends ReactFlowProps<FigureNode> {
  drawing: Drawing;
  /** Present only while editing. */
  selection?: Selection;
}

/** A drawing that can be panned and zoomed. It needs a ReactFlowProvider around it. */
export function Surface({ drawing, selection, children, ...editing }: Props) {
  const flow = useReactFlow();
  const editable = selection !== undefined;
  // The view is fitted once, to the first figures that it shows. It must not jump while someone is placing those.
  const isEmpty = drawing.nodes.length === 0;
  const [fitsView, setFitsView] = useState(isEmpty ? undefined : true);
  if (fitsView === undefined && !isEmpty) setFitsView(!editable);
  const nodes = useMemo(() => flowNodes(drawing, selection ?? nothing), [drawing, selection]);
  const edges = useMemo(() => flowEdges(drawing, nodes, selection ?? nothing), [drawing, nodes, selection]);

  function steer(event: KeyboardEvent<HTMLDivElement>) {
    // Keys in a menu or a picker reach here through React, though those are elsewhere on the page.
    if (!event.currentTarget.contains(event.target as Node) || event.target instanceof HTMLInputElement) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const step = event.target === event.currentTarget || !editable ? arrowKeys[event.key] : undefined;
    const { x, y, zoom } = flow.getViewport();
    if (step) void flow.setViewport({ x: x - step[0] * panStep, y: y - step[1] * panStep, zoom });
    else if (event.key === "+" || event.key === "=") void flow.zoomIn();
    else if (event.key === "-") void flow.zoomOut();
    else if (event.key === "0") void flow.fitView(fitting);
    else return;
    event.preventDefault();
  }

  return (
    <ReactFlow
      id={useId()}
      className="surface"
      data-editable={editable || undefined}
      aria-label="Canvas. Arrow keys pan, plus and minus zoom, and zero shows everything."
      tabIndex={0}
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      nodesDraggable={editable}
      nodesConnectable={editable}
      elementsSelectable={editable}
      edgesFocusable={editable}
      connectionMode={ConnectionMode.Loose}
      connectOnClick={false}
      defaultMarkerColor="var(--ink-faint)"
      deleteKeyCode={null}
      panActivationKeyCode={null}
      zoomOnDoubleClick={false}
      panOnScroll
      minZoom={0.1}
      fitView={fitsView}
      fitViewOptions={fitting}
      onKeyDown={steer}
      {...editing}
    >
      <Background gap={16} />
      <Panel position="bottom-left" className="surface-tools">
        <IconButton icon={ZoomOut} label="Zoom out" onPress={() => flow.zoomOut()} />
        <IconButton icon={ZoomIn} label="Zoom in" onPress={() => flow.zoomIn()} />
        <IconButton icon={Maximize} label="Show everything" onPress={() => flow.fitView(fitting)} />
      </Panel>
      {children}
    </ReactFlow>
  );
}
