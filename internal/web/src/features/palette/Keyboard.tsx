import { useNavigate } from "@tanstack/react-router";
import { CircleUserRound, Inbox, Keyboard as KeyboardIcon, LayoutGrid, List, Rows4, SunMoon } from "lucide-react";
import { useEffect } from "react";
import { densityNames, setDensity, useScreenSetting } from "@/api/screen-settings";
import { type Command, listenForShortcuts, useCommands } from "@/ui/keyboard/commands";
import { NotFetchedDialog } from "@/ui/layout/on-demand";
import { preloaded } from "@/ui/layout/preloaded";
import { optionsOf } from "@/ui/overlays/Menu";
import { themeNames, useTheme } from "@/ui/theme";
import { closePaletteAndSheet, openPalette, openSearch, openShortcutSheet, usePalette } from "./palette-state";

const Palette = preloaded(async () => (await import("./Palette")).Palette, NotFetchedDialog);
const ShortcutSheet = preloaded(async () => (await import("./ShortcutSheet")).ShortcutSheet, NotFetchedDialog);

/** Listens for shortcuts, offers the commands that work on every page, and holds the palette and the sheet. */
export function Keyboard() {
  const navigate = useNavigate();
  const { commands, sheetOpen } = usePalette();
  const density = useScreenSetting((settings) => settings.density);
  useEffect(listenForShortcuts, []);
  useEffect(() => closePaletteAndSheet, []); // or they would be back after the next sign-in

  const everywhere: Command[] = [
    { shortcut: "palette", run: openPalette },
    { shortcut: "search", run: openSearch },
    { name: "Go to the inbox", icon: Inbox, shortcut: "inbox", run: () => navigate({ to: "/inbox" }) },
    { name: "Go to my cards", icon: CircleUserRound, shortcut: "myCards", run: () => navigate({ to: "/my-cards" }) },
    { name: "Go to all cards", icon: List, run: () => navigate({ to: "/all-cards", search: { state: "open" } }) },
    { name: "Go to all boards", icon: LayoutGrid, shortcut: "boards", run: () => navigate({ to: "/" }) },
    { name: "Keyboard shortcuts", icon: KeyboardIcon, shortcut: "help", run: openShortcutSheet },
    ...optionsOf(themeNames).map(({ value: theme, name }) => ({
      name: `Theme: ${name}`,
      icon: SunMoon,
      when: () => useTheme.getState().theme !== theme,
      run: () => useTheme.setState({ theme }),
    })),
    ...optionsOf(densityNames).map(({ value, name }) => ({
      name: `Density: ${name}`,
      icon: Rows4,
      when: () => density !== value,
      run: () => setDensity(value),
    })),
  ];
  useCommands(commands ? [] : everywhere.map((command) => ({ ...command, overDialogs: true })));

  return (
    <>
      {sheetOpen && <ShortcutSheet onClose={() => usePalette.setState({ sheetOpen: false })} />}
      {commands && <Palette commands={commands} onClose={() => usePalette.setState({ commands: null })} />}
    </>
  );
}
