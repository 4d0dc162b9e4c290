import type { ReactNode } from "react";
import "./surfaces.css";

export function Facts({ large, children }: { large?: boolean; children: ReactNode }) {
  return <dl className={large ? "facts large" : "facts"}>{children}</dl>;
}

export function Fact({ name, note, children }: { name: string; note?: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd className="figure">{children}</dd>
      {note && <dd className="fact-note figure">{note}</dd>}
    </div>
  );
}
