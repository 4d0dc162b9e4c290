import numpy as np
import pytest

from training.algorithms.rl_loop.ranking import HeldOut, compare


@pytest.mark.parametrize(("gained", "lost", "replaces"), [(0, 0, False), (6, 4, False), (20, 2, True)])
def test_a_result_replaces_the_best_only_by_a_clear_paired_win(gained, lost, replaces):
    best = np.array([1.0] * 60 + [0.0] * 40)
    challenger = np.array([0.0] * lost + [1.0] * (60 - lost + gained) + [0.0] * (40 - gained))
    assert compare(HeldOut(challenger, {}), HeldOut(best, {})).replaces == replaces


def games(wins, earned, cells):
    progress = {"return": np.full(100, float(earned)), "cells": np.full(100, float(cells))}
    return HeldOut(1.0 * (np.arange(100) < wins), progress)


@pytest.mark.parametrize(
    ("challenger", "best", "decided_by", "replaces"),
    [
        ((0, 200, 3), (0, 17, 9), "return", True),
        ((0, 17, 9), (0, 200, 3), "return", False),
        ((0, -200, 30), (0, -200, 4), "cells", True),
        ((0, -200, 4), (0, -200, 4), None, False),
        ((30, 5, 1), (0, 200, 9), "score", True),
        ((0, 200, 9), (1, 17, 3), "return", False),
        ((100, 1, 30), (100, 1, 4), None, False),
    ],
)
def test_the_return_and_then_the_cells_break_a_tie_but_never_outweigh_a_win(
    challenger, best, decided_by, replaces
):
    verdict = compare(games(*challenger), games(*best))
    assert (verdict.decided_by, verdict.replaces) == (decided_by, replaces)
