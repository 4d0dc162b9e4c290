"""Takes in a Gymnasium environment, or says why the loop cannot use it."""

import warnings
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from stages.errors import BadParameter, SnakeLabError
from training.algorithms.rl_loop.envs.base import Environment, Flags
from training.algorithms.rl_loop.envs.gym import Copy, Env, GymEnvironment, Uncopyable, time_limits_in
from training.algorithms.rl_loop.envs.success import Success, SuccessTest, choose_success
from training.algorithms.rl_loop.envs.tabular import TabularEnvironment, has_table
from training.policies.outside.user_code import describe
from training.settings.rl_loop import EnvironmentSettings

DEFAULT_TIME_LIMIT = 200
MAX_STATES, MAX_ACTIONS = 1 << 20, 256
PROBES, PROBE_STEPS = 6, 12


def open_environment(
    source: str | Env, settings: EnvironmentSettings, test: SuccessTest | None = None
) -> Environment:
    """`source` is an id or an environment. A `test` of one's own takes the place of the configured one."""
    if not isinstance(source, str | gymnasium.Env):
        raise _unsuitable(f"a {type(source).__name__}", "it is neither an id nor a `gymnasium.Env`")
    name = source if isinstance(source, str) else getattr(source.spec, "id", type(source.unwrapped).__name__)
    try:
        env, own_limit = _without_clock(
            _make(source, settings.options) if isinstance(source, str) else source
        )
        _check_spaces(name, env)
        limit = own_limit or DEFAULT_TIME_LIMIT if settings.max_steps == "auto" else settings.max_steps
        permitted = _permitted(env.action_space, settings.forbidden_actions)
        success = Success("custom", test) if test else choose_success(settings.success, env)
        environment = GymEnvironment(name, env, limit, success, permitted)
        environment.use_mask = settings.use_mask
        _check_copies(environment)
        if environment.states is None:
            environment.measure_scale()
    except SnakeLabError:
        raise
    except (Exception, SystemExit) as error:  # an environment is anybody's code
        raise _unsuitable(name, f"it fails with {describe(error)}") from error
    return TabularEnvironment(environment) if has_table(env) else environment


def _make(env_id: str, options: dict[str, Any]) -> Env:
    with warnings.catch_warnings(action="ignore"):  # such as the note that "Taxi" means its newest version
        return gymnasium.make(env_id, **options)


def _without_clock(env: Env) -> tuple[Env, int | None]:
    """The loop keeps the time itself, so that a continuation has as long as an episode has."""
    limit = min((clock._max_episode_steps for clock in time_limits_in(env)), default=None)
    while isinstance(env, TimeLimit | OrderEnforcing | PassiveEnvChecker):
        env = env.env
    return env, limit


def _check_spaces(name: str, env: Env) -> None:
    actions, seen = env.action_space, env.observation_space
    if not isinstance(actions, spaces.Discrete):
        raise _unsuitable(name, f"its actions are not discrete, but a {type(actions).__name__}")
    if not 2 <= actions.n <= MAX_ACTIONS:
        raise _unsuitable(name, f"it has {actions.n} actions, and the loop tries from 2 to {MAX_ACTIONS}")
    if isinstance(seen, spaces.Discrete) and seen.n > MAX_STATES:
        raise _unsuitable(name, f"it has {seen.n} states, and a policy can hold {MAX_STATES}")
    if not seen.is_np_flattenable or len(seen.shape or ()) > 1:
        shown = f"of the shape {seen.shape}" if seen.shape else f"a {type(seen).__name__}"
        raise _unsuitable(name, f"its observations are neither discrete nor flat, but {shown}")


def _permitted(space: Any, forbidden: tuple[int, ...]) -> Flags:
    actions = np.arange(space.start, space.start + space.n)
    permitted = ~np.isin(actions, forbidden)
    if not set(forbidden) < set(actions.tolist()):
        expected = f"some, but not all, of the actions from {actions[0]} to {actions[-1]}"
        raise BadParameter("bad_setting", f"environment.forbidden_actions must be {expected}.")
    return permitted


def _check_copies(environment: GymEnvironment) -> None:
    """A copy made in mid-episode must go on exactly as its original does, and leave that alone."""
    random = np.random.default_rng(0)
    for seed in range(PROBES):
        try:
            original, twin = environment.start(np.array([seed, seed])).members
            twins = [original, twin]
            environment.duplicate(original)
        except Uncopyable as error:
            raise _unsuitable(environment.name, f"its state cannot be copied ({error})") from error
        for action in random.choice(np.flatnonzero(environment.permitted), PROBE_STEPS).tolist():
            twins = [environment.duplicate(original), *twins[-2:]]
            if not _step_alike(environment, twins, action):
                break


def _step_alike(environment: GymEnvironment, twins: list[Copy], action: int) -> bool:
    """Step them all, and return whether the episode goes on."""
    uncopyable = "its state cannot be copied: a copy does not go on as the original does"
    try:
        endings = [environment.advance(twin, action) for twin in twins]
    except SnakeLabError:
        raise
    except Exception as error:
        environment.advance(twins[-1], action)  # a failure of this one too is not the fault of copying
        raise _unsuitable(environment.name, uncopyable) from error
    seen = environment.observe(twins)
    if (seen != seen[0]).any() or len({ending[1:4] for ending in endings}) > 1:
        raise _unsuitable(environment.name, f"{uncopyable}, or its chance does not come from `np_random`")
    return not (endings[0].terminated or endings[0].truncated)


def _unsuitable(name: str, cause: str) -> BadParameter:
    full_stop = "" if cause.endswith("?") else "."
    return BadParameter("unsuitable_environment", f"The RL Loop cannot use {name}: {cause}{full_stop}")
