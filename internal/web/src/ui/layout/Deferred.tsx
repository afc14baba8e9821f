import { type ReactNode, useDeferredValue } from "react";

/** First drawn in the background, so that what is around it is painted without waiting for it. */
export const Deferred = ({ children }: { children: ReactNode }) => useDeferredValue(true, false) && children;
