"""The optional parts of the install."""

from importlib.util import find_spec

from findsum.errors import FindsumError

_MODULES = {"train": ("torch", "transformers", "accelerate", "pydantic", "sacrebleu"), "ray": ("ray",)}


def require_extra(extra: str, purpose: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise FindsumError(f'{purpose} needs the {extra} extra; in findsum\'s checkout, run: pip install ".[{extra}]"')
