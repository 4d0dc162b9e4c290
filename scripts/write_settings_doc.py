#!/usr/bin/env python
"""Rewrites the tables of docs/settings.md from the dataclasses."""

from collections.abc import Iterable
from pathlib import Path

from training.settings.budgets import BUDGETS, Budget
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES
from training.settings.schema import Setting

PAGE = Path(__file__).resolve().parent.parent / "docs" / "settings.md"
MARKER = "<!-- The rest is written by scripts/write_settings_doc.py. -->\n"
FIRST = (
    *("snake.network", "snake.teacher", "snake.device", "bc.budget_rounds", "bc.lr", "ppo.budget_rounds"),
    *("ppo.lr", "ppo.gamma", "ppo.entropy_weight", "ppo.guided", "ppo.safety_weight", "ppo.target_coverage"),
)


def table(heading: str, columns: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = (f"| {' | '.join(cells)} |\n" for cells in (columns, ["---"] * len(columns), *rows))
    return f"\n## {heading}\n\n{''.join(lines)}"


def settings_table(heading: str, keys: Iterable[str]) -> str:
    rows = (setting_row(PHASE_SETTINGS.own[key]) for key in keys)
    return table(heading, ["Setting", "Default", "Meaning"], rows)


def setting_row(setting: Setting) -> list[str]:
    values = [
        str(PHASE_SETTINGS.flatten(recipe)[setting.key]).lower() or "none" for recipe in RECIPES.values()
    ]
    words = [f"`{word}`" for word in setting.words if word not in values]
    takes = f" Also {', '.join(words)}." if words and words != ["`auto`"] else ""
    return [
        f"`{setting.key}`",
        ", ".join(values) if len(set(values)) > 1 else values[0],
        setting.meaning + takes,
    ]


def budget_cell(budget: Budget) -> str:
    every = f" every {budget.score_every} rounds" if budget.score_every > 1 else ""
    return f"{budget.rounds}×{budget.passes_per_round}; {budget.ranking_games} games{every}"


def fresh_page() -> str:
    tables = [settings_table("The first to change", FIRST)]
    for section in dict.fromkeys(key.partition(".")[0] for key in PHASE_SETTINGS.own):
        keys = (key for key in PHASE_SETTINGS.own if key.startswith(f"{section}.") and key not in FIRST)
        tables.append(settings_table(f"`{section}`", keys))
    budgets = (
        [f"`{recipe}`", str(largest), *map(budget_cell, phases.values())]
        for recipe, boards in BUDGETS.items()
        for largest, phases in boards.items()
    )
    columns = ["Recipe", "Boards up to", "BC rounds × passes; ranking", "PPO rounds × cycles; ranking"]
    introduction = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
    return introduction + MARKER + "".join(tables) + table("Budgets", columns, budgets)


if __name__ == "__main__":
    PAGE.write_text(fresh_page(), encoding="utf-8")
