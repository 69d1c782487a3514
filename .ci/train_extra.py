"""Trains and runs tiny models with only the `train` extra installed. Run it where examples/demo.sh has run."""

import sys
from pathlib import Path

import sentencepiece
import transformers

from findsum.cli import main
from findsum.dataset.store import open_dataset
from findsum.selection.storage import DEFAULT

SETTINGS = ("steps=1", "train_rows=2", "validation_rows=1", "test_rows=1", "min_tokens=0", "target_tokens=16")
TEMPLATE = "{% for turn in messages %}{{ turn.content }}</s>{% endfor %}"

# Like BigBird's and Pegasus's, this tokenizer is SentencePiece only.
Path("t5").mkdir()
lines = (line for pair in open_dataset(Path("findsum")).pairs("roo", "train") for line in pair.target.splitlines())
sentencepiece.SentencePieceTrainer.train(
    sentence_iterator=lines,
    model_prefix="t5/spiece",
    vocab_size=200,
    pad_id=0,
    eos_id=1,
    unk_id=2,
    bos_id=-1,
    minloglevel=2,
)
shape = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2, "decoder_start_token_id": 0}
transformers.T5ForConditionalGeneration(transformers.T5Config(vocab_size=300, **shape)).save_pretrained("t5")

tokenizer = transformers.AutoTokenizer.from_pretrained("t5", chat_template=TEMPLATE)
shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=300, **shape)).save_pretrained("chat")
tokenizer.save_pretrained("chat")

for backbone in ("t5", "chat"):
    options = [word for one in (*SETTINGS, f"backbone={backbone}") for word in ("--set", one)]
    command = ["train", "--recipe", "cpu-cg-smollm-roo", "--selectors", str(DEFAULT), "--output", f"runs/{backbone}"]
    if status := main([*command, *options]):
        sys.exit(status)
