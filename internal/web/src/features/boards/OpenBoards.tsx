import { useInfiniteQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { whileOnScreen } from "@/api/live/mine";
import { useDebounced } from "@/ui/controls/use-debounced";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { counted } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { Row, RowSection } from "@/ui/layout/Page";
import { ShowMore } from "@/ui/layout/ShowMore";
import { JoinButton } from "./JoinButton";
import { openBoardsQuery } from "./open-boards";

/** The company's boards that the user could join. */
export function OpenBoards({ search, ifNone }: { search: string; ifNone: ReactNode }) {
  const navigate = useNavigate();
  const pages = useInfiniteQuery({ ...openBoardsQuery(useDebounced(search)), ...whileOnScreen });
  if (!pages.data)
    return pages.error && <Notice tone="danger">The open boards did not load. {pages.error.message}</Notice>;

  // A board renamed between two pages can be on both.
  const boards = new Map(pages.data.pages.flatMap((page) => page.boards).map((board) => [board.id, board]));
  if (boards.size === 0) return ifNone;
  return (
    <div className="board-group">
      <RowSection title="Open to join">
        {[...boards.values()].map((board) => {
          const page = { to: "/boards/$boardId", params: { boardId: board.id } } as const;
          return (
            <Row
              key={board.id}
              mark={<BoardAvatar board={board} />}
              name={
                <Link {...page} className="row-link">
                  {board.name}
                </Link>
              }
              detail={[counted(board.member_count, "member"), board.description].filter(Boolean).join(" · ")}
            >
              <JoinButton board={board} onJoined={() => navigate(page)} />
            </Row>
          );
        })}
      </RowSection>
      <ShowMore pages={pages}>Show more</ShowMore>
    </div>
  );
}
