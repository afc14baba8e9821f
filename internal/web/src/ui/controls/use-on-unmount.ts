import { useEffect, useEffectEvent } from "react";

/** For a field that saves when it is left: one that leaves the page, as after Back or Escape, gets no blur event. */
export function useOnUnmount(leave: () => void) {
  const latest = useEffectEvent(leave);
  useEffect(() => () => latest(), []);
}
