"""Decoding on a CPU. A step has a few rows, and a matrix product of so few spends most of its time packing weights."""

import contextlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

_FEWEST_ROWS = 4  # Below this, the plain product already runs at the speed of the memory.


@contextlib.contextmanager
def packed_weights(model: Any, rows: int) -> Iterator[None]:
    """Packs the decoder's weights once, with the two operators that `torch.compile` uses for frozen weights."""
    plain = model.device.type == "cpu" and model.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    usable = plain and torch.backends.mkldnn.is_available()  # type: ignore[no-untyped-call]
    layers = [*model.get_decoder().modules(), model.lm_head] if usable and rows >= _FEWEST_ROWS else []
    with contextlib.ExitStack() as changes:
        for layer in layers:
            if isinstance(layer, nn.Linear):
                weight = torch.ops.mkldnn._reorder_linear_weight(layer.weight, rows)
                layer.forward = partial(_product, weight, layer.bias)  # type: ignore[method-assign]
                changes.callback(delattr, layer, "forward")
        yield


def _product(weight: Tensor, bias: Tensor | None, rows: Tensor) -> Tensor:
    product: Tensor = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
    return product
