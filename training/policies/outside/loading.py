"""From a bot's code to a policy, or to a copy that has been seen to work."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import cloudpickle

from rollouts.game.boards import Boards
from rollouts.placing import start_boards
from rollouts.starts import USUAL_LENGTH, starts_of
from stages.errors import BadParameter
from stages.terms import DEFAULT_SIZES
from training.policies.outside.answers import SLOW_TO_LOAD, Fault
from training.policies.outside.belongings import used_files, whole_folder
from training.policies.outside.bot_code import COMMAND_FILE, Code, Pickled, Program
from training.policies.outside.bot_forms import plays_one_game
from training.policies.outside.bot_log import BotLog
from training.policies.outside.bots import Bot, BotObject, BotProcess
from training.policies.outside.bundles import code_in, packed
from training.policies.outside.game_bots import Game, GameBot
from training.policies.outside.seats import PythonSeat
from training.policies.outside.user_code import describe, is_installed

TRIAL_SIZE, TRIAL_MOVES = DEFAULT_SIZES[0], 32
OTHER_LENGTH = 3  # at which most other games of Snake start, so a bot may need it


def load_bot(name: str, code: Code | Pickled | Program) -> Bot:
    """No process is left running, since a contest may have dozens of bots."""
    log = BotLog(name)
    if isinstance(code, Program):
        program = code.command[0]
        if not shutil.which(Path(code.home, program) if "/" in program else program):
            raise _cannot_load(name, f"There is no program {program!r:.80} that can be run.")
        return GameBot(name, code, log)
    with closing(PythonSeat(log, code)) as seat:
        fault = seat.load()
    if fault:
        raise _cannot_load(name, fault.cause)
    if seat.kind == "batches" and isinstance(code, Code):
        return BotProcess(name, code, log)
    return GameBot(name, code, log)


def _cannot_load(name: str, cause: str) -> BadParameter:
    return BadParameter("bot_failed", f"Cannot load {name}. {cause}")


def bot_of(name: str, given: object) -> Bot:
    """An object of the calling program. One that plays a game at a time is copied to a process of its own."""
    if not plays_one_game(given, getattr(given, "__name__", "")):
        return BotObject(name, given)
    module = sys.modules.get(getattr(given, "__module__", ""))
    file = getattr(module, "__file__", None)
    with ExitStack() as undo:
        # By value, so that it has its globals as they are now, and not as its file would set them.
        if module and file and not is_installed(file):
            cloudpickle.register_pickle_by_value(module)
            undo.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            content = cloudpickle.dumps(given)
        except Exception as error:  # an object may refuse in any way
            advice = "Name its file instead, as `bot.py`."
            raise _cannot_load(name, f"It cannot be copied: {describe(error)}. {advice}") from error
    return load_bot(name, Pickled(content))


class Trial(NamedTuple):
    """How a bot did in a game's first moves, and what it used there."""

    moves: int
    fault: Fault | None
    loads: bool
    has_memory: bool = True
    modules: Mapping[str, str] = MappingProxyType({})  # the file of each of its own
    opened: Sequence[str] = ()


def bundle_of(name: str, code: Code | Program) -> bytes:
    """The copy is tried too, since it has to work wherever the original goes."""
    for length in (USUAL_LENGTH, OTHER_LENGTH):
        original = _trial(name, code, length)
        if original.moves or original.fault == SLOW_TO_LOAD:
            break
    if original.fault and not original.loads:
        raise _cannot_load(name, original.fault.cause)
    content = packed(name, code, original.has_memory, _kept(code, original))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bot.zip")
        path.write_bytes(content)
        copy = _trial(name, code_in(path), length)
    if copy.fault and (copy.moves < original.moves or not copy.loads):
        advice = "To keep all its files, give it a folder of its own, and name that"
        advice += f", with its command in {COMMAND_FILE}." if isinstance(code, Program) else "."
        if code.owns_home:
            advice = "Hidden files, and whatever lies outside its folder, are not kept."
        raise BadParameter("bot_failed", f"A copy of {name} does not work. {copy.fault.cause} {advice}")
    return content


def _trial(name: str, code: Code | Program, length: int) -> Trial:
    with closing(GameBot(name, code, BotLog(name))) as bot:
        rules, starts = bot.whole_game_rules(TRIAL_SIZE), starts_of(None, length)
        board = start_boards(starts, rules, [0]) if starts else Boards.new(rules, [0])
        seat, game = bot.seats[0], Game(board)
        if isinstance(seat, PythonSeat):
            seat.is_watched = True
        bot.play_on(seat, game, lambda: seat.begin(0), until=lambda: len(game.actions) == TRIAL_MOVES)
        moves = len(game.actions) - bool(game.fault)
        if not isinstance(seat, PythonSeat):
            return Trial(moves, game.fault, loads=moves > 0)
        used = (seat.load() or seat.call("used")) if seat.kind else game.fault
        if used is None or isinstance(used, Fault):
            return Trial(moves, used, loads=False)
        return Trial(moves, game.fault, True, seat.kind != "batches", *used)


def _kept(code: Code | Program, trial: Trial) -> Iterator[tuple[Path, Path]]:
    """Each file's place in the copy, and where it is now."""
    modules, opened = (
        {name: Path(file) for name, file in trial.modules.items()},
        list(map(Path, trial.opened)),
    )
    home = Path(code.home) if code.home else None
    for name, file in modules.items():  # those from elsewhere are put where their names lead
        if file.suffix == ".py" and not (home and Path(os.path.normpath(file)).is_relative_to(home)):
            yield Path(name.replace(".", "/") + ("/__init__.py" if file.stem == "__init__" else ".py")), file
    if home:
        named = [home / word for word in (code.command if isinstance(code, Program) else [code.source])]
        sources = [*named, *modules.values()]
        own = whole_folder(home) if code.owns_home else used_files(home, sources, opened, TRIAL_SIZE)
        yield from ((file.relative_to(home), file) for file in own)
