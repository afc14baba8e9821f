import { Clock, X } from "lucide-react";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { LabelDot } from "@/ui/display/LabelChip";
import { formatDate } from "@/ui/display/plain-date";
import { parseLine, type Term, type Vocabulary } from "./parse-line";
import "./terms.css";

interface Props {
  line: string;
  vocabulary: Vocabulary;
  literal: readonly string[];
  onDecline(text: string): void;
}

/** What was understood in the title that is being typed. Pressing a term keeps its words in the title. */
export function Terms({ line, vocabulary, literal, onDecline }: Props) {
  const terms = new Map(parseLine(line, vocabulary, literal).terms.map((term) => [term.text, term]));
  return (
    <div className="quick-terms" aria-live="polite">
      {[...terms].map(([text, term]) => {
        const { mark, name } = describe(term, vocabulary.today);
        const hint = `Keep “${text}” in the title`;
        return (
          <Button key={text} aria-label={`${name}. ${hint}`} preventFocusOnPress onPress={() => onDecline(text)}>
            <span aria-hidden>{mark}</span>
            <span className="truncate">{name}</span>
            <X className="faint">
              <title>{hint}</title>
            </X>
          </Button>
        );
      })}
    </div>
  );
}

function describe(term: Term, today: string) {
  switch (term.kind) {
    case "assignee":
      return { mark: <Avatar id={term.person.id} name={term.person.name} />, name: term.person.name };
    case "label":
      return { mark: <LabelDot color={term.label.color} />, name: term.label.name };
    case "priority":
      return { mark: <term.priority.icon />, name: `${term.priority.name} priority` };
    case "due":
      return { mark: <Clock />, name: `Due ${formatDate(term.date, today)}` };
  }
}
