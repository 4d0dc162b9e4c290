import subprocess
import sys

import numpy as np
import pytest

from rollouts.game.terms import DIRECTIONS
from rollouts.recording import read_rollout
from rollouts.replay import Replay
from stages.errors import BadParameter
from training import load_policy, pretrained
from training.evaluation.scoring import evaluate_policy, failed_openings, reporting_seeds
from training.policies.checkpoints import read_checkpoint
from training.settings.phase import PHASE_SETTINGS, Settings
from training.settings.recipes import parse_flags
from training.settings.resolving import resolve

SHIPPED = pretrained.catalogue()
BEST_PLANNER = {10: 1032, 20: 11165, 30: 48423}
each_shipped = pytest.mark.parametrize("shipped", SHIPPED, ids=lambda one: one.name)


def states_of(replay, steps):
    for t in steps.tolist():
        replay.skip_to(t)
        now = replay.position
        place = {"size": replay.size, "snake": now.snake, "food": replay.food}
        yield place | {"dir": DIRECTIONS[now.direction], "t": t, "steps_since_food": now.hunger}


def test_a_policy_ships_for_each_stage_in_under_ten_megabytes():
    ids = ["10", "20", "30", "any", "vision-10", "vision-20", "vision-30"]
    assert [one.name for one in SHIPPED] == [f"pretrained:{one}" for one in ids]
    assert sum(path.stat().st_size for path in pretrained.FOLDER.glob("vision-*/*")) < 5 * 10**6
    assert sum(path.stat().st_size for path in pretrained.FOLDER.glob("[0-9]*/*")) < 10**7


@each_shipped
def test_it_says_what_made_it(shipped):
    checkpoint = read_checkpoint(shipped.checkpoint)
    assert (checkpoint["size"], checkpoint["phase"]) == (shipped.size, "ppo")
    assert checkpoint["network"] == shipped.settings["snake"]["network"]
    stored = {f"{part}.{name}": value for part, of in shipped.settings.items() for name, value in of.items()}
    # A setting that is newer than the policy had its default then.
    command, *flags = shipped.command.split(" --set ")
    asked = parse_flags(flags) | {"snake.network": checkpoint["network"]}
    assert PHASE_SETTINGS.apply(stored, Settings()) == resolve(shipped.recipe, shipped.size, "ppo", asked), (
        "the recipe has changed: train again, and ship that"
    )
    stages = "10" if shipped.serves_any_board else "10,20,30"
    assert command == f"train --stage {stages} --recipe {shipped.recipe} --seed {shipped.seed}"
    assert bool(flags) == shipped.serves_any_board


@each_shipped
def test_its_game_is_a_win_of_its_own_moves(shipped):
    game = read_rollout(shipped.game)
    assert (game["summary"]["end_reason"], game["summary"]["coverage"]) == ("win", 1.0)
    steps = np.linspace(0, game["summary"]["steps"] - 1, 300, dtype=int)
    chosen = load_policy(shipped.name).act(list(states_of(Replay(game), steps)))
    # Another processor may round a near tie the other way.
    assert sum(move != game["trace"]["actions"][t] for move, t in zip(chosen, steps, strict=True)) <= 1


@pytest.mark.slow
@pytest.mark.parametrize(("size", "games"), [(10, 200), (20, 16)])
def test_it_still_fills_its_board_in_fewer_steps_than_the_best_planner(size, games):
    """A change to the view or the network would spoil the shipped weights, and show here."""
    score = evaluate_policy(load_policy(f"pretrained:{size}"), size, games, seed=1)
    assert score["wins"] >= games - 1
    assert score["mean_steps_to_win"] < BEST_PLANNER[size]


@pytest.mark.slow
@pytest.mark.parametrize(("size", "games"), [(5, 200), (9, 100), (14, 20), (15, 20)])
def test_one_network_fills_odd_boards_and_boards_that_it_never_trained_on(size, games):
    assert evaluate_policy(load_policy("pretrained:any"), size, games, seed=1)["wins"] >= games - 1


@pytest.mark.slow
def test_the_vision_network_still_fills_its_board_from_the_raw_planes():
    score = evaluate_policy(load_policy("pretrained:vision-10"), 10, 60, seed=1)
    assert score["wins"] == 60
    assert score["mean_steps_to_win"] < 975


@pytest.mark.slow
def test_the_vision_network_does_not_circle_while_it_is_short():
    assert failed_openings(load_policy("pretrained:vision-20"), 20, reporting_seeds(1, 400)) == 0


def test_an_unknown_one_is_refused_with_the_known_names():
    with pytest.raises(BadParameter, match="pretrained:10, pretrained:20, pretrained:30"):
        load_policy("pretrained:../10")


def test_listing_them_loads_no_engine():
    script = "import sys, training.pretrained as p; p.catalogue(); print({'torch', 'numba'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
