#!/usr/bin/env bash
# From filings to a dataset, a metric and two checkpoints on the Hub, on one GPU. Run it again to resume.
# Usage: examples/pipeline.sh FILINGS HUB_USER
set -euo pipefail
filings="${1:?name a folder of 10-K filings}" user="${2:?name your user on the Hub}"

findsum build "$filings"
findsum push findsum "$user/findsum"
findsum push metric "$user/number_metrics"
[ -f selectors.safetensors ] || findsum fit
for section in roo liquidity; do
    findsum train --recipe "best-$section" --selectors selectors.safetensors --push-to-hub "$user/findsum-$section"
done
findsum benchmark --selectors selectors.safetensors --models lexrank grounded runs/best-roo runs/best-liquidity
