import type { ReactNode } from "react";

export function Notice({ tone, children }: { tone: "warning" | "danger"; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role="alert">
      {children}
    </div>
  );
}
