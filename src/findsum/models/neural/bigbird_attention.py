"""BigBird's block-sparse attention on fused kernels. Stock also fills a full square of weights that nobody reads."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from findsum.models.neural.led_attention import fused_config, recomputed

_PENALTY = -10000.0  # Stock's, for padding.
_PLANNED_LENGTHS = (1024, 3072, 4096)  # Stock draws the random blocks of these in another way.


def speed_up_bigbird(model: Any) -> None:
    for layer in model.get_encoder().layers if model.config.attention_type == "block_sparse" else ():
        layer.self_attn.self.forward = partial(_forward, layer.self_attn.self, {})
    for layer in model.get_decoder().layers:
        layer.self_attn.config = layer.encoder_attn.config = fused_config()


def padded_length(config: Any, tokens: int) -> int:
    """One length for every batch: a short one turns sparse attention off for good, and the last block is global."""
    blocks: int = max(-(-tokens // config.block_size), 6 + 2 * config.num_random_blocks)
    return blocks * int(config.block_size)


def _forward(
    stock: Any,
    plans: dict[tuple[int, bool], Tensor],
    hidden: Tensor,
    _: Any,
    __: Any,
    mask: Tensor,
    *___: Any,
    **____: Any,
) -> tuple[Tensor, None]:
    length, size = hidden.shape[1], stock.block_size
    if (length, stock.training) not in plans:
        plans[length, stock.training] = _key_blocks(stock, length)
    query, key, value = (
        project(hidden).unflatten(2, (stock.num_attention_heads, -1)).transpose(1, 2)
        for project in (stock.query, stock.key, stock.value)
    )
    penalty = ((1 - mask) * _PENALTY).to(query.dtype)
    first, middle, last = query.split([size, length - 2 * size, size], 2)
    edges = scaled_dot_product_attention(torch.cat([first, last], 2), key, value, penalty)
    inner = recomputed(partial(_sparse, plans[length, stock.training].to(key.device), penalty), middle, key, value)
    output = torch.cat([edges[:, :, :size], inner, edges[:, :, size:]], 2) * mask.transpose(2, 3)
    return output.transpose(1, 2).flatten(2), None


def _sparse(blocks: Tensor, penalty: Tensor, query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    """Each block of queries, with its own key blocks, is one head to the kernel."""
    heads, rows, _ = blocks.shape
    batch, size = len(query), query.shape[2] // rows
    flat = (blocks + torch.arange(heads, device=blocks.device)[:, None, None] * (rows + 2)).flatten()
    key, value = (
        one.reshape(batch, heads * (rows + 2), -1).index_select(1, flat).view(batch, heads * rows, -1, one.shape[-1])
        for one in (key, value)
    )
    mask = penalty.view(batch, rows + 2, size)[:, blocks]
    mask[:, :, 0, 0] = mask[:, :, -1, 1] = _PENALTY  # The window of these two rows already has that global block.
    output = scaled_dot_product_attention(
        query.reshape(batch, heads * rows, size, -1), key, value, mask.view(batch, heads * rows, 1, -1)
    )
    return output.reshape(query.shape)


def _key_blocks(stock: Any, length: int) -> Tensor:
    """By head and inner block of queries: the first block, the last, the window of three, and stock's random ones."""
    size, heads, count = stock.block_size, stock.num_attention_heads, stock.num_random_blocks
    rows = length // size - 2
    np.random.seed(stock.seed)
    if length in _PLANNED_LENGTHS:
        whole = stock.max_seqlen
        drawn = [stock._bigbird_block_rand_mask(whole, whole, size, size, count, 1024)[:rows] for _ in range(heads)]
    else:
        plan = stock._get_rand_attn_plan(length, size, count)
        drawn = stock._bigbird_block_rand_mask_with_head(length, length, size, size, heads, *plan)
    fixed = torch.tensor([[0, rows + 1, row, row + 1, row + 2] for row in range(rows)])
    return torch.cat([fixed.expand(heads, -1, -1), torch.from_numpy(np.stack(drawn)).long()], 2)
