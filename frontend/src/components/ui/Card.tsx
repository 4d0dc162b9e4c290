import { type ReactNode, useId } from "react";
import "./surfaces.css";

interface CardProps {
  title: string;
  /** Shown at the far end of the title's line. */
  aside?: ReactNode;
  /** Lets a table reach the card's edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, aside, flush, children }: CardProps) {
  const titleId = useId();
  return (
    <section className="card" aria-labelledby={titleId}>
      <div className="card-head row spread">
        <h2 id={titleId}>{title}</h2>
        {aside}
      </div>
      <div className={flush ? "card-body flush" : "card-body"}>{children}</div>
    </section>
  );
}
