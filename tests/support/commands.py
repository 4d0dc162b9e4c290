"""The commands, through the same entry point as `manage.py`."""

import json
import sys
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple
from unittest import mock

from snakeproj.management.dispatch import run_command


class Result(NamedTuple):
    refusal: str | None  # what the process would print as it exits with 1
    out: str
    err: str

    @property
    def document(self):
        return json.loads(self.out)


def run(line, *more):
    out, err, refusal = StringIO(), StringIO(), None
    with mock.patch.object(sys, "argv", ["manage.py", *line.split(), *map(str, more)]):
        try:
            with redirect_stdout(out), redirect_stderr(err):
                run_command(sys.argv)
        except SystemExit as ending:
            refusal = ending.code
    return Result(refusal, out.getvalue(), err.getvalue())


def succeed(line, *more):
    result = run(line, *more)
    assert result.refusal is None, result
    return result


def findings(line, level):
    """What a `doctor` command says at one level."""
    return [one["message"] for one in run(f"{line} --json").document["findings"] if one["level"] == level]
