import type { LucideIcon } from "lucide-react";
import { Button } from "@/ui/controls/Button";

/** Opens one of the bar's menus, and shows what is chosen there. */
export function FilterButton({ label, icon, chosen }: { label: string; icon: LucideIcon; chosen?: string }) {
  return (
    <Button
      variant="ghost"
      icon={icon}
      className="filter-button"
      aria-label={chosen ? `${label}: ${chosen}` : label}
      data-set={chosen ? true : undefined}
    >
      <span className="truncate">{chosen ?? label}</span>
    </Button>
  );
}
