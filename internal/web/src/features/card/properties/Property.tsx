import { Children, type ReactNode } from "react";
import { Button } from "@/ui/controls/Button";

interface Props {
  name: string;
  /** A line under the value. */
  below?: ReactNode;
  children: ReactNode;
}

/** One row of the list at the dialog's side. */
export function Property({ name, below, children }: Props) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
      {below && <dd className="card-property-below">{below}</dd>}
    </div>
  );
}

/** A property's value for someone who cannot change it. */
export function Value({ children }: { children: ReactNode }) {
  return <span className="card-fact card-value">{children || <span className="faint">None</span>}</span>;
}

interface ButtonProps {
  name: string;
  /** The value in words. Empty when there is none, and then the button shows `prompt`. */
  words: string | null | undefined;
  prompt: string;
  /** Another value was typed, and waits behind the button. */
  unsaved?: boolean;
  children: ReactNode;
}

/** A property's value, as the button that changes it. */
export function ValueButton({ name, words, prompt, unsaved, children }: ButtonProps) {
  // Voice control finds a button by the words on it, which would run together without the spaces.
  const spaced = Children.toArray(children).flatMap((child, index) => (index > 0 ? [" ", child] : [child]));
  return (
    <Button
      variant="ghost"
      className="card-value"
      data-unsaved={unsaved || undefined}
      aria-label={words ? `${name}: ${words}` : prompt}
    >
      {words ? spaced : <span className="faint">{prompt}</span>}
    </Button>
  );
}
