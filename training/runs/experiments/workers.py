"""Where an experiment's phases are trained: on a thread, or each in a process of its own."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from types import ModuleType

from training import registry
from training.policies.outside.plugins import load_plugins
from training.policies.outside.user_code import TextOnly


def new_worker(jobs: int) -> Executor:
    """A pool of one each, since a pool that loses one process ends all the others."""
    if jobs == 1:
        return ThreadPoolExecutor(1)
    import torch  # not at the top: the new process imports this file before it sets torch's variables

    inherited = (torch.get_num_threads(), registry.pickled())
    pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare_process, inherited)
    # Its process inherits the mask, so that a Ctrl-C while it starts prints no traceback.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        with _main_hidden():
            pool.submit(os.getpid)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return pool


@contextmanager
def _main_hidden() -> Iterator[None]:
    """A new process would run the user's script again, and with it this experiment."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _prepare_process(threads: int, plug_ins: bytes) -> None:
    # Fewer threads would change the weights. So each process keeps them all, and idle ones sleep at once.
    os.environ |= {"OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "0"}
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)  # the experiment stops its phases, by their flags
    threading.Thread(target=_end_with_the_experiment, daemon=True).start()
    sys.stdout = sys.stderr = TextOnly(sys.stderr)
    load_plugins()
    registry.unpickle(plug_ins)  # those of a script or a notebook


def _end_with_the_experiment() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
