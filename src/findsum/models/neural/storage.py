"""A neural summarizer from its checkpoint."""

from pathlib import Path

from findsum.dataset.example import SEGMENT_COUNTS
from findsum.errors import FindsumError
from findsum.models.checkpoint import GENERATOR, SELECTORS, network_folder, read_manifest
from findsum.models.neural.methods import Neural
from findsum.models.neural.network import Network
from findsum.models.recipes import Recipe, make_recipe
from findsum.selection.storage import load_selectors


def network_count(recipe: Recipe) -> int:
    return SEGMENT_COUNTS[recipe.section] if recipe.models == "per-segment" and recipe.method != "tuples" else 1


def load_neural(folder: Path) -> Neural:
    manifest = read_manifest(folder)
    recipe = make_recipe(manifest.recipe, str(folder))
    if recipe.method == "narrative":
        raise FindsumError(f"{folder}: this checkpoint is for UK annual reports; use it with `findsum narrative`")
    selectors = load_selectors(folder / SELECTORS)[recipe.section]
    networks = [Network.load(network_folder(folder, index), recipe) for index in range(network_count(recipe))]
    if recipe.method == "tuples":
        return Neural(recipe, selectors, [], networks[0])
    of_generator = manifest.generator_recipe and make_recipe(manifest.generator_recipe, str(folder))
    return Neural(recipe, selectors, networks, Network.load(folder / GENERATOR, of_generator) if of_generator else None)
