#!/bin/bash
# usage: BUILD=DIR make.sh
#
# Makes the samples in this folder afresh. `make samples` runs it.
set -euo pipefail
cd "$(dirname "$0")"

# sample SCENARIO STEPS
sample() {
    "$BUILD/tests/prof-synth" --scenario "$1" --seed 1 --steps "$2" \
        --truth "synthetic-$1.truth.ndjson" -o "synthetic-$1.sqlite"
    gzip -9 --no-name --force "synthetic-$1.sqlite"
}

sample training 8
sample polars 4
