import { Bookmark } from "lucide-react";
import { Suspense, useState } from "react";
import type { Board, ViewSettings } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { onDemand } from "@/ui/layout/on-demand";

const ViewMenu = onDemand(
  async () => (await import("./ViewMenu")).ViewMenu,
  () => null,
);

/** A plain button until it is pressed or a view is open, so that the first screen needs neither the menu nor the list. */
export function BoardViews(props: { board: Board; openId?: number; current: ViewSettings }) {
  const [presses, setPresses] = useState(0);
  const [needed, setNeeded] = useState(false);
  if (!needed && (presses || props.openId)) setNeeded(true);
  const press = () => setPresses(presses + 1);
  useCommands([{ name: "Open or save a view", icon: Bookmark, run: press }]);

  const button = (
    <Button variant="ghost" icon={Bookmark} className="filter-button" onPress={press}>
      Views
    </Button>
  );
  return <Suspense fallback={button}>{needed ? <ViewMenu {...props} presses={presses} /> : button}</Suspense>;
}
