"""Works out what a phase would start with: its parent checkpoint, recipe, seed and settings."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path

from django.conf import settings

from stages.errors import BadParameter
from stages.models import Checkpoint
from stages.models.phase import run_facts
from stages.storage.files import Document
from stages.storage.headers import read_header
from stages.storage.layout import previous_size
from stages.storage.paths import PhaseFolder, relative
from stages.terms import INHERIT_CHOICES, now_ms
from training.runs.description import RunDescription
from training.runs.named_policies import NamedPolicy, find_policy
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import (
    DEFAULT_RECIPE,
    RECIPES,
    check_recipe,
    network_settings,
    resolve,
    vit_shape,
)
from training.settings.schema import Overrides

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
    inherit: str | None = None  # one of INHERIT_CHOICES, or a policy's name
    flags: Overrides = field(default_factory=dict)
    fallback_recipe: str = DEFAULT_RECIPE
    to_budget: bool = False
    named_parent: NamedPolicy | None = field(init=False, repr=False, compare=False)  # if `inherit` names one

    def __post_init__(self) -> None:
        if self.recipe is not None:
            check_recipe(self.recipe)
        if self.seed is not None:
            check_seed(self.seed)
        # Looked up once, so that a start's record of its parent and its copy of the weights agree.
        object.__setattr__(self, "named_parent", _named_parent(self.inherit))

    def for_later_stages(self) -> "StartOptions":
        """A named parent is the first stage's. Each one after it inherits from the one before."""
        return self if self.inherit in INHERIT_CHOICES else replace(self, inherit=None)


def _named_parent(inherit: str | None) -> NamedPolicy | None:
    if inherit is None or inherit in INHERIT_CHOICES:
        return None
    try:
        policy = find_policy(inherit)
        policy.weights()
    except BadParameter as error:
        choices = ", ".join(INHERIT_CHOICES)
        raise BadParameter("bad_inherit", f"inherit takes {choices} or a policy. {error}") from None
    return policy


def plan_run(folder: PhaseFolder, options: StartOptions) -> RunDescription:
    """Nothing is written, so a refusal leaves the data folder as it was."""
    parent = _find_parent(folder, options)
    ancestry = parent or {}
    recipe = options.recipe or ancestry.get("recipe") or options.fallback_recipe
    overrides = {**settings.SNAKE_OVERRIDES, **options.flags}
    if ancestry.get("network"):
        overrides |= _inherited_network(ancestry, recipe, overrides)
    resolved = resolve(recipe, overrides)
    if resolved.snake.network == "vit":
        resolved.vit.check()
    return RunDescription(
        run_id=uuid.uuid4().hex,
        recipe=recipe,
        seed=ancestry.get("seed", DEFAULT_SEED) if options.seed is None else options.seed,
        settings=resolved,
        created_at_ms=now_ms(),
        flags=dict(options.flags),
        parent=parent,
        to_budget=options.to_budget,
    )


def _find_parent(folder: PhaseFolder, options: StartOptions) -> Document | None:
    """PPO starts from its own stage's best BC; BC from a named policy, or the previous stage's PPO."""
    if folder.phase == "ppo":
        return _describe(PhaseFolder(folder.size, "bc"), "best")
    if policy := options.named_parent:
        return _describe_named(policy, folder)
    previous, inherit = previous_size(folder.size), options.inherit or "best"
    return None if previous is None or inherit == "none" else _describe(PhaseFolder(previous, "ppo"), inherit)


def _describe(source: PhaseFolder, shelf: str) -> Document:
    checkpoint = Checkpoint.objects.find(source.size, source.phase, shelf)
    where = {"stage_id": source.size, "phase": source.phase, "type": shelf, "id": checkpoint.id}
    facts = {name: value for name, value in run_facts(source).items() if name != "device"}
    return where | {"path": checkpoint.path} | facts | _shape_of(checkpoint.file())


def _describe_named(policy: NamedPolicy, heir: PhaseFolder) -> Document:
    """Weights that name no recipe of their own take the one that has their kind of network."""
    parent = {"type": policy.kind, "name": policy.name, "path": relative(heir.parent_weights), **policy.facts}
    parent |= _shape_of(policy.weights())
    if "checkpoint_id" in parent:
        parent["id"] = parent.pop("checkpoint_id")
    if parent.get("recipe") not in RECIPES:
        kind = parent["network"], vit_shape(parent.get("vit", {})).egocentric
        fitting = (name for name, one in RECIPES.items() if (one.snake.network, one.vit.egocentric) == kind)
        parent["recipe"] = next(fitting, DEFAULT_RECIPE)
    return parent


def _shape_of(weights: Path) -> Document:
    return {name: stated for name, stated in read_header(weights).items() if name == "vit"}


def _network_of(parent: Document) -> Overrides:
    return network_settings(parent["network"], vit_shape(parent.get("vit", {})))


def _inherited_network(parent: Document, recipe: str, overrides: Overrides) -> Overrides:
    """Naming the parent's own recipe asks for nothing new, even if the parent overrode its network."""
    own = _network_of(parent)
    asked = {**(own if recipe == parent["recipe"] else PHASE_SETTINGS.flatten(RECIPES[recipe])), **overrides}
    if differing := next((key for key in own if asked[key] != own[key]), None):
        source = parent.get("name") or PhaseFolder(parent["stage_id"], parent["phase"])
        wanted, has = f"{differing}={asked[differing]}", f"{differing}={own[differing]}"
        if differing == "snake.network":
            wanted, has = f"the {asked[differing]} network", f"the {own[differing]} one"
        raise BadParameter(
            "network_mismatch",
            f"This asks for {wanted}, but starts from {source}, which has {has}"
            f' (recipe {parent["recipe"]}). Keep that, or start the stage\'s BC with "inherit none".',
        )
    return own
