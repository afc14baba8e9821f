import { Link, linkOptions } from "@tanstack/react-router";
import { Check, CircleDot } from "lucide-react";
import { useRef } from "react";
import { markRead } from "@/api/inbox";
import type { InboxItem } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { formatMoment, formatTime } from "@/ui/display/format";
import { useCommands } from "@/ui/keyboard/commands";
import { attempt } from "@/ui/overlays/toasts";
import { markUnread } from "./inbox";
import { toggleWatching } from "./toggle-watching";
import { useReturnFocus } from "./use-return-focus";
import { icons, sentence } from "./wording";

interface Props {
  latest: InboxItem;
  items: InboxItem[];
  /** Whether the row leaves the list once it is read. */
  leavesWhenRead: boolean;
}

/** One card, note or board, with what is unread about it, or else its latest item. */
export function GroupRow({ latest, items, leavesWhenRead }: Props) {
  const row = useRef<HTMLLIElement>(null);
  const { link, remember } = useReturnFocus(latest.subject);
  const unreadItems = items.filter(({ read_at }) => !read_at);
  const unread = unreadItems.length > 0;
  const title = latest.card_title || latest.note_title || latest.board_name;
  const Icon = icons[latest.kind];

  // Up to the latest item shown, so that one arriving this moment stays unread.
  const read = () =>
    attempt("The item was not marked as read", () => markRead({ subject: latest.subject, up_to_id: latest.id }));
  function open() {
    remember();
    if (unread) read();
  }
  function toggleRead() {
    if (!unread) return attempt("The item was not marked as unread", () => markUnread(latest.id));
    if (leavesWhenRead) focusNeighbour(row.current);
    read();
  }
  const focused = () => row.current?.contains(document.activeElement) ?? false;
  useCommands([
    { shortcut: "toggleRead", when: focused, run: toggleRead },
    {
      shortcut: "watch",
      when: () => focused() && latest.card_id !== 0,
      run: () => toggleWatching("card", latest.card_id, latest.card_key),
    },
  ]);

  return (
    <li ref={row} className="row inbox-group">
      <span className="inbox-mark" data-unread={unread || undefined}>
        <Icon {...(unread && { role: "img", "aria-label": "Unread" })} />
      </span>
      <div className="row-text">
        <Link {...destination(latest)} ref={link} className="row-link" onClick={open}>
          {title}
        </Link>
        {(unread ? unreadItems : [latest]).map((item) => (
          <small key={item.id} className="truncate">
            {sentence(item)}
          </small>
        ))}
      </div>
      <span className="inbox-place truncate wide-only">
        {latest.card_id ? `${latest.card_key} · ${latest.board_name}` : latest.note_id && latest.board_name}
      </span>
      <time className="inbox-time wide-only" dateTime={latest.created_at} title={formatMoment(latest.created_at)}>
        {formatTime(latest.created_at)}
      </time>
      <IconButton
        icon={unread ? Check : CircleDot}
        label={`Mark as ${unread ? "read" : "unread"}: ${title}`}
        className="inbox-action"
        onPress={toggleRead}
      />
    </li>
  );
}

function destination({ kind, board_id: boardId, card_id, card_key, note_id }: InboxItem) {
  if (card_id) return linkOptions({ to: "/boards/$boardId", params: { boardId }, search: { card: card_key } });
  if (note_id) return linkOptions({ to: "/boards/$boardId/notes/$noteId", params: { boardId, noteId: note_id } });
  if (["assignment", "due_today", "due_tomorrow"].includes(kind)) return linkOptions({ to: "/my-cards" });
  return linkOptions({ to: "/boards/$boardId", params: { boardId } });
}

function focusNeighbour(row: Element | null) {
  const links = [...document.querySelectorAll<HTMLElement>(".inbox-group .row-link")];
  const at = links.findIndex((link) => row?.contains(link));
  (links[at + 1] ?? links[at - 1])?.focus();
}
