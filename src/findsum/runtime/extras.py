"""The optional parts of the install."""

from importlib.util import find_spec

from findsum.errors import FindsumError

_MODULES = {
    "train": ("torch", "transformers", "accelerate", "pydantic", "sacrebleu"),
    "ray": ("ray",),
    "mcp": ("mcp",),
}


def require_extra(extra: str, purpose: str, *also: str) -> None:
    """`also` names modules of the extra that only this purpose needs, and that an older install may lack."""
    if not all(map(find_spec, (*_MODULES[extra], *also))):
        raise FindsumError(f'{purpose} needs the {extra} extra; in findsum\'s checkout, run: pip install ".[{extra}]"')
