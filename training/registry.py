"""The networks, views, rewards, losses, teachers and algorithms, by name: ours and plug-ins alike.

Ours are named as `module:attribute`, so that listing them loads neither torch nor the compiler. A plug-in is
a function or a class, and its keyword parameters are its settings.
"""

import dataclasses
import inspect
import linecache
import logging
import pickle
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, get_origin

from stages.errors import BadParameter

if TYPE_CHECKING:
    from rollouts.game.teachers.base import Teacher

logger = logging.getLogger(__name__)

Kind = Literal["network", "view", "reward", "loss", "teacher", "algorithm", "skill"]
Code = Callable[..., Any] | str

NO_TEACHER, OWN_VIEW, PLAIN = "none", "default", "plain"
TAKEN_NAMES = {"teacher": (NO_TEACHER, "pretrained"), "view": (OWN_VIEW,)}
OUR_SECTIONS = ("snake", "vit", "bc", "ppo")
SCALARS = (bool, int, float, str)
SB3 = ("stable_baselines3", "sb3_contrib")
# What Stable-Baselines3 takes, but is the lab's to set or has no meaning for three moves.
NOT_SB3_SETTINGS = (
    "seed",
    "device",
    "verbose",
    "stats_window_size",
    "use_sde",
    "sde_sample_freq",
    "zero_policy",
)
SB3_ENVIRONMENTS = 16
LOSS_WEIGHTS = {"ppo": "weight", "bc": "bc_weight"}


class Declared(NamedTuple):
    """One of a plug-in's settings."""

    hint: Any
    default: Any
    about: Mapping[str, Any]  # what `setting` was told


class Origin(NamedTuple):
    file: str = ""
    line: int = 0
    source: str = ""  # the whole file, or the notebook's cell


@dataclass(frozen=True, eq=False)
class Part:
    kind: Kind
    label: str  # its name as its author spelled it
    code: Code
    given: Mapping[str, Any] = field(default_factory=dict)  # keywords for `code`, in place of its defaults
    origin: Origin = Origin()  # noqa: RUF009 (a tuple)
    view: str = "grid"  # a network's own
    skills: Sequence["Part"] = ()  # what an algorithm chooses between, if not the three moves

    @property
    def name(self) -> str:
        return self.label.lower()

    @property
    def built_in(self) -> bool:
        return isinstance(self.code, str)

    @property
    def file(self) -> str:
        return self.origin.file

    @property
    def line(self) -> int:
        return self.origin.line

    @property
    def source(self) -> str:
        return self.origin.source

    @property
    def is_sb3(self) -> bool:
        return any(base.__module__.startswith(SB3) for base in getattr(self.code, "__mro__", ()))

    @property
    def uses_teacher(self) -> bool:
        """A plug-in is handed the teacher only if it has a parameter of that name."""
        return "teacher" in self._parameters

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return {} if isinstance(self.code, str) else inspect.signature(self.code).parameters

    @cached_property
    def settings(self) -> dict[str, Declared]:
        """Its keywords whose defaults are truths, numbers, text or a `setting`, and those of its kind."""
        defaults = {name: parameter.default for name, parameter in self._parameters.items()}
        if dataclasses.is_dataclass(self.code):
            defaults |= {member.name: member for member in dataclasses.fields(self.code) if member.init}
        found = self._settings_of_its_kind()
        for name, own in (dict(self.given) | defaults).items():
            about = own.metadata if isinstance(own, dataclasses.Field) else {}
            default = self.given.get(name, own)
            if isinstance(default, dataclasses.Field):
                about = default.metadata
                default = default.default
            hint = self._parameters[name].annotation if name in self._parameters else None
            is_hidden = name.startswith("_") or (self.is_sb3 and name in NOT_SB3_SETTINGS)
            if isinstance(default, SCALARS) and not is_hidden and name not in found:
                found[name] = Declared(_type_of(hint, default), default, about)
        return found

    def _settings_of_its_kind(self) -> dict[str, Declared]:
        if self.is_sb3:
            about = {"meaning": "Games played at once.", "at_least": 1, "at_most": 4096}
            return {"environments": Declared(int, self.given.get("environments", SB3_ENVIRONMENTS), about)}
        if self.kind != "loss" or self.built_in:
            return {}
        return {
            name: Declared(float, 0.0, {"meaning": f"This loss's weight in {phase.upper()}.", "at_least": 0})
            for phase, name in LOSS_WEIGHTS.items()
        }

    def keywords(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """What to call it with. `values` has settings by their keys, and may lack any."""
        own = {name: values.get(f"{self.name}.{name}", it.default) for name, it in self.settings.items()}
        return dict(self.given) | own

    def fault(self, what: str) -> BadParameter:
        place = f" ({Path(self.file).name}, line {self.line})" if self.file else ""
        return BadParameter("bad_plugin", f"The {self.kind} {self.label!r}{place} {what}.")


def _type_of(hint: Any, default: object) -> Any:
    """The annotation if it is a plain one, and else the default's type."""
    if hint in SCALARS or get_origin(hint) is Literal:
        return hint
    named = {kind.__name__: kind for kind in SCALARS}  # annotations may be left as text
    return named.get(str(hint)) or next(kind for kind in SCALARS if isinstance(default, kind))


NETWORKS: dict[str, Part] = {}
VIEWS: dict[str, Part] = {}
REWARDS: dict[str, Part] = {}
LOSSES: dict[str, Part] = {}  # added to an algorithm's own in this order
TEACHERS: dict[str, Part] = {}
ALGORITHMS: dict[str, Part] = {}
TABLES: dict[Kind, dict[str, Part]] = {
    "network": NETWORKS,
    "view": VIEWS,
    "reward": REWARDS,
    "loss": LOSSES,
    "teacher": TEACHERS,
    "algorithm": ALGORITHMS,
}
# Each is a function from `Boards` to a `Decision`.
BOTS = {"random": "rollouts.game.bots:random_moves", "greedy": "rollouts.game.bots:greedy_moves"}


def register_network(name: str, build: Code, view: str = "grid", **defaults: Any) -> None:
    """`build()` makes a new module, from a batch of observations to a batch of feature vectors."""
    _register(Part("network", str(name), build, defaults, _origin(build), view=str(view).lower()))


def register_view(name: str, observe: Code, **defaults: Any) -> None:
    """`observe(games)` gives an array with a row for each game."""
    _register(Part("view", str(name), observe, defaults, _origin(observe)))


def register_reward(name: str, reward: Code, **defaults: Any) -> None:
    """`reward(step)` gives a number for each game's move."""
    _register(Part("reward", str(name), reward, defaults, _origin(reward)))


def register_loss(name: str, loss: Code, **defaults: Any) -> None:
    """`loss(batch)` gives a scalar tensor, which counts once `NAME.weight` or `NAME.bc_weight` is set."""
    _register(Part("loss", str(name), loss, defaults, _origin(loss)))


def register_teacher(name: str, best_moves: Code, **defaults: Any) -> None:
    """`best_moves(games)` gives 0 (left), 1 (straight) or 2 (right) for each game."""
    _register(Part("teacher", str(name), best_moves, defaults, _origin(best_moves)))


def register_algorithm(
    name: str, algorithm: Code, skills: Sequence[Callable[..., Any]] = (), **defaults: Any
) -> None:
    """`algorithm` is a Stable-Baselines3 class, or a class that takes the `lab` and has `update()`."""
    own = [
        Part("skill", getattr(skill, "__name__", "unnamed"), skill, origin=_origin(skill)) for skill in skills
    ]
    _register(Part("algorithm", str(name), algorithm, defaults, _origin(algorithm), skills=own))


def _register(part: Part) -> None:
    """A plug-in replaces an earlier one of its name, as when a notebook's cell is run again."""
    earlier = TABLES[part.kind].get(part.name)
    is_taken = (earlier and earlier.built_in) or part.name in TAKEN_NAMES.get(part.kind, ())
    if is_taken or not re.fullmatch(r"[a-z0-9_][a-z0-9_.-]{0,63}", part.name):
        raise part.fault("needs a name of its own, of letters and digits")
    if not part.built_in:
        _check_call(part)
        _check_settings(part)
    TABLES[part.kind][part.name] = part


def _check_call(part: Part) -> None:
    code: Any = part.code
    if not callable(code) or (
        part.kind == "network" and hasattr(code, "forward") and not inspect.isclass(code)
    ):
        raise part.fault(
            "needs a function: write `lambda: …`" if part.kind == "network" else "is no function"
        )
    if part.kind == "algorithm" and not part.is_sb3 and not callable(getattr(code, "update", None)):
        raise part.fault("must be a class with an `update` method, or one of Stable-Baselines3's")
    if part.skills and (len(part.skills) < 2 or not all(callable(skill.code) for skill in part.skills)):
        raise part.fault("needs two or more functions as its skills")
    if part.uses_teacher and part.kind not in ("reward", "loss", "algorithm"):
        raise part.fault("cannot be handed a teacher")
    arguments = [None] * (2 if part.is_sb3 else part.kind != "network")
    keywords = {name: None for name in part.given if not (part.is_sb3 and name == "environments")}
    try:
        inspect.signature(code).bind(
            *arguments, **keywords | ({"teacher": None} if part.uses_teacher else {})
        )
    except (TypeError, ValueError) as error:
        raise part.fault(f"cannot be called as the manual shows: {error}") from None


def _check_settings(part: Part) -> None:
    if part.settings and part.name.partition(".")[0] in OUR_SECTIONS:
        raise part.fault("has settings, and so needs a name that none of our sections has")
    if part.kind == "loss" and {*part.given, *part._parameters} & {*LOSS_WEIGHTS.values()}:
        raise part.fault("may not have a weight of its own: a run sets that")
    for name in NOT_SB3_SETTINGS if part.is_sb3 else ():
        if name in part.given:
            raise part.fault(f"must leave `{name}` to the lab")
    for other in plug_ins():
        shared = other.settings.keys() & part.settings.keys()
        if other.name == part.name and other.kind != part.kind and shared:
            raise part.fault(f"would share the setting {part.name}.{min(shared)} with the {other.kind}")


def _origin(code: Code) -> Origin:
    """Where it is written; or for a library's class, where it is registered."""
    if isinstance(code, str):
        return Origin()
    members = vars(code).values() if inspect.isclass(code) else [code]
    # A decorator's wrapper, such as `torch.no_grad`'s, is written in its library.
    bodies = (member.__code__ for member in map(inspect.unwrap, members) if inspect.isfunction(member))
    # A dataclass's own methods have no file.
    places = [
        (body.co_filename, body.co_firstlineno) for body in bodies if linecache.getlines(body.co_filename)
    ]
    if not places or code.__module__.startswith((*SB3, "torch.")):
        caller = next(frame for frame in inspect.stack(context=0) if frame.filename != __file__)
        places = [(caller.filename, caller.lineno)]
    file, line = places[0]
    linecache.checkcache(file)
    return Origin(file, line, "".join(linecache.getlines(file)))


def plug_ins() -> Iterator[Part]:
    return (part for table in TABLES.values() for part in table.values() if not part.built_in)


def pickled() -> bytes:
    """The plug-ins, for another process: a script's or a notebook's are in no module that it could import."""
    import cloudpickle

    each = []
    for part in plug_ins():
        try:
            each.append(cloudpickle.dumps(dataclasses.replace(part)))  # without what it has cached
        except Exception as error:  # it may well be one that is not needed there
            logger.warning("%s", part.fault(f"cannot be sent to another process: {error}"))
    return pickle.dumps(each)


def unpickle(parts: bytes) -> None:
    for part in map(pickle.loads, pickle.loads(parts)):
        TABLES[part.kind][part.name] = part


def is_built_in(network: str) -> bool:
    return network in NETWORKS and NETWORKS[network].built_in


def teacher_for(name: str, size: int, values: Mapping[str, Any] | None = None) -> "Teacher":
    """`values` has the settings of a plug-in."""
    if name in TEACHERS and TEACHERS[name].built_in:
        return _planner(str(TEACHERS[name].code), size)
    return resolve_name("training.policies.outside.parts:PluggedTeacher")(name, values or {})


@cache
def _planner(code: str, size: int) -> "Teacher":
    return resolve_name(code)(size)


# Functions from the `vit` settings to an `Architecture`. `plain` is made to fit its view.
register_network("vit", "training.policies.networks.vit:vit_of")
register_network("compact", "training.policies.networks.compact:compact_of", view="ahead")
register_network("compact2", "training.policies.networks.compact:compact2_of", view="ahead2")
register_network(PLAIN, "training.policies.networks.plain:plain_extractor")
# `View`s.
register_view("grid", "rollouts.game.views.grid:GRID")
register_view("ahead", "rollouts.game.views.ahead:AHEAD")
register_view("ahead2", "rollouts.game.views.ahead:AHEAD2")
# A function of a `Step`.
register_reward("game", "training.algorithms.rewards:game_reward")
# Functions from a `Setup` to a `Loss`, or to None where it is off.
register_loss("imitation", "training.algorithms.losses.imitation:build")
register_loss("safety", "training.algorithms.losses.safety:build")
register_loss("hard_positions", "training.algorithms.losses.hard_positions:build")
register_loss("handovers", "training.algorithms.losses.handovers:build")
register_loss("lookahead", "training.algorithms.losses.lookahead:build")
# `Teacher`s, made for a board's size.
register_teacher("streets", "rollouts.game.teachers.open_streets:StreetsTeacher")
register_teacher("tree", "rollouts.game.teachers.tree:TreeTeacher")
register_teacher("cycle", "rollouts.game.teachers.cycle:CycleTeacher")
# A function from a `Setup` for each board to an `Algorithm`. BC is the first phase, and has no rival.
register_algorithm("PPO", "training.learner.build:build_ppo")
