"""LED's attention on PyTorch's fused kernels, with the outputs, gradients and weight names of the stock modules."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding, scaled_dot_product_attention
from torch.utils.checkpoint import checkpoint
from transformers import BartConfig
from transformers.models.bart.modeling_bart import BartAttention

_BLOCK = 256  # Queries that share a slice of keys. Smaller blocks waste less on masked keys, but make more calls.
_FEED_FORWARD_BLOCK = 1024  # Tokens. The allocator reuses tensors of this size, and maps new pages for larger ones.


def speed_up_led(model: Any) -> None:
    encoder = model.get_encoder()
    for layer in encoder.layers:
        layer.self_attn.longformer_self_attn = WindowedAttention(layer.self_attn.longformer_self_attn)
        layer.forward = partial(_encoder_layer, layer)
    # Stock attention needs a multiple of the window, which makes 1,100 tokens cost as much as 2,048.
    encoder._pad_to_window_size = lambda input_ids, attention_mask, inputs_embeds, **_: (
        0,
        input_ids,
        attention_mask,
        inputs_embeds,
    )
    for layer in model.get_decoder().layers:
        layer.self_attn, layer.encoder_attn = _DecoderAttention(layer.self_attn), _DecoderAttention(layer.encoder_attn)
    for table in (encoder.embed_tokens, model.get_decoder().embed_tokens):
        if table.weight is model.lm_head.weight:
            table.forward = partial(_look_up, table)
    model.train(model.training)


def _look_up(table: nn.Embedding, tokens: Tensor) -> Tensor:
    """The few rows' gradient joins the output layer's dense one. On a GPU that sum would not be repeatable."""
    return embedding(tokens, table.weight, table.padding_idx, sparse=tokens.is_cpu)


def recomputed(attend: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
    """Keeps only the arguments for the backward pass, and not the overlapping copies that `attend` makes of them."""
    result: Tensor = checkpoint(attend, *tensors, use_reentrant=False) if torch.is_grad_enabled() else attend(*tensors)
    return result


def _encoder_layer(layer: Any, hidden_states: Tensor, attention_mask: Tensor, **masks: Any) -> tuple[Tensor]:
    """Stock's sums, with the feed-forward part in blocks, and its widest tensor kept once and not twice."""

    def narrow(wide: Tensor) -> Tensor:
        output: Tensor = layer.fc2(dropout(layer.activation_fn(wide), layer.activation_dropout, layer.training))
        return output

    attended = layer.self_attn(hidden_states=hidden_states, attention_mask=attention_mask, **masks)[0]
    hidden = layer.self_attn_layer_norm(hidden_states + dropout(attended, layer.dropout, layer.training))
    fed = torch.cat([recomputed(narrow, layer.fc1(block)) for block in hidden.split(_FEED_FORWARD_BLOCK, 1)], 1)
    return (layer.final_layer_norm(hidden + dropout(fed, layer.dropout, layer.training)),)


class WindowedAttention(nn.Module):
    def __init__(self, stock: Any) -> None:
        super().__init__()
        self.query, self.key, self.value = stock.query, stock.key, stock.value
        self.query_global, self.key_global, self.value_global = stock.query_global, stock.key_global, stock.value_global
        self.heads, self.reach, self.dropout = stock.num_heads, stock.one_sided_attn_window_size, stock.dropout

    def forward(
        self, hidden_states: Tensor, is_index_masked: Tensor, is_index_global_attn: Tensor, **_: Any
    ) -> tuple[Tensor]:
        padding, is_global = is_index_masked, is_index_global_attn
        # Each row's global positions, first; rows with fewer of them fill up with positions that are not `real`.
        at = is_global.byte().argsort(dim=1, descending=True, stable=True)[:, : int(is_global.sum(dim=1).max())]
        real, at = is_global.gather(1, at), at[..., None].expand(-1, -1, hidden_states.shape[-1])
        output = self._local(hidden_states, padding, is_global, at, real)
        if at.numel():
            from_global = self._global(hidden_states, padding, at).to(output.dtype)
            output = output.scatter(1, at, torch.where(real[..., None], from_global, output.gather(1, at)))
        return (output,)

    def _local(self, hidden: Tensor, padding: Tensor, is_global: Tensor, at: Tensor, real: Tensor) -> Tensor:
        """Each token attends to its window and to the global tokens."""
        key, value = self.key(hidden), self.value(hidden)
        global_key, global_value = key.gather(1, at), value.gather(1, at)
        # Split, not sliced: the gradient of a slice is as long as the whole input, which would be quadratic.
        keys, values, around = key.split(_BLOCK, 1), value.split(_BLOCK, 1), -(-self.reach // _BLOCK)
        in_window, outputs = ~(padding | is_global), []
        for index, query in enumerate(self.query(hidden).split(_BLOCK, 1)):
            first, last = max(0, index - around), index + around + 1
            attend = partial(self._attend, index * _BLOCK, first * _BLOCK, in_window, padding, real)
            outputs.append(recomputed(attend, query, global_key, *keys[first:last], global_value, *values[first:last]))
        return torch.cat(outputs, 1).masked_fill(padding[..., None], 0)

    def _attend(
        self, start: int, first: int, in_window: Tensor, padding: Tensor, real: Tensor, query: Tensor, *parts: Tensor
    ) -> Tensor:
        key, value = torch.cat(parts[: len(parts) // 2], 1), torch.cat(parts[len(parts) // 2 :], 1)
        stop, last = start + query.shape[1], first + key.shape[1] - real.shape[1]
        rows, columns = torch.arange(start, stop, device=key.device), torch.arange(first, last, device=key.device)
        near = ((rows[:, None] - columns).abs() <= self.reach) & in_window[:, None, first:last]
        # A padded query may see everything, since a row with nothing to see gives NaN on some kernels.
        mask = torch.cat([real[:, None].expand(-1, len(rows), -1), near], 2) | padding[:, start:stop, None]
        query, key, value = (torch.unflatten(one, 2, (self.heads, -1)).transpose(1, 2) for one in (query, key, value))
        output = scaled_dot_product_attention(query, key, value, mask[:, None], self.dropout * self.training)
        return output.transpose(1, 2).flatten(2)

    def _global(self, hidden: Tensor, padding: Tensor, at: Tensor) -> Tensor:
        """Each global token attends to all. Projecting its few queries saves projecting every key and value."""
        query = self.query_global(hidden.gather(1, at)).unflatten(2, (self.heads, -1))
        query = query * query.shape[-1] ** -0.5
        key_weight, key_bias, value_weight, value_bias = (
            tensor.unflatten(0, (self.heads, -1))
            for layer in (self.key_global, self.value_global)
            for tensor in (layer.weight, layer.bias)
        )
        scores = torch.einsum("bghe,bse->bghs", torch.einsum("bghd,hde->bghe", query, key_weight), hidden)
        scores = (scores + (query * key_bias).sum(-1, keepdim=True)).float()
        weights = scores.masked_fill(padding[:, None, None], torch.finfo(scores.dtype).min).softmax(-1)
        weights = dropout(weights.to(hidden.dtype), self.dropout, self.training)
        output: Tensor = torch.einsum("bghe,hde->bghd", torch.einsum("bghs,bse->bghe", weights, hidden), value_weight)
        return torch.flatten(output + weights.sum(-1, keepdim=True) * value_bias, 2)


class _DecoderAttention(BartAttention):
    """LED's decoder is BART's, from before that had fused attention."""

    def __init__(self, stock: Any) -> None:
        with torch.device("meta"):
            super().__init__(stock.embed_dim, stock.num_heads, stock.dropout, True, layer_idx=stock.layer_idx)
        self.config = fused_config()
        self.k_proj, self.v_proj, self.q_proj, self.out_proj = stock.k_proj, stock.v_proj, stock.q_proj, stock.out_proj

    def forward(self, *arguments: Any, **options: Any) -> Any:
        return *super().forward(*arguments, **options), options.get("cache")


def fused_config() -> BartConfig:
    """BART-like attention modules choose their kernel by their config."""
    config = BartConfig()
    config._attn_implementation = "sdpa"
    return config
