"""Write a small data folder as this release does, for the tests of later ones to open.

`uv run scripts/make_data_fixture.py tests/fixtures/data-VERSION.tar.xz`. Add an archive when a stored
format changes, and keep the old ones. It is an archive because the checkpoints share most of their bytes.
"""

import argparse
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

import django

from snakeproj.config import use_project_settings
from stages.formats import checkpoints
from stages.formats.curriculum import StagePhase

MANAGE = Path(__file__).parents[1] / "manage.py"
PIN, BOT_PIN = "冠军 one", "my bot"
# Each of these leaves the budgets at `auto`.
SMALL = (
    "snake.device=cpu bc.train_rollout_count=2 bc.student_samples=256 bc.student_games=16"
    " ppo.environments=8 ppo.rollout_steps=128 ppo.minibatch_size=64 ppo.value_warmup_steps=128"
)
# PPO trains only the head of its value, and the RL Loop makes no update, so that they add few new bytes.
FAST = f"{SMALL} ppo.share_features_extractor=true ppo.freeze_policy_rounds=1"
VISION = f"{SMALL} vit.channels=2 vit.blocks=0 vit.width=8 vit.heads=2"
BRIEF = (
    "snake.ranking_games=8 bc.episodes_per_train=2 bc.eval_max_steps=100"
    " ppo.episodes_per_train=1 ppo.eval_max_steps=100"
)
BOT = """def act(states):
    return ["R" if sum(state["snake"][0]) % 3 == 0 else "S" for state in states]
"""
LOOP = """rl_loop:
  training: {max_episodes: 4, eval_interval: 2}
  attribution: {sample_size: 2}
  effort: {eval_games: 2, held_out_games: 2, anchor_batch: 4, horizon: 5, updates: 0}
"""


def command(*words: str | Path) -> None:
    subprocess.run([sys.executable, MANAGE, *words], check=True)


def flags(settings: str) -> list[str]:
    return [word for setting in settings.split() for word in ("--set", setting)]


def train(scratch: Path) -> None:
    command("train", "--stage", "4", "--inherit", "pretrained:10", "--rounds", "1", *flags(f"{FAST} {BRIEF}"))
    command("pin", "add", "4/bc/best", PIN)
    (scratch / "loop.yaml").write_text(LOOP)
    command("evolve", PIN, "--config", scratch / "loop.yaml")
    command("evolve", PIN, "--config", scratch / "loop.yaml", "--minutes", "0")


def pause_within_budgets() -> None:
    """The largest board comes first, since a stage starts only once every smaller one is completed."""
    vision = ("--recipe", "vision", *flags(VISION))
    command("train", "--stage", "8", "--phase", "bc", "--rounds", "1", *vision)
    fast = ("--inherit", "pretrained:10", *flags(FAST))
    command("train", "--stage", "6", "--phase", "bc", "--rounds", "0", *fast)
    command("train", "--stage", "6", "--phase", "ppo", "--rounds", "1", *flags(FAST))


def keep_a_bot_and_its_games(scratch: Path) -> None:
    (scratch / "bot.py").write_text(BOT)
    command("pin", "add", scratch / "bot.py", BOT_PIN)
    command("evaluate", BOT_PIN, "--size", "4", "--games", "3", "--record", scratch / "games")
    command("demos", "import", "mine", scratch / "games")


def leave_a_trial_to_run() -> None:
    from training.runs.experiments.request import Request
    from training.runs.kinds.experiment import ExperimentRun

    design = ("--stage", "4", "--recipe", "vision", "--rounds", "1", "--games", "4", *flags(VISION))
    command("experiment", "run", "seeds", "--seeds", "0", *design)
    launch = ExperimentRun.start(Request(name="seeds", seeds=(0, 1)))
    ExperimentRun(launch.run.folder).stop()


def do_jobs() -> None:
    """What the console would ask of the job worker."""
    from training.runs.kinds.comparison import ComparisonJob
    from training.runs.kinds.manual_games import ManualGamesJob
    from training.runs.lifecycle.execution import execute
    from training.runs.lifecycle.monitor import Host

    ppo, at_once = StagePhase(4, "ppo"), partial(execute, host=Host())
    ManualGamesJob.ask(ppo, checkpoints.find(ppo, "latest"), at_once)
    ComparisonJob.ask([PIN, "teacher:tree"], 3, 0, at_once)


def impersonal(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    """Without the locks and the owner."""
    if ".run" in Path(member.name).parts:
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch) / "datas"
        os.environ["SNAKE_DATA_DIR"] = str(data)
        pause_within_budgets()
        train(Path(scratch))
        keep_a_bot_and_its_games(Path(scratch))
        use_project_settings()
        django.setup()
        do_jobs()
        leave_a_trial_to_run()
        with tarfile.open(archive, "w:xz", preset=9) as packed:
            packed.add(data, "datas", filter=impersonal)


if __name__ == "__main__":
    main()
