import "./label-chip.css";

export const labelColorNames = {
  gray: "Grey",
  red: "Red",
  orange: "Orange",
  yellow: "Yellow",
  green: "Green",
  teal: "Teal",
  blue: "Blue",
  purple: "Purple",
  pink: "Pink",
};

export type LabelColor = keyof typeof labelColorNames;

export function LabelChip({ name, color }: { name: string; color: LabelColor }) {
  return (
    <span className="label-chip" data-color={color}>
      {name}
    </span>
  );
}

/** A label's colour alone, to stand beside its name in a list. */
export function LabelDot({ color }: { color: LabelColor }) {
  return <span className="label-dot" data-color={color} />;
}
