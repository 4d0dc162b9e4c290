"""`export POLICY --onnx`, played by onnxruntime."""

from dataclasses import replace
from functools import cache

import numpy as np
import onnxruntime
import pytest
import torch

from rollouts.game.terms import Rewards
from rollouts.observations import observe
from rollouts.recording import Metadata, record
from rollouts.replay import Replay
from stages.errors import BadParameter
from tests.support.commands import run, succeed
from tests.support.documented_views import ENCODERS
from tests.support.games import teacher_games
from tests.support.scripted import train
from training import load_policy
from training.policies.checkpoints import describe
from training.policies.export.onnx_model import input_layout
from training.policies.networks.base import Network
from training.policies.networks.vit import vit_of
from training.settings.recipes import STANDARD, VISION


@cache
def real_states(size, count):
    """From all through a teacher's game."""
    [game] = teacher_games(size, 3000, 1)
    replay = Replay(record(game, Metadata("bc", "eval", 1, 1), 1, with_steps=False))
    states = []
    for t in np.linspace(0, game.steps - 1, count).astype(int).tolist():
        replay.skip_to(t)
        position = replay.position
        state = {
            "size": size,
            "snake": position.snake,
            "food": replay.food,
            "dir": "URDL"[position.direction],
        }
        states.append(state | {"t": t, "steps_since_food": position.hunger})
    return states


def exported(policy, tmp_path, *flags):
    home = tmp_path / "exported"
    home.mkdir(exist_ok=True)
    succeed("export", policy, "--onnx", home / "snake.onnx", *flags)
    [only] = home.iterdir()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(only.read_bytes(), options)
    return session, session.get_modelmeta().custom_metadata_map


def play(session, about, states):
    inputs = observe(states, about["view"], about["hunger_grace_steps"])
    actions, probabilities, logits = session.run(None, {"observation": inputs})
    assert np.allclose(probabilities, torch.tensor(logits).softmax(dim=1), atol=1e-5)
    return [about["actions"].split(",")[action] for action in actions]


@pytest.mark.parametrize("size", [10, 7, 33])
def test_a_pretrained_policy_chooses_the_same_actions_on_any_board(tmp_path, size):
    session, about = exported("pretrained:10", tmp_path, *([] if size == 10 else ["--size", size]))
    states = real_states(size, 300)
    actions = play(session, about, states)
    assert actions == load_policy("pretrained:10").act(states)
    assert set(actions) == set("LSR")
    assert (about["size"], about["trained_size"], about["view"]) == (str(size), "10", "ahead")


def undecided_vit(path, states, shape):
    """Untrained weights always make one move, so the head is centred on these states."""
    torch.manual_seed(0)
    network, inputs = Network(vit_of(shape)), torch.from_numpy(observe(states, "grid", 2))
    with torch.no_grad():
        network(inputs)  # moves the batch norms' statistics off their defaults
        network.policy_head.weight *= 100
        network.policy_head.bias -= network.eval()(inputs).mean(dim=0)
    torch.save(describe(network, 6, Rewards(hunger_grace_steps=2)), path)


@pytest.mark.slow
@pytest.mark.parametrize("size", [6, 5])
@pytest.mark.parametrize("shape", [STANDARD.vit, VISION.vit, replace(VISION.vit, layers=2)])
def test_the_vit_chooses_the_same_actions_in_a_batch_of_any_size(tmp_path, size, shape):
    states = real_states(size, 24)
    undecided_vit(tmp_path / "vit.pt", states, shape)
    session, about = exported(tmp_path / "vit.pt", tmp_path, "--size", size)
    actions = load_policy(tmp_path / "vit.pt").act(states)
    assert len(set(actions)) > 1
    assert play(session, about, states) == actions
    assert play(session, about, states[5:6]) == actions[5:6]
    assert session.get_inputs()[0].shape == ["batch", 11, size, size]
    assert (about["hunger_grace_steps"], about["input_layout"]) == ("2", input_layout("grid"))


@pytest.mark.parametrize("view", ENCODERS)
def test_an_encoder_written_from_the_manual_gives_the_same_input(view):
    for size in (4, 5, 7, 10, 41):
        states = [*real_states(size, 20), real_states(size, 20)[9] | {"t": 10**6, "steps_since_food": 10**6}]
        documented = [ENCODERS[view](state, 3) for state in states]
        np.testing.assert_allclose(observe(states, view, 3), documented, atol=1e-6)


def test_observe_refuses_what_it_cannot_encode():
    state = real_states(4, 20)[0]
    for arguments in ((state, "grid"), ([], "grid"), ([state], "side"), ([state], "grid", -1)):
        with pytest.raises(BadParameter):
            observe(*arguments)
    with pytest.raises(BadParameter, match="its size is 7, not 4"):
        observe([state, real_states(7, 20)[0]], "ahead")


def test_checkpoints_and_pins_are_exported_by_name(script, tmp_path):
    train(0)
    succeed("pin add 10/bc/best kept")
    digests = {exported(name, tmp_path)[1]["weights_sha256"] for name in ("10/bc/best", "kept")}
    assert len(digests) == 1


def test_what_cannot_be_exported_is_refused_and_nothing_is_written(tmp_path):
    target = tmp_path / "snake.onnx"
    refusals = {
        "teacher:tree": "a planner, not a network",
        "none.pt": "no checkpoint",
        "pretrained:10 --size 3": "4 to 64",
    }
    for arguments, cause in refusals.items():
        assert cause in run(f"export {arguments} --onnx", target).refusal
    assert not target.exists()
