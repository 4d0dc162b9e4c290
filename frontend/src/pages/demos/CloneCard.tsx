import { Clapperboard, Flag } from "lucide-react";
import type { Experiment, Trial } from "@/api/experiments";
import { trialIn } from "@/api/phases";
import { playLink } from "@/api/play";
import { Button, LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { LongTable } from "@/components/ui/LongTable";
import type { Column } from "@/components/ui/Table";
import { useWatchPolicy } from "@/hooks/usePolicyGames";
import { useDemoMessages } from "@/i18n/demos";
import { useMessages } from "@/i18n/language";
import { formatPercent } from "@/lib/format";
import { STANDALONE } from "@/lib/standalone";
import { randomSeed } from "@/pages/play/games";
import { SetLinks } from "./CloneLinks";

function Meet({ policy, size }: { policy: string; size: number }) {
  const t = useDemoMessages().clone;
  const { watch, busy } = useWatchPolicy();
  return (
    <span className="row">
      <Button
        className="compact"
        icon={Clapperboard}
        busy={busy}
        onClick={() => watch({ policy, size, seed: randomSeed() })}
      >
        {t.watch}
      </Button>
      <LinkButton small icon={Flag} to={playLink({ size, race: policy })}>
        {t.race}
      </LinkButton>
    </span>
  );
}

function Clones({ clones, size }: { clones: Trial[]; size: number }) {
  const t = useDemoMessages().clone;
  const { fields, common } = useMessages();
  const meet = ({ policy }: Trial) => policy && !STANDALONE && <Meet policy={policy} size={size} />;
  const columns: Column<Trial>[] = [
    { name: t.trial, cell: ({ trial }) => trialIn(trial)?.id },
    { name: t.agreement, cell: (clone) => <strong>{formatPercent(clone.held_out_agreement)}</strong> },
    { name: fields.coverage, cell: ({ score }) => formatPercent(score?.mean_coverage) },
    { name: common.actions, unnamed: true, end: true, cell: meet },
  ];
  return <LongTable stacks label={t.card} columns={columns} items={clones} keyOf={({ trial }) => trial} />;
}

/** The sets that the trials, or `only` one, learn from, and those that are scored. Other experiments have no such card. */
export function CloneCard({
  experiment: { design, variants },
  only,
}: {
  experiment: Experiment;
  only?: Trial;
}) {
  const t = useDemoMessages().clone;
  const size = design?.sizes.at(-1);
  const learners = variants
    .flatMap(({ settings, trials }) => {
      const set = String(settings["bc.demos"] ?? design?.settings["bc.demos"] ?? "");
      return trials.map((trial) => ({ set, trial }));
    })
    .filter(({ set, trial }) => set && (!only || trial.trial === only.trial));
  if (!size || learners.length === 0) return null;
  const scored = learners.map(({ trial }) => trial).filter(({ policy }) => policy);
  const meaning = scored.length > 0 && <span className="muted small">{t.meaning}</span>;
  return (
    <Card title={t.card} aside={meaning} flush>
      <SetLinks names={[...new Set(learners.map(({ set }) => set))]} />
      {scored.length > 0 && <Clones clones={scored} size={size} />}
    </Card>
  );
}
