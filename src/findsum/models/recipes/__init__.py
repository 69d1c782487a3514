"""A recipe: all the settings of one training run. The shipped ones are the TOML files beside this one."""

import difflib
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from findsum.errors import FindsumError
from findsum.storage.files import read_text

FOLDER = Path(__file__).parent

_MOST_EXTENDS = 10
_LEAST_TEXT_TOKENS = 16
_OF_GENERATOR = "generator."
_SHARED_KEYS = (
    "epochs", "steps", "train_rows", "validation_rows", "test_rows", "validate_every", "save_every", "save_minutes",
    "micro_batch_size", "gradient_checkpointing", "seed", "tuple_source",
)  # fmt: skip
_SCORING_KEYS = (
    "test_rows", "beams", "no_repeat_ngram", "repeat_figures", "min_tokens", "length_penalty", "constrained", "mend",
    "shortlist", "ratio",
)  # fmt: skip

Count = Annotated[int, Field(gt=0)]
Share = Annotated[float, Field(ge=0, lt=1)]


class Recipe(BaseModel):
    """Checkpoints store every key, so a key's meaning must stay, and a new key's default must be the old behaviour."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    method: Literal["text", "cg", "gcg", "gc", "tuples", "narrative"]
    section: Literal["roo", "liquidity", "narrative"]
    backbone: str
    led_window: Annotated[int, Field(ge=0, multiple_of=2)] = 0
    led_layers: Count | None = None
    lora_rank: Annotated[int, Field(ge=0)] = 16
    models: Literal["shared", "per-segment"] = "shared"
    generator: str | None = None
    chooses: bool = False
    previous: bool = False

    text_selector: Literal["mmrg", "ranker"] = "ranker"
    tuple_source: Literal["cells", "figures", "facts"] = "cells"
    cell_classifier: Literal["xgboost", "logistic", "svm", "adaboost"] = "xgboost"
    cell_features: Literal["report", "position", "phrases", "glove"] = "report"
    tokenised: bool = False  # Set by the run, from its dataset.
    input_tokens: Annotated[int, Field(ge=_LEAST_TEXT_TOKENS)] = 3072
    tuple_tokens: Count = 1024
    target_tokens: Annotated[int, Field(ge=4)] = 512

    learning_rate: Annotated[float, Field(gt=0)] = 5e-5
    warmup_ratio: Share = 0.1
    dropout: Share = 0.1
    epochs: Count = 5
    steps: Count | None = None
    batch_size: Count = 16
    micro_batch_size: Count = 2
    precision: Literal["auto", "no", "fp16", "bf16"] = "auto"
    gradient_checkpointing: bool = False
    validate_every: Count | Literal["epoch"] = 500
    save_every: Count | None = None
    save_minutes: Annotated[float, Field(ge=0)] = 10
    train_rows: Count | None = None
    validation_rows: Count | None = 200
    test_rows: Count | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0

    beams: Annotated[int, Field(gt=0, le=64)] = 5
    no_repeat_ngram: Annotated[int, Field(ge=0)] = 3
    repeat_figures: bool = True
    min_tokens: Annotated[int, Field(ge=0)] = 0
    length_penalty: float = 1.0
    constrained: bool = True
    shortlist: Annotated[int, Field(ge=0)] = 0
    mend: bool = False
    ratio: Literal["1:1", "2:1", "3:1"] = "1:1"
    decoding_batch_size: Count = 8

    @property
    def scoring_keys(self) -> tuple[str, ...]:
        """The keys that have no effect on the weights. GCG's training inputs are themselves decoded."""
        return tuple(key for key in _SCORING_KEYS if (key, self.method) != ("constrained", "gcg"))

    @property
    def trains_generator(self) -> bool:
        """Whether `generator` names a recipe, and not a checkpoint."""
        return bool(self.generator and is_recipe(self.generator))

    @model_validator(mode="before")
    @classmethod
    def _narrative_defaults(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return (
            {"section": "narrative", "constrained": False} | settings
            if settings.get("method") == "narrative"
            else settings
        )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.method == "narrative") != (self.section == "narrative"):
            raise ValueError('section is "roo" or "liquidity", and the method "narrative" has none')
        if self.method == "narrative" and (self.constrained or self.mend or self.models != "shared"):
            raise ValueError('the method "narrative" copies one passage, so constrained, mend and models do not apply')
        if self.chooses and (self.method not in ("cg", "gcg") or self.tuple_source != "facts"):
            raise ValueError('chooses goes with the methods cg and gcg, and tuple_source = "facts"')
        if self.previous and not self.chooses:
            raise ValueError("previous goes with chooses")
        if (
            self.method in ("cg", "gcg")
            and not self.chooses
            and self.input_tokens - self.tuple_tokens < _LEAST_TEXT_TOKENS
        ):
            raise ValueError("tuple_tokens must leave room for text within input_tokens")
        if self.tuple_source == "figures" and self.method != "cg":
            raise ValueError('tuple_source = "figures" goes with method = "cg"')
        if self.tuple_source == "facts" and (self.method not in ("cg", "gcg", "tuples") or self.models != "shared"):
            raise ValueError('tuple_source = "facts" goes with the methods cg, gcg and tuples, and models = "shared"')
        if (self.method in ("gc", "gcg")) != bool(self.generator):
            raise ValueError("the methods gc and gcg, and no others, need a generator")
        if self.min_tokens >= self.target_tokens:
            raise ValueError("min_tokens must be under target_tokens")
        return self


def split_settings(settings: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """A command line's settings for the recipe, and those for its generator.

    The generator takes the size of a trial from the former, and any key as `generator.KEY`.
    """
    own = {key: value for key, value in settings.items() if not key.startswith(_OF_GENERATOR)}
    named = {key.removeprefix(_OF_GENERATOR): value for key, value in settings.items() if key not in own}
    return own, {key: value for key, value in own.items() if key in _SHARED_KEYS} | named


def shipped_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.toml") if not path.name.startswith("_"))


def is_recipe(name: str) -> bool:
    return name.endswith(".toml") or name in shipped_names() or not ("/" in name or Path(name).is_dir())


def load_recipe(name: str, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """`name` is a shipped recipe's, or a file's."""
    return make_recipe(_settings(name, Path(), _MOST_EXTENDS) | dict(overrides or {}), name)


def make_recipe(settings: Mapping[str, Any], origin: str) -> Recipe:
    try:
        return Recipe.model_validate({key: None if value == "all" else value for key, value in settings.items()})
    except ValidationError as error:
        fault = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
        key = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            raise FindsumError(f"{origin}: unknown key {key!r}{_hint(key, list(Recipe.model_fields))}") from None
        raise FindsumError(f"{origin}: {f'{key}: ' * bool(key)}{fault['msg'].removeprefix('Value error, ')}") from None


def _settings(name: str, folder: Path, depth: int) -> dict[str, Any]:
    path = next((one for one in (folder / name, FOLDER / f"{name}.toml") if one.is_file()), None)
    if path is None:
        raise FindsumError(f"{name}: no such recipe{_hint(name, shipped_names())} (`findsum train --list` shows them)")
    if not depth:
        raise FindsumError(f"{path}: recipes extend each other in a circle, or more than {_MOST_EXTENDS} deep")
    try:
        settings = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise FindsumError(f"{path}: not valid TOML: {error}") from None
    base = settings.pop("extends", None)
    return settings if base is None else _settings(str(base), path.parent, depth - 1) | settings


def _hint(word: str, known: list[str]) -> str:
    close = difflib.get_close_matches(word, known, 1)
    return f"; did you mean {close[0]}?" if close else ""
