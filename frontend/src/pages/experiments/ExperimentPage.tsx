import { useRef } from "react";
import { useParams } from "react-router";
import type { Experiment, Variant } from "@/api/experiments";
import { experimentLink, readTrialId } from "@/api/links";
import { Failure, Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Meter } from "@/components/ui/Meter";
import { Verdict } from "@/components/ui/Verdict";
import { useChoices } from "@/hooks/useChoices";
import { useExperiment, useIsRemoved } from "@/hooks/useExperiments";
import { useExperimentMessages } from "@/i18n/experiments";
import { useFindingMessages } from "@/i18n/findings";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";
import { parseWhole } from "@/lib/numbers";
import { isInDoubt } from "@/pages/compare/verdicts";
import { CloneCard } from "@/pages/demos/CloneCard";
import { NotFoundPage } from "@/pages/NotFoundPage";
import { RunBadge } from "./Badges";
import { Controls } from "./Controls";
import { CurvesCard } from "./CurvesCard";
import { DesignCard } from "./DesignCard";
import { DifferencesCard } from "./DifferencesCard";
import { type Wording, wordWhole } from "./findings";
import { TeacherHelpCard } from "./TeacherHelpCard";
import { TrialPage } from "./TrialPage";
import { TrialsCard } from "./TrialsCard";
import { Troubles } from "./Troubles";
import { useOrder } from "./useOrder";
import { labelOf, variantOf } from "./variants";
import { VariantsCard } from "./VariantsCard";
import "./experiments.css";

function Progress({ experiment: { trials_ended, trial_count } }: { experiment: Experiment }) {
  const text = useExperimentMessages().progress(trials_ended, trial_count);
  return (
    <div className="card experiment-progress figure">
      <span>{text}</span>
      <Meter share={trials_ended / Math.max(trial_count, 1)} label={text} />
    </div>
  );
}

function Answer({ wording }: { wording: Wording }) {
  const { t, experiment } = wording;
  const { verdict, design, trials_ended, trial_count } = experiment;
  const lacksSeeds = verdict.key === "too_few_seeds" || verdict.key === "cannot_tell" || isInDoubt(verdict);
  const advice = trials_ended < trial_count ? [t.provisional] : lacksSeeds ? [t.addSeeds] : [];
  return (
    <Verdict finding={verdict} words={wordWhole(wording)}>
      {t.join([...advice, t.method(formatCount(design?.games))])}
    </Verdict>
  );
}

function usePicked(experiment: Experiment) {
  const { query, write } = useChoices();
  const order = useOrder(experiment);
  const picked = variantOf(experiment, parseWhole(query.get("variant"))) ?? order.variants[0];
  const trials = useRef<HTMLDivElement>(null);
  const onPick = ({ number }: Variant) => {
    write({ variant: String(number) });
    // Under a long table, the trials would change out of sight.
    trials.current?.focus({ preventScroll: true });
    trials.current?.scrollIntoView({ block: "nearest" });
  };
  return { trials, props: { experiment, order, picked, onPick } };
}

function Sections({ experiment }: { experiment: Experiment }) {
  const t = useExperimentMessages();
  const wording: Wording = { experiment, t: useFindingMessages(), nameOf: (variant) => labelOf(variant, t) };
  const { trials, props } = usePicked(experiment);
  const { picked } = props;
  return (
    <>
      <Troubles experiment={experiment} />
      {experiment.status !== "completed" && <Progress experiment={experiment} />}
      <CloneCard experiment={experiment} />
      <Answer wording={wording} />
      <TeacherHelpCard experiment={experiment} />
      <CurvesCard {...props} />
      {picked && <VariantsCard {...props} />}
      <div ref={trials} className="trials" tabIndex={-1}>
        {picked && <TrialsCard key={picked.number} {...props} variant={picked} />}
      </div>
      {experiment.differences.length > 0 && <DifferencesCard wording={wording} />}
      <DesignCard experiment={experiment} />
    </>
  );
}

export function ExperimentView({ number }: { number: number }) {
  const t = useExperimentMessages();
  const { nav } = useMessages();
  const query = useExperiment(number);
  const isRemoved = useIsRemoved(number);
  const data = isRemoved ? undefined : query.data;
  return (
    <>
      <PageHeader
        title={data?.name ?? t.numbered(number)}
        trail={[{ name: nav.experiments, to: experimentLink() }]}
        badges={data && <RunBadge status={data.status} />}
      >
        {data && <Controls experiment={data} />}
      </PageHeader>
      {isRemoved ? (
        <Failure title={t.removed} />
      ) : (
        <Loaded query={query}>{(experiment) => <Sections experiment={experiment} />}</Loaded>
      )}
    </>
  );
}

export function ExperimentPage() {
  const { id = "" } = useParams();
  const [trial, number] = [readTrialId(id), parseWhole(id)];
  if (trial) return <TrialPage key={id} {...trial} />;
  return number === null ? <NotFoundPage /> : <ExperimentView key={number} number={number} />;
}
