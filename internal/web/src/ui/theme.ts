import { create } from "zustand";
import { persist } from "zustand/middleware";

export const themeNames = { system: "Same as the system", light: "Light", dark: "Dark" };

export const useTheme = create(
  persist((): { theme: keyof typeof themeNames } => ({ theme: "system" }), { name: "laneway.theme" }),
);

export function followTheme() {
  function apply() {
    const { theme } = useTheme.getState();
    document.documentElement.setAttribute("data-theme", theme);
    // The colour of the browser's own bars, and of the installed app's.
    for (const meta of document.querySelectorAll<HTMLMetaElement>('meta[name="theme-color"]')) {
      const scheme = meta.dataset.theme;
      meta.media = theme === "system" ? `(prefers-color-scheme: ${scheme})` : theme === scheme ? "all" : "not all";
    }
  }
  apply();
  useTheme.subscribe(apply);
}
