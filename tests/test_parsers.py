"""Whatever our parsers are given, they answer with a result or a refusal."""

import copy
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from rollouts import recording
from rollouts.export.full_form import full_form, full_size
from rollouts.export.gif import moments, shown_times, step_count
from rollouts.game.terms import Rules
from rollouts.referee import replay
from snakeproj.api.games import RolloutReply
from snakeproj.config import load_config
from stages.errors import SnakeLabError
from stages.storage import records
from tests.support.games import erratic_games
from tests.support.scripted import train
from training.policies.names import find_policy, named_or_file
from training.runs.experiments import request
from training.runs.game_names import named_game
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import overridden, parse_flags
from training.settings.rl_loop import LOOP_SETTINGS, parse_config, unflatten
from training.settings.yaml_file import parse_yaml

fuzz = settings(
    max_examples=200, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
refusals = suppress(SnakeLabError)

ODD = ("", " ", "\0", "\udc80", "²", "١٢", "１０", "..", "~", "~nobody-at-all", "9" * 5000, "x" * 5000)
NUMBERS = (
    "0",
    "-1",
    "3",
    "0.5",
    "1e999",
    "1e-999",
    "1e999999999",
    "nan",
    "snan",
    "inf",
    "1_0",
    "auto",
    "true",
)
YAML = (*"[]{}:,-?|>#'\"\n\t", ": ", "\n  ", "&a ", "*a", "<<: ", "---\n", "%YAML 9.9\n", "2001-13-45", "0o9")
TAGS = tuple(f"!!{tag} " for tag in ("binary", "set", "omap", "int", "timestamp", "python/name:os.sep"))


def pieces(*known):
    return st.sampled_from([*known, *known, *ODD]) | st.text(max_size=6)


def joined(separator, piece, most):
    return st.lists(piece, max_size=most).map(separator.join)


values = pieces(*NUMBERS)
yaml_values = joined("", pieces(*NUMBERS, *YAML, *TAGS), 6)


@fuzz
@given(st.lists(st.tuples(pieces(*PHASE_SETTINGS.catalogue), values).map("=".join), max_size=2))
def test_flags(assignments):
    with refusals:
        records.encode(overridden("fast", parse_flags(assignments)))


OWN = (
    "SNAKE_RECIPE",
    "SNAKE_CONFIG",
    "SNAKE_DATA_DIR",
    "SNAKE_SERVER_URL",
    "SNAKE_ALLOWED_HOSTS",
    "REDIS_URL",
)
variables = st.sampled_from(OWN) | st.sampled_from([it.variable for it in PHASE_SETTINGS.catalogue.values()])


@fuzz
@given(st.dictionaries(variables, values.filter(lambda text: "\0" not in text), max_size=2))
def test_variables(environment):
    with refusals:
        records.encode(overridden("fast", load_config(environment).overrides))


@fuzz
@given(pieces(*PHASE_SETTINGS.catalogue, "ppo", "vit"), yaml_values)
def test_a_phases_yaml(key, value):
    for text in (f"{key}: {value}", value.encode(errors="surrogateescape")):
        with refusals:
            records.encode(overridden("fast", parse_yaml(PHASE_SETTINGS, text, "the test")))


@fuzz
@given(pieces(*LOOP_SETTINGS.catalogue) | st.just("environment.options"), yaml_values)
@example("environment.options", "!!set {a}")
def test_the_rl_loops_yaml_which_survives_being_stored(key, value):
    for text in (f"rl_loop:\n {key}: {value}", f"rl_loop:\n {key}: {{a: [{value}]}}"):
        try:
            parsed = parse_config(text, "the test")
        except SnakeLabError:
            continue
        stored = records.encode(LOOP_SETTINGS.flatten(parsed))
        assert records.encode(LOOP_SETTINGS.flatten(unflatten(json.loads(stored), "run.json"))) == stored


def near(*names):
    """Real names with one part changed, and anything at all."""

    def changed(name, index, part):
        parts = name.replace(":", ":/").split("/")
        parts[index % len(parts)] = part
        return "/".join(parts).replace(":/", ":")

    parts = pieces("10", "0", "bc", "ppo", "best", "latest", "eval", "manual", "000000000-1", "a" * 32)
    return st.builds(changed, st.sampled_from(names), st.integers(0, 3), parts) | joined("/", parts, 4)


@pytest.fixture
def trained(script, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    train(0)


@fuzz
@given(near("10/bc/best", "evolve/1/best", "pretrained:10", "teacher:tree", "a pin", "folder/file.pt"))
def test_policy_names(trained, name):
    for resolve_name in (find_policy, lambda it: find_policy(it, or_file=True), named_or_file):
        with refusals:
            resolve_name(name).summary()


@fuzz
@given(near("10/bc/eval/best", "10/bc/manual/latest", "pretrained:10", f"compare/{'a' * 32}/0/0"))
def test_game_names(trained, name):
    with refusals:
        assert named_game(name)["meta"]["size"] == 10


def places(value, path=()):
    """The path of each value in a document; of a list, only those of its two ends."""
    keys = (
        value if isinstance(value, dict) else {0, len(value) - 1} if isinstance(value, list) and value else ()
    )
    return [place for key in keys for place in ((*path, key), *places(value[key], (*path, key)))]


def short_game(form):
    played = max(erratic_games(Rules(4, 6), 4, 0.1), key=lambda game: game.length)
    game = recording.record(played, recording.Metadata("ppo", "eval", 1, 1), 1, with_steps=form == "steps")
    return json.loads(records.encode(game | ({"trace": None} if form == "steps" else {})))


LEFT_OUT = object()
json_values = st.sampled_from(
    [
        LEFT_OUT,
        None,
        True,
        -1,
        0,
        1,
        3,
        2**63,
        0.5,
        1e308,
        "",
        "x",
        "wall",
        "LLL",
        [],
        [0],
        [[9, 9]],
        {},
        {"a": 1},
    ]
)


@pytest.mark.parametrize("form", ["trace", "steps"])
def test_rollout_files(form):
    game = short_game(form)

    @fuzz
    @given(st.sampled_from(places(game)), json_values)
    def read_and_use(place, value):
        holder = edited = copy.deepcopy(game)
        for key in place[:-1]:
            holder = holder[key]
        holder.pop(place[-1]) if value is LEFT_OUT else holder.__setitem__(place[-1], value)
        for use in (
            lambda it: RolloutReply.of(it, 0),
            full_size,
            lambda it: [*full_form(it)],
            lambda it: [*moments(it, shown_times(step_count(it)))],
        ):
            with refusals:
                use(recording.decode_rollout(json.dumps(edited).encode(), Path("game.json")))
        with refusals:
            recording.record(replay(edited, "game.json"), recording.Metadata("bc", "demo", 0, 0), 1)

    read_and_use()


@fuzz
@given(pieces(*PHASE_SETTINGS.catalogue, *request.CHOICES), joined("", pieces(*NUMBERS, ",", ":log", "-"), 4))
def test_an_experiments_seeds_values_and_ranges(key, text):
    for parse in (request.parse_vary, request.parse_over):
        with refusals:
            records.encode(parse([(key, text)], "it"))
    with refusals:
        request.parse_seeds(text)
    with refusals:
        overridden("fast", parse_flags([f"snake.more_sizes={text}"])).snake.sizes(10)
