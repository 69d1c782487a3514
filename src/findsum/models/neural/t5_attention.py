"""T5's encoder attention, a block of queries at a time. Stock keeps several full squares of weights for each layer."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from findsum.models.neural.led_attention import recomputed

_BLOCK = 288  # At 4,096 tokens a block is then over 32 MB, which glibc gives back. Smaller ones fragment the heap.
_SHORT = 512  # Up to here the squares are small, and keeping them is quicker.


def speed_up_t5(model: Any) -> None:
    for block in model.get_encoder().block:
        attention = block.layer[0].SelfAttention
        attention.forward = partial(_forward, attention)


def _forward(
    stock: Any, hidden: Tensor, mask: Tensor | None = None, position_bias: Tensor | None = None, **options: Any
) -> tuple[Tensor, Tensor, None]:
    """The bias depends on distance alone, so the layers pass on one row of all distances, and not a square."""
    length = hidden.shape[1]
    if length <= _SHORT:
        outputs: tuple[Tensor, Tensor, None] = type(stock).forward(stock, hidden, mask, None, position_bias, **options)
        return outputs
    if position_bias is None:
        position_bias = stock.compute_bias(1, 2 * length - 1, hidden.device, length - 1)[0, :, 0].contiguous()
    query, key, value = (
        project(hidden).unflatten(2, (stock.n_heads, -1)).transpose(1, 2) for project in (stock.q, stock.k, stock.v)
    )
    padding = None if mask is None else mask[:, :, :1]
    if padding is not None and padding.dtype == torch.bool:
        padding = torch.zeros_like(padding, dtype=query.dtype).masked_fill(~padding, -torch.inf)
    attend = partial(_attend, padding, stock.dropout if stock.training else 0.0)
    blocks = [
        recomputed(attend, part, key, value, position_bias[:, length - at - part.shape[2] : 2 * length - 1 - at])
        for at, part in zip(range(0, length, _BLOCK), query.split(_BLOCK, 2), strict=True)
    ]
    return stock.o(torch.cat(blocks, 2).transpose(1, 2).flatten(2)), position_bias, None


def _attend(padding: Tensor | None, dropout: float, query: Tensor, key: Tensor, value: Tensor, row: Tensor) -> Tensor:
    # Each window of the row is one query's bias, last query first.
    bias = row.to(query.dtype).unfold(1, key.shape[2], 1)[None]
    bias = bias.contiguous() if padding is None else bias + padding
    return scaled_dot_product_attention(query.flip(2), key, value, bias, dropout, scale=1.0).flip(2)
