import { create } from "zustand";

/** Who has the open board on screen, ourselves included. The room keeps it. */
export const usePresence = create<{ userIds: readonly number[] }>(() => ({ userIds: [] }));
