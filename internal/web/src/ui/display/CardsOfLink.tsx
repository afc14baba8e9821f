import { Link } from "@tanstack/react-router";
import { List } from "lucide-react";

/** Leads to what someone is working on, on all of the reader's boards. */
export function CardsOfLink({ person: { id, name } }: { person: { id: number; name: string } }) {
  const label = `Open cards of ${name}`;
  return (
    <Link
      to="/all-cards"
      search={{ assignee: [String(id)], state: "open" }}
      className="button icon-button"
      aria-label={label}
      title={label}
    >
      <List />
    </Link>
  );
}
