"""Fine-tune any seq2seq model on the inputs from `findsum export`, with stock Hugging Face tools, and score it.

python stock_trainer.py google/flan-t5-small
"""

import sys
from pathlib import Path

import evaluate
import transformers as hf
from datasets import load_dataset

import findsum

tokenizer = hf.AutoTokenizer.from_pretrained(sys.argv[1])
model = hf.AutoModelForSeq2SeqLM.from_pretrained(sys.argv[1])


def encode(rows):
    labels = tokenizer(text_target=rows["summary"], truncation=True, max_length=512)["input_ids"]
    return {**tokenizer(rows["document"], truncation=True, max_length=1024), "labels": labels}


data = load_dataset("inputs").map(encode, batched=True)
settings = hf.Seq2SeqTrainingArguments(
    "model", per_device_train_batch_size=2, num_train_epochs=3, predict_with_generate=True, save_strategy="no"
)
collator = hf.DataCollatorForSeq2Seq(tokenizer, model)
trainer = hf.Seq2SeqTrainer(model, settings, collator, data["train"], processing_class=tokenizer)
trainer.train()
trainer.save_model()

tokens = trainer.predict(data["test"], max_new_tokens=512, no_repeat_ngram_size=3).predictions
tokens[tokens < 0] = tokenizer.pad_token_id
texts = tokenizer.batch_decode(tokens, skip_special_tokens=True)
Path("predictions.txt").write_text("".join(" ".join(text.split()) + "\n" for text in texts), "utf-8")

# Score against the dataset's own references and whole documents. An export has only a selection of each document.
rows = load_dataset("findsum", data["test"][0]["section"], split="test")
places = {row_id: place for place, row_id in enumerate(rows["id"])}
written = {}
for row_id, text in zip(data["test"]["id"], texts, strict=True):  # After --segments, a row has several texts.
    written[row_id] = f"{written.get(row_id, '')} {text}"
rows = rows.select([places[row_id] for row_id in written])
metric = evaluate.load(findsum.NUMBER_METRICS)
print(metric.compute(predictions=list(written.values()), references=rows["summary"], sources=rows["document"]))
