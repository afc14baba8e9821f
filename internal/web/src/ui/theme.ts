import { create } from "zustand";
import { persist } from "zustand/middleware";

export const themeNames = { system: "Same as the system", light: "Light", dark: "Dark" };

export const useTheme = create(
  persist((): { theme: keyof typeof themeNames } => ({ theme: "system" }), { name: "laneway.theme" }),
);

export function followTheme() {
  const apply = () => document.documentElement.setAttribute("data-theme", useTheme.getState().theme);
  apply();
  useTheme.subscribe(apply);
}
