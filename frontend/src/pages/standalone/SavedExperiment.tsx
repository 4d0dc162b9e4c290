import { useLocation } from "react-router";
import { type Experiment, findTrial } from "@/api/experiments";
import { trialLink } from "@/api/links";
import { homeLink } from "@/api/pages";
import { contents } from "@/api/standalone";
import { useExperiment } from "@/hooks/useExperiments";
import { useExperimentMessages } from "@/i18n/experiments";
import { useStandaloneMessages } from "@/i18n/standalone";
import { ExperimentView } from "@/pages/experiments/ExperimentPage";
import { titleOf } from "@/pages/experiments/variants";
import { ResultCards } from "./ResultCards";
import { SavedGame } from "./SavedGame";

function Cards({ experiment }: { experiment: Experiment }) {
  const t = useExperimentMessages();
  const { trialGames } = useStandaloneMessages();
  const contestants = experiment.variants.map((variant) => ({
    id: variant.number,
    name: <strong className="wrapping">{titleOf(variant, t)}</strong>,
    games: variant.trials.map(({ seed, trial }) => ({ label: t.trial.seed(seed), to: trialLink(trial) })),
  }));
  return <ResultCards heading={t.variants.variant} contestants={contestants} note={trialGames} />;
}

/** In place of the trial's own page. */
function TrialGame({ experiment, name }: { experiment: Experiment; name: string }) {
  const t = useExperimentMessages();
  const { bestGame } = useStandaloneMessages();
  const found = findTrial(experiment, name);
  const title = found ? `${titleOf(found.variant, t)} · ${t.trial.seed(found.trial.seed)}` : name;
  const trail = [{ name: experiment.name, to: homeLink() }];
  return <SavedGame key={name} {...{ name, title, trail }} subtitle={bestGame} />;
}

export function SavedExperiment() {
  const { id, games } = contents();
  const { pathname } = useLocation();
  const { data } = useExperiment(Number(id));
  const trial = Object.keys(games).find((name) => trialLink(name) === pathname);
  if (trial) return data && <TrialGame experiment={data} name={trial} />;
  return (
    <>
      <ExperimentView number={Number(id)} />
      {data && <Cards experiment={data} />}
    </>
  );
}
