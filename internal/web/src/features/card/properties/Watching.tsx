import { useQuery } from "@tanstack/react-query";
import { Bell, BellRing } from "lucide-react";
import { useEffect } from "react";
import { useReadWhileOpen } from "@/api/inbox";
import type { Card } from "@/api/types";
import { setWatching, watchingQuery } from "@/api/watching";
import { Button } from "@/ui/controls/Button";
import { overlays, useCommands } from "@/ui/keyboard/commands";
import { attempt } from "@/ui/overlays/toasts";

/** Whether the open card is watched. Having it open also reads its inbox items. */
export function Watching({ card }: { card: Card }) {
  useReadWhileOpen("card", card.id);
  const { data: watching, refetch } = useQuery(watchingQuery("card", card.id));
  // A comment, an assignment or a mention may have started it.
  const involved = `${card.comment_count} ${card.assignee_ids} ${card.version}`;
  // biome-ignore lint/correctness/useExhaustiveDependencies: the change itself is the reason.
  useEffect(() => void refetch({ cancelRefetch: false }), [involved]);

  const icon = watching ? BellRing : Bell;
  const toggle = () => attempt("What you watch was not changed", () => setWatching("card", card.id, !watching));
  const uncovered = () => document.querySelectorAll(overlays).length === 1;
  useCommands([{ shortcut: "watch", overDialogs: true, when: uncovered, run: toggle }]);
  return (
    <Button variant="ghost" icon={icon} className="card-value" onPress={toggle}>
      {watching ? "Watching" : <span className="faint">Watch</span>}
    </Button>
  );
}
