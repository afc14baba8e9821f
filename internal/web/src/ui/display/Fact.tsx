import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import "./facts.css";

interface Props {
  icon: LucideIcon;
  /** The whole fact in words, for screen readers and the tooltip. */
  label: string;
  tone?: "danger" | "warning" | "notable" | "success";
  children?: ReactNode;
}

/** An icon and a figure. */
export function Fact({ icon: Icon, label, tone, children }: Props) {
  return (
    <span className="fact" role="img" aria-label={label} title={label} data-tone={tone}>
      <Icon />
      {children}
    </span>
  );
}
