"""Beam search with one copy of each input. Stock keeps one for each beam, and reorders them all at every token."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

from torch import Tensor

_CROSS_ATTENTION = ("encoder_attn", "EncDecAttention")


@contextlib.contextmanager
def sharing_inputs(model: Any, beams: int) -> Iterator[None]:
    """Cross-attention then takes an input's beams as one row of `beams` queries."""
    with contextlib.ExitStack() as hooks:
        for name, module in model.get_decoder().named_modules():
            if name.endswith(_CROSS_ATTENTION):
                hooks.enter_context(module.register_forward_pre_hook(partial(_fold, beams), with_kwargs=True))
                hooks.enter_context(module.register_forward_hook(_unfold))
        model._reorder_cache = _reorder
        hooks.callback(delattr, model, "_reorder_cache")
        yield


def _fold(beams: int, _: Any, arguments: tuple[Tensor, ...], options: dict[str, Any]) -> Any:
    hidden = arguments[0] if arguments else options.pop("hidden_states")
    options["key_value_states"] = options["key_value_states"][::beams]
    for name in ("attention_mask", "mask"):
        if options.get(name) is not None:
            options[name] = options[name][::beams].expand(-1, -1, beams, -1)
    return (hidden.reshape(-1, beams, hidden.shape[-1]), *arguments[1:]), options


def _unfold(_: Any, __: Any, outputs: tuple[Any, ...]) -> tuple[Any, ...]:
    return outputs[0].reshape(-1, 1, outputs[0].shape[-1]), *outputs[1:]


def _reorder(cache: Any, order: Tensor) -> Any:
    cache.self_attention_cache.reorder_cache(order)
    return cache
