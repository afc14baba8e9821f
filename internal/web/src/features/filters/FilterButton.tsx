import type { LucideIcon } from "lucide-react";
import { Button } from "@/ui/controls/Button";

interface Props {
  label: string;
  icon: LucideIcon;
  chosen?: string;
  /** Cards must fail this filter. */
  reversed?: boolean;
}

/** Opens one of the bar's menus, and shows what is chosen there. */
export function FilterButton({ label, icon, chosen, reversed }: Props) {
  const shown = chosen && reversed ? `Not: ${chosen}` : chosen;
  return (
    <Button
      variant="ghost"
      icon={icon}
      className="filter-button"
      aria-label={shown ? `${label}: ${shown}` : label}
      data-set={shown ? true : undefined}
    >
      <span className="truncate">{shown ?? label}</span>
    </Button>
  );
}
