import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import { useUser } from "@/api/session";
import { EmptyState } from "@/ui/layout/states";

/** The body of a page that is for admins. */
export function AdminsOnly({ children }: { children: ReactNode }) {
  return (
    <div className="page-body">
      {useUser().is_admin ? (
        children
      ) : (
        <EmptyState icon={Lock} title="This page is for admins">
          They invite people, reset passwords and deactivate accounts.
        </EmptyState>
      )}
    </div>
  );
}
