"""Pretrained models: loading one, and making LED from BART."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import hf_hub_download, metadata_load
from safetensors import SafetensorError

from findsum.errors import FindsumError
from findsum.models.neural.bigbird_attention import speed_up_bigbird
from findsum.models.neural.led_attention import speed_up_led
from findsum.models.neural.t5_attention import speed_up_t5
from findsum.storage.hub import showing_transfers

KINDS = ("led", "bigbird_pegasus", "bart", "pegasus", "t5")
LED_POSITIONS = 16384

# On a GPU, transformers downloads kernels from the Hub and runs them unless told not to. A config can name one, too.
_NO_REMOTE_CODE: dict[str, Any] = {"trust_remote_code": False, "use_kernels": False, "attn_implementation": None}
_BART_OFFSET = 2  # BART never uses the first rows of its position tables.
_LED_SHAPE = re.compile(r"(?:en|de)coder_(?:layers|ffn_dim|attention_heads)|\w+_token_id|d_model|vocab_size|dropout")
_LED_PROJECTIONS = {"q_proj": "query", "k_proj": "key", "v_proj": "value"}


def load_pretrained(
    source: str | Path, dropout: float | None = None, *, half: bool = False, dense: bool = False, **options: Any
) -> tuple[Any, Any]:
    """The stock model and its tokenizer. No remote code runs, and transformers reads a `.bin` with `weights_only`.

    With `half`, a causal model is loaded in bf16. With `dense`, BigBird has full attention, which suits short inputs.
    """
    with _loading(source):
        config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
        causal = not config.is_encoder_decoder and type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        if getattr(config, "quantization_config", None):  # Quantizers fetch kernels of their own.
            raise FindsumError(f"{source}: this model is quantized; findsum takes full weights")
        tokenizer = load_tokenizer(source) if causal or config.model_type in KINDS else None
        if tokenizer is None or (causal and not tokenizer.chat_template):
            raise FindsumError(
                f"{source}: this is a {config.model_type} model; findsum takes {', '.join(KINDS)}, "
                "or a causal model with a chat template"
            )
        if dropout is not None and not causal:
            layer_drops = {} if config.model_type == "t5" else {"encoder_layerdrop": 0.0, "decoder_layerdrop": 0.0}
            config.update({"dropout_rate" if config.model_type == "t5" else "dropout": dropout, **layer_drops})
        if dense and config.model_type == "bigbird_pegasus":
            config.attention_type = "original_full"
        kind: Any = transformers.AutoModelForCausalLM if causal else transformers.AutoModelForSeq2SeqLM
        dtype = torch.bfloat16 if causal and half else torch.float32
        model = kind.from_pretrained(
            source, config=config, dtype=dtype, weights_only=True, **_NO_REMOTE_CODE, **options
        )
    for module in model.modules():
        if "Sinusoidal" in type(module).__name__:  # Pegasus's positions are fixed, but loading makes them trainable.
            module.requires_grad_(False)
    return model, tokenizer


def load_tokenizer(source: str | Path) -> Any:
    with _loading(source):
        return transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)


def licence_of(source: str) -> str | None:
    """The licence that a model's card states, if the card can be had."""
    # A card may be missing, out of reach or malformed, and none of that may cost a finished run.
    with contextlib.suppress(Exception), showing_transfers():
        card = Path(source, "README.md") if Path(source).is_dir() else hf_hub_download(source, "README.md")
        header = metadata_load(card) or {}
        licence = header.get("license_name") or header["license"]
        return ", ".join(licence) if isinstance(licence, list) else str(licence or "") or None
    return None


@contextlib.contextmanager
def _loading(source: str | Path) -> Iterator[None]:
    # Or a `.bin` backbone starts a thread that has the Hub convert it, and downloads the weights a second time.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    transformers.utils.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        with showing_transfers():
            yield
    except (OSError, ValueError, KeyError, ImportError, RuntimeError, SafetensorError) as error:
        raise FindsumError(f"{source}: this model cannot be loaded: {str(error).strip().splitlines()[0]}") from None


def has_fast_bf16() -> bool:
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)


def speed_up(model: Any) -> None:
    if change := {"led": speed_up_led, "bigbird_pegasus": speed_up_bigbird, "t5": speed_up_t5}.get(
        model.config.model_type
    ):
        change(model)


def length_limits(config: Any) -> tuple[float, float]:
    """The most tokens in, and out. T5's positions are relative, so it has no limit."""
    either = getattr(config, "max_position_embeddings", float("inf"))
    return (
        getattr(config, "max_encoder_position_embeddings", either),
        getattr(config, "max_decoder_position_embeddings", either),
    )


def led_from_bart(bart: Any, window: int, layers: int | None = None) -> Any:
    """As led-base-16384 was made: the position table is repeated, and global attention starts as a copy of local.

    With `layers`, the encoder and the decoder keep only so many of their first.
    """
    if bart.config.model_type != "bart" or bart.config.scale_embedding:
        raise FindsumError("led_window makes LED from a BART backbone, and this backbone is not one")
    shape = {key: value for key, value in bart.config.to_dict().items() if _LED_SHAPE.fullmatch(key)}
    shape |= {key: min(shape[key], layers) for key in ("encoder_layers", "decoder_layers") if layers}
    config = transformers.LEDConfig(
        **shape,
        activation_function=bart.config.activation_function,
        attention_window=window,
        max_encoder_position_embeddings=LED_POSITIONS,
        max_decoder_position_embeddings=bart.config.max_position_embeddings,
    )
    weights: dict[str, torch.Tensor] = {}
    for name, tensor in bart.state_dict().items():
        name = re.sub(r"^model\.", "led.", name)
        if "embed_positions" in name:
            tensor = tensor[_BART_OFFSET:]
            tensor = tensor[torch.arange(LED_POSITIONS) % len(tensor)] if ".encoder." in name else tensor
        if found := re.fullmatch(r"(led\.encoder\..*\.self_attn)\.(\w+)\.(weight|bias)", name):
            layer, role, part = found[1], _LED_PROJECTIONS.get(found[2]), found[3]
            homes = [f"longformer_self_attn.{role}{kind}" for kind in ("", "_global")] if role else ["output"]
            weights |= {f"{layer}.{home}.{part}": tensor for home in homes}
        else:
            weights[name] = tensor
    led = transformers.LEDForConditionalGeneration(config)
    led.load_state_dict({name: weights[name] for name in led.state_dict()})
    return led
