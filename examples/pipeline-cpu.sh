#!/usr/bin/env bash
# The small twin of pipeline.sh: one section, LED made from bart-base, and no upload. Run it again to resume.
# Usage: examples/pipeline-cpu.sh FILINGS [more options of `findsum train`]
set -euo pipefail
filings="${1:?name a folder of 10-K filings}"

findsum build "$filings"
[ -f selectors.safetensors ] || findsum fit
findsum train --recipe cpu-cg-led-roo --selectors selectors.safetensors "${@:2}"
findsum summarize "$(find "$filings" -type f -print -quit)" --model runs/cpu-cg-led-roo
