"""Writing a card again. One that its user edited keeps its text, and takes only what the new files need."""

import re
import warnings

from findsum.dataset.store import card_parts, split_card
from findsum.errors import FindsumWarning
from findsum.storage.edits import checksum, is_intact, sealed

SEAL_KEY = "findsum_seal"
CHECKSUMS_KEY = "findsum_checksums"  # Of the folder's other text files, by name.

# The keys of the header that are findsum's to write, each with the lines of its value.
_OUR_KEYS = re.compile(rf"^(?!{SEAL_KEY})(?:findsum_\w+|configs|settings):.*\n(?:[ -].*\n)*", re.M)
_COUNTS = re.compile(r"^Built with findsum .+\n\n(?:\|.*\n)+", re.M)
# Cards had no seal at first. These are the checksums of the rest of each such card, as it was written.
_UNSEALED = (
    "bcf5ee571acdac7b",  # A dataset of format 1.
    "3b11a74f9c162080",  # Of format 2.
    "8ff708ba5ccb3cdf",  # Of format 3.
    "c728be957db571c4",  # The official release.
    "e954a1f6aa8f5fde",  # An export of roo.
    "c7ad81a8321e2a63",  # Of liquidity.
)


def renewed_card(location: str, old: str, new: str) -> str:
    """Return the card to write, given the one that is there, if any, and a new one with `SEAL` under `SEAL_KEY`."""
    if not old.strip() or is_intact(old.encode()) or _checksum_of_the_rest(old) in _UNSEALED:
        return sealed(new.encode()).decode()
    (header, body), (new_header, new_body) = card_parts(old), card_parts(new)
    header = _OUR_KEYS.sub("", header) + "".join(_OUR_KEYS.findall(new_header))
    if counts := _COUNTS.search(new_body):
        body = _COUNTS.sub(lambda _: counts[0], body, count=1)
    message = f"{location} was edited, so its text is kept, and only what it lists and counts is renewed"
    warnings.warn(message, FindsumWarning, 2)
    return f"---\n{header}---\n{body}"


def recorded_checksum(card: str, name: str) -> object:
    """Return the checksum that a card gives for one of the folder's files, or None."""
    checksums = split_card(card)[0].get(CHECKSUMS_KEY)
    return checksums.get(name) if isinstance(checksums, dict) else None


def _checksum_of_the_rest(card: str) -> str:
    header, body = card_parts(card)
    return checksum([_OUR_KEYS.sub("", header).encode(), _COUNTS.sub("", body).encode()])
