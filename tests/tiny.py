"""Tiny backbones with random weights, and recipes for them."""

import json

import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

SHAPE = {"d_model": 32, "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2, "decoder_start_token_id": 2}
LAYERS = {
    f"{side}_{name}": value
    for side in ("encoder", "decoder")
    for name, value in {"layers": 1, "attention_heads": 2, "ffn_dim": 64}.items()
}
CONFIGS = {
    "led": (transformers.LEDConfig, LAYERS | {"attention_window": 16, "max_encoder_position_embeddings": 1024}),
    "bigbird": (transformers.BigBirdPegasusConfig, LAYERS | {"block_size": 8, "num_random_blocks": 2, "init_std": 0.2}),
    "bart": (transformers.BartConfig, LAYERS),
    "pegasus": (transformers.PegasusConfig, LAYERS),
    "t5": (transformers.T5Config, {"num_layers": 1, "num_heads": 2, "d_kv": 16, "d_ff": 64}),
}
CHAT_SHAPE = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
CHAT_TEMPLATE = (
    "{% for turn in messages %}<s>{{ turn.role }}\\n{{ turn.content }}</s>\\n{% endfor %}"
    "{% if add_generation_prompt %}<s>assistant\\n{% endif %}"
)
RECIPE = {
    "section": "roo",
    "input_tokens": 128,
    "tuple_tokens": 48,
    "target_tokens": 16,
    "steps": 2,
    "batch_size": 2,
    "beams": 2,
    "learning_rate": 3e-3,
    "train_rows": 2,
    "validation_rows": 1,
    "test_rows": 1,
}


def make_tokenizer(texts):
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    special, alphabet = ["<s>", "<pad>", "</s>"], pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(
        texts,
        trainers.BpeTrainer(vocab_size=800, special_tokens=special, initial_alphabet=alphabet, show_progress=False),
    )
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, bos_token="<s>", pad_token="<pad>", eos_token="</s>"
    )


def make_model(kind, vocabulary=800, **changes):
    transformers.set_seed(0)
    if kind == "chat":
        config = transformers.LlamaConfig(vocab_size=vocabulary, initializer_range=0.2, **CHAT_SHAPE | changes)
        return transformers.AutoModelForCausalLM.from_config(config)
    config, settings = CONFIGS[kind]
    return transformers.AutoModelForSeq2SeqLM.from_config(config(vocab_size=vocabulary, **SHAPE | settings | changes))


def write_recipe(path, **settings):
    path.write_text(
        "\n".join(f"{key} = {json.dumps(value, default=str)}" for key, value in (RECIPE | settings).items())
    )
    return path
