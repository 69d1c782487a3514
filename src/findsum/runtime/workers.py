"""Running jobs in worker processes."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from types import ModuleType
from typing import Any, Protocol, TypeVar

from findsum.errors import FindsumError

Job = TypeVar("Job")
Result = TypeVar("Result")

MOST_SECONDS = 600.0  # For one job. The largest filings take under a minute.


@dataclass(frozen=True, slots=True)
class Lost:
    """What a job gives in place of a result if its worker died or ran out of time."""

    reason: str
    message: str


class Runner(Protocol):
    def __call__(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result | Lost]]:
        """Yield each job's index and result, as they finish."""


@dataclass(frozen=True, slots=True)
class Processes:
    """A pool in which a worker's death loses only its own job. The standard pools then lose all the jobs, or hang.

    The work must be a function of an importable module, since a worker never imports the user's script.
    """

    count: int | None = None

    def __call__(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result | Lost]]:
        waiting = iter(range(len(jobs)))
        workers = [_Worker(work) for _ in range(min(self.count or _cores(), len(jobs)))]
        try:
            while True:
                for worker in workers:
                    if worker.job is None and (index := next(waiting, None)) is not None:
                        worker.give(index, jobs[index])
                if not (busy := [worker for worker in workers if worker.job is not None]):
                    return
                ready = wait([one.pipe for one in busy], min(one.deadline for one in busy) - time.monotonic())
                yield from (one.take() for one in busy if one.pipe in ready or one.deadline <= time.monotonic())
        finally:
            for worker in workers:
                worker.stop()


class _Worker:
    def __init__(self, work: Callable[[Any], Any]) -> None:
        self._work, self.deadline = work, 0.0
        self.job: int | None = None
        self._start()

    def _start(self) -> None:
        self.pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.Process(target=_serve, args=(self._work, theirs), daemon=True)
        with _without_main_script():
            self._process.start()
        theirs.close()

    def give(self, index: int, job: object) -> None:
        if not self._process.is_alive():
            self._start()
        self.job, self.deadline = index, time.monotonic() + MOST_SECONDS
        with contextlib.suppress(ConnectionError):  # It has just died, which `take` reports.
            self.pipe.send(job)

    def take(self) -> tuple[int, Any]:
        index, self.job = self.job or 0, None
        try:
            if self.pipe.poll():
                return index, self.pipe.recv()
            lost = Lost("timed_out", f"it was not read in {MOST_SECONDS:g} seconds")
        except (EOFError, OSError):
            lost = Lost("worker_died", "its worker died, perhaps out of memory")
        self.stop()
        return index, lost

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


@contextlib.contextmanager
def _without_main_script() -> Iterator[None]:
    """Hide the user's script while a worker starts. On macOS and Windows the worker would run it again.

    A script with no `if __name__ == "__main__"` would then wait, in each worker, for a lock that its parent holds.
    """
    script = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script


def _serve(work: Callable[[Any], Any], pipe: Connection) -> None:
    _follow_parent()
    with contextlib.suppress(EOFError, BrokenPipeError):
        while True:
            pipe.send(work(pipe.recv()))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None) -> Iterator[Result]:
    """Yield the results, in the order of the jobs. By default there is one worker a core."""
    count = min(workers or _cores(), len(jobs))
    if count <= 1:
        yield from map(work, jobs)
        return
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(count, initializer=_follow_parent)
    try:
        yield from pool.map(work, jobs)
    except BrokenProcessPool:
        raise FindsumError("a worker died, probably out of memory; try fewer with --workers") from None
    except BaseException:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()  # Or Ctrl-C would wait for the jobs under way.
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Make this worker leave Ctrl-C to its parent, and exit when the parent does, even if that is killed."""

    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()
