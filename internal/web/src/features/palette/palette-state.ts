import { create } from "zustand";
import { availableCommands, type Command } from "@/ui/keyboard/commands";

interface State {
  /** While the palette is open: the commands that applied when it was opened. */
  commands: readonly Command[] | null;
  sheetOpen: boolean;
}

export const usePalette = create<State>(() => ({ commands: null, sheetOpen: false }));

export const openPalette = () => usePalette.setState({ commands: availableCommands() });
export const openSearch = () => usePalette.setState({ commands: [] });
export const openShortcutSheet = () => usePalette.setState({ sheetOpen: true });
export const closePaletteAndSheet = () => usePalette.setState(usePalette.getInitialState());
