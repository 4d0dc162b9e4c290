"""A search by Optuna. Its study is rebuilt from the experiment's files, so there is nothing more to store."""

import logging
import math
from collections import Counter
from typing import Any

from stages.formats.experiments import Experiment, ExperimentFolder, Trial, Variant
from stages.invocation import import_extra
from stages.storage.locks import state_lock
from stages.terms import MAX_SEED
from training.runs.experiments.curves import trial_curve
from training.runs.experiments.planning import Planner
from training.runs.experiments.report import merit, search_merit
from training.runs.experiments.request import Range, parse_space
from training.runs.experiments.trial import ENDED, has_ended, trial_status

log = logging.getLogger(__name__)

RANDOM_TRIALS, TRIALS_BEFORE_PRUNING = 6, 3
WARM_UP_SHARE = 0.5  # of a trial, and of each phase, in which it is not pruned: a slow starter may yet win
REDRAWS_A_DIGIT, MOST_DIGITS = 2000, 17
SIGNIFICANT_DIGITS = 3  # so that a value can be read, and typed again


class Searcher:
    def __init__(self, folder: ExperimentFolder) -> None:
        self._folder, self._optuna = folder, import_extra("optuna", "search")
        self._optuna.logging.set_verbosity(self._optuna.logging.ERROR)
        search = folder.read().search
        assert search is not None
        self._search = search
        self._space = {key: self._distribution(parse_space(key, text)) for key, text in search.over.items()}
        self._judged: dict[str, int] = {}  # how many evals of each trial the pruner has seen

    def add_trials(self) -> bool:
        """The next trial, or once all have ended, those that confirm the winner. False if there are none."""
        with state_lock():
            planner = Planner(self._folder, before := self._folder.read())
            tried = _tried(before)
            if len(tried) < self._search.trials:
                variant = Variant(settings=self._untried(before), recipe=planner.first_plan({}).run.recipe)
                planner.add_trials([planner.add_variant(variant)], before.seeds)
            elif all(has_ended(self._folder, it) for it in tried):
                self._add_confirmation(planner, tried)
            planner.save()
        return len(planner.experiment.trials) > len(before.trials)

    def _untried(self, experiment: Experiment) -> dict[str, Any]:
        """TPE often suggests values that it has had. Then one at a time is redrawn, until they are new."""
        known = [experiment.variant_of(trial).settings for trial in _tried(experiment)]
        study, keys = self._study(experiment), list(self._space)
        trial, random = study.ask(self._space), self._optuna.samplers.RandomSampler(_seed(experiment))
        asked = self._rounded(trial.params, SIGNIFICANT_DIGITS)
        for redraw in range(REDRAWS_A_DIGIT * MOST_DIGITS):
            if asked not in known:
                break
            key = keys[(len(known) + redraw) % len(keys)]
            asked[key] = random.sample_independent(study, trial, key, self._space[key])
            asked = self._rounded(asked, SIGNIFICANT_DIGITS + redraw // REDRAWS_A_DIGIT)
        return asked

    def prunes(self, trial_id: str) -> bool:
        """Whether the trial is given up, since its best eval so far is below the median of the others."""
        experiment, trial = self._folder.trial(trial_id)
        if trial.pruned_at is not None or experiment.variant_of(trial).games_seed:
            return trial.pruned_at is not None
        merits = self._merits(trial)
        if self._judged.get(trial_id) == len(merits) or trial_status(self._folder, trial) == "completed":
            return False
        self._judged[trial_id], asked = len(merits), self._study(experiment).ask()
        past_warm_up = self._past_warm_up(experiment)
        for step, value in enumerate(merits):
            asked.report(value, step)
            if step in past_warm_up and asked.should_prune():
                self._mark_pruned(trial, step)
                return True
        return False

    def _past_warm_up(self, experiment: Experiment) -> set[int]:
        """The evals at which a trial may be pruned. The longest finished trial shows the budget."""
        finished = (trial for trial in _tried(experiment) if trial_status(self._folder, trial) == "completed")
        whole = max((trial_curve(self._folder, trial) for trial in finished), key=len, default=[])
        first, steps = 0, set[int]()
        for evals in Counter(point.phase for point in whole).values():
            steps.update(range(first + math.ceil(WARM_UP_SHARE * evals), first + evals))
            first += evals
        return {step for step in steps if step >= WARM_UP_SHARE * len(whole)}

    def _mark_pruned(self, trial: Trial, step: int) -> None:
        with state_lock():
            stored = self._folder.read()
            trials = [one.replace(pruned_at=step) if one.id == trial.id else one for one in stored.trials]
            Planner(self._folder, stored.replace(trials=trials)).save()
        log.info("%s is pruned after its eval %d.", stored.variant_of(trial).label, step)

    def _add_confirmation(self, planner: Planner, tried: list[Trial]) -> None:
        """The winner owes some of its lead to luck. So it meets the recipe's own values on fresh ground."""
        experiment = planner.experiment
        merits = {it.variant: value for it in tried if (value := search_merit(self._folder, it)) is not None}
        if not merits:
            return
        winner = experiment.variants[max(merits, key=merits.__getitem__) - 1]
        confirming = [variant for variant in experiment.variants if variant.games_seed]
        if confirming and confirming[-2].settings == winner.settings:
            return
        games_seed, count = len(confirming) // 2 + 1, self._search.confirm_seeds
        rivals = (winner.replace(games_seed=games_seed), winner.replace(games_seed=games_seed, settings={}))
        first = experiment.seeds[0] + 1 + (games_seed - 1) * count
        seeds = [seed % (MAX_SEED + 1) for seed in range(first, first + count)]
        planner.add_trials([planner.add_variant(rival) for rival in rivals], seeds)
        log.info("%s leads the search, and is now tried on %d fresh seeds.", winner.label, count)

    def _study(self, experiment: Experiment) -> Any:
        optuna, tried = self._optuna, _tried(experiment)
        study = optuna.create_study(
            direction="maximize",
            sampler=optuna.samplers.TPESampler(n_startup_trials=RANDOM_TRIALS, seed=_seed(experiment)),
            pruner=optuna.pruners.MedianPruner(TRIALS_BEFORE_PRUNING),
        )
        for trial in tried:
            if (status := trial_status(self._folder, trial)) in ENDED:
                merits = self._merits(trial)[: None if trial.pruned_at is None else trial.pruned_at + 1]
                # A failure counts as the worst score, so that the search keeps away from its values.
                ended = optuna.trial.create_trial(
                    state=optuna.trial.TrialState["PRUNED" if status == "pruned" else "COMPLETE"],
                    value=None if status == "pruned" else search_merit(self._folder, trial) or 0.0,
                    params=experiment.variant_of(trial).settings,
                    distributions=self._space,
                    intermediate_values=dict(enumerate(merits)),
                )
                study.add_trial(ended)
        return study

    def _merits(self, trial: Trial) -> list[float]:
        points = trial_curve(self._folder, trial)
        return [merit(it.size, it.coverage, it.win_rate, it.eval_steps) for it in points]

    def _distribution(self, space: Range | list[Any]) -> Any:
        kinds = self._optuna.distributions
        if not isinstance(space, Range):
            return kinds.CategoricalDistribution(space)
        kind = kinds.IntDistribution if isinstance(space.low, int) else kinds.FloatDistribution
        return kind(space.low, space.high, log=space.log)

    def _rounded(self, asked: dict[str, Any], digits: int) -> dict[str, Any]:
        for key, space in self._space.items():
            if isinstance(space, self._optuna.distributions.FloatDistribution):
                asked[key] = min(max(float(f"{asked[key]:.{digits}g}"), space.low), space.high)
        return asked


def _seed(experiment: Experiment) -> int:
    return (experiment.seeds[0] + len(_tried(experiment))) % (MAX_SEED + 1)


def _tried(experiment: Experiment) -> list[Trial]:
    return [trial for trial in experiment.trials if not experiment.variant_of(trial).games_seed]
