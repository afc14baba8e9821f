import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import type { Team } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { counted } from "@/ui/display/format";
import { Row, RowSection } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { teamBoardsQuery } from "./teams";

const shownAtFirst = 5;

export function TeamBoards({ team }: { team: Team }) {
  const query = useQuery(teamBoardsQuery(team.id));
  const [showAll, setShowAll] = useState(false);
  return (
    <Loaded query={query}>
      {(boards) =>
        boards.length === 0 ? (
          <p className="faint">
            It is on no board{!team.is_member && " that you can see"}. A board’s owner adds it under Members.
          </p>
        ) : (
          <>
            <RowSection title={counted(boards.length, "board") + (team.is_member ? "" : " that you can see")}>
              {(showAll ? boards : boards.slice(0, shownAtFirst)).map(({ id, name, color, role, archived_at }) => (
                <Row
                  key={id}
                  mark={<BoardAvatar board={{ id, name, color }} />}
                  name={
                    <Link to="/boards/$boardId" params={{ boardId: id }} className="row-link">
                      {name}
                    </Link>
                  }
                  detail={archived_at ? `${roleNames[role]} · Archived` : roleNames[role]}
                />
              ))}
            </RowSection>
            {boards.length > shownAtFirst && (
              <Button variant="ghost" onPress={() => setShowAll(!showAll)}>
                {showAll ? "Show fewer boards" : "Show all boards"}
              </Button>
            )}
          </>
        )
      }
    </Loaded>
  );
}
