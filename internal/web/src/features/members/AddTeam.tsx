import { useInfiniteQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import { useState } from "react";
import { teamsQuery } from "@/api/teams";
import type { Board, BoardTeam } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { PickerList } from "@/ui/controls/PickerList";
import { useDebounced } from "@/ui/controls/use-debounced";
import { counted } from "@/ui/display/format";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { setBoardTeam } from "./board-teams";

interface Props {
  board: Board;
  teams: BoardTeam[];
}

export function AddTeam(props: Props) {
  return (
    <Popup trigger={<Button icon={Users}>Add a team</Button>} label="Add a team">
      {(close) => <Candidates {...props} onPicked={close} />}
    </Popup>
  );
}

function Candidates({ board, teams, onPicked }: Props & { onPicked(): void }) {
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim());
  const found = useInfiniteQuery(teamsQuery(q));
  const rows = (found.data?.pages ?? [])
    .flatMap((page) => page.teams)
    .filter(({ id }) => !teams.some((team) => team.id === id))
    .map(({ id, name, handle, member_count }) => ({
      key: id,
      name,
      detail: `@${handle} · ${counted(member_count, "member")}`,
      pick() {
        attempt("The team was not added", () => setBoardTeam(board.id, id, "editor"));
        onPicked();
      },
    }));
  const none = q ? "No other team matches." : "There is no team to add. Make one under Teams.";
  const more = found.hasNextPage ? "Type to search the rest." : undefined;
  return (
    <PickerList
      label="Teams"
      typed={typed}
      onType={setTyped}
      rows={rows}
      stale={q !== typed.trim() || found.isPlaceholderData}
      note={found.error?.message ?? (found.data && rows.length === 0 ? none : more)}
    />
  );
}
