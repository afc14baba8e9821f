import { Suspense, useEffect, useEffectEvent, useState } from "react";
import type { Board } from "@/api/types";
import { onDemand } from "@/ui/layout/on-demand";

const TemplateChoice = onDemand(
  async () => (await import("./TemplateChoice")).TemplateChoice,
  () => null,
);

/** The template that new cards start from. Its title is offered, unless the person has typed their own. */
export function useTemplate(board: Board, draft: string, offerTitle: (title: string) => void, refocus: () => void) {
  const [chosen, setChosen] = useState<{ id?: number; title: string }>();
  // Once the menu has let go of the focus.
  const afterChoice = useEffectEvent(refocus);
  useEffect(() => chosen && afterChoice(), [chosen]);

  function choose(id: number | undefined, title: string) {
    if (draft.trim() === "" || draft === chosen?.title) offerTitle(title);
    setChosen({ id, title });
  }
  return {
    id: chosen?.id,
    choice: (board.has_card_templates || chosen?.id) && (
      <Suspense>
        <TemplateChoice board={board} value={chosen?.id} onChange={choose} />
      </Suspense>
    ),
  };
}
