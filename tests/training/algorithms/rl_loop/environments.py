"""Tiny Gymnasium environments, some of them unsuitable on purpose."""

import random
import threading

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.utils import EzPickle

from training.settings.rl_loop import unflatten

QUIT, ADVANCE, GAMBLE = range(3)
LITTLE_EFFORT = {"effort.eval_games": 8, "effort.held_out_games": 16, "effort.updates": 2}


def settings_with(changes=None):
    return unflatten(LITTLE_EFFORT | (changes or {}), "the test")


class Corridor(gymnasium.Env):
    """Three steps to the goal. Quitting loses at once; a gamble wins 30% of the time, or else loses."""

    def __init__(self):
        self.action_space, self.observation_space = Discrete(3), Discrete(4)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = 0
        return self.observe(), {}

    def observe(self):
        return self.cell

    def chance(self):
        return self.np_random.random()

    def step(self, action):
        lucky = self.chance() < 0.3
        self.cell = 3 if action == GAMBLE and lucky else self.cell + int(action == ADVANCE)
        return self.observe(), float(self.cell == 3), self.cell == 3 or action != ADVANCE, False, {}


class FlatCorridor(Corridor):
    def __init__(self):
        super().__init__()
        self.observation_space = Box(0, 1, (4,))

    def observe(self):
        return np.eye(4, dtype=np.float32)[self.cell]


class Pictures(Corridor):
    def __init__(self):
        super().__init__()
        self.observation_space = Box(0, 1, (8, 8))


class HoldsALock(Corridor):
    def __init__(self):
        super().__init__()
        self.lock = threading.Lock()


class RebuiltWhenCopied(Corridor, EzPickle):
    """As Box2D's and MuJoCo's environments are."""

    def __init__(self):
        Corridor.__init__(self)
        EzPickle.__init__(self)


class GlobalChance(Corridor):
    source = random.Random(0)

    def step(self, action):
        return self.cell, GlobalChance.source.random(), False, False, {}


class Slope(gymnasium.Env):
    """Action 2 climbs a cell, and the others slip. Every step costs 1, and the observation is tiny."""

    TOP = 16

    def __init__(self):
        self.action_space, self.observation_space = Discrete(3), Box(-np.inf, np.inf, (1,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.cell = max(self.cell + (1 if action == 2 else -1), 0)
        return np.array([self.cell / 1000], np.float32), -1.0, self.cell == self.TOP, False, {}


class SometimesNan(FlatCorridor):
    """Its second observation is NaN in the episode with this seed."""

    def __init__(self, faulty_seed):
        super().__init__()
        self.faulty_seed = faulty_seed

    def reset(self, *, seed=None, options=None):
        self.is_faulty = seed == self.faulty_seed
        return super().reset(seed=seed)

    def observe(self):
        return super().observe() * (np.nan if self.is_faulty and self.cell else 1)


class NanReward(Corridor):
    def step(self, action):
        return self.cell, np.nan, False, False, {}
