import type { CSSProperties } from "react";

/** Steps of the golden angle keep the colours of neighbouring ids far apart. */
const hueStep = 137.5;

/** Initials on a colour that follows from the id: round for a person, square for a board. It is decoration. */
export function Avatar({ id, name, square }: { id: number; name: string; square?: boolean }) {
  const words = name.split(/\s+/, square ? 1 : 2);
  const initials = words.map((word) => [...word][0]?.toUpperCase()).join("");
  const style = { "--hue": (140 + id * hueStep) % 360 } as CSSProperties;
  return <span className="avatar" data-square={square} data-initials={initials} style={style} aria-hidden />;
}
