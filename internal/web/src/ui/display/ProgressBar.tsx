import type { CSSProperties } from "react";
import "./facts.css";

export function ProgressBar({ percent }: { percent: number }) {
  return (
    <span
      className="progress-bar"
      role="img"
      aria-label={`Progress ${percent}%`}
      data-complete={percent === 100 || undefined}
      style={{ "--percent": `${percent}%` } as CSSProperties}
    />
  );
}
