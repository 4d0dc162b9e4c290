"""How `serve` starts, refuses and ends."""

import json
import os
import signal
import socket
import subprocess
import sys
from tempfile import TemporaryDirectory

import pytest
import redis

from snakeproj.celery import build_app
from snakeproj.launcher.children import Child
from tests.system.serving import Server, is_alive, wait_for


def assert_refused(result, *words):
    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert all(word in line for word in words), line


def test_a_second_serve_on_the_same_folder_names_the_first(server):
    assert_refused(server.run("serve", "--no-browser", "--port", 0), "already serving", server.url)
    assert server.get("health")["ok"]


def test_a_busy_port_is_named(data_dir):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert_refused(Server(data_dir).run("serve", "--no-browser", "--port", port), port, "in use")


def test_a_redis_url_that_does_not_answer_is_named_without_its_password(data_dir):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        place = f"127.0.0.1:{silent.getsockname()[1]}"
        server = Server(data_dir, environment={"REDIS_URL": f"redis://:hunter2@{place}"})
        result = server.run("serve", "--no-browser", "--port", 0)
    assert_refused(result, "REDIS_URL", place)
    assert "hunter2" not in result.stderr


def test_an_unknown_recipe_is_refused_before_anything_is_written(data_dir):
    assert_refused(Server(data_dir).run("serve", "--recipe", "slow", "--port", 0), "slow", "fast")
    assert not data_dir.exists()


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def test_a_redis_that_will_not_start_gives_way_to_files_and_sigterm_ends_it_all(data_dir, tmp_path):
    script(tmp_path / "redis-server", "exit 1")
    with Server(data_dir, recipe="standard", environment={"PATH": str(tmp_path)}) as server:
        assert "filesystem transport" in server.log()
        assert server.get("recipes")["default"] == "standard"
        assert server.stop(signal.SIGTERM) == 0
        wait_for(lambda: not server.family(), "the processes to end")


@pytest.fixture
def not_under_nohup():
    """`serve` inherits an ignored hangup, and rightly goes on ignoring it."""
    former = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, former)


@pytest.mark.usefixtures("not_under_nohup", "real_redis")
@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL], ids=["hangup", "kill"])
def test_an_idle_serve_leaves_no_process_however_it_ends(data_dir, ending):
    with Server(data_dir) as server:
        wait_for(lambda: server.log().count("Ready.") == 2, "the workers")
        assert len(server.family()) == 1 + 4 * 2  # each child has a watcher
        server.stop(ending)
        wait_for(lambda: not server.family(), "the processes to end", patience=30)


def test_a_second_ctrl_c_does_not_wait_for_a_stuck_worker(data_dir):
    with Server(data_dir) as server:
        wait_for(lambda: server.log().count("Ready.") == 2, "the workers")
        with server.frozen("training-worker") as worker:
            server.post("stages/10/bc/start")
            server.process.send_signal(signal.SIGINT)
            wait_for(lambda: "Ending." in server.log(), "the first Ctrl-C")
            wait_for(lambda: not is_alive(worker) or server.process.send_signal(signal.SIGINT), "the second")
        wait_for(lambda: not server.family(), "the processes to end")
        assert json.loads((data_dir / "stages/10/state.json").read_text())["bc_status"] == "paused"


@pytest.mark.parametrize("descriptor", [3, 9])
def test_a_child_gets_the_descriptor_that_it_inherits_whatever_its_number(tmp_path, descriptor):
    program = f"""
import os, sys, time
from {Child.__module__} import Child
os.dup2(os.open({str(tmp_path / "out")!r}, os.O_WRONLY | os.O_CREAT), {descriptor})
writes = [sys.executable, "-c", "import os; os.write({descriptor}, b'mine')"]
child = Child("test", writes, dict(os.environ), [{descriptor}])
while child.alive:
    time.sleep(0.01)
"""
    subprocess.run([sys.executable, "-c", program], check=True, env=os.environ)
    assert (tmp_path / "out").read_text() == "mine"


@pytest.mark.usefixtures("real_redis")
def test_the_queue_reads_the_redis_url_as_redis_py_does(settings):
    with TemporaryDirectory() as folder:  # a socket's path must be short
        command = ["redis-server", "--port", "0", "--unixsocket", f"{folder}/s", "--save", ""]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
            try:
                wait_for(lambda: os.listdir(folder), "Redis")  # noqa: PTH208
                settings.SNAKE_REDIS_URL = f"unix://{folder}/s?db=3&socket_timeout=4"
                with build_app() as app:
                    app.send_task("any", queue="mine")
                assert redis.Redis.from_url(settings.SNAKE_REDIS_URL).llen("mine") == 1
            finally:
                server.kill()


def test_the_queue_checks_the_certificate_of_a_redis_over_tls(settings, monkeypatch):
    class Seen(Exception):
        pass

    def instead_of_connecting(connection):
        raise Seen(connection.host, connection.port, connection.cert_reqs.name, connection.check_hostname)

    monkeypatch.setattr(redis.SSLConnection, "_connect", instead_of_connecting)
    settings.SNAKE_REDIS_URL = "rediss://127.0.0.1:1"
    with pytest.raises(Seen) as seen, build_app() as app, app.connection_for_write() as connection:
        connection.channel()
    assert seen.value.args == ("127.0.0.1", 1, "CERT_REQUIRED", True)
