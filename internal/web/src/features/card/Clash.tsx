import { Button } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import type { CardText } from "./use-card-text";

/** Shows the text that someone else saved while ours was being typed, and lets the typist choose. */
export function Clash({ text, onSettled }: { text: CardText; onSettled?(): void }) {
  if (text.theirs === null) return null;

  function takeTheirs() {
    text.discard();
    onSettled?.();
  }

  return (
    <Notice tone="warning">
      <p>Someone else changed this while you were typing. Your text is above, and theirs is:</p>
      <blockquote className="clash-theirs">{text.theirs || "(empty)"}</blockquote>
      <div className="actions">
        <Button onPress={takeTheirs}>Use theirs</Button>
        <Button onPress={() => text.overwrite(onSettled)}>Save mine instead</Button>
      </div>
    </Notice>
  );
}
