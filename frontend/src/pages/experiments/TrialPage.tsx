import { type Experiment, findTrial, type Trial, type Variant } from "@/api/experiments";
import { phaseName } from "@/api/phases";
import { estimateColumn } from "@/components/chart/estimateColumn";
import { Failure, Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { CompareLink } from "@/components/policies/CompareLink";
import { TeacherHelpLine } from "@/components/training/RunNotes";
import { PinButton } from "@/components/policies/PinButton";
import { Card } from "@/components/ui/Card";
import { Notice } from "@/components/ui/Notice";
import { type Column, Table } from "@/components/ui/Table";
import { useExperiment } from "@/hooks/useExperiments";
import { useTrialTrail } from "@/hooks/useTrialTrail";
import { formatDuration } from "@/i18n/duration";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";
import { startingWeights } from "@/i18n/startingWeights";
import { formatCount, formatWins } from "@/lib/format";
import { CloneCard } from "@/pages/demos/CloneCard";
import { TrialBadges } from "./Badges";
import { describeMeasure, estimateIn, MEASURES } from "./measures";
import { TrialPhaseCard } from "./TrialPhaseCard";
import { useCause } from "./Troubles";
import { comparisonOf, labelOf } from "./variants";
import "./experiments.css";

interface TrialProps {
  experiment: Experiment;
  variant: Variant;
  trial: Trial;
}

function scoredOf({ policy, score, best_episode, last_policy, last_score, last_episode }: Trial) {
  const both = [
    { policy, score, episode: best_episode },
    { policy: last_policy, score: last_score, episode: last_episode },
  ];
  return both.flatMap((one) =>
    one.policy && one.score ? [{ ...one, policy: one.policy, score: one.score }] : [],
  );
}

type Scored = ReturnType<typeof scoredOf>[number];

function useColumns(scored: Scored[]): Column<Scored>[] {
  const t = useExperimentMessages().trial;
  const messages = useMessages();
  return [
    { name: t.checkpoint, cell: ({ policy }) => <span className="wrapping mono">{policy}</span> },
    { name: "episode", cell: ({ episode }) => startingWeights(episode, messages) ?? formatCount(episode) },
    { name: messages.fields.wins, cell: ({ score }) => formatWins(score) },
    ...MEASURES.map((measure) => {
      const estimateOf = ({ score }: Scored) => estimateIn(score, measure);
      return estimateColumn(scored, { ...describeMeasure(measure, messages), estimateOf, plain: true });
    }),
    {
      name: messages.common.actions,
      unnamed: true,
      end: true,
      cell: (it) => <PinButton small policy={it.policy} />,
    },
  ];
}

function Scores({ experiment, variant, trial }: TrialProps) {
  const t = useExperimentMessages().trial;
  const scored = scoredOf(trial);
  const request = comparisonOf([trial.policy, trial.last_policy], variant, experiment);
  const compare = trial.best_episode !== trial.last_episode && (
    <CompareLink small label={t.bestAndLast} {...request} />
  );
  return (
    <Card title={t.scores} aside={compare} flush>
      <Table
        stacks
        label={t.scores}
        columns={useColumns(scored)}
        items={scored}
        keyOf={({ policy }) => policy}
      />
    </Card>
  );
}

/** The newest phase comes first: it is the one that was scored. */
function Sections(props: TrialProps) {
  const { trial } = props;
  const { training } = useMessages();
  const causeOf = useCause();
  return (
    <>
      {trial.error && (
        <Notice tone="danger" title={training.failed}>
          {causeOf(trial)}
        </Notice>
      )}
      <CloneCard experiment={props.experiment} only={trial} />
      {trial.score && <Scores {...props} />}
      <TeacherHelpLine help={props.variant.teacher_help} />
      {trial.phases.toReversed().map((phase) => (
        <TrialPhaseCard key={phaseName(phase)} trial={trial} phase={phase} />
      ))}
    </>
  );
}

export function TrialPage({ trial: name, number, id }: { trial: string; number: number; id: string }) {
  const t = useExperimentMessages();
  const messages = useMessages();
  const query = useExperiment(number);
  const found = query.data && findTrial(query.data, name);
  const about = found && [
    labelOf(found.variant, t),
    t.trial.seed(found.trial.seed),
    formatDuration(found.trial.seconds, messages),
  ];
  return (
    <>
      <PageHeader
        title={id}
        subtitle={about?.join(" · ")}
        trail={useTrialTrail(name)?.slice(0, -1)}
        badges={found && <TrialBadges trial={found.trial} />}
      />
      <Loaded query={query}>
        {(experiment) =>
          found ? <Sections experiment={experiment} {...found} /> : <Failure title={t.trial.unknown} />
        }
      </Loaded>
    </>
  );
}
