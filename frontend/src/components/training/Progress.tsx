import type { StageDetail } from "@/api/types";
import { EvalsCard } from "./EvalsCard";
import { MetricsCard } from "./MetricsCard";
import { PreviewCard } from "./PreviewCard";
import "./training.css";

/** How a stage's learning is going: its evals, its newest game, and the learner's own curves. */
export function Progress({ stage }: { stage: StageDetail }) {
  return (
    <div className="progress">
      <EvalsCard stage={stage} />
      <PreviewCard stage={stage} />
      <MetricsCard stage={stage} />
    </div>
  );
}
