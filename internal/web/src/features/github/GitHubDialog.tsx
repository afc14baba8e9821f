import { useQuery } from "@tanstack/react-query";
import type { Board } from "@/api/types";
import { Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { ConnectForm } from "./ConnectForm";
import { Connection } from "./Connection";
import { trackerQuery } from "./tracker";
import "./github.css";

export function GitHubDialog({ board, onClose }: { board: Board; onClose(): void }) {
  const query = useQuery(trackerQuery(board.id));
  return (
    <Dialog title="Repository" onClose={onClose}>
      <Loaded query={query}>
        {(tracker) =>
          tracker ? (
            <Connection board={board} tracker={tracker} onOpenCard={onClose} />
          ) : (
            <ConnectForm board={board} onCancel={onClose} />
          )
        }
      </Loaded>
    </Dialog>
  );
}
