"""Records in JSON, however they were written out."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from findsum.errors import FindsumError

# Files that were joined keep the byte-order mark of each.
_START = re.compile(r"[^\s\ufeff]")


class JsonRecord(NamedTuple):
    """`number` is its line, or its place in an array. `where` says which, with the file's name, for messages."""

    number: int
    where: str
    value: object


def json_records(path: Path, text: str) -> Iterator[JsonRecord]:
    """Yield the records in a file's text: JSON Lines, one JSON array, or indented objects one after another."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while found := _START.search(text, position):
        start = found.start()
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            # In JSON Lines, a record that is cut off fails only at the start of the next.
            line += text[start : error.pos].rstrip().count("\n")
            raise FindsumError(f"{path}, line {line}: not valid JSON ({error.msg})") from None
        except (ValueError, RecursionError):
            raise FindsumError(f"{path}, line {line}: not valid JSON (too deep or too long)") from None
        if isinstance(value, list):
            yield from (JsonRecord(number, f"{path}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield JsonRecord(line, f"{path}, line {line}", value)
        line += text.count("\n", start, position)
