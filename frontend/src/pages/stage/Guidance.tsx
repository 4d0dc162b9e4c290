import { stageLink } from "@/api/links";
import { hasFailed, phaseStatus, stageStatus, startSlot } from "@/api/stageFacts";
import type { Phase, Probe, StageDetail } from "@/api/types";
import { LinkButton } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { useLog } from "@/hooks/queries";
import { useBackend } from "@/hooks/useBackend";
import { formatDuration } from "@/i18n/duration";
import type { Messages } from "@/i18n/en";
import { useMessages } from "@/i18n/language";

function scrollToEnd(element: HTMLElement | null): void {
  if (element) element.scrollTop = element.scrollHeight;
}

function FailureReport({ stage, phase }: { stage: StageDetail; phase: Phase }) {
  const t = useMessages().training;
  const { probe, stage_id } = stage;
  const lines = useLog({ stage_id, phase }, stage.last_status_change_at_ms).data?.lines ?? [];
  return (
    <Notice tone="danger" title={t.failedOn(phase.toUpperCase())}>
      <p>{probe.last_error}</p>
      <p className="muted">{probe.stale_running ? t.crashedAdvice : t.failedAdvice}</p>
      {lines.length > 0 && (
        <pre className="log mono" ref={scrollToEnd} role="log" aria-label={t.log} tabIndex={0}>
          {lines.join("\n")}
        </pre>
      )}
    </Notice>
  );
}

function isSlow({ effective_training, recipe, device }: Probe): boolean {
  return effective_training && recipe === "standard" && Boolean(device?.startsWith("cpu"));
}

function SlowRecipe({ probe: { round_seconds } }: { probe: Probe }) {
  const t = useMessages();
  return (
    <Notice tone="amber" title={t.training.slow}>
      {round_seconds !== null && `${t.training.slowMeasured(formatDuration(round_seconds, t))} `}
      {t.training.slowAdvice}
    </Notice>
  );
}

function nextStep(stage: StageDetail, { next }: Messages): string | null {
  const start = startSlot(stage);
  if (start) return start === "start_bc" ? next.startBc : next.startPpo;
  const phase = stage.current_phase;
  const status = phaseStatus(stage, phase);
  return phase && (status === "running" || status === "paused") ? next[status][phase] : null;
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

/** The one thing that the user most needs to know about this stage now. */
export function Guidance({ stage }: { stage: StageDetail }) {
  const t = useMessages();
  const { probe, prev_stage: previous, current_phase: phase } = stage;
  if (phase && hasFailed(stage)) return <FailureReport stage={stage} phase={phase} />;
  if (isSlow(probe)) return <SlowRecipe probe={probe} />;
  if (!phase && previous && !previous.completed) {
    return <GoTo stageId={previous.stage_id} why={t.next.blocked(previous.stage_id)} />;
  }
  if (stageStatus(stage) === "completed") return <Unlocked by={stage.stage_id} />;
  const step = nextStep(stage, t);
  return (
    step && (
      <Notice tone="accent" title={t.next.title}>
        {step}
      </Notice>
    )
  );
}
