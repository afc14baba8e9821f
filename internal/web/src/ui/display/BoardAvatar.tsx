import { Avatar } from "./Avatar";
import type { LabelColor } from "./LabelChip";

/** A board's initial, on the colour that its owners chose, if they have. */
export function BoardAvatar({ board }: { board: { id: number; name: string; color?: LabelColor } }) {
  return <Avatar id={board.id} name={board.name} color={board.color} square />;
}
