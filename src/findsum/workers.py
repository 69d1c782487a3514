"""Running jobs in worker processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from findsum.errors import FindsumError

Job = TypeVar("Job")
Result = TypeVar("Result")


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None) -> Iterator[Result]:
    """The results, in the order of the jobs. By default there is one worker a core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(workers or cores, len(jobs))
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
    """Ctrl-C is the parent's to handle, and a worker must not outlive a parent that was killed."""

    def leave() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave, daemon=True).start()
