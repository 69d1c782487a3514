"""Running jobs on Ray."""

import contextlib
import faulthandler
import logging
import os
import site
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from findsum.errors import FindsumError
from findsum.runtime import workers
from findsum.runtime.workers import Job, Lost, Result

_RETRIES = 2
_QUEUED_A_CORE = 4


@dataclass(frozen=True, slots=True)
class Cluster:
    """Runs jobs on the Ray cluster at `address`, or else at $RAY_ADDRESS, or else on a new one on this machine."""

    address: str

    def __call__(self, work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[tuple[int, Result | Lost]]:
        address = self.address or os.environ.get("RAY_ADDRESS")
        home = None if address else str(Path.home())
        with _connected(address) as ray:
            task = ray.remote(max_retries=_RETRIES)(_within_limit)
            waiting = iter(enumerate(jobs))
            running: dict[Any, int] = {}
            while True:
                room = _QUEUED_A_CORE * max(1, int(ray.cluster_resources().get("CPU", 1))) - len(running)
                for index, job in islice(waiting, max(0, room)):
                    running[task.remote(work, job, workers.MOST_SECONDS, home)] = index
                if not running:
                    return
                for done in ray.wait(list(running))[0]:
                    yield running.pop(done), _result(ray, done)


def _within_limit(work: Callable[[Job], Result], job: Job, seconds: float, home: str | None) -> Result:
    """Return the job's result. After `seconds` a watchdog thread ends the worker, even if it hangs in C."""
    os.environ.update({"HOME": home} if home else {})  # Where a store's credentials are.
    faulthandler.dump_traceback_later(seconds, exit=True, file=2)
    try:
        return work(job)
    finally:
        faulthandler.cancel_dump_traceback_later()


def _result(ray: Any, done: Any) -> Any:
    try:
        return ray.get(done)
    except ray.exceptions.RayTaskError as error:
        raise FindsumError(f"a node cannot run the job; each needs this findsum ({error.cause!r})") from None
    except ray.exceptions.RayError:
        return Lost("worker_died", f"its worker died or hung, {_RETRIES + 1} times")


@contextlib.contextmanager
def _connected(address: str | None) -> Iterator[Any]:
    with contextlib.ExitStack() as stack:
        if not address:
            # Even with usage statistics off, a new cluster asks cloud metadata servers where it runs, unless its
            # home folder has this file. The last setting keeps it on the loopback address.
            home = stack.enter_context(tempfile.TemporaryDirectory(prefix="findsum-"))
            Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
            private = {"HOME": home, "PYTHONUSERBASE": site.getuserbase(), "RAY_USAGE_STATS_ENABLED": "0"}
            quiet = {"RAY_BACKEND_LOG_LEVEL": "warning", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
            stack.enter_context(patch.dict(os.environ, private | quiet))
        import ray

        local: dict[str, Any] = {} if address else {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
        try:
            ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **local)
        except (ConnectionError, ValueError, RuntimeError, ImportError) as error:
            raise FindsumError(f"{address or 'Ray'}: cannot connect: {error}") from None
        stack.callback(ray.shutdown)
        yield ray
