"""Full-size backbones with random weights. Time and memory do not depend on the weights, so nothing is downloaded."""

import resource
import time

import torch
import transformers
from tokenizers import Tokenizer, models

from findsum.models.neural.network import Network

TOKENS = {"bos_token_id": 0, "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 2}


def _shape(width, layers, **others):
    sides = {"layers": layers, "attention_heads": width // 64, "ffn_dim": 4 * width}
    both = {f"{side}_{name}": value for side in ("encoder", "decoder") for name, value in sides.items()}
    return {"d_model": width, **both, **TOKENS, **others}


def _t5(width, layers):
    return transformers.T5Config(
        d_model=width, d_ff=4 * width, num_layers=layers, num_heads=width // 64, vocab_size=32128, **TOKENS
    )


CONFIGS = {
    "allenai/led-base-16384": transformers.LEDConfig(**_shape(768, 6, attention_window=1024)),
    "allenai/led-large-16384": transformers.LEDConfig(**_shape(1024, 12, attention_window=1024)),
    "bigbird at led-base's size": transformers.BigBirdPegasusConfig(**_shape(768, 6, vocab_size=50265)),
    "google/bigbird-pegasus-large-arxiv": transformers.BigBirdPegasusConfig(**_shape(1024, 16, vocab_size=96103)),
    "google/pegasus-large": transformers.PegasusConfig(**_shape(1024, 16, vocab_size=96103)),
    "facebook/bart-base": transformers.BartConfig(**_shape(768, 6)),
    "facebook/bart-large": transformers.BartConfig(**_shape(1024, 12)),
    "google-t5/t5-small": _t5(512, 6),
    "google-t5/t5-base": _t5(768, 12),
    "google-t5/t5-large": _t5(1024, 24),
}


def make_model(backbone):
    transformers.set_seed(0)
    return transformers.AutoModelForSeq2SeqLM.from_config(CONFIGS[backbone])


def make_network(recipe, stock=False):
    """With `stock`, its model is transformers' own, fed the same batches."""
    words = Tokenizer(models.WordLevel({"<s>": 0, "<pad>": 1, "</s>": 2, "a": 3}, "a"))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>", eos_token="</s>")
    network = Network(make_model(recipe.backbone), tokenizer, recipe)
    if stock:
        settings, network.model = network.model.generation_config, None
        network.model = make_model(recipe.backbone)
        network.model.generation_config = settings
    return network


def random_tokens(count):
    return [*torch.randint(4, 30000, (count - 1,)).tolist(), 2]


def timed(work):
    start = time.perf_counter()
    work()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def peak_gigabytes():
    """Of the GPU where there is one; else of the whole process (Linux counts in kilobytes)."""
    if torch.cuda.is_available():
        return torch.cuda.max_memory_reserved() / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def alone(job, *arguments):
    """In a new process, so that the peak memory is this job's."""
    with torch.multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(job, arguments)
