"""A real `serve` for tests: its own data folder, a free port, and training that takes moments."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import requests
from filelock import FileLock

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 180  # seconds: a loaded machine may have to compile the game first
# Far longer than a socket's path may be, with what a URL, a pattern or a format would take amiss.
AWKWARD_PATH = f"{'a long name ' * 16}100%s/[第 1 次] #{'实验' * 30}/my 数据"

TINY_TRAINING = {
    "OMP_NUM_THREADS": "1",
    "SNAKE_DEVICE": "cpu",
    "SNAKE_RANKING_GAMES": "0",
    "BC_EPISODES_PER_TRAIN": "2",
    "BC_BATCH_SIZE": "128",
    "BC_TRAIN_ROLLOUT_COUNT": "1",
    "BC_TRAIN_MIN_ROLLOUT_COVERAGE": "0",
    "BC_TRAIN_ROLLOUT_MAX_STEPS": "128",
    "BC_STUDENT_SAMPLES": "256",
    "BC_STUDENT_GAMES": "32",
    "BC_EVAL_MAX_STEPS": "60",
    "PPO_EPISODES_PER_TRAIN": "1",
    "PPO_ENVIRONMENTS": "8",
    "PPO_ROLLOUT_STEPS": "128",
    "PPO_MINIBATCH_SIZE": "64",
    "PPO_EPOCHS": "1",
    "PPO_EVAL_MAX_STEPS": "60",
    "PPO_VALUE_WARMUP_STEPS": "128",
    "PPO_VALUE_WARMUP_BATCH": "64",
}


def wait_for(condition, what, patience=PATIENCE):
    """Return the condition's first true value."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < patience, f"Waited {patience} s for {what}."
        time.sleep(min(0.05 + waited / 10, 0.5))  # asking a server takes a core from what is waited for
    return value


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Api:
    """A script's view of a server. A path is whatever follows /api/."""

    url = ""

    def request(self, method, path, **options):
        return self.page(f"api/{path}", method, **options)

    def page(self, path, method="GET", **options):
        with requests.Session() as session:
            session.trust_env = False
            return session.request(method, f"{self.url}/{path}", timeout=PATIENCE, **options)

    def get(self, path, **query):
        return self._success(self.request("GET", path, params=query))

    def post(self, path, **body):
        return self._success(self.request("POST", path, json=body))

    def _success(self, reply):
        assert reply.ok, f"{reply.request.method} {reply.url}: {reply.status_code} {reply.text}"
        return reply.json()

    def stage(self, size):
        return self.get(f"stages/{size}")

    def wait_for_stage(self, size, holds, what, patience=PATIENCE):
        return wait_for(lambda: holds(stage := self.stage(size)) and stage, what, patience)

    def wait_for_save(self, size, phase, after=0):
        """Wait until the running phase has a checkpoint newer than episode `after`."""

        def saved(stage):
            assert stage["probe"]["effective_training"], stage["probe"]
            return (stage["phases"][phase]["last_eval"] or {"episode": -1})["episode"] > after

        return self.wait_for_stage(size, saved, f"a checkpoint after episode {after}")

    def wait_for_pause(self, size):
        return self.wait_for_stage(
            size, lambda it: it[f"{it['current_phase']}_status"] == "paused", "a pause"
        )

    def pause(self, size):
        self.post(f"stages/{size}/pause")
        return self.wait_for_pause(size)

    def wait_for_job(self, job):
        path = f"jobs/{job['job_id']}"
        return wait_for(lambda: (it := self.get(path))["status"] in ("succeeded", "failed") and it, "the job")


class Server(Api):
    """Use it as a context manager. It can be stopped or killed and started again, on the same port."""

    program, working_dir = (sys.executable, str(ROOT / "manage.py")), None

    def __init__(self, data_dir, *, recipe="fast", redis=True, environment=TINY_TRAINING):
        self.data_dir, self.recipe, self.port = Path(data_dir), recipe, 0
        self.log_path = self.data_dir.with_name(f"{self.data_dir.name}-serve.log")
        self.environment = {**os.environ, "REDIS_URL": "", "SNAKE_DATA_DIR": str(data_dir), **environment}
        if not redis:
            self.environment["PATH"] = str(Path(sys.executable).parent)
        self.process, self._seen = None, set()

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill_everything()
            raise

    def __exit__(self, *error):
        self.kill_everything()
        print(self.log())  # pytest shows it beside a failure

    def command(self, *arguments):
        return [*self.program, *map(str, arguments)]

    def run(self, *arguments):
        """Run another command on the same data folder."""
        options = {"env": self.environment, "capture_output": True, "text": True, "timeout": PATIENCE}
        return subprocess.run(self.command(*arguments), cwd=self.working_dir, check=False, **options)

    def start(self, *arguments, wrapper=()):
        command = self.command("serve", "--no-browser", "--port", self.port, "--recipe", self.recipe)
        announced = self.log().count("Snake Lab is at")
        self.log_path.parent.mkdir(parents=True, exist_ok=True)
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                [*wrapper, *command, *arguments],
                env=self.environment,
                cwd=self.working_dir,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: self._has_announced(announced), "serve to start")
        self.url = re.findall(r"Snake Lab is at (\S+)\. ", self.log())[-1]
        self.port = int(self.url.rpartition(":")[2])
        self.family()
        return self

    def _has_announced(self, earlier):
        assert self.process.poll() is None, f"serve ended:\n{self.log()}"
        return self.log().count("Snake Lab is at") > earlier

    def log(self):
        return self.log_path.read_text(errors="replace") if self.log_path.exists() else ""

    def family(self):
        """Every living process that a `serve` of this object has been seen to start, and `serve` itself."""
        if self.process and self.process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                serve = psutil.Process(self.process.pid)
                self._seen |= {serve, *serve.children(recursive=True)}
        return [process for process in self._seen if is_alive(process)]

    def child(self, word):
        """The child whose command line has `word`: web, training-worker, job-worker or redis-server."""

        def find():
            with suppress(psutil.NoSuchProcess):
                children = filter(is_alive, psutil.Process(self.process.pid).children())
                return next((it for it in children if word in map(_program, it.cmdline())), None)

        return wait_for(find, f"the {word} process")

    def lock(self, name, data_dir=None):
        return FileLock((data_dir or self.data_dir) / ".run" / f"{name}.lock", poll_interval=0.005)

    @contextmanager
    def frozen(self, word, data_dir=None):
        """Suspend a child, at a moment when it holds none of the short locks that the web server needs."""
        child = self.child(word)
        with ExitStack() as locks:
            for name in ("jobs", "state", "gate"):
                locks.enter_context(self.lock(name, data_dir))
            child.suspend()
            wait_for(lambda: child.status() == psutil.STATUS_STOPPED, "the suspension")
        try:
            yield child
        finally:
            with suppress(psutil.NoSuchProcess):
                child.resume()

    def stop(self, ending=signal.SIGINT):
        """Ctrl-C, unless told otherwise. Returns the exit status."""
        self.family()
        self.process.send_signal(ending)
        return self.process.wait(PATIENCE)

    def kill_everything(self):
        # Frozen first, so that none gets to react to another's death. That of `serve` would thaw the rest.
        family = sorted(self.family(), key=lambda process: process.pid == self.process.pid)
        for ending in (signal.SIGSTOP, signal.SIGKILL):
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(ending)
        if self.process:
            self.process.wait(PATIENCE)
        wait_for(lambda: not self.family(), "the processes to end")
        for folder in re.findall(r" on (\S+/snakelab-\w+)/redis\.sock", self.log()):
            shutil.rmtree(folder, ignore_errors=True)  # which a killed `serve` cannot do


def _program(argument):
    """Redis rewrites its command line into one string."""
    return Path(argument.partition(" ")[0]).name
