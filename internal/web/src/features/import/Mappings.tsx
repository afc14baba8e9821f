import type { ReactNode } from "react";

interface Props {
  title: string;
  hint: string;
  footer?: ReactNode;
  children: ReactNode;
}

/** Things in the file, each with a choice of what it becomes. */
export function Mappings({ title, hint, footer, children }: Props) {
  return (
    <section className="import-mappings" aria-label={title}>
      <header>
        <h3>{title}</h3>
        <span className="faint">{hint}</span>
      </header>
      <ul>{children}</ul>
      {footer}
    </section>
  );
}

export function Mapping({ name, detail, children }: { name: string; detail: string; children: ReactNode }) {
  return (
    <li>
      <strong className="truncate">{name}</strong>
      <span className="truncate faint">{detail}</span>
      {children}
    </li>
  );
}
