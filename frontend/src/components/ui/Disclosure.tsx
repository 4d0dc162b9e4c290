import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import "./surfaces.css";

export function Disclosure({ title, children }: { title: string; children: ReactNode }) {
  return (
    <details className="disclosure">
      <summary>
        <ChevronRight />
        {title}
      </summary>
      {children}
    </details>
  );
}
