import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useSession } from "./session";

export const densityNames = { comfortable: "Comfortable", compact: "Compact" };

/** How someone has arranged the app. It stays in the browser, since what suits a laptop does not suit a phone. */
interface ScreenSettings {
  density: keyof typeof densityNames;
  sidebarHidden: boolean;
  collapsedColumns: readonly number[];
}

const usual: ScreenSettings = { density: "comfortable", sidebarHidden: false, collapsedColumns: [] };
const name = "laneway.screen";
const useByUser = create(persist((): Record<number, ScreenSettings> => ({}), { name }));

// Or one tab would write over what was chosen in another.
addEventListener("storage", ({ key }) => key === name && useByUser.persist.rehydrate());

export function useScreenSetting<Value>(select: (settings: ScreenSettings) => Value): Value {
  const userId = useSession(({ user }) => user?.id ?? 0);
  return useByUser((all) => select(all[userId] ?? usual));
}

export function changeScreen(change: (settings: ScreenSettings) => Partial<ScreenSettings>) {
  const userId = useSession.getState().user?.id ?? 0;
  const settings = useByUser.getState()[userId] ?? usual;
  useByUser.setState({ [userId]: { ...settings, ...change(settings) } });
}

export const setDensity = (density: ScreenSettings["density"]) => changeScreen(() => ({ density }));
