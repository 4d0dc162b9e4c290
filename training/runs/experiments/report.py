"""An experiment's answer: each trial's scores, each variant's means over seeds, and the verdict."""

from itertools import chain
from typing import Literal

from pydantic import Field

from stages.formats.experiments import Experiment, ExperimentFolder, Trial, TrialPhase
from stages.formats.phase import Value
from stages.storage.records import Fields
from stages.storage.tables import as_csv
from stages.terms import PhaseName, Status
from training.evaluation.over_seeds import (
    Answer,
    Contender,
    Finding,
    Means,
    compare_over_seeds,
    means_over_seeds,
)
from training.runs.experiments.curves import trial_curve
from training.runs.experiments.trial import TrialStatus, read_result, trial_status
from training.runs.lifecycle.runtime import Error
from training.runs.phase import teacher_help
from training.runs.phase.teacher_help import Help
from training.scores import Score

Role = Literal["variant", "search", "confirmation", "earlier_confirmation"]
COLLAPSE = 0.1  # of the coverage


def merit(size: int, coverage: float, win_rate: float, steps: float) -> float:
    """One number for a search to raise. On 10×10, a point of win rate is worth about 4% of the steps."""
    return coverage + win_rate * size**3 / (size**3 + steps)


def _merit_of(score: Score) -> float:
    return merit(score.size, score.mean_coverage, score.win_rate, score.mean_steps_to_win or 0.0)


def search_merit(folder: ExperimentFolder, trial: Trial) -> float | None:
    """Settings get no credit for the weights that they started from."""
    result = read_result(folder.phases_of(trial)[-1]) if trial.pruned_at is None else None
    if not (result and result.best and result.last):
        return None
    return _merit_of(result.best.score if result.best.episode else result.last.score)


class TrialPhaseReport(Fields):
    trial: str = Field(description="The trial in whose folder it lies. Another's, if it is shared.")
    stage_id: int
    phase: PhaseName
    algorithm: str | None = Field(description="The phase's name as it is shown. Null until it has begun.")
    status: Status


class TrialReport(Fields):
    trial: str
    seed: int
    status: TrialStatus
    error: Error | None = None
    seconds: float = Field(description="Of training and its evals, shared phases included.")
    policy: str | None = Field(default=None, description="The best checkpoint of its last phase.")
    score: Score | None = None
    held_out_agreement: float | None = Field(default=None, description="If the best is a clone.")
    best_episode: int | None = None
    best_is_start: bool = Field(default=False, description="Its last phase never beat its starting weights.")
    last_policy: str | None = None
    last_score: Score | None = None
    last_episode: int | None = None
    collapsed: bool = Field(default=False, description="Its last checkpoint is clearly worse than its best.")
    plug_in_changed: bool = Field(description="A plug-in's source was not that of the earlier training.")
    phases: list[TrialPhaseReport]


def _report_phase(folder: TrialPhase) -> TrialPhaseReport:
    algorithm = folder.algorithm() if folder.phase == "bc" or folder.has_begun() else None
    return TrialPhaseReport(
        trial=folder.trial,
        stage_id=folder.size,
        phase=folder.phase,
        algorithm=algorithm,
        status=folder.status(),
    )


def report_trial(folder: ExperimentFolder, trial: Trial) -> TrialReport:
    phases, curve = folder.phases_of(trial), trial_curve(folder, trial)
    results = list(filter(None, map(read_result, phases)))
    report = TrialReport(
        trial=f"{folder.name}/{trial.id}",
        seed=trial.seed,
        status=trial_status(folder, trial),
        error=next((one.error for one in results if one.error), None),
        seconds=round(curve[-1].seconds, 1) if curve else 0.0,
        plug_in_changed=any(facts and facts.changed_plug_ins for facts in map(TrialPhase.facts, phases)),
        phases=[*map(_report_phase, phases)],
    )
    if report.status != "completed" or not ((best := results[-1].best) and (last := results[-1].last)):
        return report
    loses_more = last.score.win_rate_interval[1] < best.score.win_rate_interval[0]
    return report.replace(
        policy=f"{phases[-1].name}/best",
        score=best.score,
        held_out_agreement=best.held_out_agreement,
        best_episode=best.episode,
        best_is_start=best.episode == 0,
        last_policy=f"{phases[-1].name}/latest",
        last_score=last.score,
        last_episode=last.episode,
        collapsed=loses_more or last.score.mean_coverage < best.score.mean_coverage - COLLAPSE,
    )


class VariantReport(Means):
    """Its own figures are those of the trials' best checkpoints."""

    number: int
    label: str
    role: Role
    settings: dict[str, Value]
    recipe: str
    games_seed: int = Field(description="The `--seed` with which `evaluate` plays the same games.")
    last: Means = Field(description="Of the last checkpoints.")
    best_is_start: int = Field(description="Counts trials, as the next three do.")
    collapsed: int
    failed: int
    plug_in_changed: int
    teacher_help: list[Help] | None = Field(description="Empty if none did. Null until a trial has begun.")
    trials: list[TrialReport]

    def contender(self) -> Contender:
        scores, flaw = {one.seed: one.score for one in self.trials if one.score}, None
        if self.best_is_start and 2 * self.best_is_start >= len(scores):
            flaw = f"in {self.best_is_start} of {len(scores)} seeds its best is only its starting weights"
        elif self.failed:
            flaw = f"{self.failed} of its {len(self.trials)} trials failed"
        return Contender(self.number, self.label, scores, flaw)

    def warnings(self) -> list[str]:
        counted = {
            "the best checkpoint is only the starting weights": self.best_is_start,
            "the last checkpoint is clearly worse than the best": self.collapsed,
            "training failed": self.failed,
            "the source of a plug-in had changed since the experiment began": self.plug_in_changed,
        }
        total = len(self.trials)
        return [f"{self.label}: in {it} of {total} trials, {what}." for what, it in counted.items() if it]


class Report(Answer):
    variants: list[VariantReport]

    def help_in_words(self) -> list[str]:
        """How a teacher helped: one line for all the variants that had the same."""
        labels: dict[str, list[str]] = {}
        for variant in self.variants:
            if variant.teacher_help is not None:
                labels.setdefault(teacher_help.in_words(variant.teacher_help), []).append(variant.label)
        return [
            sentence if len(own) == len(self.variants) else f"{'; '.join(own)}: {sentence}"
            for sentence, own in labels.items()
        ]


def _teacher_help(folder: ExperimentFolder, experiment: Experiment, number: int) -> list[Help] | None:
    """A phase's answer holds that of the phases which it inherits from, so each trial's newest will do."""
    trials = (folder.phases_of(trial) for trial in experiment.trials if trial.variant == number)
    begun = ([phase for phase in phases if phase.run.exists()] for phases in trials)
    found = [teacher_help.of_phase(phases[-1]) for phases in begun if phases]
    return teacher_help.merged(chain(*found)) if found else None


def _report_variant(
    folder: ExperimentFolder, experiment: Experiment, number: int, trials: list[TrialReport], newest: int
) -> VariantReport:
    variant, role = experiment.variants[number - 1], "search" if experiment.search else "variant"
    if variant.games_seed:
        role = "confirmation" if variant.games_seed == newest else "earlier_confirmation"
    return VariantReport.combining(
        variant,
        means_over_seeds([one.score for one in trials if one.score]),
        number=number,
        label=variant.label,
        role=role,
        last=means_over_seeds([one.last_score for one in trials if one.last_score]),
        best_is_start=sum(one.best_is_start for one in trials),
        collapsed=sum(one.collapsed for one in trials),
        failed=sum(one.status == "failed" for one in trials),
        plug_in_changed=sum(trial.plug_in_changed for trial in trials),
        teacher_help=_teacher_help(folder, experiment, number),
        trials=trials,
    )


def report(folder: ExperimentFolder) -> Report:
    experiment = folder.read()
    trials: dict[int, list[TrialReport]] = {number + 1: [] for number in range(len(experiment.variants))}
    for trial in experiment.trials:
        trials[trial.variant].append(report_trial(folder, trial))
    newest = max((variant.games_seed for variant in experiment.variants), default=0)
    variants = [_report_variant(folder, experiment, number, own, newest) for number, own in trials.items()]
    contenders = [one.contender() for one in variants if one.role in ("variant", "confirmation")]
    answer = compare_over_seeds(sorted(contenders, key=_standing, reverse=True))
    if experiment.search:
        answer = answer.replace(verdict=_judge_search(experiment.search.trials, variants, answer.verdict))
    return Report(**vars(answer), variants=variants)


def _standing(contender: Contender) -> tuple[bool, float, float]:
    scores, count = contender.scores.values(), max(len(contender.scores), 1)
    wins = sum(score.wins for score in scores)
    return contender.flaw is None, wins / count, sum(map(_merit_of, scores)) / count


def _judge_search(wanted: int, variants: list[VariantReport], found: Finding) -> Finding:
    is_under_way = any(it.status in ("pending", "running", "paused") for one in variants for it in one.trials)
    if is_under_way or sum(one.role == "search" for one in variants) < wanted:
        return Finding(key="searching", text="The search is not over, so nothing is called best yet.")
    if not (winner := next((one for one in variants if one.role == "confirmation"), None)):
        if any(one.win_rate.seeds for one in variants):
            return Finding(key="searching", text="The search's winner has yet to be confirmed.")
        return found
    fresh = f"on {len(winner.trials)} fresh seeds and fresh games"
    if found.better == winner.number:
        text = f"The search's best is {winner.label}, confirmed {fresh} against the recipe's own values."
        return Finding(key="confirmed", text=f"{text} {found.text}", better=winner.number)
    text = f"{winner.label} led the search, but is not confirmed {fresh} against the recipe's own values."
    return Finding(key="not_confirmed", text=f"{text} {found.text}")


def trials_csv(folder: ExperimentFolder) -> bytes:
    name, found = folder.read().name, report(folder)
    keys = list(dict.fromkeys(key for variant in found.variants for key in variant.settings))
    figures = ("win_rate", "mean_coverage", "mean_steps_to_win")
    facts = ("seed", "status", "seconds", "policy", "best_episode", "best_is_start", "last_episode")
    rows: list[list[object]] = [
        ["experiment", "variant", "role", *keys, *facts, "games", *figures, *(f"last_{it}" for it in figures)]
    ]
    for variant in found.variants:
        for trial in variant.trials:
            scores = [getattr(score, it, None) for score in (trial.score, trial.last_score) for it in figures]
            own = [*(getattr(trial, fact) for fact in facts), trial.score and trial.score.games, *scores]
            rows.append([name, variant.number, variant.role, *map(variant.settings.get, keys), *own])
    return as_csv(rows)
