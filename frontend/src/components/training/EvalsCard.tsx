import { TrendingUp } from "lucide-react";
import { phaseLabel } from "@/api/stageFacts";
import { type Phase, PHASES, type StageDetail } from "@/api/types";
import { LineChart } from "@/components/chart/LineChart";
import type { Series } from "@/components/chart/plot";
import { Card } from "@/components/ui/Card";
import { Placeholder } from "@/components/ui/Placeholder";
import { useMessages } from "@/i18n/language";

function PhaseEvals({ stage, phase }: { stage: StageDetail; phase: Phase }) {
  const { fields, phaseNames, cut } = useMessages();
  const samples = stage.evals[phase].map(({ episode, coverage, steps_to_win, wins, games, games_cut }) => {
    const win_rate = games ? (wins ?? 0) / games : null;
    return { episode, win_rate, coverage, steps_to_win, games, games_cut };
  });
  const series: Series[] = [
    { metric: "win_rate", title: fields.winRate, share: true },
    { metric: "coverage", title: fields.coverage, share: true, side: "left" },
    { metric: "steps_to_win", title: fields.stepsToWin },
  ];
  return (
    <div>
      <h3>
        {phaseLabel(stage, phase)} <span className="muted">· {phaseNames[phase]}</span>
      </h3>
      <LineChart samples={samples} series={series} />
      {samples.some(({ games_cut }) => games_cut) && <p className="muted small">{cut.scores}</p>}
    </div>
  );
}

/** Both phases at once: BC learns to win, and PPO, which may win from its start, to win sooner. */
export function EvalsCard({ stage }: { stage: StageDetail }) {
  const t = useMessages().stage;
  const phases = PHASES.filter((phase) => stage.evals[phase].length > 0);
  return (
    <Card title={t.evals}>
      {phases.length > 0 ? (
        <>
          <div className="eval-charts">
            {phases.map((phase) => (
              <PhaseEvals key={phase} stage={stage} phase={phase} />
            ))}
          </div>
          <p className="muted small">{t.evalsHelp}</p>
        </>
      ) : (
        <Placeholder icon={TrendingUp} title={t.noEvals} detail={t.noEvalsHelp} />
      )}
    </Card>
  );
}
