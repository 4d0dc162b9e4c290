import { Equal, Scale, Trophy } from "lucide-react";
import type { ReactNode } from "react";
import { useCompareMessages } from "@/i18n/compare";
import "./surfaces.css";

interface VerdictProps {
  finding: { key: string; better: number | null };
  words: string;
  /** What qualifies it. */
  children: ReactNode;
}

export function Verdict({ finding: { key, better }, words, children }: VerdictProps) {
  const t = useCompareMessages();
  const Icon = better !== null ? Trophy : key === "no_difference" ? Equal : Scale;
  return (
    <section className={`card verdict ${better === null ? "neutral" : "teal"}`} aria-label={t.verdict}>
      <span className="placeholder-icon">
        <Icon />
      </span>
      <div>
        <h2>{words}</h2>
        <p className="muted">{children}</p>
      </div>
    </section>
  );
}
