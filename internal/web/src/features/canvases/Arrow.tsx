import { BaseEdge, type EdgeProps, type InternalNode, useInternalNode } from "@xyflow/react";
import type { FigureNode } from "./flow";

const clearance = 4;

/** A straight arrow between the outlines of two figures, wherever they are. */
export function Arrow({ source, target, label, markerEnd }: EdgeProps) {
  const from = useInternalNode<FigureNode>(source);
  const to = useInternalNode<FigureNode>(target);
  if (!from || !to) return null;
  const [start, end] = [exitOf(from, to), exitOf(to, from)];
  return (
    <BaseEdge
      path={`M${start.x},${start.y} L${end.x},${end.y}`}
      markerEnd={markerEnd}
      label={label}
      labelX={(start.x + end.x) / 2}
      labelY={(start.y + end.y) / 2}
    />
  );
}

const centerOf = ({ data }: InternalNode<FigureNode>) => ({ x: data.x + data.width / 2, y: data.y + data.height / 2 });

/** Where the line from a figure's centre towards another's leaves its outline. */
function exitOf(node: InternalNode<FigureNode>, other: InternalNode<FigureNode>) {
  const { kind, width, height } = node.data;
  const [center, aim] = [centerOf(node), centerOf(other)];
  const [dx, dy] = [aim.x - center.x, aim.y - center.y];
  const across = Math.abs(dx) / (width / 2 + clearance);
  const down = Math.abs(dy) / (height / 2 + clearance);
  const outlines =
    kind === "ellipse" ? Math.hypot(across, down) : kind === "diamond" ? across + down : Math.max(across, down);
  return { x: center.x + dx / (outlines || 1), y: center.y + dy / (outlines || 1) };
}
