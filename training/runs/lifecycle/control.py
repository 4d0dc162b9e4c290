"""A run seen from outside: queueing it, asking how it stands, stopping it, and repairing it after a crash."""

import secrets
from contextlib import suppress
from typing import Any

from stages.errors import SnakeLabError, StateConflict, WriteFailed
from stages.storage.locks import is_held, state_lock
from stages.terms import now_ms
from training.runs.lifecycle import slot, stop_flags
from training.runs.lifecycle.run import AnyRun, Dispatch, Launch, Result, Run
from training.runs.lifecycle.runtime import Error, Runtime

CLAIM_SECONDS = 30


def claim(run: Run[Any, Result], known: Runtime | None = None, *, is_new: bool = False) -> Launch[Result]:
    """Mark the run as queued, for whoever is handed the launch. `known` is what to show until it runs."""
    launch, now = Launch(run, secrets.token_hex(16), is_new), now_ms()
    with slot.kept_idle() if run.needs_slot else state_lock():
        try:
            if run.needs_slot:
                slot.claim(launch.token, now + CLAIM_SECONDS * 1000)
            run.write_runtime(
                (known or Runtime()).replace(status="queued", token=launch.token, queued_at_ms=now)
            )
            run.mark_running()
        except WriteFailed:
            slot.withdraw(launch.token)
            raise
    return launch


def hand_over(launch: Launch[Any], dispatch: Dispatch) -> None:
    """A launch that cannot be dispatched is taken back, and a new run leaves nothing behind."""
    try:
        dispatch(launch)
    except Exception as error:
        known = error if isinstance(error, SnakeLabError) else SnakeLabError("broker_unavailable", str(error))
        with state_lock():
            if is_waiting(launch):
                end(launch.run, launch.run.read_runtime(), Error.of(known))
                if launch.is_new:
                    launch.run.discard()
        raise


def is_waiting(launch: Launch[Any]) -> bool:
    """False once it has been taken up, stopped, or overtaken by another claim."""
    run, runtime = launch.run, launch.run.read_runtime()
    is_queued = (runtime.status, runtime.token) == ("queued", launch.token) and not is_held(run.lock_path)
    return is_queued and (not run.needs_slot or slot.is_claimed_by(launch.token))


def probe(run: AnyRun) -> Runtime:
    """How the run really stands, told from its lock and not from what its files say."""
    found = _look(run)
    if found.status == "crashed":
        # A run that starts or ends between two of our reads looks crashed. It cannot do so under the lock.
        with suppress(WriteFailed), state_lock():
            found = _look(run)
    return found


def _look(run: AnyRun) -> Runtime:
    is_working, runtime = is_held(run.lock_path), run.read_runtime()
    if is_working and (runtime.status == "stopping" or stop_flags.raised_as_file(runtime.token)):
        activity = "evaluating" if runtime.activity == "evaluating" else "stopping"
        return runtime.replace(status="stopping", activity=activity)
    if is_working:
        return runtime.replace(status="running", activity=runtime.activity or "starting")
    runtime = runtime.replace(activity=None, done=0, total=0)
    if not run.says_running(runtime):
        return runtime.replace(status="failed" if runtime.error else "stopped")
    if runtime.status == "queued" and now_ms() < run.waiting_since_ms(runtime) + CLAIM_SECONDS * 1000:
        return runtime
    error = runtime.error or Error.of(SnakeLabError(run.crash_reason, _crash_cause(runtime)))
    return runtime.replace(status="crashed", error=error, lost_episodes=run.unsaved_episodes())


def _crash_cause(runtime: Runtime) -> str:
    if runtime.status == "queued":
        return "No worker took up the run."
    process = f"Its process (pid {runtime.pid})" if runtime.pid else "Its process"
    return f"{process} ended without pausing: it was killed, ran out of memory, or the machine went down."


def stop(run: AnyRun, *, at_once: bool = False) -> None:
    """Ask the run to save and end; `at_once`, without its last eval. One that nobody runs ends here."""
    with state_lock():
        found = probe(run)
        if found.status == "queued":
            end(run, found, Error.of(run.when_cancelled) if run.when_cancelled else None)
        elif found.is_live:
            if at_once:
                stop_flags.raise_flag(stop_flags.at_once(found.token))
            stop_flags.raise_flag(found.token)
        else:
            repair(run)


def remove(run: Run[Any, Any]) -> None:
    """Delete a run that has a kept folder, unless it is running."""
    with state_lock():
        if probe(run).is_live:
            raise StateConflict("running", f"{run.folder} is running: stop it first.")
        run.folder.remove()
        run.forget_runtime()


def repair(run: AnyRun, *, queued_too: bool = False) -> bool:
    """End the run if it has crashed, and say whether it had. A new server ends queued ones too."""
    with state_lock():
        found = probe(run)
        if found.status != "crashed" and not (queued_too and found.status == "queued"):
            return False
        end(run, found, found.error or Error.of(run.when_abandoned))
        with suppress(SnakeLabError):  # it has ended, and a resume tidies again
            run.tidy()
        return True


def end(run: AnyRun, runtime: Runtime, error: Error | None) -> None:
    """Record how the run ended. Call this under the state lock, once no process is carrying it out."""
    ended = runtime.replace(status="failed" if error else "stopped", error=error, activity=None)
    with suppress(WriteFailed):
        if run.needs_slot:
            slot.release(runtime.token)
        stop_flags.clear(runtime.token)
        run.write_runtime(ended)
    run.mark_ended(ended)
