import { useInfiniteQuery } from "@tanstack/react-query";
import { CircleCheck, CircleSlash, CircleX, ScrollText } from "lucide-react";
import { useRefreshWithBoard } from "@/api/live/digests";
import { Fact } from "@/ui/display/Fact";
import { Moment } from "@/ui/display/Moment";
import { ShowMore } from "@/ui/layout/ShowMore";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { Dialog } from "@/ui/overlays/Dialog";
import { logQuery, type Rule } from "./rules";

const marks = {
  done: { icon: CircleCheck, label: "Done", tone: "success" },
  refused: { icon: CircleX, label: "Refused", tone: "danger" },
  stopped: { icon: CircleSlash, label: "Stopped", tone: undefined },
} as const;

export function RuleLog({ rule, onOpenCard, onClose }: { rule: Rule; onOpenCard(id: number): void; onClose(): void }) {
  const log = useInfiniteQuery(logQuery(rule.id));
  useRefreshWithBoard(logQuery(rule.id).queryKey, rule.board_id);
  return (
    <Dialog title={`Log of ${rule.name}`} shape="wide" onClose={onClose}>
      <p className="rule-note">It runs with the rights of {rule.author_name}.</p>
      <Loaded query={log}>
        {(runs) =>
          runs.length === 0 ? (
            <EmptyState icon={ScrollText} title="No runs">
              Each time that the rule runs shows here for 30 days.
            </EmptyState>
          ) : (
            <ul className="rows">
              {runs.map(({ id, outcome, reason, at, card_id, card_key, card_title }) => (
                <li key={id} className="row">
                  <Fact {...marks[outcome]} />
                  <div className="row-text">
                    {card_key ? (
                      <button type="button" className="row-link" onClick={() => onOpenCard(card_id)}>
                        {card_key} {card_title}
                      </button>
                    ) : (
                      "A card that has left the board"
                    )}
                    <small>
                      <Moment at={at} />
                      {reason && ` · ${reason}`}
                    </small>
                  </div>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <ShowMore pages={log}>Show earlier runs</ShowMore>
    </Dialog>
  );
}
