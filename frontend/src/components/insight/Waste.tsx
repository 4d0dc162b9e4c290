import { Route } from "lucide-react";
import type { Meal } from "@/api/insights";
import { Button } from "@/components/ui/Button";
import type { Playback } from "@/hooks/usePlayback";
import { useInsightMessages } from "@/i18n/insight";
import { formatCount } from "@/lib/format";
import { extraSteps } from "./thoughts";
import "./insight.css";

function MealNote({ meal: { steps, eaten, teacher_steps } }: { meal: Meal }) {
  const t = useInsightMessages().waste;
  const own = (eaten ? t.eaten : t.uneaten)(formatCount(steps));
  return <p>{`${own} ${teacher_steps === null ? t.noRoute : t.route(formatCount(teacher_steps))}`}</p>;
}

/** The game's routes to its foods, against the teacher's from the same positions. */
export function Waste({ meals, playback }: { meals: readonly Meal[]; playback: Playback }) {
  const t = useInsightMessages().waste;
  const extras = meals.map(extraSteps);
  const total = (sign: 1 | -1) => formatCount(extras.reduce((sum, it) => sum + Math.max(sign * it, 0), 0));
  const worst = meals[extras.indexOf(Math.max(1, ...extras))];
  const current = meals.findLast(({ step }) => step <= playback.step);
  return (
    <div className="stack tight waste small">
      <p>
        <span className="waste-swatch" /> {t.total(total(1), total(-1))}
      </p>
      {worst && (
        <Button className="compact" icon={Route} onClick={() => playback.pauseAt(worst.step)}>
          {t.worst}
        </Button>
      )}
      {current && <MealNote meal={current} />}
    </div>
  );
}
