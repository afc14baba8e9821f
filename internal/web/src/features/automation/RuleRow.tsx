import { Button } from "@/ui/controls/Button";
import { counted } from "@/ui/display/format";
import { confirmThen } from "@/ui/overlays/confirm";
import { PausableMenu } from "@/ui/overlays/PausableMenu";
import { attempt } from "@/ui/overlays/toasts";
import { cardsAtOnce, deleteRule, editRule, type Rule } from "./rules";
import { inWords, type Things } from "./wording";

interface Props {
  rule: Rule;
  things: Things;
  /** Absent for someone who may only look. */
  onEdit?(): void;
  onOpenLog(): void;
}

export function RuleRow({ rule, things, onEdit, onOpenLog }: Props) {
  const { id, name, paused, pause_reason, problem, last_refusal } = rule;
  const words = inWords(rule, things);
  const trouble = problem || pause_reason || (last_refusal && `Its last run was refused. ${last_refusal}`);

  const pause = () => attempt("The rule was not paused", () => editRule(id, { paused: true }));
  const resume = () =>
    attempt("The rule was not resumed", async () => {
      const action = () => editRule(id, { paused: false });
      const cards = await cardsAtOnce(rule.board_id, rule, id);
      if (cards === 0) return action();
      const consequence = `It will run on ${counted(cards, "card")} at once.`;
      confirmThen({ title: "Resume this rule?", consequence, label: "Resume rule", action });
    });
  const remove = () =>
    confirmThen({
      title: "Delete this rule?",
      consequence: `“${name}” stops, and its log is deleted. What it has done stays.`,
      label: "Delete rule",
      action: () => deleteRule(id),
    });

  return (
    <li className="row rule" data-paused={paused || undefined}>
      <div className="row-text">
        <span>
          {name} {paused && <span className="board-badge">Paused</span>}
        </span>
        {words !== name && <small>{words}</small>}
        {trouble && <small className="rule-trouble">{trouble}</small>}
      </div>
      <Button variant="ghost" aria-label={`Log of ${name}`} onPress={onOpenLog}>
        Log
      </Button>
      {onEdit && <PausableMenu {...{ name, paused, onEdit }} onToggle={paused ? resume : pause} onDelete={remove} />}
    </li>
  );
}
