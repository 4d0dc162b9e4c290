import json

import pytest

from stages.errors import MissingData
from stages.formats.curriculum import prepare_data_folder
from stages.models import Stage
from tests.support.folders import DAMAGES, contents, names, validator


def test_start_up_makes_the_default_stages(data_dir):
    prepare_data_folder()
    assert json.loads((data_dir / "index.json").read_text())["stages"] == [10, 20, 30]
    assert names(data_dir / "stages/20") == ["bc", "ppo", "stage.json", "state.json"]
    assert names(data_dir / "stages/20/bc") == ["checkpoints", "evals", "manual", "metrics", "train_rollouts"]
    validator("state").validate(json.loads((data_dir / "stages/20/state.json").read_text()))


def test_a_second_start_up_changes_nothing(data_dir):
    prepare_data_folder()
    before = contents(data_dir)
    prepare_data_folder()
    assert contents(data_dir) == before


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_lost_stage_list_is_rebuilt_with_the_stages_that_were_added(data_dir, damage):
    prepare_data_folder()
    (data_dir / "stages/12").mkdir()
    DAMAGES[damage](data_dir / "index.json")
    prepare_data_folder()
    assert json.loads((data_dir / "index.json").read_text())["stages"] == [10, 12, 20, 30]


def test_a_stage_listed_by_hand_gets_its_folder_on_first_access(data_dir):
    prepare_data_folder()
    (data_dir / "index.json").write_text('{"stages": [30, 10, 20, 14]}')
    assert Stage.objects.load(20).prev_stage == 14
    assert [stage.size for stage in Stage.objects.all()] == [10, 14, 20, 30]
    assert json.loads((data_dir / "stages/14/stage.json").read_text())["size"] == 14


def test_an_unlisted_stage_is_missing_and_gets_no_folder(data_dir):
    with pytest.raises(MissingData, match="no Stage 11"):
        Stage.objects.load(11)
    assert not data_dir.exists()
