"""Works out what a phase would start with: its parent checkpoint, teacher, recipe, seed and settings."""

import uuid
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from rollouts.stored.demos import DemoFolder, Demonstrations
from stages.errors import BadParameter
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase
from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.storage.headers import read_header
from stages.storage.migrations import RUN_REVISION
from stages.storage.paths import relative
from stages.storage.records import fields_of
from stages.terms import INHERIT_CHOICES, PhaseName, check_seed, now_ms
from training import environment, pretrained
from training.policies.names import TEACHER, NamedPolicy, find_policy
from training.registry import TEACHERS
from training.runs.phase.default_recipe import RecipeChoice, default_recipe
from training.runs.phase.description import Parent, RunDescription, library_versions
from training.settings.phase import NO_TEACHER, PHASE_SETTINGS, Settings, SnakeSettings
from training.settings.plugged import plug_ins_of, view_name
from training.settings.recipes import (
    RECIPES,
    SHIPPED_TEACHER,
    check_recipe,
    network_settings,
    vit_shape,
)
from training.settings.resolving import NEED_SAFE_MOVES, planner_of, resolve
from training.settings.schema import Overrides

DEFAULT_SEED = 0


@dataclass(frozen=True)
class StartOptions:
    """What a user asked for. A recipe or seed that is left out is the parent's."""

    recipe: str | None = None
    seed: int | None = None
    inherit: str | None = None  # one of INHERIT_CHOICES, or a policy's name
    flags: Overrides = field(default_factory=dict)
    fallback_recipe: str | None = None  # in place of this machine's default
    to_budget: bool = False
    trusted: bool = False  # from the command line, so its teacher may be a file or a module
    named_teacher: NamedPolicy | None = None  # in place of a search for it
    demos: Demonstrations | None = None  # likewise
    environment: Overrides | None = None  # in place of this process's own overrides
    # Looked up once, so that a start's record of its parent and its copy of the weights agree.
    named_parent: NamedPolicy | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.recipe is not None:
            check_recipe(self.recipe)
        if self.seed is not None:
            check_seed(self.seed)
        if self.inherit not in (None, *INHERIT_CHOICES) and self.named_parent is None:
            try:
                object.__setattr__(self, "named_parent", policy := find_policy(str(self.inherit)))
                policy.weights()
            except BadParameter as error:
                choices = ", ".join(INHERIT_CHOICES)
                raise BadParameter("bad_inherit", f"inherit takes {choices} or a policy. {error}") from None

    @property
    def environment_or_ours(self) -> Overrides:
        return dict(environment.current().overrides if self.environment is None else self.environment)

    @property
    def overrides(self) -> Overrides:
        return self.environment_or_ours | self.flags

    def for_later_stages(self) -> "StartOptions":
        """A named parent and demonstrations are the first stage's. Each later one inherits."""
        return replace(
            self,
            inherit=self.inherit if self.inherit in INHERIT_CHOICES else None,
            named_parent=None,
            flags={key: it for key, it in self.flags.items() if key != "bc.demos"},
        )


class Plan(NamedTuple):
    run: RunDescription
    parent_file: Path | None
    teacher: NamedPolicy | None = None
    demos: Demonstrations | None = None


def plan_run(folder: PhaseFolder, options: StartOptions, before: PhaseFolder | None = None) -> Plan:
    """`before` is the phase that it follows. Nothing is written, so a refusal leaves all as it was."""
    parent, file = _find_parent(folder, options, before)
    recipe = _choose_recipe(options, parent).recipe
    seeds = (options.seed, parent.seed if parent else None, DEFAULT_SEED)
    asked = _after_its_bc(before, folder, recipe) | options.overrides
    network = _inherited_network(parent, file, recipe, asked) if parent and parent.network and file else {}
    resolved, teacher = _settings_and_teacher(folder, options, recipe, asked, network)
    if options.trusted:
        made_for = read_header(file).size if file else folder.size
        try_plug_ins(resolved, [folder.phase], [made_for, *reversed(resolved.snake.sizes(folder.size))])
    run = RunDescription(
        stage_id=folder.size,
        phase=folder.phase,
        run_id=uuid.uuid4().hex,
        recipe=recipe,
        seed=next(seed for seed in seeds if seed is not None),
        network=resolved.snake.network,
        settings=resolved,
        created_at_ms=now_ms(),
        flags=options.flags,
        environment=options.environment_or_ours,
        versions=library_versions(),
        parent=parent,
        to_budget=options.to_budget,
        revision=RUN_REVISION,
    )
    return Plan(run, file, teacher, _find_demos(folder, options, resolved.bc.demos))


def _settings_and_teacher(
    folder: PhaseFolder, options: StartOptions, recipe: str, asked: Overrides, network: Overrides
) -> tuple[Settings, NamedPolicy | None]:
    resolved = resolve(recipe, folder.size, folder.phase, asked, network)
    teacher = _find_teacher(folder, options, resolved.snake)
    if teacher and teacher.has_memory():
        resolved = resolve(recipe, folder.size, folder.phase, from_own_games(folder.size) | asked, network)
    return resolved, teacher


def recipe_for(folder: PhaseFolder, options: StartOptions, before: PhaseFolder | None = None) -> RecipeChoice:
    """The recipe that `plan_run` would take, and why."""
    return _choose_recipe(options, _find_parent(folder, options, before)[0])


def has_bc(recipe: str, options: StartOptions) -> bool:
    """A run has BC only if there is something to clone: a teacher, or demonstrations."""
    overrides = options.overrides
    teacher = overrides.get("snake.teacher", RECIPES[recipe].snake.teacher)
    return teacher.removeprefix(TEACHER) != NO_TEACHER or bool(overrides.get("bc.demos"))


def _choose_recipe(options: StartOptions, parent: Parent | None) -> RecipeChoice:
    if options.recipe:
        return RecipeChoice(options.recipe, "it was named")
    if parent and parent.recipe:
        return RecipeChoice(parent.recipe, f"it starts from {parent.policy_name}, which has it")
    if options.fallback_recipe:
        return RecipeChoice(options.fallback_recipe, "the experiment began with it")
    return default_recipe(options.overrides)


def try_plug_ins(settings: Settings, phases: Iterable[PhaseName], sizes: Sequence[int]) -> None:
    """Refuse a plug-in's mistake before the start. The web process leaves that to the worker."""
    for phase in phases:
        if plug_ins_of(settings, phase) or settings.snake.network == "plain":  # only then is torch loaded
            from training.learner.try_out import try_out

            try_out(settings, phase, sizes)


def _find_demos(folder: PhaseFolder, options: StartOptions, name: str) -> Demonstrations | None:
    if not name or folder.phase != "bc":
        return None
    demos = options.demos or DemoFolder.find(name).snapshot()
    if (size := demos.size) != folder.size:
        raise BadParameter(
            "sizes_differ", f"The games of {demos.name!r} are on {size}×{size}, so train on that board."
        )
    return demos


def from_own_games(size: int) -> Overrides:
    """A bot with a memory knows only the games that it has played, so more of those take DAgger's place."""
    return {"bc.student_samples": 0, "bc.train_rollout_count": max(10, 5000 // size**2)}


def _find_teacher(folder: PhaseFolder, options: StartOptions, snake: SnakeSettings) -> NamedPolicy | None:
    name = snake.teacher
    if name in (*TEACHERS, NO_TEACHER):
        return None
    if name == SHIPPED_TEACHER:
        return find_policy(shipped_teacher(snake.sizes(folder.size)))
    if options.named_teacher:
        return options.named_teacher
    teacher = find_policy(name, or_file=options.trusted or "snake.teacher" not in options.flags)
    if options.trusted:  # the web process loads nothing
        with closing(teacher.load()) as policy:
            policy.check_plays_on(folder.size)
    return teacher


def _find_parent(
    folder: PhaseFolder, options: StartOptions, before: PhaseFolder | None
) -> tuple[Parent, Path] | tuple[None, None]:
    """`inherit` is about what comes before a board's first phase. PPO starts from the best of its BC."""
    after_bc = before is not None and (before.phase, folder.phase) == ("bc", "ppo")
    if options.named_parent and not after_bc:
        return _named_parent(options.named_parent, folder), options.named_parent.weights()
    which = "best" if after_bc else options.inherit or "best"
    if before is None or which == "none":
        return None, None
    entry, facts = checkpoints.find(before, which), before.facts()
    parent = Parent(
        name=None if isinstance(before, StagePhase) else f"{before.name}/{entry.id}",
        stage_id=before.size,
        phase=before.phase,
        type=which,
        id=entry.id,
        path=entry.path,
        vit=read_header(entry.file()).vit,
        **(facts.model_dump(include={"run_id", "recipe", "seed", "network"}) if facts else {}),
    )
    return parent, entry.file()


def _named_parent(policy: NamedPolicy, heir: PhaseFolder) -> Parent:
    """Weights that name no recipe of their own take the one that has their kind of network."""
    facts = {name: value for name, value in fields_of(policy.summary()).items() if value is not None}
    facts |= {"type": facts.pop("kind"), "id": facts.pop("checkpoint_id", None)}
    parent = Parent(**facts, path=relative(heir.parent_weights), vit=read_header(policy.weights()).vit)
    if parent.recipe in RECIPES:
        return parent
    network = "compact" if parent.network == "compact2" else parent.network
    kind = network, vit_shape(parent.vit or {}).egocentric
    fitting = (name for name, one in RECIPES.items() if (one.snake.network, one.vit.egocentric) == kind)
    return parent.replace(recipe=next(fitting, "standard"))


def _inherited_network(parent: Parent, file: Path, recipe: str, overrides: Overrides) -> Overrides:
    """Naming the parent's own recipe asks for nothing new, even if the parent overrode its network."""
    network, fixed = str(parent.network), read_header(file).fixed
    own = network_settings(network, vit_shape(parent.vit or {})) | fixed
    usual = own if recipe == parent.recipe or fixed else PHASE_SETTINGS.flatten(RECIPES[recipe])
    asked = usual | overrides
    may_widen = not fixed and "snake.view" not in overrides and overrides.get("snake.network") != "compact"
    if may_widen and {network, asked["snake.network"]} == {"compact", "compact2"}:
        return {"snake.network": "compact2"}
    had, asked = (values | {"snake.view": view_name(values)} for values in (own, asked))
    differing = next((key for key in had if asked[key] != had[key]), None)
    if differing:
        source = parent.name or StagePhase(parent.stage_id or 0, parent.phase or "ppo")
        wanted, has = f"{differing}={asked[differing]}", f"{differing}={had[differing]}"
        if differing == "snake.network":
            wanted, has = f"the {asked[differing]} network", f"the {had[differing]} one"
        raise BadParameter(
            "network_mismatch",
            f"This asks for {wanted}, but starts from {source}, which has {has}"
            f' (recipe {parent.recipe}). Keep that, or start the stage with "inherit none".',
        )
    return own


def policy_teacher(overrides: Overrides) -> str | None:
    name = overrides.get("snake.teacher")
    return None if name is None or name.removeprefix(TEACHER) in (*TEACHERS, NO_TEACHER) else name


def shipped_teacher(sizes: Sequence[int]) -> str:
    """The MLP that was trained for these very boards, or else the one for every board."""
    mlps = (policy for policy in pretrained.catalogue() if policy.recipe == "fast")
    fitting = (policy.name for policy in mlps if [policy.size] == sizes and not policy.serves_any_board)
    return next(fitting, pretrained.PREFIX + pretrained.ANY_BOARD)


def _after_its_bc(before: PhaseFolder | None, folder: PhaseFolder, recipe: str) -> Overrides:
    if before is None or (before.phase, folder.phase) != ("bc", "ppo"):
        return {}
    bc = records.read_if_sound(before.run, RunDescription)
    return teacher_after(bc, recipe) if bc else {}


def teacher_after(bc: RunDescription, recipe: str) -> Overrides:
    """PPO keeps to the planner that its BC had, and to no other teacher, which would undo a clone."""
    snake = bc.settings.snake
    if snake.teacher == NO_TEACHER:
        return {"snake.teacher": NO_TEACHER}
    planner = snake.teacher if snake.teacher in TEACHERS else snake.planner
    if planner != "none" and not bc.demos_sha256:
        return {} if snake.teacher == RECIPES[recipe].snake.teacher else {"snake.teacher": planner}
    terms = ("ppo.safety_weight", "ppo.hard_position_share", "ppo.opening_share")
    off = () if RECIPES[recipe].ppo.guided else terms  # guided PPO cannot do without a planner
    return {"snake.teacher": planner_of(recipe), **dict.fromkeys(off, 0.0)}


def teacher_caveat(run: RunDescription) -> str | None:
    """What a run goes without, because its teacher is a policy."""
    if run.teacher and run.settings.snake.planner == "none":
        return f"{run.teacher.name} has no snake.planner, so these are off: {', '.join(NEED_SAFE_MOVES)}."
    if run.teacher is None and (name := policy_teacher(run.flags)):
        planner = TEACHER + run.settings.snake.teacher
        return (
            f"{name} teaches only BC. Where the second phase needs safe moves, it takes those of {planner}."
        )
    return None
