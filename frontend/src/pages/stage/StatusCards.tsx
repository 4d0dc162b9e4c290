import { Link } from "react-router";
import { stageLink } from "@/api/links";
import { currentEstimate, currentLabel, phaseLabel } from "@/api/stageFacts";
import type { Phase, StageDetail } from "@/api/types";
import { scoredCoverage } from "@/components/player/CutGames";
import { Origin } from "@/components/training/Origin";
import { TeacherHelpLine } from "@/components/training/RunNotes";
import { PhaseBadge, StageBadge } from "@/components/training/StatusBadge";
import { Card } from "@/components/ui/Card";
import { Fact, Facts } from "@/components/ui/Facts";
import { formatDuration } from "@/i18n/duration";
import { type Messages, useMessages } from "@/i18n/language";
import { formatBoard, formatCount, formatPercent, formatTime, formatWins, NO_VALUE } from "@/lib/format";

function StageCard({ stage }: { stage: StageDetail }) {
  const t = useMessages();
  const previous = stage.prev_stage?.stage_id;
  return (
    <Card title={t.stage.cardTitle("Stage")} aside={<StageBadge stage={stage} />}>
      <Facts large>
        <Fact name={t.fields.size}>{formatBoard(stage.size)}</Fact>
        <Fact name={t.fields.currentPhase}>{currentLabel(stage) ?? NO_VALUE}</Fact>
        <Fact name={t.stage.previous}>
          {previous ? <Link to={stageLink(previous)}>{previous}</Link> : NO_VALUE}
        </Fact>
      </Facts>
      <p className="muted small">
        {t.fields.updated} {formatTime(stage.last_activity_at_ms)}
      </p>
    </Card>
  );
}

function RunLine({ stage, phase }: { stage: StageDetail; phase: Phase }) {
  const t = useMessages();
  const { probe, phases } = stage;
  const { recipe, device } = phases[phase];
  const seconds = probe.phase === phase && !currentEstimate(stage) ? probe.round_seconds : null;
  const parts = [
    t.phaseNames[phase],
    recipe,
    device,
    seconds && t.training.round(formatDuration(seconds, t)),
  ];
  return <p className="muted small figure">{parts.filter(Boolean).join(" · ")}</p>;
}

function paceOf(stage: StageDetail, t: Messages): string | null {
  const estimate = currentEstimate(stage);
  const { effective_training, status } = stage.probe;
  if (!estimate) return effective_training && status !== "stopping" ? t.pace.measuring : null;
  const { round_seconds, remaining_seconds, rounds, budget_rounds } = estimate;
  const round = formatDuration(round_seconds, t);
  const [done, budget] = [formatCount(rounds), formatCount(budget_rounds)];
  return rounds < budget_rounds
    ? t.pace.estimate(round, formatDuration(remaining_seconds, t), done, budget)
    : t.pace.spent(round, done, budget);
}

function PhaseCard({ stage, phase }: { stage: StageDetail; phase: Phase }) {
  const t = useMessages();
  const { last_eval: lastEval, run_id, parent, target_coverage, teacher_help } = stage.phases[phase];
  const pace = phase === stage.current_phase && paceOf(stage, t);
  return (
    <Card
      title={t.stage.cardTitle(phaseLabel(stage, phase))}
      aside={<PhaseBadge stage={stage} phase={phase} />}
    >
      <Facts large>
        <Fact name={t.fields.episodes}>{formatCount(stage[`${phase}_episode`])}</Fact>
        <Fact
          name={t.fields.lastCoverage}
          note={target_coverage ? t.limits.shown(formatPercent(target_coverage)) : undefined}
        >
          {scoredCoverage(lastEval, t)}
        </Fact>
        <Fact name={lastEval?.steps_to_win ? t.fields.stepsToWin : t.fields.steps}>
          {formatCount(lastEval?.steps_to_win ?? lastEval?.steps)}
        </Fact>
        <Fact name={t.fields.wins}>{formatWins(lastEval ?? {})}</Fact>
      </Facts>
      <RunLine stage={stage} phase={phase} />
      {run_id && <Origin label={t.origin.from} parent={parent} />}
      <TeacherHelpLine help={teacher_help} />
      {pace && <p className="small figure">{pace}</p>}
    </Card>
  );
}

function SkippedCard({ stage }: { stage: StageDetail }) {
  const t = useMessages();
  return (
    <Card title={t.stage.cardTitle("BC")} aside={<PhaseBadge stage={stage} phase="bc" />}>
      <p className="muted">{t.skipped.here}</p>
    </Card>
  );
}

export function StatusCards({ stage }: { stage: StageDetail }) {
  return (
    <div className="status-cards">
      <StageCard stage={stage} />
      {stage.bc_skipped ? <SkippedCard stage={stage} /> : <PhaseCard stage={stage} phase="bc" />}
      <PhaseCard stage={stage} phase="ppo" />
    </div>
  );
}
