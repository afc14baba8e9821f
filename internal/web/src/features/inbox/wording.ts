import {
  AlarmClock,
  Archive,
  ArchiveRestore,
  ArrowRight,
  AtSign,
  Ban,
  CalendarDays,
  CircleCheck,
  History,
  Hourglass,
  type LucideIcon,
  MessageSquare,
  UserRoundCheck,
} from "lucide-react";
import type { InboxItem } from "@/api/types";
import { counted } from "@/ui/display/format";
import { formatDate } from "@/ui/display/plain-date";

export const icons: Record<InboxItem["kind"], LucideIcon> = {
  mention: AtSign,
  assignment: UserRoundCheck,
  comment: MessageSquare,
  moved: ArrowRight,
  left: ArrowRight,
  blocked: Ban,
  unblocked: CircleCheck,
  blockers_open: Hourglass,
  blockers_cleared: CircleCheck,
  due_changed: CalendarDays,
  archived: Archive,
  restored: ArchiveRestore,
  due_tomorrow: AlarmClock,
  due_today: AlarmClock,
  changes: History,
};

/** What happened, for a line under the card's title. */
export function sentence({ kind, actor_name, card_count, detail, excerpt, created_at }: InboxItem): string {
  const who = actor_name || "Someone";
  const many = card_count > 1;
  const cards = many ? counted(card_count, "card") : "it";
  const quoting = (text: string) => text && `: ${text}`;
  const date = () => formatDate(detail, created_at);
  switch (kind) {
    case "mention":
      return `${who} mentioned you${quoting(excerpt)}`;
    case "assignment":
      return many ? `${who} assigned you ${cards}` : `${who} assigned you`;
    case "comment":
      return `${who} commented${quoting(excerpt)}`;
    case "moved":
      return `${who} moved ${cards}${detail && ` to ${detail}`}`;
    case "left":
      return `${who} moved ${many ? cards : `“${detail}”`} to another board`;
    case "blocked":
      return `${who} marked ${cards} as blocked${quoting(detail)}`;
    case "blockers_open":
      return `${many ? `${cards} are` : "It is"} now blocked by other work`;
    case "blockers_cleared":
      return `${many ? `${cards} are` : "It is"} no longer blocked by other work`;
    case "unblocked":
    case "archived":
    case "restored":
      return `${who} ${kind} ${cards}${detail && ` with the column ${detail}`}`;
    case "due_changed":
      if (many) return `${who} changed the due dates of ${cards}`;
      return detail ? `${who} set the due date to ${date()}` : `${who} removed the due date`;
    // "Today" would not stay true.
    case "due_tomorrow":
    case "due_today":
      return `Reminder: ${many ? `${cards} are` : "it is"} due on ${date()}`;
    case "changes":
      return `${counted(card_count, "change")} to cards that you watch`;
  }
}
