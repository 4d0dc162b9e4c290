import pytest

from snakeproj.config import load_config
from stages.errors import BadParameter
from training.environment import shorten_idle_spinning
from training.settings.phase import PHASE_SETTINGS
from training.settings.recipes import RECIPES, overridden, parse_flags

CLEAN = {"ppo.lr": 0.0003, "ppo.freeze_bn": True, "bc.batch_size": 2048}
NESTED = "ppo:\n  lr: 0.0003\n  freeze_bn: true\nbc:\n  batch_size: 2048\n"


@pytest.fixture
def from_yaml(tmp_path):
    def load(content, **environment):
        (tmp_path / "my.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return dict(load_config({"SNAKE_CONFIG": str(tmp_path / "my.yaml"), **environment}).overrides)

    return load


@pytest.mark.parametrize(
    "content",
    [
        NESTED,
        NESTED.replace("\n", "\r\n").encode("utf-8-sig"),
        NESTED.encode("utf-16"),
        "ppo: {lr: 3e-4, freeze_bn: TRUE}\nbc: {batch_size: 2_048}\nsnake:\n",
        "ppo:\n  lr: '3E-4'  # 学习率\n  freeze_bn: yes\nbc:\n  batch_size: ' 2048 '  \n",
        "PPO_LR: .0003\nppo.freeze-bn: 1\nbc.batch_size: 2048.0\n",
        "ppo:\n  lr: ０.０００３\n  freeze_bn: On\nbc:\n  batch_size: 02048\n",
    ],
)
def test_yaml_as_people_type_it_gives_the_clean_result(from_yaml, content):
    overrides = from_yaml(content)
    assert overrides == CLEAN
    assert [type(overrides[key]) for key in CLEAN] == [float, bool, int]


def test_variables_as_people_type_them_give_the_clean_result():
    typed = {"PPO_LR": ' "3e-4"\r', "PPO_FREEZE_BN": "\ufeffYES", "BC_BATCH_SIZE": "2_048 ", "PPO_CLIP": ""}
    assert load_config(typed).overrides == CLEAN
    assert load_config({"SNAKE_DATA_DIR": "\ufeff'/my snakes'\r"}).data_dir.parts == ("/", "my snakes")


@pytest.mark.parametrize("content", ["", "# nothing yet\n", "---\n"])
def test_an_empty_file_overrides_nothing(from_yaml, content):
    assert from_yaml(content) == {}


@pytest.mark.parametrize(
    ("content", "named"),
    [
        ("ppo:\n  lrr: 1\n", "no setting 'ppo.lrr'. Did you mean ppo.lr?"),
        ("dqn:\n  lr: 1\n", "no setting 'dqn.lr'"),
        ("ppo:\n  lr: 0,001\n", "ppo.lr must be a number, at least 0, not '0,001'"),
        ("ppo:\n  lr: -1\n", "ppo.lr must be"),
        ("ppo:\n  lr: nan\n", "ppo.lr must be"),
        ("ppo:\n  lr: 1e999\n", "ppo.lr must be"),
        ("ppo:\n  lr:\n", "ppo.lr must be"),
        ("ppo:\n  epochs: 2.5\n", "ppo.epochs must be a whole number"),
        ("ppo:\n  epochs: true\n", "ppo.epochs must be a whole number"),
        ("ppo:\n  freeze_bn: 2\n", "ppo.freeze_bn must be true or false"),
        ("snake:\n  network: resnet\n", "snake.network must be vit or compact"),
        ("ppo:\n  lr: [1, 2]\n", "ppo.lr must be a number, at least 0, not [1, 2]"),
        ("ppo:\n  lr: 1\n  lr: 2\n", "ppo.lr is given twice"),
        ("ppo:\n\tlr: 1\n", "line 2, is not valid YAML"),
        ("ppo.lr=1\n", "line 1: expected settings"),
        ("# 学习率\nppo.lr: 1\n".encode("gbk"), "not text in UTF-8"),
    ],
)
def test_a_bad_file_is_refused_in_one_line_with_the_file_the_key_and_the_cause(from_yaml, content, named):
    with pytest.raises(BadParameter) as refusal:
        from_yaml(content)
    assert named in refusal.value.message
    assert "my.yaml" in refusal.value.message
    assert "\n" not in refusal.value.message


@pytest.mark.parametrize(
    "environment",
    [
        {"BC_TRAIN_MIN_ROLLOUT_COVERAGE": "70"},
        {"SNAKE_CONFIG": "absent.yaml"},
        {"SNAKE_DATA_DIR": __file__},
        {"SNAKE_DATA_DIR": f"{__file__}/datas"},
        {"SNAKE_DATA_DIR": "数据" * 100},
        {"SNAKE_CONFIG": "~no one's.yaml"},
        {"REDIS_URL": "6379"},
        {"SNAKE_RECIPE": "slow"},
    ],
)
def test_a_bad_variable_is_refused_by_name(environment):
    with pytest.raises(BadParameter, match=next(iter(environment))):
        load_config(environment)


def test_a_flag_beats_a_variable_which_beats_the_file_which_beats_the_recipe(from_yaml):
    overrides = from_yaml("ppo: {lr: 1, clip: 1, epochs: 1}", PPO_CLIP="2", PPO_EPOCHS="2")
    ppo = overridden("fast", overrides | parse_flags(["ppo.epochs=3"])).ppo
    assert (ppo.gamma, ppo.lr, ppo.clip, ppo.epochs) == (RECIPES["fast"].ppo.gamma, 1, 2, 3)


@pytest.mark.parametrize(("base", "wanted"), [("standard", "fast"), ("fast", "standard")])
def test_the_variables_can_turn_either_recipe_into_the_other(base, wanted):
    environment = {
        PHASE_SETTINGS.catalogue[key].variable: str(value)
        for key, value in PHASE_SETTINGS.flatten(RECIPES[wanted]).items()
    }
    assert overridden(base, load_config(environment).overrides) == RECIPES[wanted]


@pytest.mark.parametrize(("given", "used"), [({}, "30000"), ({"GOMP_SPINCOUNT": "7"}, "7")])
def test_idle_spinning_is_shortened_unless_the_user_set_it(given, used, monkeypatch):
    monkeypatch.setattr("os.environ", given)
    shorten_idle_spinning()
    assert given == {"GOMP_SPINCOUNT": used}
