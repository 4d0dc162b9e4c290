"""The one background writer, so that training never waits for the disk."""

import queue
import threading
from collections.abc import Callable
from types import TracebackType

BACKLOG = 8  # a slow disk holds training back here, before snapshots fill the memory


class OrderedWriter:
    """Runs jobs in the order given. After one fails it runs no more, since each builds on the last."""

    def __init__(self, on_failure: Callable[[], None] = lambda: None) -> None:
        self._jobs: queue.Queue[Callable[[], object] | None] = queue.Queue(BACKLOG)
        self._failure: Exception | None = None
        self._on_failure = on_failure
        self._thread = threading.Thread(target=self._work, name="writer", daemon=True)

    def __enter__(self) -> "OrderedWriter":
        self._thread.start()
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._jobs.put(None)
        self._thread.join()
        if error is None:
            self.check()

    def submit(self, job: Callable[[], object]) -> None:
        self.check()
        self._jobs.put(job)

    def check(self) -> None:
        if self._failure is not None:
            raise self._failure

    def _work(self) -> None:
        while (job := self._jobs.get()) is not None:
            try:
                if self._failure is None:
                    job()
            except Exception as error:
                self._failure = error
                self._on_failure()
