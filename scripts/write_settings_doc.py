#!/usr/bin/env python
"""Rewrites the tables of docs/settings.md from the dataclasses."""

from collections.abc import Iterator
from pathlib import Path

from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES, STANDARD

PAGE = Path(__file__).resolve().parent.parent / "docs" / "settings.md"
MARKER = "<!-- The rest is written by scripts/write_settings_doc.py. -->\n"


def section_lines(section: str) -> Iterator[str]:
    yield from ("", f"## `{section}`", "", getattr(STANDARD, section).__doc__, "")
    columns = ["Setting", "Variable", *(f"`{recipe}`" for recipe in RECIPES), "Meaning", "Takes"]
    yield row(columns)
    yield row(["---"] * len(columns))
    for key, setting in PHASE_SETTINGS.catalogue.items():
        if key.startswith(f"{section}."):
            values = (str(setting.value_in(recipe)).lower() for recipe in RECIPES.values())
            yield row([f"`{key}`", f"`{setting.variable}`", *values, setting.meaning, setting.expected])


def row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def fresh_page() -> str:
    introduction = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    return (
        introduction + MARKER + "".join(f"{line}\n" for one in vars(STANDARD) for line in section_lines(one))
    )


if __name__ == "__main__":
    PAGE.write_text(fresh_page(), encoding="utf-8")
