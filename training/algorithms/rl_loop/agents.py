"""What is evolved: a network together with its environment, and how the two make a player and a file."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from rollouts.game.boards import Boards
from rollouts.game.terms import ACTIONS
from stages.errors import BadParameter
from training.algorithms.rl_loop.envs.base import Environment, Floats, Positions
from training.algorithms.rl_loop.envs.cells import Scale
from training.algorithms.rl_loop.envs.gym import GymEnvironment
from training.algorithms.rl_loop.envs.snake import SnakeEnvironment, SnakePositions
from training.policies.checkpoints import copy_to_cpu, describe
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network
from training.policies.policy import Policy

# The probability of each action, (positions, actions). The player's own move is the likeliest.
Player = Callable[[Positions], Floats]

GYM_FORMAT, GYM_FORMAT_VERSION = "snakelab-gym-policy", 1
HIDDEN = 64
# A move by the CNN → ViT costs hundreds of the compact network's, so it gets the least that still works.
HEAVY_NETWORK_BYTES = 2**20
HEAVY_NETWORK_EFFORT: dict[str, Any] = {
    "reflections": 0.1,
    "anchor_batch": 32,
    "eval_games": 8,
    "held_out_games": 24,
}
TABULATED_STATES = 4096  # up to this many, a player works out every state's answer once


class Agent(ABC):
    environment: Environment
    network: nn.Module  # observations → logits, as it was at the start
    micro_batch = 1 << 16
    learned_seeds: frozenset[int] = frozenset()  # as a `Policy`'s

    @abstractmethod
    def player(self, network: nn.Module) -> Player:
        """A player that holds until `network` next changes."""

    @abstractmethod
    def describe(self, network: nn.Module) -> dict[str, Any]:
        """The contents of the policy's file."""

    @abstractmethod
    def policy(self, network: nn.Module) -> Any:
        """The policy as a user calls it."""

    def greedy_actions(self, network: nn.Module) -> list[int] | None:
        return None


def snake_player(policy: Policy) -> Player:
    def decide(boards: Boards) -> Floats:
        moves, shares = policy.decide(boards)
        return np.eye(len(ACTIONS))[moves] if shares is None else shares

    def probabilities(positions: Positions) -> Floats:
        assert isinstance(positions, SnakePositions)
        distinct = positions.distinct()
        if distinct.all():
            return decide(positions.boards)
        return decide(positions.boards.take(np.flatnonzero(distinct)))[distinct.cumsum() - 1]

    return probabilities


class SnakeAgent(Agent):
    def __init__(self, path: Path) -> None:
        start = NetworkPolicy.read(path)
        if start.network.architecture.skills:
            message = "This policy chooses between skills, and the RL Loop trains moves."
            raise BadParameter("bad_policy", message)
        self._size, self._rewards, self.network = start.size, start.rewards, start.network
        self.learned_seeds = start.learned_seeds
        architecture = start.network.architecture
        self.micro_batch = start.games_at_once(self._size)
        self.environment = SnakeEnvironment(start.whole_game_rules(self._size), architecture.view)
        if architecture.activation_bytes(self._size) > HEAVY_NETWORK_BYTES:
            self.environment.effort = self.environment.effort._replace(**HEAVY_NETWORK_EFFORT)

    def policy(self, network: nn.Module) -> NetworkPolicy:
        assert isinstance(network, Network)
        policy = NetworkPolicy(network, self._size, self._rewards)
        policy.learned_seeds = self.learned_seeds
        return policy

    def player(self, network: nn.Module) -> Player:
        return snake_player(self.policy(network))

    def describe(self, network: nn.Module) -> dict[str, Any]:
        assert isinstance(network, Network)
        return describe(network, self._size, self._rewards, self.learned_seeds) | {"phase": "evolve"}


class GymPolicy:
    def __init__(self, network: nn.Module, environment: GymEnvironment) -> None:
        self.network, self._environment = network, environment

    def act(self, observations: list[Any]) -> list[int]:
        """The bare argmax for each observation."""
        return self.choose(self._encode(observations)) if len(observations) else []

    def choose(self, encoded: np.ndarray) -> list[int]:
        moves = _probabilities(self.network, encoded).argmax(axis=1)
        return (moves + self._environment.first_action).tolist()

    def _encode(self, observations: list[Any]) -> np.ndarray:
        environment, space = self._environment, self._environment.env.observation_space
        with suppress(TypeError, ValueError, LookupError, OverflowError):
            encoded = environment.encode(observations)
            if environment.states is None or all(observation in space for observation in observations):
                return encoded
        message = f"`act` takes a list of observations of {environment.name}: {space}."
        raise BadParameter("bad_parameter", message)


class GymAgent(Agent):
    def __init__(self, environment: Environment, seed: int) -> None:
        assert isinstance(environment.referee, GymEnvironment)
        self.environment, self._real = environment, environment.referee
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            self.network = _untrained(self._real)

    def policy(self, network: nn.Module) -> GymPolicy:
        return GymPolicy(network, self._real)

    def player(self, network: nn.Module) -> Player:
        states = self._real.states
        if states is None or states > TABULATED_STATES:
            return lambda positions: _probabilities(network, positions.observe())
        table = _probabilities(network, np.arange(states))
        return lambda positions: table.take(positions.observe(), axis=0)

    def describe(self, network: nn.Module) -> dict[str, Any]:
        header = {"format": GYM_FORMAT, "format_version": GYM_FORMAT_VERSION, "env": self.environment.name}
        weights = dict(network.state_dict())
        if isinstance(first := next(network.children()), ScaledLinear):
            del weights["0.centre"], weights["0.radius"]
            weights["0.weight"], weights["0.bias"] = first.folded()
        return header | {"weights": copy_to_cpu(weights)}

    def greedy_actions(self, network: nn.Module) -> list[int] | None:
        if self._real.states is None:
            return None
        return self.policy(network).choose(np.arange(self._real.states))


class ScaledLinear(nn.Linear):
    """Normalizes its input. A feature with a tiny range would otherwise take very long to learn from."""

    centre: Tensor
    radius: Tensor

    def __init__(self, scale: Scale, outputs: int) -> None:
        super().__init__(len(scale.centre), outputs)
        for name, values in scale._asdict().items():
            self.register_buffer(name, torch.tensor(values, dtype=torch.float32))

    def forward(self, observations: Tensor) -> Tensor:
        return super().forward((observations - self.centre) / self.radius)

    @torch.no_grad()
    def folded(self) -> tuple[Tensor, Tensor]:
        """The weight and bias of a plain layer that does the same."""
        weight = self.weight / self.radius
        return weight, self.bias - weight @ self.centre


def _untrained(environment: GymEnvironment) -> nn.Module:
    head = nn.Linear(HIDDEN, len(environment.action_names), bias=False)
    if environment.states is None:
        # With scaled inputs, the argmax of a random head would be a strong habit, good or bad by luck.
        nn.init.normal_(head.weight, std=0.0)
        first = ScaledLinear(environment.scale, HIDDEN)
        return nn.Sequential(first, nn.Tanh(), nn.Linear(HIDDEN, HIDDEN), nn.Tanh(), head)
    # Each state starts undecided, and what one learns does not leak into those not yet visited.
    states = nn.Embedding(environment.states, HIDDEN)
    nn.init.normal_(states.weight, std=0.001)
    nn.init.normal_(head.weight, std=0.5)
    return nn.Sequential(states, head)


@torch.inference_mode()
def _probabilities(network: nn.Module, observations: np.ndarray) -> Floats:
    return network(torch.from_numpy(observations)).softmax(dim=1).numpy()
