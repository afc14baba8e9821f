import {
  BaseEdge,
  EdgeLabelRenderer,
  type EdgeProps,
  type InternalNode,
  useInternalNode,
  type XYPosition,
} from "@xyflow/react";
import type { ArrowEdge, FigureNode } from "./flow";

const clearance = 4;
const trackWidth = 24;

/**
 * A straight arrow between the outlines of two figures, wherever they are. Where several join the same two,
 * each keeps to its own right, with its label on the outer side.
 */
export function Arrow({ source, target, label, markerEnd, data }: EdgeProps<ArrowEdge>) {
  const from = useInternalNode<FigureNode>(source);
  const to = useInternalNode<FigureNode>(target);
  if (!from || !to) return null;
  const [start, end] = [exitOf(from, to), exitOf(to, from)];
  const track = data?.track ?? 0;
  const right = track > 0 ? rightOf(centerOf(from), centerOf(to)) : { x: 0, y: 0 };
  const offset = (track - 0.75) * trackWidth;
  const [x, y] = [start.x + right.x * offset, start.y + right.y * offset];
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  return (
    <>
      <BaseEdge path={`M${x},${y} l${dx},${dy}`} markerEnd={markerEnd} />
      {label && (
        <EdgeLabelRenderer>
          <div
            className="arrow-label"
            style={{
              left: x + dx / 2 + right.x * clearance,
              top: y + dy / 2 + right.y * clearance,
              translate: `${shiftFor(right.x)}% ${shiftFor(right.y)}%`,
            }}
          >
            {label}
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

/** Centres a label on its point, or beside a slanting line puts its corner there. */
const shiftFor = (away: number) => 50 * Math.max(-1, Math.min(1, 4 * away)) - 50;

/** The direction to the right of a line, scaled so that its longer part is 1. */
function rightOf(from: XYPosition, to: XYPosition): XYPosition {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const longer = Math.max(Math.abs(dx), Math.abs(dy)) || 1;
  return { x: -dy / longer, y: dx / longer };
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
