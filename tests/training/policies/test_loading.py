import subprocess
import sys
from pathlib import Path

import pytest
import torch

from rollouts.game.boards import Boards
from rollouts.game.terms import ACTIONS, Rewards
from stages.errors import BadParameter, MissingData
from tests.rollouts.game.positions import state_of
from training import load_policy
from training.policies.checkpoints import describe, save_tensors
from training.policies.network_policy import NetworkPolicy
from training.policies.networks.base import Network, architecture_of
from training.registry import NETWORKS
from training.settings.phase import VitSettings

STATE = state_of([[4, 4], [3, 4]], food=[7, 1], size=10)


def write(path, network, **changes):
    save_tensors(path, describe(network, 10, Rewards()) | changes)
    return path


@pytest.mark.parametrize("name", NETWORKS)
def test_a_loaded_network_acts_on_states_as_it_did_on_boards(name, tmp_path):
    torch.manual_seed(0)
    original = NetworkPolicy(Network(architecture_of(name, VitSettings())), 10, Rewards())
    boards = Boards.new(original.whole_game_rules(10), range(40))
    # Centred, so that even an untrained network varies its action.
    original.network.policy_head.bias.data -= original.logits(boards).mean(dim=0)
    expected = [ACTIONS[action] for action in original.decide(boards)[0]]
    loaded = load_policy(write(tmp_path / "policy.pt", original.network))
    assert loaded.act([boards.state(index) for index in range(40)]) == expected
    assert loaded.size == 10
    assert len(set(expected)) > 1


def test_states_of_different_sizes_keep_their_order():
    cornered = [state_of([[5, 0], [4, 0]], [0, 5]), state_of([[7, 0], [7, 1]], [0, 5], size=8)]
    assert load_policy("teacher:tree").act([*cornered, cornered[0]]) == ["R", "L", "R"]
    assert load_policy("teacher:cycle").act([]) == []


@pytest.mark.slow
def test_a_teacher_plays_without_django_or_torch():
    program = (
        f"import sys, training; print(training.load_policy('teacher:tree').act([{STATE}]),"
        " {'django', 'torch'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert printed.stdout.strip() in ("['S'] set()", "['L'] set()")


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"size": 100}, "size 100"),
        ({"snake": [[4, 4]]}, "at least two"),
        ({"snake": [[4, 4], [2, 4]]}, "join up"),
        ({"snake": [[4, 4], [3, 4], [4, 4]]}, "crosses itself"),
        ({"snake": [[10, 4], [9, 4]]}, r"\[10, 4\]"),
        ({"food": [3, 4]}, "on the snake"),
        ({"food": None}, "the food"),
        ({"dir": "U"}, "faces 'R'"),
        ({"t": -1}, "'t'"),
    ],
)
def test_an_impossible_state_is_refused_with_the_cause(change, named):
    with pytest.raises(BadParameter, match=named):
        load_policy("teacher:tree").act([STATE | change])


def test_an_unknown_teacher_is_refused_with_the_known_ones():
    with pytest.raises(BadParameter, match=r"'oracle'.*teacher:cycle, teacher:streets, teacher:tree"):
        load_policy("teacher:oracle")


def flip_a_byte(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)


@pytest.mark.parametrize(
    "spoil",
    [
        Path.unlink,
        flip_a_byte,
        lambda path: path.write_bytes(path.read_bytes()[:5000]),
        lambda path: path.write_text("not a checkpoint"),
        lambda path: torch.save({"weights": torch.zeros(3)}, path),
        lambda path: write(path, Network(architecture_of("compact", VitSettings())), format_version=99),
        lambda path: write(path, Network(architecture_of("compact", VitSettings())), weights={}),
    ],
)
def test_a_bad_checkpoint_gets_one_line_that_names_it(spoil, tmp_path):
    path = write(tmp_path / "spoiled.pt", Network(architecture_of("compact", VitSettings())))
    spoil(path)
    with pytest.raises(MissingData, match=r"^.*spoiled\.pt.*$"):
        load_policy(path)


class MakesAFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_loading_a_checkpoint_runs_no_code_from_it(tmp_path):
    path = write(
        tmp_path / "policy.pt",
        Network(architecture_of("compact", VitSettings())),
        extra=MakesAFile(tmp_path / "made"),
    )
    with pytest.raises(MissingData):
        load_policy(path)
    assert not (tmp_path / "made").exists()


def test_a_file_of_another_kind_is_told_which_kinds_are_taken(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"\x08\x08\x12\x07pytorch")
    with pytest.raises(MissingData, match=r"is a \.pt that Snake Lab wrote"):
        load_policy(tmp_path / "model.safetensors")
