import type { LucideIcon } from "lucide-react";
import "./files.css";

interface Props {
  icon: LucideIcon;
  name: string;
  state?: string;
  tone?: "danger" | "gone";
}

/** A file's name in a line of text. */
export function FileChip({ icon: Icon, name, state, tone }: Props) {
  return (
    <span className="file-chip" data-tone={tone}>
      <Icon />
      {name}
      {state && <small> · {state}</small>}
    </span>
  );
}
