import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { CircleUserRound, Gauge, Inbox, Keyboard, LayoutGrid, Search, ShieldCheck, Users } from "lucide-react";
import { useUser } from "@/api/session";
import { AccountMenu } from "@/features/account/AccountMenu";
import { BoardLinks } from "@/features/boards/BoardLinks";
import { formatUnread, unreadQuery } from "@/features/inbox/inbox";
import { openSearch, openShortcutSheet } from "@/features/palette/palette-state";
import { ViewLinks } from "@/features/saved-views/ViewLinks";
import { IconButton } from "@/ui/controls/Button";
import { KeyHint } from "@/ui/keyboard/KeyHint";

export function Navigation() {
  const user = useUser();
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
          Inbox {unread > 0 && <span className="nav-count">{formatUnread(unread)}</span>}
        </Link>
        <Link to="/my-cards" className="nav-link">
          <CircleUserRound />
          My cards
        </Link>
        <Link to="/overview" className="nav-link">
          <Gauge />
          Overview
        </Link>
        <ViewLinks />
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
        <BoardLinks />
      </nav>
      <div className="nav-footer">
        <AccountMenu />
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onPress={openShortcutSheet} />
      </div>
    </>
  );
}
