"""Our attention and beam search beside stock transformers', with random weights.

python benchmarks/networks.py [led] [bigbird] [encoder] [generation] [t5] [--precision bf16]
"""

import argparse
from functools import partial

import torch
from accelerate.utils import send_to_device
from shapes import alone, make_network, peak_gigabytes, random_tokens, timed

from findsum.models.recipes import make_recipe
from findsum.train import prepare, train_step
from findsum.training.launch import make_accelerator

BACKBONES = {"led": "allenai/led-base-16384", "bigbird": "bigbird at led-base's size"}
JOBS = (*BACKBONES, "encoder", "generation", "t5")


def text_recipe(backbone, tokens_in, tokens_out, **settings):
    sizes = {"input_tokens": tokens_in, "target_tokens": tokens_out}
    return make_recipe({"method": "text", "section": "roo", "backbone": backbone, **sizes, **settings}, "")


def steady(work, warm_ups=0):
    """A GPU loads its kernels in the first runs, and is quick enough for the median of five more."""
    if torch.cuda.is_available():
        return sorted([timed(work) for _ in range(7)][2:])[2]
    return [timed(work) for _ in range(warm_ups + 1)][-1]


def step(recipe, stock):
    """Forward, backward and Adam. The first two make Adam's state and grow the heap."""
    network, accelerator = make_network(recipe, stock), make_accelerator(recipe)
    model, optimizer = prepare(accelerator, network)
    samples = [(random_tokens(recipe.input_tokens), random_tokens(recipe.target_tokens))]
    return steady(lambda: train_step(accelerator, network, model, optimizer, samples, 1e-5), 2), peak_gigabytes()


def loss(recipe, stock):
    """Without dropout, whose draws differ."""
    network = make_network(recipe, stock)
    with torch.no_grad():
        sample = [random_tokens(recipe.input_tokens)], [random_tokens(recipe.target_tokens)]
        return network.summed_loss(network.model.eval(), *sample).item() / recipe.target_tokens


def encoder(recipe):
    network, accelerator = make_network(recipe), make_accelerator(recipe)
    model = accelerator.prepare(network.model.get_encoder()).train()
    batch = send_to_device(network.batch([random_tokens(recipe.input_tokens)]), accelerator.device)
    return steady(lambda: model(**batch)[0].sum().backward()), peak_gigabytes()


def generation(recipe, stock):
    network = make_network(recipe, stock)
    network.model.to(make_accelerator(recipe).device).eval()
    sources = [random_tokens(recipe.input_tokens) for _ in range(2)]
    write = (lambda: network.model.generate(**network.batch(sources))) if stock else lambda: network.generate(sources)
    return steady(write), peak_gigabytes()


def compare(name, job, recipe):
    (before, held), (after, holds) = (alone(job, recipe, stock) for stock in (True, False))
    print(
        f"{name}, {recipe.input_tokens:,} / {recipe.target_tokens} tokens: stock {before:.3g} s, {held:.1f} GB; ours "
        f"{after:.3g} s, {holds:.1f} GB; {before / after:.1f} times as fast, in {holds / held:.0%} of the memory",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"of {', '.join(JOBS)} (default: all)")
    parser.add_argument(
        "--precision", default="no", help="of training (default: no, or fp32); stock BigBird fails in bf16"
    )
    options = parser.parse_args()
    jobs, recipe_for = options.jobs or JOBS, partial(text_recipe, precision=options.precision)
    for name, backbone in BACKBONES.items():
        if name in jobs:
            compare(f"{name} step", step, recipe_for(backbone, 3072, 400))
    for tokens in (2048, 4096, 8192, 16384) if "encoder" in jobs else ():
        seconds, gigabytes = alone(encoder, recipe_for(BACKBONES["led"], tokens, 400))
        print(f"led encoder, forward and backward, {tokens:,} tokens: {seconds:.3g} s, {gigabytes:.1f} GB", flush=True)
    if "generation" in jobs:
        compare("led, 2 segments, beam 5", generation, recipe_for(BACKBONES["led"], 3072, 64, min_tokens=63))
    if "t5" in jobs:
        recipe = recipe_for("google-t5/t5-small", 4096, 64)
        print("t5-small loss: stock {:.6f}, ours {:.6f}".format(*(alone(loss, recipe, one) for one in (True, False))))
        print("t5-small step, 4,096 / 64 tokens: {:.3g} s, {:.1f} GB".format(*alone(step, recipe, False)), flush=True)


if __name__ == "__main__":
    main()
