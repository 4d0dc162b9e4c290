import { Play, SearchCheck, X } from "lucide-react";
import type { Attribution, Explanation } from "@/api/evolve";
import { Button, IconButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Fact, Facts } from "@/components/ui/Facts";
import { JobMeter } from "@/components/ui/JobMeter";
import { Notice } from "@/components/ui/Notice";
import { useLoopMessages } from "@/i18n/evolve";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { formatCount, formatPercent, formatReward } from "@/lib/format";
import type { Why } from "./useExplanation";

function Reason({ move, samples }: { move: Attribution; samples: number }) {
  const t = useLoopMessages().why;
  const names = useMessages().player.actions;
  const cause = t.causes[move.cause as keyof typeof t.causes] ?? t.causes.worse;
  const [taken, other] = [names[move.action], names[move.alternative]];
  const wins = (rate = 0) => Math.round(rate * samples);
  const { success_rate, alternative_success_rate } = move.features;
  return (
    <>
      <strong>{t.decisive(formatCount(move.step))}</strong>
      <p>
        {t.sentence(taken, cause(move.features))}{" "}
        {t.outcome(taken, wins(success_rate), other, wins(alternative_success_rate), samples)}
      </p>
      <Facts>
        <Fact name={t.contribution}>{formatReward(move.contribution)}</Fact>
        <Fact name={t.confidence}>{formatPercent(move.confidence)}</Fact>
      </Facts>
    </>
  );
}

function Answer({ explanation, onWatch }: { explanation: Explanation; onWatch: () => void }) {
  const t = useLoopMessages().why;
  const { decisive, same_seed, own_checkpoint, checkpoint_id } = explanation;
  return (
    <div className="stack tight" role="status">
      {decisive ? <Reason move={decisive} samples={explanation.sample_size} /> : <strong>{t.noMove}</strong>}
      {!decisive && <p>{t.noMoveHelp(explanation.steps_tried)}</p>}
      {same_seed === false && <p className="muted small">{t.otherFoods}</p>}
      {!own_checkpoint && <p className="muted small">{t.otherPolicy(checkpoint_id)}</p>}
      {decisive && (
        <Button icon={Play} onClick={onWatch}>
          {t.watch}
        </Button>
      )}
    </div>
  );
}

export function WhyButton({ why }: { why: Why }) {
  const t = useLoopMessages().why;
  if (why.explanation) return null;
  return (
    <Button tone="primary" icon={SearchCheck} busy={why.working} onClick={why.ask}>
      {t.ask}
    </Button>
  );
}

export function WhyCard({ why, onWatch }: { why: Why; onWatch: () => void }) {
  const t = useLoopMessages().why;
  const { common } = useMessages();
  const explain = useExplain();
  if (why.failure) {
    return (
      <Notice tone="danger" title={t.failed}>
        {explain(why.failure)}
      </Notice>
    );
  }
  if (!why.working && !why.explanation) return null;
  const cancel = why.jobId && <Button onClick={why.cancel}>{common.cancel}</Button>;
  const hide = <IconButton label={t.hide} icon={X} onClick={why.close} />;
  return (
    <Card title={t.ask} aside={why.working ? cancel : hide}>
      {why.explanation && <Answer explanation={why.explanation} onWatch={onWatch} />}
      {why.working && <JobMeter job={why.job} doing={`${t.asking}…`} />}
    </Card>
  );
}
