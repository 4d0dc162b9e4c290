"""The entry point behind `manage.py` and `snakelab`. It imports little, so that it is ready for Ctrl-C."""

import os
import signal
import sys
import threading

INTERRUPTED, READER_GONE = 130, 141  # as a shell reports SIGINT and SIGPIPE


def main() -> None:
    if sys.platform == "win32":
        sys.exit("Error: Snake Lab runs on Linux and macOS. On Windows, install it inside WSL 2.")
    interrupted = _watch_for_ctrl_c()
    try:
        _reserve_stdout()
        from snakeproj.management.dispatch import run_command

        try:
            run_command(sys.argv)
        finally:
            sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit would flush it again
        sys.exit(READER_GONE)
    except BaseException as error:
        # A library that is interrupted as it is imported may raise anything.
        if interrupted.is_set() or isinstance(error, KeyboardInterrupt):
            sys.exit(INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        sys.stdout = sys.stderr  # for what prints as Python exits


def _watch_for_ctrl_c() -> threading.Event:
    interrupted = threading.Event()

    def interrupt(number: int, frame: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    def try_again(lost: "sys.UnraisableHookArgs") -> None:
        """Python prints and then drops an exception in a destructor or a callback from C."""
        if not interrupted.is_set():
            sys.__unraisablehook__(lost)
        elif lost.exc_type is KeyboardInterrupt:
            threading.Timer(0.02, os.kill, [os.getpid(), signal.SIGINT]).start()

    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = try_again
    return interrupted


def _reserve_stdout() -> None:
    """Only `sys.stdout` still leads there. What C code or a child process prints goes to standard error."""
    if sys.stdout and sys.stderr:
        sys.stdout = os.fdopen(os.dup(1), "w", 1, "utf-8", "backslashreplace")
        os.dup2(2, 1)
