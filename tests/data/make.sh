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

# trace NAME OPTION...
trace() {
    "$BUILD/tests/prof-synth" --scenario transformer --steps 4 --layers 4 "${@:2}" \
        --domain annotation,module,op --truth "synthetic-$1.truth.ndjson" -o "synthetic-$1.json"
    gzip -9 --no-name --force "synthetic-$1.json"
}

operator() {
    rm -rf synthetic-operator
    "$BUILD/tests/prof-synth" --scenario operator --seed 1 --blocks 4 \
        --truth synthetic-operator.truth.ndjson -o synthetic-operator
    rm -r synthetic-operator/dump
    gzip -9 --no-name synthetic-operator/visualize_data.bin
}

sample training 8
sample polars 4
trace baseline --seed 1 --vendor nvidia
trace candidate --seed 2 --vendor amd --fused
operator
