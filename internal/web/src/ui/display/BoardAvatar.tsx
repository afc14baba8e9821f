import { Avatar } from "./Avatar";
import type { LabelColor } from "./LabelChip";
import "./label-chip.css";

/** A board's initial, on the colour that its owners chose, if they have. */
export function BoardAvatar({ board }: { board: { id: number; name: string; color?: LabelColor } }) {
  const { id, name, color } = board;
  if (!color) return <Avatar id={id} name={name} square />;
  const initial = [...name.trim()][0]?.toUpperCase();
  return <span className="avatar board-color" data-square data-color={color} data-initials={initial} aria-hidden />;
}
