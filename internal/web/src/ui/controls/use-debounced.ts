import { useEffect, useState } from "react";

const pauseMs = 150;

/** The value as of the last pause in typing, so that a search is not sent for every key. */
export function useDebounced<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
