import { FileText, MessageSquare, Paperclip, SquareKanban } from "lucide-react";
import { Fragment } from "react";
import { KindIcon } from "@/ui/display/KindIcon";
import type { Hit } from "./search";
import "./hits.css";

const icons = { card: SquareKanban, comment: MessageSquare, note: FileText, file: Paperclip };

export function HitIcon({ hit: { kind, card } }: { hit: Hit }) {
  const Icon = icons[kind];
  return card ? <KindIcon kind={card.column_kind} /> : <Icon />;
}

export function Marked({ text, ranges }: Hit["title"]) {
  const letters = [...text];
  const part = (start = 0, end?: number) => letters.slice(start, end).join("");
  return (
    <>
      {ranges.map(({ start, end }, index) => (
        <Fragment key={start}>
          {part(ranges[index - 1]?.end, start)}
          <mark className="match">{part(start, end)}</mark>
        </Fragment>
      ))}
      {part(ranges.at(-1)?.end)}
    </>
  );
}
