"""Whose filing a file is, and which split that company belongs to."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

SPLITS = ("train", "validation", "test")


def split_of(company_id: str) -> str:
    """A hash of the id alone, so that no other filing can move a company."""
    bucket = int.from_bytes(hashlib.sha256(company_id.encode()).digest()[:8]) % 10
    return "train" if bucket < 8 else "validation" if bucket == 8 else "test"


def sampled(ids: Sequence[str], count: int | None) -> list[str]:
    """The same `count` of the ids for every caller, in their order. A smaller sample lies within a larger one."""
    chosen = set(shuffled(ids)[:count])
    return [one for one in ids if one in chosen]


def shuffled(ids: Sequence[str]) -> list[str]:
    return sorted(ids, key=lambda one: hashlib.sha256(one.encode(errors="replace")).digest())


def folder_identity(path: Path) -> tuple[str | None, str | None]:
    """The company folder and the accession in `<company>/10-K/<accession>/<file>`."""
    parts = path.absolute().parts
    if len(parts) < 5 or not re.match(r"(?i)10-?K", parts[-3]):
        return None, None
    return parts[-4], parts[-2] if re.fullmatch(r"\d{10}-\d\d-\d{6}", parts[-2]) else None


def company_ids(filings: Sequence[tuple[str | None, str | None, str]]) -> list[str]:
    """From each filing's company folder, CIK and last resort. Filings under one company folder share one id."""
    ciks: dict[str, Counter[str]] = defaultdict(Counter)
    for folder, cik, _ in filings:
        if folder and cik:
            ciks[folder][cik] += 1

    def of_folder(folder: str) -> str:
        if re.fullmatch(r"[0-9]{1,10}", folder):
            return folder.zfill(10)
        return min(ciks[folder], key=lambda cik: (-ciks[folder][cik], cik), default=folder)

    return [of_folder(folder) if folder else cik or last_resort for folder, cik, last_resort in filings]
