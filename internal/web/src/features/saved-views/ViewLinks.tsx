import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Bookmark, List } from "lucide-react";
import { savedViewsQuery, searchOf } from "@/api/saved-views";

/** All cards and its saved views, for the sidebar. */
export function ViewLinks() {
  const views = useQuery(savedViewsQuery()).data ?? [];
  return (
    <>
      <Link to="/all-cards" search={{ state: "open" }} activeOptions={{ exact: true }} className="nav-link">
        <List />
        All cards
      </Link>
      {views.map((view) => (
        <Link key={view.id} to="/all-cards" search={searchOf(view)} className="nav-link">
          <Bookmark />
          <span className="truncate">{view.name}</span>
        </Link>
      ))}
    </>
  );
}
