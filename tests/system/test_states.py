"""Every control in every state, against a live worker."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

NEW, RUNNING, PAUSED, DONE = "not_started", "running", "paused", "completed"
GET_ROUTES = [
    f"{phase}/{verb}" for phase in ("bc", "ppo") for verb in ("start", "resume", "stop", "complete")
]
ROUTES = dict.fromkeys([*GET_ROUTES, "reset"], "GET") | dict.fromkeys(
    ["pause", "resume", "complete", "reopen"], "POST"
)

# From each pair of statuses, the routes that work and where they lead. Every other route is a 4001.
ALLOWED = {
    (NEW, NEW): {"bc/start": (RUNNING, NEW), "reset": (NEW, NEW)},
    (RUNNING, NEW): {"bc/stop": (PAUSED, NEW), "pause": (PAUSED, NEW)},
    (PAUSED, NEW): {
        **dict.fromkeys(["bc/resume", "resume"], (RUNNING, NEW)),
        **dict.fromkeys(["bc/complete", "complete"], (DONE, NEW)),
        "reset": (NEW, NEW),
    },
    (DONE, NEW): {"ppo/start": (DONE, RUNNING), "reopen": (PAUSED, NEW), "reset": (NEW, NEW)},
    (DONE, RUNNING): {"ppo/stop": (DONE, PAUSED), "pause": (DONE, PAUSED)},
    (DONE, PAUSED): {
        **dict.fromkeys(["ppo/resume", "resume"], (DONE, RUNNING)),
        **dict.fromkeys(["ppo/complete", "complete"], (DONE, DONE)),
        "reset": (DONE, NEW),
    },
    (DONE, DONE): {"reopen": (DONE, PAUSED)},
}
ACTION_OF = {"bc/start": "start_bc", "ppo/start": "start_ppo", "pause": "stop"}


def statuses(stage):
    return stage["bc_status"], stage["ppo_status"]


def send(server, route, size=10):
    return server.request(ROUTES[route], f"stages/{size}/{route}")


def refusal(reply):
    return reply.status_code, reply.json()["error"]["code"], reply.json()["error"]["reason"]


def put_in_state(server, wanted, completed_stage):
    """Wind a copy of a completed stage back to `wanted`, with the controls themselves."""
    if server.stage(10)["probe"]["alive"]:
        server.pause(10)
    shutil.rmtree(server.data_dir / "stages/10")
    shutil.copytree(completed_stage, server.data_dir / "stages/10")
    resting = tuple(PAUSED if status == RUNNING else status for status in wanted)
    while (now := statuses(server.stage(10))) != resting:
        server.post("stages/10/reset" if PAUSED in now else "stages/10/reopen")
    if RUNNING in wanted:
        server.post("stages/10/resume")
        server.wait_for_stage(10, lambda stage: stage["probe"]["status"] == "running", "the worker")


@pytest.mark.parametrize("state", ALLOWED, ids="-".join)
def test_each_route_gives_its_result_or_a_conflict(mock_server, tmp_path, state):
    completed_stage = shutil.copytree(mock_server.data_dir / "stages/10", tmp_path / "completed")
    put_in_state(mock_server, state, completed_stage)
    offered = {name for name, action in mock_server.stage(10)["actions"].items() if action["allowed"]}
    assert offered == {ACTION_OF.get(route, route.rpartition("/")[2]) for route in ALLOWED[state]}
    for route in ROUTES.keys() - ALLOWED[state].keys():
        assert refusal(send(mock_server, route))[:2] == (409, 4001), route
        assert statuses(mock_server.stage(10)) == state, route
    for route, result in ALLOWED[state].items():
        put_in_state(mock_server, state, completed_stage)
        reply = send(mock_server, route)
        assert reply.status_code == 200, route
        after = mock_server.wait_for_pause(10) if RUNNING in state else reply.json()
        assert statuses(after) == result, route


def test_a_stage_waits_for_the_one_before_it(server):
    assert refusal(send(server, "bc/start", 20)) == (409, 4001, "previous_stage_incomplete")


def test_a_second_stage_cannot_train_beside_the_first(mock_server):
    mock_server.post("stages", size=4)
    mock_server.post("stages/30/resume")
    assert refusal(send(mock_server, "ppo/resume", 20)) == (409, 4003, "slot_busy")
    assert refusal(send(mock_server, "bc/start", 4)) == (409, 4003, "slot_busy")


def test_a_phase_that_is_still_saving_cannot_be_resumed_completed_or_reset(server):
    server.post("stages/10/bc/start")
    server.wait_for_save(10, "bc")
    with server.frozen("training-worker"):
        stopping = server.post("stages/10/bc/stop")
        assert (stopping["bc_status"], stopping["probe"]["status"]) == (RUNNING, "stopping")
        for route in ("resume", "complete", "reset"):
            assert refusal(send(server, route)) == (409, 4001, "stopping")
    assert server.wait_for_pause(10)["probe"]["last_error"] is None


def test_a_phase_stopped_before_its_first_checkpoint_cannot_be_completed(server):
    with server.frozen("training-worker"):
        assert server.post("stages/10/bc/start")["probe"]["status"] == "queued"
        assert server.post("stages/10/bc/stop")["bc_status"] == PAUSED
        assert refusal(send(server, "complete")) == (409, 4001, "no_best_checkpoint")
        server.post("stages/10/resume")
    # The voided task reaches the worker first, and must do nothing.
    server.wait_for_save(10, "bc")
    log = server.get("stages/10/bc/log", lines=1000)["lines"]
    assert sum("starts from" in line or "resumes from" in line for line in log) == 1


def all_at_once(server, paths):
    barrier = threading.Barrier(len(paths))

    def ask(path):
        barrier.wait()
        return server.request("GET", path)

    with ThreadPoolExecutor(len(paths)) as pool:
        return list(pool.map(ask, paths))


def test_one_of_twenty_simultaneous_starts_wins(server):
    replies = all_at_once(server, ["stages/10/bc/start"] * 20)
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 19
    server.wait_for_save(10, "bc")
    events = map(json.loads, (server.data_dir / "events.jsonl").read_text().splitlines())
    assert sum(event["event"] == "stage_start" for event in events) == 1


def test_one_of_twenty_simultaneous_starts_on_different_stages_wins(mock_server):
    mock_server.post("stages", size=12)
    mock_server.post("stages", size=4)
    paths = ["stages/4/bc/start", "stages/12/bc/start", "stages/20/ppo/resume", "stages/30/bc/resume"]
    replies = all_at_once(mock_server, paths * 5)
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 19
    assert sum(refusal(reply)[1] == 4003 for reply in replies if not reply.ok) == 15
    assert sum(RUNNING in statuses(stage) for stage in mock_server.get("stages")) == 1
