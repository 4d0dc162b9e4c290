"""Why a recorded game was lost. Asking imports nothing heavy; answering does."""

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

from pydantic import Field

from rollouts import recording
from rollouts.game.terms import DEATHS, PLAYED_MOVES, Move, PlayedGame, PlayedMove, Rewards
from rollouts.schema import Rollout
from stages.errors import MissingData, StateConflict
from stages.formats import checkpoints
from stages.formats.checkpoints import CheckpointEntry
from stages.formats.phase import PhaseFolder
from stages.storage.headers import is_readable
from stages.storage.records import Maybe, Record
from stages.terms import episode_id, now_ms
from training.monitoring import Monitor
from training.policies.names import NamedPolicy

if TYPE_CHECKING:
    from rollouts.game.boards import Boards


class Attribution(Record):
    step: int = Field(description="From 0.")
    action: PlayedMove
    alternative: Move
    contribution: float = Field(description="From -1 to 1.")
    confidence: float = Field(description="From 0 to 1.")
    cause: str = Field(description="A stable key: wall, body, trap, circling or worse.")
    reason: str = Field(description="One sentence in English.")
    features: dict[str, float]


class Explanation(Record):
    checkpoint_id: str = Field(description="The policy that played the continuations.")
    policy: Maybe[str] = Field(default=None, description="Its name.")
    own_checkpoint: bool = Field(description="False if the game's own has been trimmed.")
    steps_tried: int
    sample_size: int
    decisive: Maybe[Attribution] = Field(default=None, description="Left out if no one move would save it.")
    alternative: Maybe[Rollout] = Field(default=None, description="The whole game with the other move.")
    same_seed: Maybe[bool] = Field(default=None, description="False if its later foods were drawn anew.")


def check_can_explain(game: Rollout) -> None:
    meta = game["meta"]
    if (reason := game["summary"].get("end_reason")) not in DEATHS:
        how = f": its end is `{reason}`" if reason else ""
        raise StateConflict("not_lost", f"Rollout {meta['rollout_id']} did not end in a death{how}.")
    stated = tuple(type(meta.get(name)) for name in ("seed", "max_steps", "rewards"))
    if game.get("trace") is None or stated != (int, int, dict):
        raise _not_replayable(game)


def checkpoint_of(folder: PhaseFolder, game: Rollout) -> CheckpointEntry:
    """The one that played the game, or the phase's best if that has been trimmed."""
    if kept := [entry for entry in checkpoints.visible(folder).entries if is_readable(entry.location)]:
        return max(kept, key=lambda one: one.episode == game["meta"].get("episode"))
    raise MissingData("no_checkpoint", f"{folder} has no checkpoint left to play on with.")


def explain(game: Rollout, named: NamedPolicy, monitor: Monitor) -> Explanation:
    from training.runs.explainer import Explainer

    check_can_explain(game)
    meta, episode, (played, start) = game["meta"], named.known.episode or 0, _played_again(game)
    with closing(named.load()) as policy:
        policy.check_plays_on(start.size)
        explainer = Explainer(policy, played, start, monitor)
        found = explainer.explain()
        result = Explanation(
            checkpoint_id=episode_id(episode),
            policy=named.name,
            own_checkpoint=episode == meta.get("episode"),
            steps_tried=len(found.attributions),
            sample_size=explainer.settings.attribution.sample_size,
        )
        if not ((move := found.decisive) and found.trial):
            return result
        saved, same_seed = explainer.alternative(move, found.trial)
    metadata = recording.Metadata(meta.get("phase", "bc"), "alternative", episode, now_ms())
    other = recording.record(saved, metadata, 1, with_steps=False)
    other["meta"]["rollout_id"] = meta["rollout_id"]
    if "starts" in meta:
        other["meta"]["starts"] = meta["starts"]
    letters = {"action": PLAYED_MOVES[move.action], "alternative": PLAYED_MOVES[move.alternative]}
    return result.replace(
        decisive=Attribution.combining(move, **letters), alternative=other, same_seed=same_seed
    )


def _not_replayable(game: Rollout) -> StateConflict:
    message = f"Rollout {game['meta']['rollout_id']} cannot be played again from its seed and its trace."
    return StateConflict("not_replayable", message)


def _played_again(game: Rollout) -> tuple[PlayedGame, "Boards"]:
    """The game and its first board. People can edit these files, and compiled code checks nothing."""
    from rollouts.game.env import rules_from
    from rollouts.placing import first_board

    meta, played = game["meta"], recording.played_game(game)
    rewards = {name: amount for name, amount in meta["rewards"].items() if name in Rewards._fields}
    rules = rules_from(meta["size"], meta["max_steps"], meta.get("starving", True), rewards)
    start = first_board(game, rules)
    boards, first = start.copy(), start.state(0)
    foods = [first["food"]]
    for action in played.actions:
        boards.step([action])
        if boards.games["hunger"][0] == 0:
            foods.append(boards.points(boards.games["food"][0]).tolist())
    ended = (bool(boards.finished[0]), boards.games["steps"][0], boards.games["length"][0])
    is_same = (first["snake"], foods) == (played.start.tolist(), played.foods.tolist())
    if ended != (True, played.steps, played.length) or not is_same:
        raise _not_replayable(game)
    return replace(played, rules=rules), start
