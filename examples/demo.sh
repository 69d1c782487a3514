#!/usr/bin/env bash
# The whole job on the made-up filings. It writes into the current folder.
set -euo pipefail
filings="$(dirname "$0")/filings"

echo "== Build"
findsum build "$filings"

echo; echo "== Load"
HF_HUB_OFFLINE=1 python -c 'from datasets import load_dataset; print(load_dataset("findsum", "roo"))'

echo; echo "== Summarize"
findsum summarize "$filings"/9990000001/10-K/*/primary-document.html --report report.html

echo; echo "== Check a summary that has one wrong year"
findsum check "$filings"/../summary.md "$filings"/9990000001/10-K/*/primary-document.html || [ $? = 1 ]

echo; echo "== Score, with the section hidden from the summarizer"
findsum summarize "$filings"/*/10-K/*/* --section roo --hide roo --format json > predictions.jsonl
findsum score predictions.jsonl --dataset findsum --section roo --split test
