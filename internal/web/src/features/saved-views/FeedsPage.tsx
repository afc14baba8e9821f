import { useQuery } from "@tanstack/react-query";
import { CalendarSync } from "lucide-react";
import type { CalendarFeed } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { formatDay } from "@/ui/display/format";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { feedsQuery, revokeFeed } from "./requests";

export function FeedsPage() {
  return (
    <>
      <PageHeader title="Calendar feeds" />
      <div className="page-body">
        <Loaded query={useQuery(feedsQuery)}>
          {(feeds) =>
            feeds.length === 0 ? (
              <EmptyState icon={CalendarSync} title="No feeds yet">
                To see due dates in your calendar, open a saved view and choose Calendar feed in its menu.
              </EmptyState>
            ) : (
              <RowSection title="Your feeds">
                {feeds.map((feed) => (
                  <FeedRow key={feed.id} feed={feed} />
                ))}
              </RowSection>
            )
          }
        </Loaded>
      </div>
    </>
  );
}

function FeedRow({ feed: { id, name, board_name, paused, created_at, last_used_at } }: { feed: CalendarFeed }) {
  const facts = [
    paused ? "Paused until you can see its view again" : (board_name ?? "All cards"),
    `Made ${formatDay(created_at)}`,
    last_used_at ? `Last read ${formatDay(last_used_at)}` : "Never read",
  ];
  const revoke = () =>
    confirmThen({
      title: `Revoke the feed of “${name}”?`,
      consequence: "Calendars that use its address get nothing more.",
      label: "Revoke feed",
      action: () => revokeFeed(id),
    });
  return (
    <Row mark={<CalendarSync className="faint" />} name={name} wraps detail={facts.join(" · ")}>
      <Button variant="ghost" aria-label={`Revoke ${name}`} onPress={revoke}>
        Revoke
      </Button>
    </Row>
  );
}
