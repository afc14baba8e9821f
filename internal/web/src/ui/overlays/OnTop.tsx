import { type ReactNode, useEffect, useState } from "react";

/**
 * Holds a dialog back until the one under it has opened. Of two that open together, each would make the other inert.
 * A deferred value would not do, since React skips its first draw when the code of the one under it comes late.
 */
export function OnTop({ children }: { children: ReactNode }) {
  const [mounted, setMounted] = useState(false);
  useEffect(() => setMounted(true), []);
  return mounted && children;
}
