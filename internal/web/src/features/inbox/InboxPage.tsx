import { useInfiniteQuery } from "@tanstack/react-query";
import { CheckCheck, Inbox, ListFilter } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { markRead } from "@/api/inbox";
import type { InboxGroup } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { formatDay } from "@/ui/display/format";
import { useCommands } from "@/ui/keyboard/commands";
import { PageHeader, RowSection } from "@/ui/layout/Page";
import { PagedRows } from "@/ui/layout/PagedRows";
import { EmptyState } from "@/ui/layout/states";
import { attempt } from "@/ui/overlays/toasts";
import { GroupRow } from "./GroupRow";
import { inboxQuery } from "./inbox";
import "./inbox.css";

const useFilter = create(persist(() => ({ onlyUnread: false }), { name: "laneway.inbox" }));

export function InboxPage() {
  const { onlyUnread } = useFilter();
  const query = useInfiniteQuery(inboxQuery(onlyUnread));
  const { groups: [newest] = [], unread = 0 } = query.data?.pages[0] ?? {};
  // Up to the newest item shown, so that one arriving this moment stays unread.
  const readAll = () => attempt("The inbox was not marked as read", () => markRead({ up_to_id: newest?.items[0]?.id }));
  const toggleFilter = () => useFilter.setState({ onlyUnread: !onlyUnread });
  useCommands([
    { name: "Mark all as read", icon: CheckCheck, shortcut: "readAll", when: () => unread > 0, run: readAll },
    {
      name: onlyUnread ? "Show all items" : "Show only unread items",
      icon: ListFilter,
      shortcut: "filter",
      run: toggleFilter,
    },
  ]);

  return (
    <>
      <PageHeader title="Inbox">
        {unread > 0 && (
          <Button icon={CheckCheck} onPress={readAll}>
            Mark all as read
          </Button>
        )}
        <Button icon={ListFilter} className="inbox-filter" aria-pressed={onlyUnread} onPress={toggleFilter}>
          Unread
        </Button>
      </PageHeader>
      <PagedRows query={query}>
        {(pages) => <Days groups={pages.flatMap((page) => page.groups)} onlyUnread={onlyUnread} />}
      </PagedRows>
    </>
  );
}

function Days({ groups, onlyUnread }: { groups: InboxGroup[]; onlyUnread: boolean }) {
  if (groups.length === 0) {
    return (
      <EmptyState icon={Inbox} title={onlyUnread ? "You are all caught up" : "Nothing here yet"}>
        Mentions, assignments, reminders and changes to the cards that you watch show up here.
      </EmptyState>
    );
  }
  const today = formatDay(new Date().toISOString());
  const rows = groups.flatMap(({ items }) => (items[0] ? [{ latest: items[0], items }] : []));
  return [...Map.groupBy(rows, ({ latest }) => formatDay(latest.created_at))].map(([day, ofDay]) => (
    <RowSection key={day} title={day === today ? "Today" : day}>
      {ofDay.map((row) => (
        <GroupRow key={row.latest.subject} {...row} leavesWhenRead={onlyUnread} />
      ))}
    </RowSection>
  ));
}
