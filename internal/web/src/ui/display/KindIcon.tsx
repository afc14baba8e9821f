const marks = {
  todo: null,
  doing: <path d="M7 3.5a3.5 3.5 0 0 1 0 7z" fill="currentColor" stroke="none" />,
  done: <path d="m4.5 7.2 1.8 1.8 3.2-3.7" stroke="var(--panel)" />,
  dropped: <path d="m5 5 4 4m0-4-4 4" stroke="var(--panel)" />,
};

/** A column's kind, as a ring that fills up. */
export function KindIcon({ kind }: { kind: keyof typeof marks }) {
  return (
    <svg className="kind-icon" data-kind={kind} width="14" height="14" viewBox="0 0 14 14" aria-hidden="true">
      <g fill="none" stroke="currentColor" strokeWidth="1.5" strokeLinecap="round" strokeLinejoin="round">
        <circle cx="7" cy="7" r="5.75" fill={kind === "done" || kind === "dropped" ? "currentColor" : "none"} />
        {marks[kind]}
      </g>
    </svg>
  );
}
