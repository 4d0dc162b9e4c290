"""The jobs behind the Play page: a policy plays one game, or says what it makes of one."""

from contextlib import closing, nullcontext
from dataclasses import replace
from typing import Self

from rollouts import recording
from rollouts.game.terms import PlayedGame
from rollouts.referee import replay
from rollouts.schema import Rollout
from rollouts.states import read_state
from stages.errors import BadParameter
from stages.storage import records
from stages.storage.records import JsonObject, Record
from stages.terms import now_ms
from training.policies.names import PolicyRow, find_policy
from training.registry import teacher_for
from training.runs.kinds.job import Job
from training.runs.lifecycle.monitor import RunMonitor
from training.runs.lifecycle.run import Dispatch
from training.scores import DEFAULT_MOVE_SECONDS


class GameRequest(Record):
    policy: PolicyRow
    size: int
    seed: int
    state: JsonObject | None


class GameJob(Job):
    topic = "game"

    @classmethod
    def ask(
        cls, policy: str, seed: int, size: int | None, state: JsonObject | None, dispatch: Dispatch
    ) -> Self:
        own = read_state(state).size if state is not None else size
        if own is None or size not in (None, own):
            raise BadParameter("bad_parameter", "Give either `size` or `state`.")
        start = state and {name: state[name] for name in ("size", "snake", "food", "dir")}
        named = find_policy(policy)
        request = GameRequest(policy=named.summary(), size=own, seed=seed, state=start)
        return cls.submit(request, [named.file], dispatch)

    def game(self) -> Rollout:
        return recording.read_rollout(self.result)

    def play(self, monitor: RunMonitor) -> None:
        from rollouts.game.positions import boards_from_states
        from training.evaluation.scoring import play_games

        request = records.read(self.folder.run, GameRequest)
        with closing(self.kept_policy(request.policy).load()) as policy:
            rules, policy.move_seconds = policy.whole_game_rules(request.size), DEFAULT_MOVE_SECONDS
            start = boards_from_states(rules, [request.state]) if request.state else None
            played = play_games(policy, rules, [request.seed], record=1, monitor=monitor, start=start)
        rollout = recording.traced(played.recorded[0], "play", now_ms())
        rollout["meta"]["policy"] = request.policy.name
        recording.write_rollout(self.result, rollout, durable=False)


class InsightRequest(Record):
    policy: PolicyRow | None
    game: JsonObject
    teacher: str
    start: int
    stop: int


class InsightJob(Job):
    topic = "insight"

    @classmethod
    def ask(
        cls, game: PlayedGame, policy: str | None, teacher: str, offset: int, limit: int, dispatch: Dispatch
    ) -> Self:
        """A game that has not ended has a position after its last move too, once that has a food."""
        is_open = game.end_reason == "unfinished" and len(game.foods) > game.length - len(game.start)
        if offset >= (positions := game.steps + is_open):
            raise BadParameter("bad_step", f"The game has {positions} positions, counted from 0.")
        rollout, stop = dict(recording.traced(game, "play")), min(offset + limit, positions)
        named = None if policy is None else find_policy(policy)
        known = named.summary() if named else None
        request = InsightRequest(policy=known, game=rollout, teacher=teacher, start=offset, stop=stop)
        return cls.submit(request, [named.file] if named else [], dispatch)

    def play(self, monitor: RunMonitor) -> None:
        from training.evaluation.insight import look_into
        from training.policies.outside.memory import following

        request = records.read(self.folder.run, InsightRequest)
        game, steps = replay(request.game, "The game"), range(request.start, request.stop)
        policy = self.kept_policy(request.policy).load() if request.policy else None
        with closing(policy) if policy else nullcontext():
            if policy:
                policy.check_plays_on(game.rules.size)
                game = replace(game, rules=game.rules._replace(rewards=policy.rewards))
                policy = following(policy, game, request.stop)
            found = look_into(game, steps, policy, teacher_for(request.teacher, game.rules.size), monitor)
        records.write(self.result, found, durable=False)
