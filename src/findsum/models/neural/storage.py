"""Networks and neural summarizers, from a backbone or from a checkpoint."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from findsum.dataset.example import SEGMENT_COUNTS
from findsum.errors import FindsumError
from findsum.models.checkpoint import GENERATOR, SELECTORS, network_folder, read_manifest
from findsum.models.neural.backbones import has_fast_bf16, led_from_bart, length_limits, load_pretrained
from findsum.models.neural.bigbird_attention import padded_length
from findsum.models.neural.chat import ChatNetwork
from findsum.models.neural.chooser import Chooser
from findsum.models.neural.fact_methods import FactNeural
from findsum.models.neural.methods import Neural
from findsum.models.neural.network import Network, is_bigbird
from findsum.models.recipes import Recipe, make_recipe
from findsum.selection.selectors import Selectors
from findsum.selection.storage import load_selectors


def network_count(recipe: Recipe) -> int:
    return SEGMENT_COUNTS[recipe.section] if recipe.models == "per-segment" and recipe.method != "tuples" else 1


def network_from_backbone(recipe: Recipe, bf16: bool = False) -> Network:
    """A network that is ready to train. With `bf16`, the weights that LoRA freezes take half the memory."""
    half = bf16 and recipe.lora_rank > 0
    model, tokenizer = load_pretrained(recipe.backbone, recipe.dropout, half=half, dense=recipe.chooses)
    model = led_from_bart(model, recipe.led_window, recipe.led_layers) if recipe.led_window else model
    _require_lengths(model, recipe)
    network = _network(model, tokenizer, recipe)
    if isinstance(network, ChatNetwork) and recipe.lora_rank:
        network.add_adapters()
    return network


def _require_lengths(model: Any, recipe: Recipe) -> None:
    longest = padded_length(model.config, recipe.input_tokens) if is_bigbird(model) else recipe.input_tokens
    needed = {"input_tokens": longest, "target_tokens": recipe.target_tokens}
    if not model.config.is_encoder_decoder:
        needed = {"input_tokens plus target_tokens": longest + recipe.target_tokens}
    for (key, tokens), limit in zip(needed.items(), length_limits(model.config), strict=False):
        if tokens > limit:
            raise FindsumError(f"{key} is {tokens}, but {recipe.backbone} takes at most {limit}")


def load_network(folder: Path, recipe: Recipe) -> Network:
    model, tokenizer = load_pretrained(folder, half=has_fast_bf16(), use_safetensors=True)
    return _network(model.to(torch.accelerator.current_accelerator(check_available=True) or "cpu"), tokenizer, recipe)


def _network(model: Any, tokenizer: Any, recipe: Recipe) -> Network:
    return (Network if model.config.is_encoder_decoder else ChatNetwork)(model, tokenizer, recipe)


def make_neural(recipe: Recipe, selectors: Selectors, networks: Sequence[Network], generator: Network | None) -> Neural:
    kind = Chooser if recipe.chooses else FactNeural if recipe.tuple_source == "facts" else Neural
    return kind(recipe, selectors, networks, generator)


def load_neural(folder: Path, recipe: Recipe | None = None) -> Neural:
    """`recipe` stands in for the checkpoint's own, to decode in another way."""
    manifest = read_manifest(folder)
    recipe = recipe or make_recipe(manifest.recipe, str(folder))
    if recipe.method == "narrative":
        raise FindsumError(f"{folder}: this checkpoint is for UK annual reports; use it with `findsum narrative`")
    selectors = load_selectors(folder / SELECTORS)[recipe.section]
    networks = [load_network(network_folder(folder, index), recipe) for index in range(network_count(recipe))]
    if recipe.method == "tuples":
        return make_neural(recipe, selectors, [], networks[0])
    of_generator = manifest.generator_recipe and make_recipe(manifest.generator_recipe, str(folder))
    generator = load_network(folder / GENERATOR, of_generator) if of_generator else None
    return make_neural(recipe, selectors, networks, generator)
