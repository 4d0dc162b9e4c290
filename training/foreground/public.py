"""`training.train` and `training.experiment`: they take Python's values, and leave the process as it was."""

import logging
import os
import random
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import islice
from math import inf
from numbers import Integral, Real
from typing import Any

import numpy as np
import orjson

from rollouts.game.terms import check_size
from stages.errors import BadParameter
from stages.storage.records import JsonObject, encode
from stages.terms import PHASES, check_choice, check_seed
from training import environment
from training.foreground.bars import Bars, showing_progress
from training.foreground.experiment import LOGGER, carry_out
from training.foreground.signals import steered_by_signals
from training.foreground.train import Order, train
from training.runs.experiments import request
from training.runs.experiments.report import report
from training.settings.phase import PHASE_SETTINGS
from training.settings.schema import Overrides

INTERRUPT = (signal.SIGINT,)  # SIGTERM stays the program's, which would otherwise go on after it
RESUMES = "It is paused and saved. The same call resumes it."


def train_with(given: Mapping[str, Any]) -> JsonObject:
    """`given` has the arguments of `training.train`."""
    environment.adopt(environment.read())
    order = Order(
        sizes=_sizes(given["stage"]),
        settings=_settings(given["settings"]),
        phase=None if given["phase"] is None else check_choice("phase", given["phase"], PHASES),
        recipe=given["recipe"],
        seed=None if given["seed"] is None else check_seed(given["seed"]),
        inherit=given["inherit"],
        rounds=_number("rounds", given["rounds"], int, *request.LIMITS["rounds"]),
        minutes=_number("minutes", given["minutes"], float, 0, inf),
        start_over=given["start_over"],
        from_run=given["from_run"] and os.fspath(given["from_run"]),
        parent=given["parent"] and os.fspath(given["parent"]),
    )
    with _as_a_guest("training") as shown, steered_by_signals(patient=True, signals=INTERRUPT) as host:
        outcome = train(order, host, shown)
        for line in [*outcome.lines, *[RESUMES] * host.pause.is_set()]:
            shown.say(line)
    return _plain(outcome.document)


def experiment_with(given: Mapping[str, Any]) -> JsonObject:
    """`given` has the arguments of `training.experiment`."""
    environment.adopt(environment.read())
    vary, over = (_pairs(name, given[name]) for name in ("vary", "over"))
    asked = request.Request(
        name=str(given["name"]),
        note=given["note"],
        sizes=_sizes(given["stage"]),
        phase=None if given["phase"] is None else check_choice("phase", given["phase"], PHASES),
        recipe=given["recipe"],
        inherit=given["inherit"],
        settings=_settings(given["settings"]),
        seeds=_seeds(given["seeds"]),
        vary=request.parse_vary(((key, _listed(values)) for key, values in vary), "vary"),
        over=request.parse_over(((key, _space(key, space)) for key, space in over), "over"),
        trusted=True,
        **{name: _number(name, given[name], int, *limits) for name, limits in request.LIMITS.items()},
    )
    with _as_a_guest(LOGGER) as shown:
        run = carry_out(asked, steered_by_signals(patient=False, signals=INTERRUPT), shown)
        summary, found = run.summary(), report(run.folder)
        for line in found.help_in_words():
            shown.say(line)
        for variant in found.variants:
            for warning in variant.warnings():
                shown.say(f"Note: {warning}")
        shown.say(RESUMES if summary.status == "paused" else found.verdict.text)
    return _plain(vars(summary) | vars(found))


@contextmanager
def _as_a_guest(only_from: str) -> Iterator[Bars]:
    """A command may leave its process as it likes. This one is the user's, and goes on."""
    environment.shorten_idle_spinning()
    import torch

    logger = logging.getLogger("training")
    with ExitStack() as undo, torch.random.fork_rng(devices=[]), torch.enable_grad():
        undo.callback(torch.set_num_threads, torch.get_num_threads())
        undo.callback(random.setstate, random.getstate())
        undo.callback(np.random.set_state, np.random.get_state())
        undo.callback(logger.setLevel, logger.level)
        undo.callback(setattr, logger, "propagate", logger.propagate)
        logger.propagate = False  # or the program's own handlers would show each line again
        if "SNAKE_DEVICE" not in os.environ:
            undo.callback(os.environ.pop, "SNAKE_DEVICE", None)
        environment.share_device(environment.current().overrides)
        with showing_progress(only_from) as shown:
            yield shown


def _plain(document: JsonObject) -> JsonObject:
    return orjson.loads(encode(document))


def _number(name: str, given: Any, kind: type, least: float, most: float) -> Any:
    if given is None:
        return None
    is_of_kind = isinstance(given, Integral if kind is int else Real) and not isinstance(given, bool)
    if not (is_of_kind and least <= given <= most):
        span = f"at least {least}" if most == inf else f"from {least} to {most:,}"
        whole = "whole " * (kind is int)
        raise BadParameter("bad_parameter", f"{name} must be a {whole}number, {span}, not {given!r:.80}.")
    return kind(given)


def _listed(given: object) -> object:
    """Any collection as a list, cut just past the limit so that a huge range is refused at once."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return given
    return list(islice(given, request.MAX_TRIALS + 1))


def _sizes(stage: object) -> tuple[int, ...]:
    sizes = [] if stage is None else _listed(stage)
    return tuple(map(check_size, sizes if isinstance(sizes, list) else [sizes]))


def _seeds(given: object) -> list[int]:
    if given is None or isinstance(given, str):
        return [] if given is None else request.parse_seeds(given)
    seeds = _listed(given)
    if not (isinstance(seeds, list) and seeds):  # 3 could be a seed, or a count of them
        raise BadParameter("bad_seed", f"seeds is a list, such as [0, 1, 2] or range(3), not {given!r:.80}.")
    return list(map(check_seed, seeds))


def _pairs(name: str, given: object) -> list[tuple[str, object]]:
    if not isinstance(given, Mapping | None):
        raise BadParameter("bad_setting", f"{name} is a dict whose keys are settings, not {given!r:.80}.")
    return [(str(key), value) for key, value in (given or {}).items()]


def _settings(given: object) -> Overrides:
    return PHASE_SETTINGS.parse(_pairs("settings", given), "settings")


def _space(key: str, given: object) -> object:
    if isinstance(given, tuple):  # a pair could be a range, or two choices
        raise BadParameter("bad_setting", f'over: give {key} a range as "LOW..HIGH", or a list of choices.')
    return _listed(given)
