"""The teacher's games of the current BC round. Only one batch is kept."""

from rollouts import recording
from rollouts.game.terms import PlayedGame
from rollouts.recording import Metadata
from stages.formats.phase import PhaseFolder
from stages.storage import records
from stages.storage.paths import data_root, relative
from stages.storage.records import Record

GAMES_WITH_STEPS = 10


class BatchGame(Record):
    id: str
    coverage: float
    step_count: int
    path: str


class BatchSummary(Record):
    collect_id: str
    episode_start: int
    created_at_ms: int
    target: dict[str, int | float]
    result: dict[str, int | float]
    rollouts: list[BatchGame]


class BatchIndex(Record):
    latest: dict[str, int | str]


def store_batch(
    folder: PhaseFolder, metadata: Metadata, games: list[PlayedGame], rejected: int, target: dict[str, float]
) -> None:
    """Replace the batch. No resume reads one, so the disk is not waited for."""
    home, listed = folder.train_rollouts, []
    for number, game in enumerate(games, start=1):
        rollout = recording.record(game, metadata, number, with_steps=number <= GAMES_WITH_STEPS)
        name, path = rollout["meta"]["rollout_id"], home / "rollouts" / recording.file_name(rollout)
        recording.write_rollout(path, rollout, durable=False)
        listed.append(BatchGame(id=name, coverage=game.coverage, step_count=game.steps, path=relative(path)))
    gate, coverages = {"accepted": len(games), "rejected": rejected}, [game.coverage for game in games]
    result = {"coverage_min": min(coverages, default=0.0), "coverage_max": max(coverages, default=0.0)}
    summary = BatchSummary(
        collect_id=metadata.id,
        episode_start=metadata.episode,
        created_at_ms=metadata.created_at_ms,
        target=target,
        result={**gate, **result, "step_count": sum(game.steps for game in games)},
        rollouts=listed,
    )
    records.write(home / "summary.json", summary, durable=False)
    latest = summary.model_dump(include={"collect_id", "episode_start", "created_at_ms"}) | gate
    index = BatchIndex(latest=latest | {"path": relative(home / "summary.json")})
    records.write(home / "index.json", index, durable=False)
    folder.remove_own(home / "rollouts", kept={data_root() / game.path for game in listed})


def clear(folder: PhaseFolder) -> None:
    folder.remove_own(folder.train_rollouts, kept={folder.train_rollouts})
