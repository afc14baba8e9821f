import { type ComponentType, useEffect } from "react";
import { create } from "zustand";
import { holdKeys } from "@/ui/keyboard/hold-keys";

const firstInput = new Promise((resolve) => {
  for (const type of ["pointermove", "pointerdown", "keydown", "focusin"])
    addEventListener(type, resolve, { capture: true, once: true });
});

/**
 * Like `onDemand`, for what must open at once, such as a menu. Its code is fetched as soon as the person
 * touches anything, and it does not suspend, which would hold it back even when the code is there. Until it has come, keys
 * are held for it, or with `standsInMeanwhile` the stand-in is drawn.
 */
export function preloaded<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  StandIn: ComponentType<NoInfer<Props>>,
  { standsInMeanwhile = false } = {},
) {
  const useCode = create<{ Loaded?: ComponentType<Props> }>(() => ({}));
  const fetchCode = async () => useCode.setState({ Loaded: await load().catch(() => StandIn) });
  firstInput.then(fetchCode);

  return function Preloaded(props: Props) {
    const { Loaded } = useCode();
    useEffect(() => {
      if (Loaded) return;
      fetchCode();
      return standsInMeanwhile ? undefined : holdKeys();
    }, [Loaded]);
    if (Loaded) return <Loaded {...props} />;
    return standsInMeanwhile ? <StandIn {...props} /> : <span hidden data-opening />;
  };
}
