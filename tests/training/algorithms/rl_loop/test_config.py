import pytest

from stages.errors import BadParameter
from tests.system.serving import ROOT
from training.evolve.config import read_config
from training.settings.rl_loop import LOOP_SETTINGS, Exploration, LoopSettings, parse_config, unflatten


def test_the_example_file_spells_out_the_defaults():
    assert read_config(ROOT / "docs" / "rl-loop.yaml") == LoopSettings()


def test_the_manual_names_every_setting():
    manual = (ROOT / "docs" / "rl-loop-reference.md").read_text(encoding="utf-8")
    assert [key for key in LOOP_SETTINGS.catalogue if f"`{key}`" not in manual] == []


def test_values_are_read_as_people_type_them_and_survive_being_stored():
    text = (
        "\ufeffrl_loop:\r\n  learning: {learning_rate: 3e-4, batch_size: '2_048'}  # 样本\r\n"
        "  environment: {use_mask: NO, forbidden_actions: [0, 2], options: {is_slippery: false}}\r\n"
    )
    settings = parse_config(text.encode(), "loop.yaml")
    assert (settings.learning.learning_rate, settings.learning.batch_size) == (3e-4, 2048)
    environment = settings.environment
    assert (environment.use_mask, environment.forbidden_actions) == (False, (0, 2))
    assert environment.options == {"is_slippery": False}
    assert unflatten(LOOP_SETTINGS.flatten(settings), "run.json") == settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rl_loop:\n  learning:\n    learning_rat: 1", "line 3.*Did you mean learning.learning_rate"),
        ("rl_loop: {exploration: {epsilon_start: 2}}", "epsilon_start must be a number.*at most 1"),
        ("rl_loop: {attribution: {method: magic}}", "must be counterfactual or none"),
        ("rl_loop: {training: {max_episodes: [1]}}", "max_episodes must be a whole number"),
        ("rl_loop: {reward: 3}", "reward must hold settings"),
        ("rl_loop: {enabled: true, enabled: false}", "given twice"),
        ("rl_loop: {environment: {forbidden_actions: [left]}}", "each of environment.forbidden_actions"),
        ("rl_loop: {environment: {options: {a: !!python/name:os.getcwd }}}", "may hold only text"),
        ("rl_loop: &again {learning: *again}", "each alias written out"),
        ("learning: {}", "one key, `rl_loop`"),
        ("rl_loop: [", "not valid YAML"),
        (b"rl_loop: \xb9\xfe", "UTF-8"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(BadParameter, match=f"loop.yaml.*{cause}"):
        parse_config(text, "loop.yaml")


def test_epsilon_falls_in_a_line_and_then_stays():
    epsilons = [Exploration().epsilon(episode) for episode in (0, 500, 1000, 5000)]
    assert epsilons == pytest.approx([0.3, 0.155, 0.01, 0.01])
