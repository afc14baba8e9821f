import { createContext, type ReactNode } from "react";
import type { FileMention } from "@/ui/files/EmbeddedFile";

/** Draws the files that a text mentions, for a reader who is not signed in. */
export const FileDrawing = createContext<((mention: FileMention) => ReactNode) | null>(null);
