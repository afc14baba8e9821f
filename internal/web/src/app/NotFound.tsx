import { Link } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { EmptyState } from "@/ui/layout/states";

export function NotFound({ title, children }: { title: string; children: string }) {
  const home = (
    <Link to="/" className="button" data-variant="secondary">
      Go to your boards
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title={title} actions={home}>
      {children}
    </EmptyState>
  );
}
