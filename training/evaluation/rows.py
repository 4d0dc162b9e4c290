"""The games behind a score, as the rows of a table."""

from rollouts.game.terms import END_REASONS, WIN
from rollouts.starts import Starts
from stages.storage.records import JsonObject
from training.evaluation.contest import Contest
from training.evaluation.public import loader_of, name_of


def game_rows(
    given: object, size: int | None, games: int, seed: int, move_seconds: float, starts: Starts | None
) -> list[JsonObject]:
    name = name_of(given)
    policy = loader_of(given, name)()
    contest = Contest.of([policy], size, games, seed, move_seconds, starts)
    played = contest.play(policy)
    return [
        {
            "policy": name,
            "size": played.size,
            "game": game,
            "seed": int(game_seed),
            "won": bool(played.endings[game] == WIN),
            "end_reason": END_REASONS[played.endings[game]],
            "steps": int(played.steps[game]),
            "length": int(played.lengths[game]),
            "coverage": int(played.lengths[game]) / played.size**2,
            "reward": float(played.rewards[game]),
            "assisted": played.assisted,
        }
        for game, game_seed in enumerate(contest.seeds)
    ]
