"""Whether this machine can train and serve."""

import os
import shutil
from collections.abc import Iterator
from importlib import import_module

from django.conf import settings
from django.contrib.staticfiles import finders

from snakeproj.doctor.findings import Finding
from snakeproj.launcher.broker import redis_program
from stages.errors import BadParameter
from stages.storage.paths import data_root
from training.runs.lifecycle import stop_flags
from training.runs.phase.description import library_versions
from training.settings.recipes import RECIPES, overridden

MODULES = ("torch", "stable_baselines3", "gymnasium", "numba", "onnx", "celery", "waitress")
COMFORTABLE_BYTES = 2 * 1024**3  # a phase of `standard` keeps about a gigabyte of checkpoints


def check_machine() -> Iterator[Finding]:
    broken = list(_broken_libraries())
    yield from broken
    if not broken:
        yield Finding("ok", ", ".join(f"{name} {version}" for name, version in library_versions().items()))
        yield from _devices()
    yield _broker()
    if finders.find("console/index.html") is None:
        yield Finding("problem", "The built console is missing: run `npm --prefix frontend run build`.")
    yield _data_folder()
    if settings.SNAKE_OVERRIDES:
        listed = ", ".join(f"{key}={value}" for key, value in settings.SNAKE_OVERRIDES.items())
        yield Finding("note", f"The environment overrides the recipes: {listed}.")


def _broken_libraries() -> Iterator[Finding]:
    for name in MODULES:
        try:
            import_module(name)
        except Exception as error:  # a broken binary wheel can fail in any way
            yield Finding("problem", f"{name} cannot be imported ({error}): install it again.")


def _devices() -> Iterator[Finding]:
    from training.policies import devices
    from training.policies.networks.base import architecture_of

    if reason := devices.why_no_cuda():
        yield Finding("note", f"This machine has NVIDIA's driver, but no GPU is used: {reason}.")
    for recipe in RECIPES:
        resolved = overridden(recipe, settings.SNAKE_OVERRIDES)
        try:
            architecture = architecture_of(resolved.snake.network, resolved.vit)
        except BadParameter as error:
            yield Finding("note", f"With these overrides, `{recipe}` cannot start: {error}")
            continue
        for name in devices.accelerators_for(resolved.snake.device, architecture):
            if fault := devices.fault_of(name, architecture, devices.TRIAL_SIZE):
                yield Finding("note", f"The {name} device fails a trial step of `{recipe}`: {fault}.")
        device = devices.choose_device(resolved.snake.device, architecture, devices.TRIAL_SIZE)
        yield Finding("ok", f"Training by `{recipe}` would use the device {device.type}.")


def _broker() -> Finding:
    if settings.SNAKE_REDIS_URL:
        if fault := stop_flags.redis_fault(settings.SNAKE_REDIS_URL):
            return Finding("problem", f"The Redis of REDIS_URL does not answer: {fault}")
        return Finding("ok", "The Redis of REDIS_URL answers.")
    if server := redis_program():
        return Finding("ok", f"`serve` would start a private {server}.")
    return Finding("note", "There is no redis-server on PATH, so `serve` would queue its tasks in files.")


def _data_folder() -> Finding:
    root = data_root()
    nearest = next(path for path in (root, *root.parents) if path.exists())
    if not os.access(nearest, os.W_OK):
        return Finding("problem", f"The data folder {root} cannot be written.")
    free = shutil.disk_usage(nearest).free
    message = f"The data folder is {root}, with {free / 1024**3:.1f} GB free."
    return Finding("ok" if free >= COMFORTABLE_BYTES else "note", message)
