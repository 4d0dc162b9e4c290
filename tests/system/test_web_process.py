"""The web process as a whole: its contract, its limits and what it loads."""

import http.client
import subprocess
import sys
from collections import defaultdict

import psutil
import pytest
import yaml

from tests.system.mock_folder import fill_with_mock_data
from tests.system.serving import PATIENCE, ROOT, Server

SCHEMA = ROOT / "docs" / "openapi.yaml"
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
ONE_WRONG_METHOD = 'phases.coverage.unexpected-methods = ["PUT"]'
# Random ids would only ever find 404s.
REAL_IDS = """
[parameters]
"path.stage_id" = 20
"path.checkpoint_id" = "000000012"
"path.rollout_id" = "000000036-1"
"query.stage_id" = 10
"""


@pytest.fixture(scope="module")
def web_alone(tmp_path_factory):
    """No workers, so whatever is started stays queued."""
    server = Server(tmp_path_factory.mktemp("web") / "datas")
    try:
        yield server.start("--only", "web")
    finally:
        server.kill_everything()


@pytest.fixture
def web(web_alone):
    for stage in web_alone.get("stages"):
        web_alone.request("POST", f"stages/{stage['stage_id']}/pause")
    fill_with_mock_data(web_alone.data_dir)
    return web_alone


@pytest.mark.parametrize(
    ("config", "phases"), [(ONE_WRONG_METHOD, "coverage"), (REAL_IDS, "fuzzing")], ids=["any ids", "real ids"]
)
def test_schemathesis_finds_no_fault_and_no_undocumented_reply(web, tmp_path, config, phases):
    (tmp_path / "schemathesis.toml").write_text(config)
    command = [sys.executable, "-m", "schemathesis.cli", "run", SCHEMA, "--url", web.url, "--checks", CHECKS]
    options = ["--phases", phases, "--mode", "all", "--max-examples", "5", "--seed", "1"]
    calm = ["--suppress-health-check", "all", "--request-timeout", str(PATIENCE), "--warnings", "off"]
    environment = web.environment | {"NO_PROXY": "*", "no_proxy": "*"}
    result = subprocess.run(
        [*command, *options, *calm], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "passed" in result.stdout


def call_every_route(web):
    ids = {"stage_id": 30, "phase": "bc", "checkpoint_id": "000000012", "rollout_id": "000000024-1"}
    query = {"stage_id": 30, "phase": "bc", "source": "eval"}
    job = web.post("checkpoints/000000012/rollouts?stage_id=30")
    web.post("pins", policy="30/bc/best", name="keeper")
    web.post("comparisons", policies=["keeper", "pretrained:30", "teacher:tree"])
    assert web.get("pretrained/10/game")["rollout"]["steps"]
    for form in ("gif", "steps"):
        assert web.request("GET", f"export/{form}", params={"game": "30/bc/eval/latest"}).status_code == 200
    assert web.get("rollouts/000000024-1", **query)["rollout"]["steps"]
    for path, methods in yaml.safe_load(SCHEMA.read_text())["paths"].items():
        for method in methods:
            route = path.format_map(defaultdict(lambda: 1, job_id=job["job_id"], **ids)).removeprefix("/api/")
            assert web.request(method, route, params=query).status_code < 500
    for route in ("stages/30/pause", "stages/30/reset"):
        web.request("POST", route)
    web.post("stages/20/complete")
    web.post("stages/30/bc/start", inherit="best")


def test_the_web_process_never_loads_torch_sb3_or_numba(web):
    process = web.child("web")
    if not hasattr(psutil.Process, "memory_maps"):
        pytest.skip("needs Linux's list of a process's libraries")
    call_every_route(web)
    for page in ("", "api", "api/schema", "admin/", "admin/stages/checkpoint/", "admin/rollouts/rollout/"):
        assert web.page(page).status_code == 200
    # SB3 has no library of its own, but cannot be imported without torch.
    loaded = {part for mapping in process.memory_maps() for part in mapping.path.split("/")}
    assert "orjson" in loaded
    assert not loaded & {"torch", "numba", "llvmlite"}


def test_an_oversized_body_is_refused_before_it_is_sent(web):
    connection = http.client.HTTPConnection("127.0.0.1", web.port, timeout=PATIENCE)
    connection.request("POST", "/api/stages", headers={"Content-Length": str(10**10)})
    assert connection.getresponse().status == 413
    connection.close()
    reply = web.request("POST", "stages", json={"size": 12, "padding": "x" * 100_000})
    assert (reply.status_code, reply.json()["error"]["reason"]) == (413, "body_too_large")


@pytest.mark.parametrize(
    "path", ["/static/../settings.py", "/static/%2e%2e/%2e%2e/manage.py", "/api/jobs/..%2f..%2findex"]
)
def test_a_path_cannot_climb_out_of_its_folder(web_alone, path):
    connection = http.client.HTTPConnection("127.0.0.1", web_alone.port, timeout=PATIENCE)
    connection.request("GET", path)
    assert connection.getresponse().status == 404
    connection.close()


def test_static_files_are_served_with_no_cors_header(web_alone):
    for path in ("static/admin/css/base.css", "static/rest_framework/css/default.css"):
        reply = web_alone.page(path)
        assert reply.status_code == 200
        assert "Access-Control-Allow-Origin" not in reply.headers
