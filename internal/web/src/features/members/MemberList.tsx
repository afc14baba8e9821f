import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Board, BoardTeam } from "@/api/types";
import { useDebounced } from "@/ui/controls/use-debounced";
import { counted } from "@/ui/display/format";
import { RowSection } from "@/ui/layout/Page";
import { SearchedRows } from "@/ui/layout/SearchedRows";
import { MemberRow } from "./MemberRow";
import { membersQuery } from "./members";

export function MemberList({ board, teams }: { board: Board; teams: BoardTeam[] }) {
  const [typed, setTyped] = useState("");
  const query = useInfiniteQuery(membersQuery(board.id, useDebounced(typed.trim())));
  return (
    <SearchedRows label="Find members" typed={typed} onType={setTyped} query={query} itemsOf={(page) => page.members}>
      {(members) => (
        <RowSection title={board.more_members ? "Members" : counted(board.members.length, "member")} level={3}>
          {members.map((member) => (
            <MemberRow key={member.id} board={board} member={member} teams={teams} />
          ))}
        </RowSection>
      )}
    </SearchedRows>
  );
}
