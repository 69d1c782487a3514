"""A checkpoint as someone uses it who has only its card and stock transformers."""

import contextlib
import io
import re

import torch


def run_snippet(folder):
    """Run the card's snippet on the folder. Returns its variables, and what it `printed`."""
    (code,) = re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text("utf-8"), re.S)
    variables, out = {}, io.StringIO()
    with contextlib.redirect_stdout(out):
        exec(code.replace('"FOLDER_OR_HUB_ID"', repr(str(folder))), variables)
    return variables | {"printed": out.getvalue()}


def assert_snippet_is_what_was_scored(folder, network):
    """The snippet gives the network what findsum would, and prints what the card's second column scores."""
    found = run_snippet(folder)
    inputs, model = found["inputs"], found["model"]
    source = inputs["input_ids"][inputs["attention_mask"].bool()].tolist()
    for key, tensor in network.batch([source]).items():
        assert torch.equal(inputs[key], tensor.cpu()), key
    assert found["printed"] == network.stock_generate([source])[0] + "\n"
    assert not model.generation_config.no_repeat_ngram_size and not model.generation_config.min_new_tokens
    recipe = network.recipe
    assert found["tokenizer"].model_max_length == recipe.input_tokens + recipe.target_tokens * network.chats
