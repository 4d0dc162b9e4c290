import gymnasium
import numpy as np
import pytest

from rollouts.game.positions import boards_from_states
from rollouts.game.terms import LEFT, RIGHT, STRAIGHT, Rules
from rollouts.game.views.ahead import AHEAD
from stages.errors import BadParameter
from tests.training.algorithms.rl_loop import environments
from tests.training.algorithms.rl_loop.environments import GAMBLE, Corridor
from training.algorithms.rl_loop.envs.intake import open_environment
from training.algorithms.rl_loop.envs.snake import SnakeEnvironment, SnakePositions
from training.algorithms.rl_loop.envs.tabular import TabularEnvironment
from training.algorithms.rl_loop.playing import Curiosity, EpsilonGreedy, Runner, Turn, filtered
from training.settings.rl_loop import EnvironmentSettings

RULES = Rules(6, 2048)


def environment_of(source, **settings):
    return open_environment(source, EnvironmentSettings(**settings))


def snake_at(snake, food, heading):
    state = {"size": 6, "snake": snake, "food": food, "dir": heading}
    return SnakePositions(boards_from_states(RULES, [state]), AHEAD, cap_saves=False)


def follow(environment, positions, moves, limit=None):
    runner = Runner(
        environment,
        lambda live: np.ones((1, len(environment.action_names))),
        Curiosity(len(environment.action_names)),
    )
    return runner.play(positions, lambda turn: np.array([moves[turn.step]]), limit)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Pendulum-v1", "actions are not discrete"),
        ("NoSuchWorld-v0", "NameNotFound"),
        (environments.Pictures(), r"neither discrete nor flat.*\(8, 8\)"),
        (environments.HoldsALock(), "cannot be copied"),
        (environments.RebuiltWhenCopied(), "cannot be copied"),
        (environments.GlobalChance(), "np_random"),
        (environments.NanReward(), r"NanReward: its reward is not finite after step 1 .*seed=0"),
    ],
)
def test_an_unsuitable_environment_is_refused_with_the_cause(source, cause):
    with pytest.raises(BadParameter, match=cause):
        environment_of(source)


def test_an_observation_that_is_not_finite_is_shown_with_its_environment_and_episode():
    environment = environment_of(environments.SometimesNan(faulty_seed=77))
    positions = environment.start(np.array([76, 77]))
    positions.step(np.full(2, environments.ADVANCE), overtime=False)
    with pytest.raises(BadParameter, match=r"SometimesNan: its observation .* step 1 .*seed=77\): \[nan nan"):
        positions.observe()


@pytest.mark.parametrize("name", ["Taxi", "CliffWalking"])
def test_the_table_plays_as_the_real_environment_does(name):
    table, random = environment_of(name), np.random.default_rng(0)
    assert isinstance(table, TabularEnvironment)
    fast, real = table.start(np.arange(8)), table.referee.start(np.arange(8))
    for step in range(60):
        actions = random.integers(len(table.action_names), size=8)
        np.testing.assert_equal(fast.step(actions, step == 59), real.step(actions, step == 59))
        np.testing.assert_equal((fast.observe(), fast.allowed()), (real.observe(), real.allowed()))


def test_the_table_keeps_the_odds_of_a_slippery_world():
    positions = environment_of("FrozenLake-v1").start(np.zeros(1, int)).copies(np.zeros(3000, int))
    positions.reseed(np.arange(3000))
    positions.step(np.ones(3000, int), overtime=False)
    assert np.bincount(positions.observe())[[0, 1, 4]] / 3000 == pytest.approx([1 / 3] * 3, abs=0.03)


def test_a_wrapped_grid_world_is_copied_since_its_table_may_lie():
    wrapped = gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda reward: -reward)
    assert not isinstance(environment_of(wrapped), TabularEnvironment)


def test_copies_part_ways_when_reseeded_and_agree_on_equal_seeds():
    copies = environment_of(Corridor()).start(np.array([0])).copies(np.zeros(40, int))
    copies.reseed(np.tile(np.arange(20), 2))
    won = copies.step(np.full(40, GAMBLE), overtime=False).succeeded
    assert 0 < won.sum() < 40
    assert (won[:20] == won[20:]).all()


@pytest.mark.parametrize("name", ["snake", "FrozenLake8x8-v1", "CartPole-v1"])
def test_a_packed_position_goes_on_as_the_original(name):
    environment, actions = (
        SnakeEnvironment(Rules(20, 2048), AHEAD) if name == "snake" else environment_of(name),
        np.array([0, 1]),
    )
    start = environment.start(np.array([3]))
    start.reseed(np.array([9]))
    original = start.along(actions, np.array([2]))
    restored = environment.unpack(original.pack(0))
    for action in actions:
        start.step(np.array([action]), overtime=False)
    for positions in (start, original, restored):
        positions.step(actions[1:], overtime=False)
    np.testing.assert_equal(restored.observe(), start.observe())
    assert restored.pack(0) == original.pack(0) == start.pack(0)


def test_cliff_walking_gets_a_time_limit_and_succeeds_at_its_goal():
    environment = environment_of("CliffWalking")
    to_the_goal = follow(environment, environment.start(np.array([0])), [0, *[1] * 11, 2])
    for_ever = follow(environment, environment.start(np.array([0])), [0] * 200)
    assert (to_the_goal.succeeded[0], to_the_goal.steps[0]) == (True, 13)
    assert (for_ever.succeeded[0], for_ever.steps[0]) == (False, 200)


def test_a_fall_of_cart_pole_is_no_success_though_it_is_paid():
    environment = environment_of("CartPole")
    assert not follow(environment, environment.start(np.array([0])), [0] * 500).succeeded[0]


@pytest.mark.parametrize(("test", "expected"), [("auto", False), ("terminated", True), ("survived", False)])
def test_success_is_the_configured_test_of_the_ending(test, expected):
    environment = environment_of(Corridor(), success=test)
    assert follow(environment, environment.start(np.array([0])), [environments.QUIT]).succeeded[0] == expected


def test_a_random_move_is_never_a_forbidden_or_a_masked_one():
    environment = environment_of("Taxi", forbidden_actions=(0,))
    positions = environment.start(np.arange(200))
    select = EpsilonGreedy(np.ones(200), 0.1, Curiosity(6), np.random.default_rng(0))
    actions = select(Turn(positions, np.eye(6)[[0] * 200], np.arange(200), 0))
    masks = [environment.referee.env.action_mask(state) for state in positions.observe()]
    assert all(mask[action] for mask, action in zip(masks, actions, strict=True))
    assert {1, 2, 3} <= set(actions) <= {1, 2, 3, 4}


def test_a_forbidden_action_stays_out_where_the_mask_leaves_no_other():
    table = environment_of("Taxi", forbidden_actions=(0, 1, 2, 3))
    for environment in (table, table.referee):
        safe = filtered(environment.start(np.arange(20)))
        assert safe.any(axis=1).all() and not safe[:, :4].any()


def test_curiosity_turns_an_undecided_policy_to_the_move_it_has_not_tried():
    positions = environment_of(Corridor()).start(np.array([0]))
    select = EpsilonGreedy(np.zeros(1), 0.1, Curiosity(3), np.random.default_rng(0))
    turn = Turn(positions, np.full((1, 3), 1 / 3), np.arange(1), 0)
    assert [select(turn)[0] for _ in range(4)] == [0, 1, 2, 0]


def test_the_snake_filter_rules_out_the_moves_that_die_at_once():
    in_the_corner = snake_at([[5, 0], [4, 0]], [0, 5], "R")
    assert in_the_corner.allowed().tolist() == [[False, False, True]]


def test_snake_quality_is_the_share_of_free_cells_in_reach():
    wall = [[1, 4], [1, 3], [1, 2], [1, 1], [1, 0], [2, 0], [3, 0]]
    assert snake_at(wall, [1, 5], "D").step(np.array([STRAIGHT]), False).quality[0] == 1.0
    shut_in = [[0, 4], [0, 5], [1, 5], *wall[:5], [2, 0]]
    assert snake_at(shut_in, [0, 3], "U").step(np.array([STRAIGHT]), False).quality[0] == pytest.approx(
        3 / 26
    )


def test_snake_efficiency_is_the_shortest_distance_over_the_steps_taken():
    detour = [LEFT, RIGHT, STRAIGHT, RIGHT]
    results = follow(SnakeEnvironment(RULES, AHEAD), snake_at([[2, 2], [1, 2]], [4, 2], "R"), detour, limit=1)
    assert results.parts[0].tolist() == pytest.approx([1, 1, 2 / 4, 0, 1])


class Wrapped(gymnasium.Wrapper):
    pass


def walk_of_ten():
    return gymnasium.make("CliffWalking-v1", max_episode_steps=10)


@pytest.mark.parametrize(
    ("source", "asked", "steps"),
    [
        (lambda: gymnasium.wrappers.TimeLimit(walk_of_ten(), 3), {}, 3),
        (lambda: Wrapped(walk_of_ten()), {}, 10),
        (lambda: Wrapped(walk_of_ten()), {"max_steps": 20}, 20),
    ],
)
def test_an_episode_lasts_as_long_as_was_asked_for(source, asked, steps):
    env = source()
    environment, up = environment_of(env, **asked), 0
    assert follow(environment, environment.start(np.array([0])), [up] * 30).steps.tolist() == [steps]
    env.reset()
    assert any(env.step(up)[3] for _ in range(10)), "the caller's own environment keeps its limit"


def test_an_environments_own_fault_is_not_taken_for_one_of_copying():
    class OldStyle(Corridor):
        def reset(self):
            return 0

    with pytest.raises(BadParameter, match=r"fails with TypeError.*'seed'"):
        environment_of(OldStyle())
    with pytest.raises(BadParameter, match="neither an id nor"):
        environment_of(Corridor)
