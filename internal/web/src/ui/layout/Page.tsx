import type { ReactNode } from "react";

interface Props {
  title: string;
  /** Drawn in the plain title's place. */
  heading?: ReactNode;
  /** Links to the pages that share this header. */
  tabs?: ReactNode;
  /** The actions at the far end. */
  children?: ReactNode;
}

export function PageHeader({ title, heading, tabs, children }: Props) {
  return (
    <header className="page-header">
      <title>{`${title} · Laneway`}</title>
      {heading ?? <h1 className="truncate">{title}</h1>}
      {tabs}
      <div className="page-header-actions">{children}</div>
    </header>
  );
}

/** A titled list of Rows. */
export function RowSection({ title, level = 2, children }: { title: string; level?: 2 | 3; children: ReactNode }) {
  const Heading = `h${level}` as const;
  return (
    <section className="section" aria-label={title}>
      <Heading>{title}</Heading>
      <ul className="rows">{children}</ul>
    </section>
  );
}

interface RowProps {
  mark?: ReactNode;
  name: ReactNode;
  detail?: string;
  /** For a detail that must be read whole, however narrow the screen. */
  wraps?: boolean;
  /** The actions at the far end. */
  children?: ReactNode;
}

export function Row({ mark, name, detail, wraps, children }: RowProps) {
  return (
    <li className="row">
      {mark}
      <div className="row-text">
        <span className="truncate">{name}</span>
        {detail && <small className={wraps ? undefined : "truncate"}>{detail}</small>}
      </div>
      {children}
    </li>
  );
}
