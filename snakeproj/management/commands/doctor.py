from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from snakeproj.doctor.data_folder import check_records
from snakeproj.doctor.findings import Finding
from snakeproj.doctor.machine import check_machine
from snakeproj.management import base
from stages.errors import SnakeLabError
from training.runs.lifecycle import slot


class Command(base.Command):
    help = "Check the installation and every file in the data folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        meaning = "Rebuild what can be rebuilt, and set aside the files that cannot be read."
        parser.add_argument("--repair", action="store_true", help=meaning)

    def handle(self, *args: Any, **options: Any) -> None:
        findings = list(check_machine())
        if options["repair"]:
            findings += _repair()
        findings += check_records()
        problems = [finding for finding in findings if finding.level == "problem"]
        listed = [
            {"level": one.level, "message": one.message, "repairable": bool(one.repair)} for one in findings
        ]
        lines = [f"{one.level:9}{one.message}" for one in findings]
        verdict = [] if problems else ["No problem found."]
        self.report(options, {"ok": not problems, "findings": listed}, *lines, *verdict)
        if problems:
            mendable = sum(bool(problem.repair) for problem in problems)
            advice = f" `doctor --repair` mends {mendable}." if mendable and not options["repair"] else ""
            raise SnakeLabError("problems_found", f"Problems found: {len(problems)}.{advice}")


def _repair() -> Iterator[Finding]:
    with slot.kept_idle():
        for finding in check_records():
            if finding.repair:
                finding.repair()
                yield Finding("repaired", finding.message)
