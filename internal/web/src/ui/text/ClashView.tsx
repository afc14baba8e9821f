import { useId, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { Markdown } from "@/ui/markdown/Markdown";
import type { Piece } from "./editable-text";

type Choice = "mine" | "theirs" | "both";

interface Props {
  pieces: Piece[];
  /** The text is not Markdown. */
  plain?: boolean;
  onSettle(text: string): void;
  onBack?(): void;
}

/** Shows each part that two people changed differently, side by side, to keep one, the other or both. */
export function ClashView({ pieces, plain, onSettle, onBack }: Props) {
  // Until someone chooses, nobody's words are dropped.
  const [choices, setChoices] = useState<Record<number, Choice>>({});
  const choiceAt = (index: number) => choices[index] ?? "both";
  const clashes = pieces.flatMap(({ clash }, index) => (clash ? { ...clash, index } : []));

  function settle() {
    const kept = pieces.map(({ text, clash }, index) => {
      const choice = choiceAt(index);
      return clash && choice !== "both" ? clash[choice] : text;
    });
    onSettle(kept.join(""));
  }

  return (
    <div className="text-part">
      <Notice tone="warning">
        Someone else changed {clashes.length === 1 ? "the same part" : `${clashes.length} of the same parts`} while you
        were typing. Choose what to keep. Everything else merges.
      </Notice>
      {clashes.map(({ index, ...sides }, count) => (
        <Clash
          key={index}
          {...sides}
          name={`Clash ${count + 1}`}
          plain={plain}
          choice={choiceAt(index)}
          onChoose={(choice) => setChoices({ ...choices, [index]: choice })}
        />
      ))}
      <div className="actions">
        {onBack && <Button onPress={onBack}>Back to my text</Button>}
        <Button variant="primary" autoFocus onPress={settle}>
          Save the result
        </Button>
      </div>
    </div>
  );
}

interface ClashProps extends NonNullable<Piece["clash"]> {
  name: string;
  plain?: boolean;
  choice: Choice;
  onChoose(choice: Choice): void;
}

const sideNames = { mine: "Mine", theirs: "Theirs" };

function Clash({ name, plain, choice, onChoose, ...texts }: ClashProps) {
  const group = useId();
  return (
    <fieldset className="clash" aria-label={name}>
      {(["mine", "theirs"] as const).map((side) => (
        <figure key={side} data-dropped={(choice !== side && choice !== "both") || undefined}>
          <figcaption>{sideNames[side]}</figcaption>
          <Side text={texts[side]} plain={plain} />
        </figure>
      ))}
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

function Side({ text, plain }: { text: string; plain?: boolean }) {
  if (text.trim() === "") return <p className="faint">Deleted</p>;
  // Drawn, a link's address would be hidden and a definition would vanish, though they may be all that differs.
  return plain || /\]\(|\]:/.test(text) ? <p>{text.trim()}</p> : <Markdown>{text.trim()}</Markdown>;
}
