import { Clapperboard } from "lucide-react";
import type { Trial, Variant } from "@/api/experiments";
import { trialLink } from "@/api/links";
import { CompareLink } from "@/components/policies/CompareLink";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { LongTable } from "@/components/ui/LongTable";
import { PageLink } from "@/components/ui/PageLink";
import type { Column } from "@/components/ui/Table";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";
import { TrialBadges } from "./Badges";
import { estimateIn, useMeasureColumns } from "./measures";
import { comparisonOf, rivalsOf, titleOf } from "./variants";
import type { VariantsProps } from "./VariantsCard";

type TrialsProps = VariantsProps & { variant: Variant };

function Name({ trial }: { trial: Trial }) {
  return (
    <span className="wrapping">
      <PageLink to={trialLink(trial.trial)}>{useExperimentMessages().trial.seed(trial.seed)}</PageLink>
      <TrialBadges trial={trial} />
    </span>
  );
}

function Links({ trial, variant, experiment, order }: TrialsProps & { trial: Trial }) {
  const t = useExperimentMessages().trial;
  return (
    <span className="row">
      <LinkButton small icon={Clapperboard} to={trialLink(trial.trial)}>
        {t.games}
      </LinkButton>
      {trial.policy && (
        <CompareLink small {...comparisonOf(rivalsOf(trial, order.variants), variant, experiment)} />
      )}
    </span>
  );
}

function useColumns(props: TrialsProps): Column<Trial>[] {
  const messages = useMessages();
  const measured = useMeasureColumns((trial: Trial, measure, which) =>
    estimateIn(which === "best" ? trial.score : trial.last_score, measure),
  );
  return [
    { name: messages.fields.seed, cell: (trial) => <Name trial={trial} /> },
    ...measured,
    {
      name: messages.common.actions,
      unnamed: true,
      end: true,
      cell: (it) => <Links {...props} trial={it} />,
    },
  ];
}

export function TrialsCard(props: TrialsProps) {
  const t = useExperimentMessages();
  const title = t.trial.of(titleOf(props.variant, t));
  return (
    <Card title={title} aside={<span className="muted small">{t.trial.intervals}</span>} flush>
      <LongTable
        stacks
        label={title}
        columns={useColumns(props)}
        items={props.variant.trials}
        keyOf={({ trial }) => trial}
      />
    </Card>
  );
}
