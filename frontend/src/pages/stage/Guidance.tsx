import { stageLink } from "@/api/links";
import { hasFailed, phaseLabel, phaseStatus, stageStatus, startSlot } from "@/api/stageFacts";
import type { Phase, StageDetail } from "@/api/types";
import { LostEpisodes } from "@/components/training/LostEpisodes";
import { LinkButton } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { useLog } from "@/hooks/queries";
import { useBackend } from "@/hooks/useBackend";
import { useRefusals } from "@/hooks/useStageControl";
import { type Messages, useMessages } from "@/i18n/language";
import { formatPercent } from "@/lib/format";
import { SkipEval } from "./SkipEval";

function scrollToEnd(element: HTMLElement | null): void {
  if (element) element.scrollTop = element.scrollHeight;
}

function FailureReport({ stage, phase }: { stage: StageDetail; phase: Phase }) {
  const t = useMessages().training;
  const { probe, stage_id } = stage;
  const lines = useLog({ stage_id, phase }, stage.last_status_change_at_ms).data?.lines ?? [];
  return (
    <Notice tone="danger" title={t.failedOn(phaseLabel(stage, phase))}>
      <p>{probe.last_error}</p>
      <LostEpisodes saved={stage[`${phase}_episode`]} lost={probe.lost_episodes} />
      <p className="muted">{probe.stale_running ? t.crashedAdvice : t.failedAdvice}</p>
      {lines.length > 0 && (
        <pre className="log mono" ref={scrollToEnd} role="log" aria-label={t.log} tabIndex={0}>
          {lines.join("\n")}
        </pre>
      )}
    </Notice>
  );
}

interface Step {
  title: string;
  advice: string;
}

function whileRunning({ probe, phases }: StageDetail, phase: Phase, { next, limits }: Messages): string {
  if (probe.completing) return next.completing;
  const { target_coverage: target, best_coverage: best } = phases[phase];
  // A phase pauses at its target only once.
  const ends = [
    probe.to_budget && limits.atBudget,
    target && (best ?? 0) < target && limits.atTarget(formatPercent(target)),
  ];
  return ends.some(Boolean) ? next.pauses(ends.filter(Boolean).join(limits.or)) : next.running[phase];
}

function whilePaused({ probe, phases, algorithm }: StageDetail, phase: Phase, { next }: Messages): Step {
  if (phases[phase].eval_pending) return { title: next.title, advice: next.evalPending };
  const { ended_by: reached, estimate } = probe;
  // The server says `budget` of any number of rounds that was asked for.
  const isSpent = reached === "budget" && !(estimate && estimate.rounds < estimate.budget_rounds);
  return probe.phase === phase && (isSpent || reached === "target" || reached === "outgrown")
    ? { title: next.reached[reached], advice: next.afterReaching[phase](algorithm) }
    : { title: next.title, advice: next.paused[phase](algorithm) };
}

function useNextStep(stage: StageDetail, label: string): Step | null {
  const t = useMessages();
  const refusalOf = useRefusals(stage);
  const [start, phase] = [startSlot(stage), stage.current_phase];
  const status = phaseStatus(stage, phase);
  const { title, startBc, startPpo } = t.next;
  if (start) return { title, advice: refusalOf(start) ?? (start === "start_bc" ? startBc : startPpo)(label) };
  if (phase && status === "running") return { title, advice: whileRunning(stage, phase, t) };
  return phase && status === "paused" ? whilePaused(stage, phase, t) : null;
}

function GoTo({ stageId, why }: { stageId: number; why: string }) {
  const t = useMessages().next;
  return (
    <Notice
      tone="accent"
      title={t.title}
      action={<LinkButton to={stageLink(stageId)}>{t.open(stageId)}</LinkButton>}
    >
      {why}
    </Notice>
  );
}

function Unlocked({ by }: { by: number }) {
  const t = useMessages().next;
  const next = useBackend().stages.data?.find(({ stage_id }) => stage_id > by);
  return next?.current_phase === null && <GoTo stageId={next.stage_id} why={t.unlocked(next.stage_id)} />;
}

/** The one thing that the user most needs to know about this stage now. `starts` names its next phase. */
export function Guidance({ stage, starts }: { stage: StageDetail; starts: string }) {
  const t = useMessages();
  const step = useNextStep(stage, starts);
  const { probe, prev_stage: previous, current_phase: phase } = stage;
  if (phase && hasFailed(stage)) return <FailureReport stage={stage} phase={phase} />;
  if (phase && probe.status === "stopping") return <SkipEval address={{ stage_id: stage.stage_id, phase }} />;
  if (!phase && previous && !previous.completed) {
    return <GoTo stageId={previous.stage_id} why={t.next.blocked(previous.stage_id)} />;
  }
  if (stageStatus(stage) === "completed") return <Unlocked by={stage.stage_id} />;
  return (
    step && (
      <Notice tone="accent" title={step.title}>
        {step.advice}
      </Notice>
    )
  );
}
