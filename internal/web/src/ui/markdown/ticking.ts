import { createContext } from "react";

/** `offset` is where the mark between the task's brackets stands in the text. */
export type OnTick = (offset: number, checked: boolean) => void;

/** A context, so that a new handler does not make the text be parsed again. */
export const Ticking = createContext<OnTick | undefined>(undefined);
