"""Works out what a phase would start with: its parent checkpoint, recipe, seed and settings."""

import uuid
from dataclasses import dataclass, field

from django.conf import settings

from stages.errors import BadParameter
from stages.models import Checkpoint
from stages.models.phase import run_facts
from stages.storage.files import Document
from stages.storage.layout import previous_size
from stages.storage.paths import PhaseFolder
from stages.terms import check_choice, now_ms
from training.overrides import Overrides, check_recipe, resolve
from training.recipes import DEFAULT_RECIPE, RECIPES
from training.runs.description import RunDescription

INHERIT_CHOICES = ("best", "latest", "none")
DEFAULT_SEED, MAX_SEED = 0, 2**32 - 1


def check_seed(seed: object) -> int:
    if type(seed) is not int or not 0 <= seed <= MAX_SEED:
        raise BadParameter("bad_seed", f"The seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}.")
    return seed


@dataclass(frozen=True)
class StartOptions:
    """What a user asked for. A recipe or seed that is left out is the parent's."""

    recipe: str | None = None
    seed: int | None = None
    inherit: str | None = None
    flags: Overrides = field(default_factory=dict)
    fallback_recipe: str = DEFAULT_RECIPE

    def __post_init__(self) -> None:
        if self.recipe is not None:
            check_recipe(self.recipe)
        if self.seed is not None:
            check_seed(self.seed)
        if self.inherit is not None:
            check_choice("inherit", self.inherit, INHERIT_CHOICES)


def plan_run(folder: PhaseFolder, options: StartOptions) -> RunDescription:
    """Nothing is written, so a refusal leaves the data folder as it was."""
    parent = _find_parent(folder, options.inherit or "best")
    ancestry = parent or {}
    recipe = options.recipe or ancestry.get("recipe") or options.fallback_recipe
    overrides = {**settings.SNAKE_OVERRIDES, **options.flags}
    if ancestry.get("network"):
        overrides["snake.network"] = _inherited_network(ancestry, recipe, overrides)
    return RunDescription(
        run_id=uuid.uuid4().hex,
        recipe=recipe,
        seed=ancestry.get("seed", DEFAULT_SEED) if options.seed is None else options.seed,
        settings=resolve(recipe, overrides),
        created_at_ms=now_ms(),
        flags=dict(options.flags),
        parent=parent,
    )


def _find_parent(folder: PhaseFolder, inherit: str) -> Document | None:
    """PPO starts from its own stage's best BC; BC from the previous stage's PPO, if there is one."""
    if folder.phase == "ppo":
        return _describe(PhaseFolder(folder.size, "bc"), "best")
    previous = previous_size(folder.size)
    return None if previous is None or inherit == "none" else _describe(PhaseFolder(previous, "ppo"), inherit)


def _describe(source: PhaseFolder, shelf: str) -> Document:
    checkpoint = Checkpoint.objects.find(source.size, source.phase, shelf)
    checkpoint.file()
    where = {"stage_id": source.size, "phase": source.phase, "type": shelf, "id": checkpoint.id}
    facts = {name: value for name, value in run_facts(source).items() if name != "device"}
    return where | {"path": checkpoint.path} | facts


def _inherited_network(parent: Document, recipe: str, overrides: Overrides) -> str:
    """Naming the parent's own recipe asks for nothing new, even if the parent overrode its network."""
    network: str = parent["network"]
    by_recipe = network if recipe == parent["recipe"] else RECIPES[recipe].snake.network
    asked = overrides.get("snake.network", by_recipe)
    if asked != network:
        source = PhaseFolder(parent["stage_id"], parent["phase"])
        raise BadParameter(
            "network_mismatch",
            f"This asks for the {asked} network, but starts from {source}, which has the {network} one"
            f' (recipe {parent["recipe"]}). Keep that, or start the stage\'s BC with "inherit none".',
        )
    return network
