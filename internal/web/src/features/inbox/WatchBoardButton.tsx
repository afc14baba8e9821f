import { useQuery } from "@tanstack/react-query";
import { Bell, BellRing } from "lucide-react";
import type { Board } from "@/api/types";
import { watchingQuery } from "@/api/watching";
import { IconButton } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { toggleWatching } from "./toggle-watching";
import "./watch-board.css";

export function WatchBoardButton({ board }: { board: Board }) {
  const watching = useQuery(watchingQuery("board", board.id)).data ?? false;
  const icon = watching ? BellRing : Bell;
  const toggle = () => toggleWatching("board", board.id, board.name);
  useCommands([
    { name: watching ? "Stop watching the board" : "Watch the board", icon, shortcut: "watchBoard", run: toggle },
  ]);
  return (
    <IconButton icon={icon} label="Watch the board" className="watch-board" aria-pressed={watching} onPress={toggle} />
  );
}
