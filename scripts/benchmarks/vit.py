"""The CNN → ViT as `standard` runs it, against plain fp32: `uv run scripts/benchmarks/vit.py`."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import torch
from torch import Tensor, nn
from torch.utils.flop_counter import FlopCounterMode

from scripts.benchmarks.commands import show
from training.policies.devices import micro_batch_for, trains_in_bf16
from training.policies.networks.base import Network
from training.policies.networks.vit import VIT, ConvolutionalVit
from training.scores import EVAL_ROLLOUTS
from training.settings.recipes import STANDARD

CPU, REPEATS, MATRIX_SIDE = torch.device("cpu"), 3, 1024
PLAIN_BATCH_CELLS = 25_600  # 256 samples on 10×10: the plain way is as large a batch as memory allows


class PlainVit(ConvolutionalVit):
    def __init__(self) -> None:
        super().__init__(STANDARD.vit)
        for layer in list(self.encoder)[:-1]:
            layer.__class__ = nn.TransformerEncoderLayer

    def _laid_out(self, planes: Tensor) -> Tensor:
        return planes


def plain_network() -> Network:
    network = Network(VIT)
    network.extractor = PlainVit()
    return network


def train(network: Network, observations: Tensor, at_once: int, bf16: bool = False) -> None:
    network.train()
    for part in observations.split(at_once):
        network(part, bf16).sum().backward()


@torch.inference_mode()
def play(network: Network, observations: Tensor, at_once: int) -> None:
    network.eval()
    for part in observations.split(at_once):
        network(part)


def seconds_in_turns(works: dict[str, Callable[[], object]]) -> dict[str, float]:
    def timed(work: Callable[[], object]) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    turns = [{name: timed(work) for name, work in works.items()} for _ in range(1 + REPEATS)]
    return {name: median(turn[name] for turn in turns[1:]) for name in works}


def ceiling(work: Callable[[], object]) -> Callable[[], object]:
    """As much arithmetic as `work` has, as large matrix products: what no fp32 code here can beat."""
    with FlopCounterMode(display=False) as counter:
        work()
    matrix, products = torch.randn(MATRIX_SIDE, MATRIX_SIDE), counter.get_total_flops() / (2 * MATRIX_SIDE**3)
    return lambda: [matrix @ matrix for _ in range(round(products))]


def compare(size: int) -> None:
    observations = torch.rand(PLAIN_BATCH_CELLS // size**2, *VIT.view.shape(size))
    ours, plain, at_once = Network(VIT), plain_network(), micro_batch_for(VIT, size, CPU)
    training: dict[str, Callable[[], object]] = {
        "plain": partial(train, plain, observations, len(observations)),
        "ours": partial(train, ours, observations, at_once, trains_in_bf16("auto", VIT, CPU)),
    }
    training["fp32 ceiling"] = ceiling(training["plain"])
    evals: dict[str, Callable[[], object]] = {
        "plain": partial(play, plain, observations, 1),
        "ours": partial(play, ours, observations, min(at_once, EVAL_ROLLOUTS)),
    }
    for kind, works in (("training", training), ("eval", evals)):
        rates = {name: len(observations) / spent for name, spent in seconds_in_turns(works).items()}
        ratios = {name: round(rate / rates["plain"], 2) for name, rate in rates.items()}
        show({"size": size, "work": kind, "plain_samples_a_second": round(rates["plain"], 1)} | ratios)


def try_bf16() -> None:
    network, observations = Network(VIT), torch.rand(4, *VIT.view.shape(10))
    works = {name: partial(train, network, observations, 4, name == "bf16") for name in ("fp32", "bf16")}
    seconds = seconds_in_turns({**works})
    show({"work": "training in bf16, against fp32", "ratio": round(seconds["fp32"] / seconds["bf16"], 3)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10, 30])
    for size in parser.parse_args().sizes:
        compare(size)
    try_bf16()
