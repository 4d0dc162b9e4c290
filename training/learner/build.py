"""Builds BC and PPO from the settings. Read a function here to see a phase's whole method."""

from collections.abc import Sequence
from functools import partial
from pkgutil import resolve_name

from rollouts.game.boards import Boards
from training.algorithms.base import Setup
from training.algorithms.bc.algorithm import BehaviourCloning, Lessons
from training.algorithms.bc.dagger import Dagger
from training.algorithms.bc.demonstrations import Demonstrations
from training.algorithms.bc.sources import Source, TeacherGames
from training.algorithms.losses.base import Loss
from training.algorithms.losses.plugged import PluggedLoss
from training.algorithms.optimization import Schedule
from training.algorithms.ppo.actor_critic import ActorCritic
from training.algorithms.ppo.algorithm import Arena, Ppo
from training.algorithms.ppo.collector import Collector
from training.algorithms.ppo.games import TrainingGames
from training.algorithms.rewards import RouteShaping, reward_of
from training.algorithms.sampling.masks import ActionMask
from training.algorithms.sampling.starts import new_games, starts_from_teacher
from training.algorithms.sampling.strangers import Strangers
from training.policies.critic import route_hints
from training.registry import LOSSES
from training.settings.phase import NO_TEACHER, BcSettings, PpoSettings
from training.settings.plugged import plug_ins_of

FEWEST_STEPS_EACH = 8


def build_bc(setups: Sequence[Setup]) -> BehaviourCloning:
    own, bc = setups[-1], setups[-1].settings.bc
    return BehaviourCloning(
        own.policy, [_lessons(setup) for setup in setups], _schedule(bc), bc, own.random, own.bf16
    )


def _lessons(setup: Setup) -> Lessons:
    bc, teacher, random = setup.settings.bc, setup.teacher, setup.random
    rules, dagger = setup.rules(bc.train_rollout_max_steps), None
    source: Source = TeacherGames(teacher, rules, bc, random)
    if setup.demos:
        source = Demonstrations(setup.demos, setup.rules(bc.eval_max_steps), bc, random)
    if bc.student_samples:
        games = min(bc.student_games, bc.student_samples, setup.micro_batch)
        mask = ActionMask(teacher, bc.skip_forced_share, random)
        dagger = Dagger(games, teacher, mask, Strangers(random), bc, random)
    return Lessons(source, dagger, _losses(setup), rules, setup.micro_batch)


def build_ppo(setups: Sequence[Setup]) -> Ppo:
    own, ppo = setups[-1], setups[-1].settings.ppo
    policy = ActorCritic(
        own.network,
        shared=ppo.share_features_extractor,
        privileged=bool(ppo.privileged_critic),
        freeze_bn=ppo.freeze_bn,
        bf16=own.bf16,
    )
    return Ppo(policy, [_arena(setup, policy) for setup in setups], _schedule(ppo), ppo, own.random)


def _arena(setup: Setup, policy: ActorCritic) -> Arena:
    ppo, teacher, random = setup.settings.ppo, setup.teacher, setup.random
    rules = setup.rules(ppo.rollout_max_steps)
    count = min(ppo.environments, ppo.rollout_steps // FEWEST_STEPS_EACH)
    games = TrainingGames(
        Boards.blank(rules, max(count, 1)),  # until a round deals them, so that the first eval does not wait
        setup.view,
        random,
        mask=ActionMask(teacher, ppo.skip_forced_share, random) if ppo.masking else None,
        reward=reward_of(setup),
        shaping=RouteShaping(teacher) if ppo.shaping else None,
        hints=partial(route_hints, teacher) if ppo.privileged_critic else None,
    )
    # A separate value extractor doubles the work that a stop must wait for.
    is_halved = setup.settings.snake.micro_batch == "auto" and not policy.shared
    micro_batch = max(setup.micro_batch // (1 + is_halved), 1)
    collector = Collector(games, setup.network, policy, ppo.gamma, bool(ppo.discount_by_food), micro_batch)
    is_taught = setup.settings.snake.teacher != NO_TEACHER
    starts = partial(starts_from_teacher, teacher, random) if is_taught else partial(new_games, random)
    return Arena(
        collector, _losses(setup), starts, rules, setup.rules(ppo.value_warmup_max_steps), micro_batch
    )


def _losses(setup: Setup) -> list[Loss]:
    ours = (resolve_name(part.code)(setup) for part in LOSSES.values() if isinstance(part.code, str))
    theirs = (
        PluggedLoss(part, setup) for part in plug_ins_of(setup.settings, setup.phase) if part.kind == "loss"
    )
    return [*filter(None, ours), *theirs]


def _schedule(settings: BcSettings | PpoSettings) -> Schedule:
    rounds, passes = int(settings.budget_rounds), int(settings.episodes_per_train)
    return Schedule(rounds, passes, settings.lr, settings.lr_hold_share, settings.final_lr_share)
