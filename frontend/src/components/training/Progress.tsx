import type { StageDetail } from "@/api/types";
import { MetricsCard } from "./MetricsCard";
import { PreviewCard } from "./PreviewCard";
import "./training.css";

/** How a stage's learning is going: its curves, and its newest game. */
export function Progress({ stage }: { stage: StageDetail }) {
  return (
    <div className="progress">
      <MetricsCard stage={stage} />
      <PreviewCard stage={stage} />
    </div>
  );
}
