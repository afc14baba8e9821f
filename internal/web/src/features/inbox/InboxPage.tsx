import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { AtSign, Check, CheckCheck, Inbox, UserRoundCheck } from "lucide-react";
import { useRef } from "react";
import type { InboxItem } from "@/api/types";
import { Button, IconButton } from "@/ui/controls/Button";
import { formatDay } from "@/ui/display/format";
import { useCommands } from "@/ui/keyboard/commands";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { PagedRows } from "@/ui/layout/PagedRows";
import { EmptyState } from "@/ui/layout/states";
import { attempt } from "@/ui/overlays/toasts";
import { inboxQuery, markRead } from "./inbox";
import "./inbox.css";

const kinds = {
  mention: { icon: AtSign, deed: "mentioned you" },
  assignment: { icon: UserRoundCheck, deed: "assigned you" },
};

export function InboxPage() {
  const query = useInfiniteQuery(inboxQuery);
  const { items: [newest] = [], unread = 0 } = query.data?.pages[0] ?? {};
  // Up to the newest item shown, so that one arriving this moment stays unread.
  const readAll = () => attempt("The inbox was not marked as read", () => markRead({ up_to_id: newest?.id }));
  useCommands([{ name: "Mark all as read", icon: CheckCheck, when: () => unread > 0, run: readAll }]);

  return (
    <>
      <PageHeader title="Inbox">
        {unread > 0 && (
          <Button icon={CheckCheck} onPress={readAll}>
            Mark all as read
          </Button>
        )}
      </PageHeader>
      <PagedRows query={query}>{(pages) => <Days items={pages.flatMap((page) => page.items)} />}</PagedRows>
    </>
  );
}

function Days({ items }: { items: InboxItem[] }) {
  if (items.length === 0) {
    return (
      <EmptyState icon={Inbox} title="Nothing here yet">
        When someone mentions you in a comment or assigns you a card, it shows up here.
      </EmptyState>
    );
  }
  const today = formatDay(new Date().toISOString());
  return [...Map.groupBy(items, (item) => formatDay(item.created_at))].map(([day, ofDay]) => (
    <RowSection key={day} title={day === today ? "Today" : day}>
      {ofDay.map((item) => (
        <ItemRow key={item.id} item={item} />
      ))}
    </RowSection>
  ));
}

function ItemRow({ item }: { item: InboxItem }) {
  const link = useRef<HTMLAnchorElement>(null);
  const { icon: Icon, deed } = kinds[item.kind === "assignment" ? "assignment" : "mention"];
  const unread = !item.read_at;
  const read = () => attempt("The item was not marked as read", () => markRead({ ids: [item.id] }));
  return (
    <Row
      mark={
        <span className="inbox-mark" data-unread={unread || undefined}>
          <Icon {...(unread && { role: "img", "aria-label": "Unread" })} />
        </span>
      }
      name={
        <Link
          ref={link}
          to="/boards/$boardId"
          params={{ boardId: item.board_id }}
          search={{ card: item.card_id }}
          className="row-link"
          onClick={() => unread && read()}
        >
          {item.card_title}
        </Link>
      }
      detail={`${item.actor_name} ${deed}${item.excerpt && `: ${item.excerpt}`}`}
    >
      <span className="inbox-place truncate wide-only">
        {item.board_name} #{item.card_number}
      </span>
      <span className="inbox-action">
        {unread && (
          <IconButton
            icon={Check}
            label={`Mark as read: ${item.card_title}`}
            onPress={() => {
              // The button is about to be removed, so the focus moves to the row's link.
              link.current?.focus();
              read();
            }}
          />
        )}
      </span>
    </Row>
  );
}
