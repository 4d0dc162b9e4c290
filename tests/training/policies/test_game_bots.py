"""Bots that play one game at a time, in Python and as programs."""

import json
import shlex
import shutil
import sys
import textwrap
import zipfile
from contextlib import closing
from pathlib import Path

import minari
import psutil
import pytest

import training
from rollouts.game.boards import Boards
from rollouts.recording import played_game, read_rollout, steps_window
from rollouts.referee import replay
from stages.errors import SnakeLabError
from tests.support.commands import run, succeed
from training.policies.names import of_entrant
from training.policies.outside import bundles, game_bots
from training.policies.outside.answers import action_of
from training.policies.outside.memory import following

pytestmark = pytest.mark.slow

PYTHON = f"cmd:{shlex.quote(sys.executable)} -S"
STATE = {"size": 6, "snake": [[3, 2], [2, 2]], "food": [0, 0], "dir": "R"}
LEFT_FOREVER = "def move(state): return 'L'"


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(game_bots, "MOST_SEATS", 2)  # a program's hands, each of which starts a process
    shutil.copytree(Path(__file__).with_name("pathfinder"), "finder")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(textwrap.dedent(text), encoding="utf-8-sig", newline="\r\n")
    return name


def script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return f"cmd:./{name}"


def recorded(folder):
    return [read_rollout(path) for path in sorted(Path(folder).iterdir())]


def kept(data_dir):
    (bundle,) = data_dir.glob("pins/*/weights.*")
    return sorted(bundles.kept_in(bundle))


def test_a_path_finder_plays_with_no_adapter_in_python_and_as_a_program(data_dir):
    for folder, name in [("python", "finder/bot.py"), ("program", f"{PYTHON} finder/bot.py")]:
        result = succeed(f"evaluate --size 6 --games 5 --start-length 3 --json --record {folder}", name)
        assert "faults" not in result.document and result.document["mean_coverage"] > 0.3
        log = Path(result.err.split("prints goes to ")[1].splitlines()[0])
        assert log.parent == data_dir / "logs" and "--- game 5 ---\nplanned" in log.read_text()
    traces = [[game["trace"] for game in recorded(folder)] for folder in ("python", "program")]
    assert traces[0] == traces[1] and len(traces[0][0]["start"]["snake"]) == 3


@pytest.mark.parametrize("name", ["finder/bot.py", f"{PYTHON} finder/bot.py"])
def test_a_bot_with_a_memory_is_pinned_and_explained_by_replaying_its_game(name, data_dir):
    write("finder/diary.txt", "private")
    said = succeed("pin add", name, "mine").out
    assert kept(data_dir) == ["bot.py", "routes.py", "steps.json"] and "steps.json" in said
    shutil.rmtree("finder")
    succeed("evaluate mine --size 5 --games 1 --start-length 3 --seed 1 --record games")
    (game,) = recorded("games")
    found = succeed("explain games/rollout_000000000-1.json --policy mine --json").document
    step, other = found["decisive"]["step"], found["alternative"]
    assert other["trace"]["actions"][:step] == game["trace"]["actions"][:step]
    assert other["summary"]["length_max"] > game["summary"]["length_max"]
    assert replay(other, "it").end_reason == other["summary"]["end_reason"] != "raised"
    played = played_game(game)
    with closing(training.load_policy("mine")) as bot:
        recalled = following(bot, played, played.steps).moves(Boards.during(played, range(played.steps)))
    assert recalled.tolist() == played.actions.tolist()


BLEEDING = {
    "globals, a class and a helper": """
        import helper, random, numpy as np
        games = []
        class Bot:
            made = 0
            def __init__(self):
                Bot.made += 1; games.append(1); helper.seen.append(1)
            def move(self, state):
                assert Bot.made == len(games) == len(helper.seen) == 1
                return "LSR"[(random.randrange(3) + np.random.randint(3)) % 3]
    """,
    "an open file and a thread, which no fork could share": """
        import random
        from concurrent.futures import ThreadPoolExecutor
        file, pool = open("helper.py", "rb", buffering=0), ThreadPoolExecutor(1)
        pool.submit(int).result()
        def move(state):
            assert state["t"] or file.read()
            return pool.submit(random.choice, "LSR").result()
    """,
}


@pytest.mark.parametrize(("memory", "games"), list(zip(BLEEDING, (12, 3), strict=True)))
def test_no_game_reaches_another_however_they_are_spread(memory, games, monkeypatch):
    write("helper.py", "seen = []")
    write("bot.py", BLEEDING[memory])
    for seats in (1, 3):
        monkeypatch.setattr(game_bots, "seat_count", lambda seats=seats: seats)
        assert "faults" not in succeed(f"evaluate bot.py --games {games} --json --record {seats}").document
    one, three = ([game["trace"]["actions"] for game in recorded(folder)] for folder in "13")
    assert one == three and len({actions[:3] for actions in one}) > 1


def test_a_program_that_forgets_nothing_has_one_score_on_any_number_of_cores(monkeypatch):
    counting = "n=0; while read state; do n=$((n+1)); [ $((n%5)) = 0 ] && echo L || echo '\"s\"'; done"
    for seats in (1, 3):
        monkeypatch.setattr(game_bots, "seat_count", lambda seats=seats: seats)
        succeed(f"evaluate --games 9 --record {seats}", script("bot", counting))
    one, three = ([game["trace"]["actions"] for game in recorded(folder)] for folder in "13")
    assert one == three and "L" in "".join(one)


def test_games_are_played_side_by_side(monkeypatch):
    monkeypatch.setattr(game_bots, "seat_count", lambda: 2)
    meeting = "touch $$.here; until [ $(ls *.here | wc -l) = 2 ]; do sleep 0.05; done"
    bot = script("bot", f"read state; {meeting}; echo S; while read state; do echo S; done")
    assert training.evaluate(bot, 6, 2, move_seconds=30)["end_reasons"] == {"wall": 2}


def test_a_bot_that_answers_as_dir_is_written_is_told_that_l_and_r_are_turns():
    assert "L and R are turns" in action_of("D", "R").cause


def test_a_turn_into_the_neck_is_a_collision_even_if_the_neck_is_the_tail():
    write(
        "bot.py",
        "def move(s): return dict(U='DOWN', R='left', D='Up', L='right')[s['dir']] if s['t'] else 'S'",
    )
    assert succeed("evaluate bot.py --games 2 --record games --json").document["end_reasons"] == {"body": 2}
    game = recorded("games")[0]
    steps = steps_window(game, 0, 9)
    assert (game["trace"]["actions"], game["summary"]["length_max"]) == ("SB", 2)
    assert steps[1]["snake_next"] == steps[1]["snake"] and steps[1]["info"]["collision"] == "body"
    for form in (game, {"meta": game["meta"], "steps": steps}):
        refereed = replay(form, "it")
        assert refereed.end_reason == "body"
        assert refereed.reward_total == pytest.approx(game["summary"]["reward_total"])
    with pytest.raises(SnakeLabError, match="already ended"):
        replay(game | {"trace": game["trace"] | {"actions": "SBS"}}, "it")
    why = succeed("explain games/rollout_000000000-1.json --policy bot:greedy --json").document["decisive"]
    assert (why["step"], why["action"], why["cause"]) == (1, "B", "body")
    with closing(training.load_policy("bot.py")) as bot:
        assert bot.act([STATE, STATE | {"t": 1}]) == ["S", "B"]
    assert training.evaluate(lambda states: ["left"] * len(states), 6, 30)["end_reasons"].keys() == {
        "wall",
        "body",
    }


MISDEEDS = {
    "1 / 0": ("raised", "ZeroDivisionError: division by zero (bot.py, line 4)"),
    "os._exit(3)": ("raised", "process ended with status 3"),
    "os.kill(os.getpid(), 9)": ("raised", "process ended by signal 9"),
    "return 'north'": ("bad_move", "'north'"),
    "time.sleep(999)": ("too_slow", "over 0.5 s"),
    "exit 3": ("raised", "process ended with status 3"),
    "echo thinking": ("bad_move", "'thinking'"),
    "sleep 999": ("too_slow", "over 0.5 s"),
}


@pytest.mark.parametrize("misdeed", MISDEEDS)
def test_only_the_games_at_fault_are_forfeited_and_no_process_is_left(misdeed):
    before = set(psutil.Process().children(recursive=True))
    if misdeed.startswith(("exit", "echo", "sleep")):
        bot = script(
            "bot", f"""while read s; do case $s in *'"U"'*new_game*) {misdeed};; esac; echo S; done"""
        )
    else:
        bot = write(
            "bot.py", f"import os, time\ndef move(s):\n if s['dir'] == 'U':\n  {misdeed}\n return 'S'"
        )
    score = succeed("evaluate --size 6 --games 6 --move-seconds 0.5 --record games --json", bot).document
    cause, quoted = MISDEEDS[misdeed]
    endings = {
        (game["trace"]["start"]["dir"] == "U", game["summary"]["end_reason"]) for game in recorded("games")
    }
    assert endings == {(True, cause), (False, "wall")}
    assert quoted in score["faults"][cause]
    assert set(psutil.Process().children(recursive=True)) <= before


def test_a_programs_loading_is_not_a_moves_time_and_one_that_never_reads_is_waited_for_once(monkeypatch):
    slow = script("slow", "sleep 1; while read state; do echo S; done")
    with closing(training.load_policy(slow)) as bot:
        assert training.evaluate(bot, 6, 1, move_seconds=0.5)["end_reasons"] == {"wall": 1}
        assert 0 < bot.own_seconds < 1
    monkeypatch.setattr("training.policies.outside.seats.LOAD_SECONDS", 0.2)
    score = training.evaluate(script("deaf", "echo >> starts; sleep 999"), 6, 50)
    assert "to load" in score["faults"]["too_slow"] and len(Path("starts").read_text()) <= 2


def test_pythons_own_classes_and_functions_play_as_they_are_now():
    notebook = {"__name__": "__main__"}
    cell = """
        plan, turn = [], "S"
        def move(state):
            plan.append(state["t"])
            return turn if plan == list(range(state["t"] + 1)) else None
        class Bot:
            def __init__(self, turn="S"): self.turn = turn
            def move(self, state): return self.turn
    """
    exec(textwrap.dedent(cell), notebook)
    notebook["turn"] = "L"
    bots = [notebook["move"], notebook["Bot"]("L"), notebook["Bot"], lambda state: "S"]
    endings = [training.evaluate(bot, 6, 4)["end_reasons"] for bot in bots]
    assert endings[0] == endings[1] and "starved" in endings[0]
    assert endings[2] == endings[3] == {"wall": 4} and notebook["plan"] == []
    assert "is called `move`" in training.evaluate(lambda s: "S", 6, 1)["faults"]["bad_move"]
    with pytest.raises(SnakeLabError, match="cannot be copied"):
        training.evaluate(notebook["Bot"](letter for letter in "LSR"))


def test_a_named_folder_is_pinned_whole_but_for_what_is_private_and_up_to_a_limit(data_dir, monkeypatch):
    private = [".env", ".git/config", "env/pyvenv.cfg", "datas/index.json", "datas/stages/10/stage.json"]
    for name in ["tables/late.bin", *private, "../outside.txt"]:
        write(f"finder/{name}", "")
    Path("finder/link.txt").symlink_to(Path("outside.txt").absolute())
    monkeypatch.setattr(bundles, "MOST_FILES", 3)
    assert "keeps up to" in run("pin add finder mine").refusal
    monkeypatch.setattr(bundles, "MOST_FILES", 4)
    succeed("pin add finder mine")
    assert kept(data_dir) == ["bot.py", "routes.py", "steps.json", "tables/late.bin"]


def test_a_file_is_pinned_with_only_what_it_opens_or_names(data_dir):
    code = """
        from pathlib import Path  # ported from bot.c
        def move(state):
            if state["t"] > 50:
                return (Path("data") / "late.txt").read_text() + open(f"ends/{state['size']}.txt").read()
            return Path("turn" + str(state["size"]) + ".txt").read_text("utf-8-sig")
    """
    used = ["data/late.txt", "ends/6.txt", "turn10.txt", "turn6.txt"]
    for name in [*used, "data/grades.csv", "rival.py", "bot.c", "state/notes.txt"]:
        write(name, "L")
    succeed("pin add", write("bot.py", code), "mine")
    assert kept(data_dir) == ["bot.py", *used]


def test_a_program_whose_copy_lacks_a_file_is_refused_and_its_folder_is_not(data_dir):
    Path("own").mkdir()
    Path("own/turn").write_text("L\n")
    bot = script("own/bot", "while read state; do cat tur? || exit 1; done")
    assert "cmd.txt" in run("pin add", bot, "mine").refusal
    write("own/cmd.txt", "./bot\n")
    assert succeed("pin add own mine --json").document["form"] == "program"
    shutil.rmtree("own")
    bundle = shutil.copy(next(data_dir.glob("pins/*/*.bot")), "sent.bot")
    with closing(training.load_policy(bundle)) as policy:
        assert policy.act([STATE]) == ["L"]
    with zipfile.ZipFile("newer.bot", "w") as archive:
        archive.writestr(bundles.MANIFEST, json.dumps({"version": 2}))
    assert "newer release" in run("evaluate newer.bot").refusal


def test_a_program_that_needs_a_start_of_length_3_can_be_pinned(data_dir):
    code = """
        import json, sys
        for line in sys.stdin:
            head, neck, third, *rest = json.loads(line)["snake"]
            print("L", flush=True)
    """
    succeed("pin add", f"{PYTHON} {write('long.py', code)}", "mine")
    assert kept(data_dir) == ["long.py"]


def test_an_entrant_is_a_file_or_a_folder_under_its_own_name():
    write(
        "class/ann/solver.py",
        f"def move(cell, step): pass\nclass Bot:\n {LEFT_FOREVER.replace('(', '(self, ')}",
    )
    write("class/bob/one.py", "")
    write("class/bob/two.py", "")
    write("class/notes.txt", "")
    script("class/cy", "while read state; do echo up; done")
    for name in ("ann", "cy"):
        named = of_entrant(Path("class", name))
        with closing(named.load()) as policy:
            assert (named.name, policy.act([STATE])) == (name, ["L"])
    for name, cause in [("bob", "needs cmd.txt, bot.py"), ("notes.txt", "not a bot")]:
        with pytest.raises(SnakeLabError, match=cause):
            of_entrant(Path("class", name))
    for name, cause in [
        ("cmd:", "names no program"),
        ("cmd:absent", "no program"),
        ("cmd:a 'b", "quotation"),
    ]:
        assert cause in run("evaluate", name).refusal


def test_a_bot_with_a_memory_is_cloned_as_a_teacher_and_from_its_games(settings, data_dir):
    settings.SNAKE_OVERRIDES = {
        "bc.episodes_per_train": 1,
        "bc.train_rollout_count": 4,
        "snake.ranking_games": 0,
    }
    line = "train --stage 4 --phase bc --recipe fast --rounds 1"
    succeed(f"{line} --set snake.teacher=finder/bot.py")
    games = [read_rollout(path) for path in data_dir.glob("stages/4/bc/train_rollouts/**/rollout_*.json")]
    assert (
        json.loads((data_dir / "stages/4/bc/run.json").read_text())["settings"]["bc"]["student_samples"] == 0
    )
    assert len(games) == 4 and min(game["summary"]["length_max"] for game in games) > 4
    succeed("evaluate finder --size 4 --games 8 --record games")
    assert any(game["trace"]["actions"].endswith("B") for game in recorded("games"))
    succeed("demos import mine games")
    succeed("stage reset 4 --yes")
    succeed(f"{line} --set bc.demos=mine")
    assert "held_out_agreement" in (data_dir / "stages/4/bc/metrics/episodes.jsonl").read_text()
    succeed("demos export mine root --format minari")
    actions = [episode.actions for episode in minari.MinariDataset("root/snakelab/mine-v0/data")]
    assert len(actions) == 8 and max(map(max, actions)) == 2
