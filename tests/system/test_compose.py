"""docker-compose.yml is valid, and its commands work together. No image is built."""

import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress

import pytest
import requests
import yaml

from tests.system.serving import PATIENCE, ROOT, TINY_TRAINING, Api, wait_for


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def compose_command():
    for command in (["docker", "compose"], ["docker-compose"]):
        if (
            shutil.which(command[0])
            and not subprocess.run([*command, "version"], capture_output=True).returncode
        ):
            return command
    assert not os.environ.get("CI"), "CI must install docker-compose."
    return pytest.skip("needs docker compose")


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture(scope="module")
def services(port):
    """The file as Compose itself validates and resolves it."""
    environment = {**os.environ, "SNAKE_PORT": str(port), "SNAKE_RECIPE": ""}
    printed = subprocess.check_output([*compose_command(), "config"], cwd=ROOT, env=environment)
    return yaml.safe_load(printed)["services"]


def test_only_the_web_port_is_published_on_loopback_and_the_data_is_a_volume(services):
    assert {name for name, service in services.items() if "ports" in service} == {"web"}
    assert all("127.0.0.1" in str(published) for published in services["web"]["ports"])
    for name in ("web", "training-worker", "job-worker"):
        volume, locks = services[name]["volumes"]
        assert "/app/datas/.run" in str(locks)
        assert str(ROOT) not in str(locks)
        assert str(ROOT / "datas") in str(volume)
        assert "/app/datas" in str(volume)
    assert "SNAKE_DATA_DIR=/app/datas" in (ROOT / "Dockerfile").read_text()


@contextmanager
def running(service, data_dir, redis_port, *extra):
    """Run a service's command here, with this machine standing in for each container's host name."""
    command = service["command"]
    given = {
        name: value.replace("//redis:6379", f"//127.0.0.1:{redis_port}").replace("//web:", "//127.0.0.1:")
        for name, value in service.get("environment", {}).items()
    }
    image = {"UV_NO_SYNC": "1", "UV_PROJECT_ENVIRONMENT": sys.prefix, "SNAKE_DATA_DIR": str(data_dir)}
    words = shlex.split(command) if isinstance(command, str) else command
    environment = {**os.environ, **TINY_TRAINING, **image, **given}
    process = subprocess.Popen([*words, *extra], cwd=ROOT, env=environment, process_group=0)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def answers(api):
    with suppress(requests.ConnectionError):
        return api.request("GET", "health", headers={"Host": "web"}).ok
    return False


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.usefixtures("real_redis")
def test_the_commands_train_together_and_the_worker_pauses_without_its_server(services, port, data_dir):
    api, redis_port = Api(), free_port()
    api.url = f"http://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(name, *extra):
            return stack.enter_context(running(services[name], data_dir, redis_port, *extra))

        start("redis", "--port", str(redis_port), "--bind", "127.0.0.1")
        wait_for(lambda: accepts(redis_port), "Redis")
        web, trainer, _ = map(start, ("web", "training-worker", "job-worker"))
        wait_for(lambda: answers(api), "the web service")
        api.post("stages/10/bc/start")
        checkpoint = api.wait_for_stage(10, lambda it: it["last_eval"], "an eval")["last_eval"]["eval_id"]
        assert api.wait_for_job(api.post(f"checkpoints/{checkpoint}/rollouts"))["status"] == "succeeded"
        web.terminate()
        assert web.wait(PATIENCE) == 0
        wait_for(lambda: '"paused"' in (data_dir / "stages/10/state.json").read_text(), "the health check")
        start("web")
        wait_for(lambda: answers(api), "the web service")
        assert f"{api.url}/api/health" in api.stage(10)["probe"]["last_error"]
        trainer.terminate()
        assert trainer.wait(PATIENCE) == 0
