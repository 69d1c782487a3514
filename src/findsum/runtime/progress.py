"""The progress of a long job, on standard error."""

import contextlib
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")

LOG_SECONDS = 30.0


def progress(items: Iterable[Item], title: str, total: int, unit: str = "row", line: int = 0) -> Iterator[Item]:
    """Yield the items, under a bar on a terminal. A log or a notebook gets a plain line every `LOG_SECONDS`.

    Jobs that run side by side each need their own `line` of the terminal.
    """
    if sys.stderr is None:
        yield from items
    elif sys.stderr.isatty():
        yield from tqdm(items, title, total, leave=False, unit=unit, position=line)
        sys.stderr.write("\r")  # A bar below the first line leaves the cursor at the right margin.
    else:
        start = last = time.monotonic()
        for done, item in enumerate(items, 1):
            yield item
            if (now := time.monotonic()) - last >= LOG_SECONDS:
                last, meter = now, tqdm.format_meter(done, total, now - start, ncols=0, prefix=title, unit=unit)
                with contextlib.suppress(OSError):  # The job goes on if nobody reads its log.
                    print(meter, file=sys.stderr)
