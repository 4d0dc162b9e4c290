"""Turns a request into variants and trials, and works out which phases they can share."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice, product
from math import prod
from typing import NamedTuple

from rollouts.stored.demos import DemoFolder, Demonstrations
from stages.errors import BadParameter, StateConflict
from stages.formats.curriculum import previous_size
from stages.formats.experiments import Design, Experiment, ExperimentFolder, Search, Trial, Variant
from stages.formats.phase import PhaseFolder, Value
from stages.storage import files, records
from stages.storage.headers import read_header
from stages.terms import INHERIT_CHOICES, PHASES, SHELVES, PhaseName, folded, now_ms
from training import environment
from training.policies.names import NamedPolicy, find_policy
from training.runs.experiments.request import (
    BOTH,
    CHOICES,
    DEFAULT_CONFIRM_SEEDS,
    DEFAULT_SEARCH_TRIALS,
    MAX_TRIALS,
    Range,
    Request,
    check_count,
    count_combinations,
    parse_space,
)
from training.runs.phase.default_recipe import RecipeChoice
from training.runs.phase.planning import (
    Plan,
    StartOptions,
    has_bc,
    plan_run,
    policy_teacher,
    recipe_for,
    try_plug_ins,
)
from training.runs.phase.sequence import sequence
from training.scores import DEFAULT_GAMES
from training.settings.phase import PHASE_SETTINGS
from training.settings.plugged import for_variant, touches_bc
from training.settings.recipes import SHIPPED_TEACHER
from training.settings.schema import Overrides, changes


class Step(NamedTuple):
    """One phase of a trial. Two with the same `key` reach the same weights."""

    size: int
    phase: PhaseName
    options: StartOptions
    key: tuple[object, ...]


@dataclass
class Planner:
    """Adds to an experiment in memory. Nothing is written until `save`."""

    folder: ExperimentFolder
    experiment: Experiment
    new_parents: dict[str, NamedPolicy] = field(default_factory=dict)
    demos: dict[str, Demonstrations] = field(default_factory=dict)  # those that have been read
    trusted: bool = False

    @classmethod
    def of(cls, request: Request) -> "Planner":
        """For a new experiment, or for the one of that name with whatever the request adds."""
        folder = ExperimentFolder.named(request.name)
        if folder is None and not request.sizes:
            folder = ExperimentFolder.find(request.name, "To make one, give its --stage.")
        experiment = _extended(folder.read(), request) if folder else _new(request)
        planner = cls(folder or ExperimentFolder.new(), experiment, trusted=request.trusted)
        if experiment.search:
            planner._prepare_search(experiment.search)
        else:
            check_count(len(experiment.seeds) * prod(map(len, experiment.vary.values())))
            known = [variant.settings for variant in experiment.variants]
            grid = (dict(zip(experiment.vary, it, strict=True)) for it in product(*experiment.vary.values()))
            for varied in (one for one in grid if one not in known):
                planner.add_variant(Variant(settings=varied, recipe=planner.first_plan(varied).run.recipe))
            planner.add_trials(range(1, len(planner.experiment.variants) + 1), experiment.seeds)
        return planner

    def _prepare_search(self, search: Search) -> None:
        """A search makes its variants later, maybe in another process, so all is checked and fixed now."""
        experiment = self.experiment
        tried = sum(not variant.games_seed for variant in experiment.variants)
        search = search.replace(trials=max(int(min(search.trials, count_combinations(search.over))), tried))
        check_count(max(search.trials, len(experiment.trials)) + 2 * search.confirm_seeds)
        design = experiment.design.replace(recipe=self.first_plan({}).run.recipe)
        self.experiment = experiment.replace(design=design, search=search)
        if not tried:
            for varied in _corners(search.over):
                self.first_plan(varied)

    def add_variant(self, variant: Variant) -> int:
        self.experiment = self.experiment.replace(variants=[*self.experiment.variants, variant])
        return len(self.experiment.variants)

    def add_trials(self, variants: Iterable[int], seeds: Iterable[int]) -> None:
        """Seed by seed, so that an experiment that is stopped early still has whole pairs."""
        trials, places = list(self.experiment.trials), dict[tuple[object, ...], str]()
        for trial in trials:
            places |= zip((step.key for step in self.steps_of(trial)), trial.phases, strict=False)
        known = {(trial.variant, trial.seed) for trial in trials}
        for seed, number in product(seeds, variants):
            if (number, seed) not in known:
                steps = self._steps(self.experiment.variants[number - 1], seed)
                own = [places.setdefault(it.key, f"v{number}-s{seed}/{it.size}/{it.phase}") for it in steps]
                trials.append(Trial(variant=number, seed=seed, phases=own))
        self.experiment = self.experiment.replace(trials=trials)

    def save(self) -> None:
        """A new experiment appears whole, or not at all."""
        with nullcontext(self.folder) if self.folder.exists() else self.folder.made_anew() as folder:
            self._copy_sources(folder)
            records.write(folder.record, self.experiment)

    def _copy_sources(self, folder: ExperimentFolder) -> None:
        """Parents, teachers and demonstrations are copied in, so that every trial gets the same."""
        parents = dict(self.experiment.parents)
        for name, policy in self.new_parents.items():
            parents[name] = policy.keep_at(folder.parent_weights(len(parents)))
        names = list(dict.fromkeys([*self.experiment.demos, *self.demos]))
        for number in range(len(self.experiment.demos), len(names)):
            content = records.encode(records.versioned(self.demos[names[number]]))
            files.write_bytes(folder.demos(number), content)
        self.experiment, self.new_parents = self.experiment.replace(parents=parents, demos=names), {}

    def first_plan(self, varied: dict[str, Value]) -> Plan:
        """Refuses now what would be refused when the variant's turn came."""
        options = self._options(varied, None)
        plan = plan_run(self._first_phase(), options)
        steps = list(self._steps(Variant(settings=varied, recipe=plan.run.recipe), plan.run.seed))
        if self.trusted:
            sizes = self.experiment.design.sizes[: 1 if options.inherit == "none" else None]
            parents_size = [read_header(plan.parent_file).size] if plan.parent_file else []
            try_plug_ins(plan.run.settings, sorted({step.phase for step in steps}), [*parents_size, *sizes])
        return plan

    def recipe_in_words(self, request: Request) -> str:
        """Which recipes the experiment has, why, and how to have another."""
        variants = self.experiment.variants
        recipes = list(dict.fromkeys(variant.recipe for variant in variants))
        if len(recipes) > 1 or "recipe" in self.experiment.vary:
            return f"Recipes {', '.join(recipes)}: each variant's own. For others, give --vary recipe=A,B."
        if self.folder.exists():
            began = RecipeChoice(_recipe_of(self.experiment) or "", "the experiment began with it")
            return began.in_words(", and another NAME")
        options = self._options(variants[0].settings if variants else {}, None)
        as_asked = replace(options, recipe=request.recipe, fallback_recipe=None)
        advice = ", and --inherit none" if options.named_parent else ""
        return recipe_for(self._first_phase(), as_asked).in_words(advice)

    def _first_phase(self) -> PhaseFolder:
        return PhaseFolder(self.folder.place, self.experiment.design.sizes[0], "bc")

    def _default_so_far(self) -> str | None:
        """The recipe of the first variant with no parent. Later ones take it too, on whatever machine."""
        known = {*self.experiment.parents, *self.new_parents}
        for variant in self.experiment.variants:
            if variant.settings.get("inherit", self.experiment.design.inherit) not in known:
                return variant.recipe
        return None

    def steps_of(self, trial: Trial) -> list[Step]:
        return list(self._steps(self.experiment.variant_of(trial), trial.seed))

    def _steps(self, variant: Variant, seed: int) -> Iterator[Step]:
        design, options = self.experiment.design, self._options(variant.settings, variant.recipe)
        wanted = variant.settings.get("phase", design.phase or BOTH)
        options, origin = replace(options, seed=seed), options.inherit if options.named_parent else None
        key: tuple[object, ...] = (origin,)
        phases = tuple(phase for phase in PHASES if wanted in (phase, BOTH))
        steps = sequence(design.sizes, phases, options, lambda _, own: has_bc(variant.recipe, own))
        for size, phase, own, follows_a_board in steps:
            if follows_a_board:
                key = (None,) if own.inherit == "none" else (key, own.inherit or "best")
            # Variants that differ only in the second phase's settings share their BC.
            heeded = [name for name in own.flags if phase == "ppo" or touches_bc(name, own.overrides)]
            flags = {name: own.flags[name] for name in heeded}
            key = (key, size, phase, seed, variant.recipe, *sorted(flags.items()))
            yield Step(size, phase, replace(own, flags=flags), key)

    def _options(self, varied: dict[str, Value], recipe: str | None) -> StartOptions:
        design = self.experiment.design
        chosen = {name: str(varied.get(name, getattr(design, name) or "")) or None for name in CHOICES}
        own = design.settings | {key: value for key, value in varied.items() if key not in CHOICES}
        whole, search = self.experiment.environment | own, self.experiment.search
        values = search.over if search else self.experiment.vary
        return StartOptions(
            recipe=recipe or chosen["recipe"],
            inherit=chosen["inherit"],
            named_parent=self._parent(chosen["inherit"]) if chosen["inherit"] else None,
            named_teacher=self._teacher(whole),
            demos=self._demos(str(whole.get("bc.demos", ""))),
            flags=for_variant(_parsed(own), whole, values),
            environment=for_variant(_parsed(self.experiment.environment), whole, values),
            fallback_recipe=self._default_so_far(),
        )

    def _demos(self, name: str) -> Demonstrations | None:
        if name and name not in self.demos:
            copied = self.experiment.demos
            copy = self.folder.demos(copied.index(name)) if name in copied else None
            self.demos[name] = (
                records.read(copy, Demonstrations) if copy else DemoFolder.find(name).snapshot()
            )
        return self.demos.get(name)

    def _copy_of(self, name: str) -> NamedPolicy:
        parents = self.experiment.parents
        return NamedPolicy.kept_at(self.folder.parent_weights(list(parents).index(name)), parents[name])

    def _teacher(self, overrides: dict[str, Value]) -> NamedPolicy | None:
        name = policy_teacher(overrides)
        if name is None or name == SHIPPED_TEACHER:  # which depends on the board
            return None
        if name in self.experiment.parents:
            return self._copy_of(name)
        return self.new_parents.setdefault(name, find_policy(name, or_file=self.trusted))

    def _parent(self, inherit: str) -> NamedPolicy | None:
        """With one board, `best` and `latest` are those of the previous stage, as for `train`."""
        parents, sizes = self.experiment.parents, self.experiment.design.sizes
        if inherit in parents:
            return self._copy_of(inherit)
        used = {it.settings.get("inherit", self.experiment.design.inherit) for it in self.experiment.variants}
        if inherit not in used and inherit not in self.new_parents:
            previous = previous_size(sizes[0]) if inherit in SHELVES and len(sizes) == 1 else None
            if previous or inherit not in INHERIT_CHOICES:
                options = StartOptions(inherit=f"{previous}/ppo/{inherit}" if previous else inherit)
                self.new_parents |= {inherit: options.named_parent} if options.named_parent else {}
        return self.new_parents.get(inherit)


def _corners(over: dict[str, str]) -> Iterator[dict[str, Value]]:
    """Each choice and each end of a range, and then as many of their combinations as a grid may have."""
    spaces = {key: parse_space(key, text) for key, text in over.items()}
    values = {key: [own.low, own.high] if isinstance(own, Range) else own for key, own in spaces.items()}
    first = {key: own[0] for key, own in values.items()}
    yield from (first | {key: value} for key, own in values.items() for value in own)
    for combination in islice(product(*values.values()), MAX_TRIALS):
        yield dict(zip(values, combination, strict=True))


def _parsed(stored: dict[str, Value]) -> Overrides:
    return PHASE_SETTINGS.parse(stored.items(), "The experiment", stored=True)


def _design(request: Request) -> Design:
    return Design.combining(request, games=request.games or DEFAULT_GAMES)


def _new(request: Request) -> Experiment:
    if folded(request.name).isdecimal():
        message = (
            f"A name cannot be a number, such as {request.name}: each experiment has a number of its own."
        )
        raise BadParameter("bad_name", message)
    search = Search(
        over=dict(request.over),
        trials=request.trials or DEFAULT_SEARCH_TRIALS,
        confirm_seeds=request.confirm_seeds or DEFAULT_CONFIRM_SEEDS,
    )
    return Experiment(
        name=request.name,
        note=request.note or "",
        created_at_ms=now_ms(),
        design=_design(request),
        environment=dict(environment.current().overrides),
        jobs=request.jobs or 1,
        seeds=list(dict.fromkeys(request.seeds or [0])),
        vary=dict(request.vary),
        search=search if request.over else None,
        parents={},
        variants=[],
        trials=[],
    )


def _extended(stored: Experiment, request: Request) -> Experiment:
    if differing := "; ".join(_differences(stored, request)):
        advice = "Only seeds and varied values can be added: for anything else, take another name."
        raise StateConflict("experiment_differs", f"{stored.name!r} exists, and {differing}. {advice}")
    search = stored.search and stored.search.replace(trials=max(stored.search.trials, request.trials or 0))
    return stored.replace(
        note=stored.note if request.note is None else request.note,
        jobs=request.jobs or stored.jobs,
        seeds=list(dict.fromkeys([*stored.seeds, *request.seeds])),
        vary={key: list(dict.fromkeys(own + request.vary.get(key, []))) for key, own in stored.vary.items()},
        search=search,
    )


def _recipe_of(experiment: Experiment) -> str | None:
    """The recipe of all its trials, whether or not it was named."""
    recipes = {variant.recipe for variant in experiment.variants}
    return experiment.design.recipe or (recipes.pop() if len(recipes) == 1 else None)


def _differences(stored: Experiment, request: Request) -> list[str]:
    """A request with sizes states the whole design. One without is held only to what it does say."""

    def flat(design: Design, varied: Iterable[str], over: dict[str, str]) -> Overrides:
        said = design.model_dump(include=set(Design.model_fields) - {"settings"}) | design.settings
        return (
            {key: it for key, it in said.items() if it is not None} | dict.fromkeys(varied, "varied") | over
        )

    recipe = _recipe_of(stored)
    had = flat(stored.design.replace(recipe=recipe), stored.vary, stored.search.over if stored.search else {})
    asked = _design(replace(request, sizes=request.sizes or stored.design.sizes))
    asked = asked.replace(games=request.games or stored.design.games, recipe=request.recipe or recipe)
    wanted = flat(asked, request.vary, dict(request.over))
    if stored.search:
        had |= {"the seed": stored.seeds, "confirm_seeds": stored.search.confirm_seeds}
        wanted |= {"the seed": list(request.seeds) or None, "confirm_seeds": request.confirm_seeds}
        if request.trials and request.trials < stored.search.trials:
            had["trials"], wanted["trials"] = stored.search.trials, request.trials
    else:
        wanted |= {"trials": request.trials, "confirm_seeds": request.confirm_seeds}
    unset = dict.fromkeys([*had, *wanted], "not given")
    return changes(unset | had, unset | wanted if request.sizes else wanted)
