"""The selectors of a run: fitted on its dataset's train split, or taken from a file."""

from collections.abc import Callable
from pathlib import Path

from findsum.dataset.store import Dataset
from findsum.errors import FindsumError
from findsum.models.recipes import Recipe
from findsum.selection.storage import load_selectors, read_about, save_selectors


def settled(recipe: Recipe, selectors: Path | None, vectors: Path | None, say: Callable[[str], None]) -> Recipe:
    """The recipe with the cell features that the run will really have, so that its checkpoint says the truth."""
    if vectors and (selectors or recipe.cell_features != "glove"):
        raise FindsumError('--vectors goes with cell_features = "glove", and without --selectors')
    if vectors and not vectors.is_file():
        raise FindsumError(f"{vectors}: no such file")
    if selectors:
        load_selectors(selectors, needed=[recipe.section])
        about = read_about(selectors)
        actual, why = {"cell_classifier": about["classifier"], "cell_features": about["features"]}, str(selectors)
    elif recipe.cell_features == "glove" and not vectors:
        actual, why = {"cell_features": "phrases"}, "no --vectors"
    else:
        return recipe
    for key, value in actual.items():
        if value != getattr(recipe, key):
            say(f"{why}: {key} is {value}, not the recipe's {getattr(recipe, key)}")
    return recipe.model_copy(update=actual)


def provide(path: Path, dataset: Dataset, recipe: Recipe, selectors: Path | None, vectors: Path | None) -> None:
    section = recipe.section
    if selectors:
        save_selectors({section: load_selectors(selectors)[section]}, read_about(selectors), path)
        return
    # Only here: on macOS, xgboost and torch each bring an OpenMP runtime, and the two can crash a process.
    from findsum.selection.fitting import Settings, fit_section

    settings = Settings(recipe.cell_classifier, recipe.cell_features, vectors, recipe.seed)
    about = settings.about({section: dataset.size(section, "train")})
    save_selectors({section: fit_section(dataset, section, settings)}, about, path)
