import { Ellipsis, Pause, Pencil, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/ui/controls/Button";
import { Menu, MenuItem } from "./Menu";

interface Props {
  name: string;
  paused: boolean;
  note?: string;
  onEdit(): void;
  onToggle(): void;
  onDelete(): void;
  /** More items, after Edit. */
  children?: ReactNode;
}

/** The menu of something that runs by itself: a rule, a schedule or a webhook. */
export function PausableMenu({ name, paused, note, onEdit, onToggle, onDelete, children }: Props) {
  return (
    <Menu trigger={<IconButton icon={Ellipsis} label={`Menu of ${name}`} />} note={note}>
      <MenuItem icon={Pencil} onAction={onEdit}>
        Edit
      </MenuItem>
      {children}
      <MenuItem icon={paused ? Play : Pause} onAction={onToggle}>
        {paused ? "Resume" : "Pause"}
      </MenuItem>
      <MenuItem icon={Trash2} onAction={onDelete}>
        Delete
      </MenuItem>
    </Menu>
  );
}
