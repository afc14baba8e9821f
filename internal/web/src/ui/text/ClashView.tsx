import { useId, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { ClashSides } from "./ClashSides";
import type { Piece } from "./editable-text";

type Choice = "mine" | "theirs" | "both";

interface Props {
  pieces: Piece[];
  busy: boolean;
  /** `setAside` is my whole text, to keep as a version if `text` drops any of it. Theirs is a version already. */
  onResolve(text: string, setAside?: string): void;
  onBack?(): void;
}

/** Shows each part that two people changed differently, side by side, to keep one, the other or both. */
export function ClashView({ pieces, busy, onResolve, onBack }: Props) {
  // Until someone chooses, nobody's words are dropped.
  const [choices, setChoices] = useState<Record<number, Choice>>({});
  const choiceAt = (index: number) => choices[index] ?? "both";
  const clashes = pieces.flatMap(({ clash }, index) => (clash ? { ...clash, index } : []));

  const join = (choose: (index: number) => Choice) =>
    pieces
      .map(({ text, clash }, index) => {
        const choice = choose(index);
        return clash && choice !== "both" ? clash[choice] : text;
      })
      .join("");

  function resolve() {
    const dropsMine = Object.values(choices).includes("theirs");
    if (!busy) onResolve(join(choiceAt), dropsMine ? join(() => "mine") : undefined);
  }

  return (
    <div className="text-part">
      <Notice tone="warning">
        Someone else changed {clashes.length === 1 ? "the same part" : `${clashes.length} of the same parts`} while you
        were typing. Choose what to keep. Everything else merges, and what you leave out stays in Versions.
      </Notice>
      {clashes.map(({ index, ...sides }, count) => (
        <Clash
          key={index}
          {...sides}
          name={`Clash ${count + 1}`}
          choice={choiceAt(index)}
          onChoose={(choice) => busy || setChoices({ ...choices, [index]: choice })}
        />
      ))}
      <div className="actions">
        {onBack && !busy && <Button onPress={onBack}>Back to my text</Button>}
        <Button variant="primary" autoFocus busy={busy} onPress={resolve}>
          Save the result
        </Button>
      </div>
    </div>
  );
}

interface ClashProps extends NonNullable<Piece["clash"]> {
  name: string;
  choice: Choice;
  onChoose(choice: Choice): void;
}

const droppedBy = { mine: "theirs", theirs: "mine", both: undefined } as const;

function Clash({ name, choice, onChoose, mine, theirs }: ClashProps) {
  const group = useId();
  return (
    <fieldset className="clash" aria-label={name}>
      <ClashSides mine={mine} theirs={theirs} dropped={droppedBy[choice]} />
      <div className="clash-choices">
        {(["mine", "theirs", "both"] as const).map((option) => (
          <label key={option}>
            <input type="radio" name={group} checked={choice === option} onChange={() => onChoose(option)} />
            Keep {option}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
