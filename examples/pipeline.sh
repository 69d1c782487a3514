#!/usr/bin/env bash
# From filings to a dataset, a metric and checkpoints on the Hub, on one GPU. Run it again to resume.
# Usage: examples/pipeline.sh FILINGS HUB_USER
# It trains CG and GCG, on LED and on BigBird, for both sections and both tracks: 16 checkpoints.
# The second track needs two years in a row of some companies of each split; TRACKS=best leaves it out.
set -euo pipefail
filings="${1:?name a folder of 10-K filings}" user="${2:?name your user on the Hub}"

findsum build "$filings"
findsum push findsum "$user/findsum"
findsum push metric "$user/number_metrics"
[ -f selectors.safetensors ] || findsum fit
train() {
    findsum train --selectors selectors.safetensors --recipe "$@"
}

for section in roo liquidity; do
    train "facts-t5-$section"
done
for track in ${TRACKS:-best draft}; do
    checkpoints=()
    for section in roo liquidity; do
        for recipe in "$track"{,-cg-bigbird,-gcg-led,-gcg-bigbird}"-$section"; do
            options=(--push-to-hub "$user/findsum-${recipe#best-}")
            [[ $recipe != *-gcg-* ]] || options+=(--set "generator=runs/facts-t5-$section")
            train "$recipe" "${options[@]}"
            checkpoints+=("runs/$recipe")
        done
    done
    if [ "$track" = draft ]; then
        findsum benchmark --selectors selectors.safetensors --previous --models last-year draft "${checkpoints[@]}"
    else
        findsum benchmark --selectors selectors.safetensors --models lexrank grounded "${checkpoints[@]}"
    fi
done
