import { ChartLine } from "lucide-react";
import { memo, useMemo } from "react";
import { phaseFileUrl } from "@/api/downloads";
import type { Curve, History } from "@/api/history";
import type { PhaseAddress, Stage } from "@/api/types";
import { LineChart } from "@/components/chart/LineChart";
import { PhaseBadge } from "@/components/training/StatusBadge";
import { Card } from "@/components/ui/Card";
import { Command } from "@/components/ui/Command";
import { Disclosure } from "@/components/ui/Disclosure";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { Placeholder } from "@/components/ui/Placeholder";
import { useHistoryMessages } from "@/i18n/history";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";

const LEADING = [
  "coverage",
  "win_rate",
  "steps_to_win",
  "eval_steps",
  "bc_loss",
  "accuracy",
  "ppo_loss",
  "kl",
  "entropy",
];
const SHARES = ["coverage", "win_rate", "accuracy"];

const CurveChart = memo(function CurveChart({ curve, algorithm }: { curve: Curve; algorithm: string }) {
  const { name, episodes, values, count } = curve;
  const t = useHistoryMessages();
  const { rewardMean } = useMessages().stage;
  const samples = useMemo(
    () => episodes.map((episode, index) => ({ episode, [name]: values[index] })),
    [name, episodes, values],
  );
  const isTheLoss = name === "ppo_loss" || name === "bc_loss";
  const title = isTheLoss ? `${algorithm.toLowerCase()}_loss` : name;
  const series = [
    { metric: name, title, share: SHARES.includes(name), mayBeLogarithmic: name.endsWith("_loss") },
  ];
  return (
    <div className="curve">
      <div className="row spread">
        <h3>{isTheLoss ? t.loss(algorithm) : Object.hasOwn(t.metrics, name) ? t.metrics[name] : name}</h3>
        {count > samples.length && (
          <span className="muted small">{t.thinned(formatCount(samples.length), formatCount(count))}</span>
        )}
      </div>
      <LineChart samples={samples} series={series} />
      {name === "reward_mean" && <p className="muted small">{rewardMean}</p>}
    </div>
  );
});

function Grid({ curves, algorithm }: { curves: Curve[]; algorithm: string }) {
  return (
    <div className="curves">
      {curves.map((curve) => (
        <CurveChart key={curve.name} curve={curve} algorithm={algorithm} />
      ))}
    </div>
  );
}

function Charts({ history: { series: curves, algorithm } }: { history: History }) {
  const t = useHistoryMessages();
  const { stage, cut } = useMessages();
  if (curves.length === 0)
    return <Placeholder icon={ChartLine} title={stage.noMetrics} detail={stage.noMetricsHelp} />;
  const rest = curves.filter(({ name }) => !LEADING.includes(name));
  // What a plug-in's author chose to report is what they came to see.
  const own = ["BC", "PPO"].includes(algorithm)
    ? []
    : rest.filter(({ name }) => !Object.hasOwn(t.metrics, name));
  const others = rest.filter((curve) => !own.includes(curve));
  const leading = LEADING.flatMap((first) => curves.filter(({ name }) => name === first));
  return (
    <>
      {curves.some(({ name }) => name === "games_cut") && <p className="muted">{cut.scores}</p>}
      <Grid curves={[...leading, ...own]} algorithm={algorithm} />
      {others.length > 0 && (
        <Disclosure title={t.more(others.length)}>
          <Grid curves={others} algorithm={algorithm} />
        </Disclosure>
      )}
    </>
  );
}

interface CurvesCardProps {
  address: PhaseAddress;
  history: History;
  stage: Stage | undefined;
}

export function CurvesCard({ address, history, stage }: CurvesCardProps) {
  const t = useHistoryMessages();
  const aside = (
    <div className="row">
      <span className="muted small figure">episode {formatCount(history.episode)}</span>
      {stage && <PhaseBadge stage={stage} phase={history.phase} />}
      <DownloadButton small url={phaseFileUrl(address, "history.csv")} name="CSV" hint={t.csv} />
    </div>
  );
  return (
    <Card title={t.curves} aside={aside}>
      <Charts history={history} />
      <Command label={t.tensorboard}>{history.tensorboard_command}</Command>
    </Card>
  );
}
