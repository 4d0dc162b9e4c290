import type { ReactNode } from "react";
import "./surfaces.css";

export function Facts({ large, children }: { large?: boolean; children: ReactNode }) {
  return <dl className={large ? "facts large" : "facts"}>{children}</dl>;
}

export function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd className="figure">{children}</dd>
    </div>
  );
}
