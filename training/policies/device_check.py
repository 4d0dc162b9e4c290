"""A program that prints the device on which `standard` would train, given a value of `snake.device`."""

import sys

from training.policies.devices import TRIAL_SIZE, choose_device
from training.policies.networks.base import architecture_of
from training.settings.recipes import STANDARD

if __name__ == "__main__":
    architecture = architecture_of(STANDARD.snake.network, STANDARD.vit)
    print(choose_device(sys.argv[1], architecture, TRIAL_SIZE).type)
