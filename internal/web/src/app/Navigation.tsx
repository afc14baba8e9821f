import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { LayoutGrid, UserPlus } from "lucide-react";
import { boardListQuery } from "@/api/boards";
import { useUser } from "@/api/session";
import { AccountMenu } from "@/features/account/AccountMenu";
import { Avatar } from "@/ui/Avatar";

export function Navigation() {
  const user = useUser();
  const boards = useQuery(boardListQuery).data?.filter((board) => !board.archived_at) ?? [];
  return (
    <>
      <nav className="navigation" aria-label="Main">
        <Link to="/" className="nav-link">
          <LayoutGrid />
          All boards
        </Link>
        {user.is_admin && (
          <Link to="/invitations" className="nav-link">
            <UserPlus />
            Invitations
          </Link>
        )}
        {boards.length > 0 && <p className="nav-heading">Your boards</p>}
        {boards.map(({ id, name }) => (
          <Link key={id} to="/boards/$boardId" params={{ boardId: id }} className="nav-link">
            <Avatar id={id} name={name} square />
            <span className="truncate">{name}</span>
          </Link>
        ))}
      </nav>
      <AccountMenu />
    </>
  );
}
