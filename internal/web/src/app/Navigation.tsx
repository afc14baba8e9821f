import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleUserRound, Inbox, Keyboard, LayoutGrid, Search, ShieldCheck, Users } from "lucide-react";
import { boardListQuery } from "@/api/boards";
import { useUser } from "@/api/session";
import { AccountMenu } from "@/features/account/AccountMenu";
import { formatUnread, unreadQuery } from "@/features/inbox/inbox";
import { openSearch, openShortcutSheet } from "@/features/palette/palette-state";
import { IconButton } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { KeyHint } from "@/ui/keyboard/KeyHint";

export function Navigation() {
  const user = useUser();
  const boards = useQuery(boardListQuery).data?.filter((board) => !board.archived_at) ?? [];
  const unread = useQuery(unreadQuery).data ?? 0;
  return (
    <>
      <nav className="navigation" aria-label="Main">
        <button type="button" className="nav-link" onClick={openSearch}>
          <Search />
          Search
          <KeyHint shortcut="search" />
        </button>
        <Link
          to="/inbox"
          className="nav-link"
          aria-label={unread ? `Inbox, ${formatUnread(unread)} unread` : undefined}
        >
          <Inbox />
          Inbox
          {unread > 0 && <span className="nav-count">{formatUnread(unread)}</span>}
        </Link>
        <Link to="/my-cards" className="nav-link">
          <CircleUserRound />
          My cards
        </Link>
        <Link to="/" className="nav-link">
          <LayoutGrid />
          All boards
        </Link>
        {!user.is_guest && (
          <Link to="/teams" className="nav-link">
            <Users />
            Teams
          </Link>
        )}
        {user.is_admin && (
          <Link to="/admin" className="nav-link">
            <ShieldCheck />
            Admin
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
      <div className="nav-footer">
        <AccountMenu />
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onPress={openShortcutSheet} />
      </div>
    </>
  );
}
