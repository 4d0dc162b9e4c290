"""The teacher's games of the current BC round. Only one batch is kept."""

from rollouts import recording
from rollouts.game.terms import PlayedGame
from rollouts.recording import Occasion
from stages.storage import files, ownership
from stages.storage.files import Document
from stages.storage.paths import PhaseFolder, data_root, relative

GAMES_WITH_STEPS = 10


def store_batch(occasion: Occasion, games: list[PlayedGame], rejected: int, target: Document) -> None:
    """Replace the batch. No resume reads one, so the disk is not waited for."""
    home = occasion.folder.train_rollouts
    listed = [_store_game(game, occasion, number) for number, game in enumerate(games, start=1)]
    batch = {"collect_id": occasion.id, "episode_start": occasion.episode}
    gate = {"accepted": len(games), "rejected": rejected}
    result = {
        **gate,
        "coverage_min": min((game.coverage for game in games), default=0.0),
        "coverage_max": max((game.coverage for game in games), default=0.0),
        "step_count": sum(game.steps for game in games),
    }
    made = {"created_at_ms": occasion.created_at_ms}
    summary = {**batch, **made, "target": target, "result": result, "rollouts": listed}
    files.write_json(home / "summary.json", summary, durable=False)
    latest = {**batch, **gate, **made, "path": relative(home / "summary.json")}
    files.write_json(home / "index.json", {"latest": latest}, durable=False)
    ownership.remove_own_but(home / "rollouts", {data_root() / entry["path"] for entry in listed})


def _store_game(game: PlayedGame, occasion: Occasion, number: int) -> Document:
    document = recording.record(game, occasion, number, with_steps=number <= GAMES_WITH_STEPS)
    path = occasion.folder.train_rollouts / "rollouts" / recording.file_name(document)
    recording.write_rollout(path, document, durable=False)
    name = document["meta"]["rollout_id"]
    return {"id": name, "coverage": game.coverage, "step_count": game.steps, "path": relative(path)}


def clear(folder: PhaseFolder) -> None:
    for name in ("index.json", "summary.json", "rollouts"):
        ownership.remove_own(folder.train_rollouts / name)
