import { create } from "zustand";
import type { FileOwner } from "./attachments";

/** A file on its way to the server. It is forgotten once it is attached or cancelled. */
export interface Upload {
  /** What stands for the file in a text until it has an id. */
  address: string;
  owner: FileOwner;
  name: string;
  size: number;
  forComment: boolean;
  percent: number;
  /** Why it has stopped. */
  failure?: { message: string; retryable: boolean };
  retry(): void;
  cancel(): void;
}

/** Kept outside React's tree, so that an upload outlives the dialog that began it. `onScreen` owners show their own. */
export const useUploads = create<{ uploads: Upload[]; onScreen: FileOwner[] }>(() => ({ uploads: [], onScreen: [] }));

export const isFor = ({ owner }: Upload, { kind, id }: FileOwner) => owner.kind === kind && owner.id === id;
