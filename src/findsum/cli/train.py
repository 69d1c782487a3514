"""Train a summarizer from a recipe. Running the same command again resumes it."""

import argparse
import json
import sys
import tomllib
from pathlib import Path
from typing import Any

from findsum.cli.output import add_dataset_argument, printable, warn
from findsum.errors import FindsumError
from findsum.runtime.extras import require_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--recipe", help="a shipped recipe's name, or a TOML file")
    what.add_argument("--list", action="store_true", help="list the shipped recipes")
    add_dataset_argument(parser, or_fns=True)
    parser.add_argument("--output", type=Path, help="the checkpoint's folder (default: runs/RECIPE)")
    parser.add_argument(
        "--set",
        type=_setting,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a key of the recipe; generator.KEY is its generator's",
    )
    parser.add_argument(
        "--selectors", type=Path, metavar="FILE", help="a file from `findsum fit` (default: fit them in this run)"
    )
    parser.add_argument("--vectors", type=Path, metavar="FILE", help="GloVe's text file, for the paper's recipes")
    parser.add_argument("--tracker", action="append", metavar="NAME", help="log to tensorboard, wandb, mlflow, ...")
    parser.add_argument("--push-to-hub", metavar="USER/NAME", help="publish the checkpoint")
    parser.add_argument("--private", action="store_true", help="with --push-to-hub, make a private repository")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="json adds the validation losses")


def _setting(text: str) -> tuple[str, Any]:
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        return key, value


def run(options: argparse.Namespace) -> int:
    require_extra("train", "training")
    from findsum.models.recipes import load_recipe, shipped_names, split_settings

    if options.list:
        print("\n".join(shipped_names()))
        return 0
    if options.private and not options.push_to_hub:
        raise FindsumError("--private goes with --push-to-hub")
    settings, of_generator = split_settings(dict(options.set))
    recipe = load_recipe(options.recipe, settings)
    if settings != dict(options.set) and not recipe.trains_generator:
        raise FindsumError("--set generator.KEY goes with a recipe that trains its own generator")

    from findsum.models.checkpoint import KIND, checkpoint_files
    from findsum.storage import hub
    from findsum.training.card import scores_table
    from findsum.training.launch import make_accelerator
    from findsum.training.run import Inputs, Run

    def say(message: str) -> None:
        if accelerator.is_main_process:
            print(printable(message), file=sys.stderr)

    folder = options.output or Path("runs", Path(options.recipe).stem)
    accelerator = make_accelerator(recipe, options.tracker, folder / "logs")
    training = Run(recipe, Inputs(options.dataset, options.selectors, options.vectors), folder, say, of_generator)
    if options.push_to_hub and accelerator.is_main_process:
        hub.claim(options.push_to_hub, KIND, options.private)
    with training.claiming(accelerator):
        accelerator.init_trackers("findsum", training.recipe.model_dump(exclude_none=True))
        manifest = training.finish(accelerator)
        accelerator.end_training()
    if not accelerator.is_main_process:
        return 0
    assert manifest.test
    for warning in manifest.test.get("warnings", ()):
        warn(warning)
    record = {"checkpoint": str(folder), "networks": manifest.training["networks"], **manifest.test}
    if options.format == "text":
        print(f"{scores_table(manifest.test, 'text')}\n\n{manifest.test['signature']}\n")
        print(printable(f"Test rows scored: {manifest.training['rows']['test']:,}. The checkpoint is in {folder}."))
    if options.push_to_hub:
        record["revision"] = hub.push(checkpoint_files(folder), options.push_to_hub, KIND, options.private)
        say(f"Pushed it to {options.push_to_hub}, as revision {record['revision']}.")
    if options.format == "json":
        print(json.dumps(record))
    return 0
