#!/bin/bash
# usage: BUILD=DIR [BENCH_KERNELS=1000000] [BENCH_RUNS=3] run.sh [WORKLOAD...]
#
# Generates each workload in TMPDIR, checks the answers, and measures its pipelines against a
# baseline that only reads the same data. The figures are those of the run with the least wall
# time. CPU time is that of all stages together, and memory is the peak of the largest.
#
# To add a workload, write a function bench_NAME that makes its input and then calls `verify`,
# `baseline` and `measure`, and add NAME to `workloads`.
set -euo pipefail
export LC_ALL=C

workloads=(nsight trace ascend page)
kernels=${BENCH_KERNELS:-1000000}
runs=${BENCH_RUNS:-3}
generator=$(cd "$(dirname "$0")/../gen" && pwd)
browser=$(cd "$(dirname "$0")/../browser" && pwd)
PATH=$BUILD/bin:$BUILD/tests:$PATH

fail() {
    echo "bench: $1" >&2
    exit 2
}

answers() {
    jq -c -f "$generator/answers.jq"
}

operator_answers() {
    jq -c -n -f "$generator/operator-answers.jq"
}

# verify PIPELINE TRUTH [FILTER]: a fast wrong answer is not worth measuring.
verify() {
    bash -o pipefail -c "$1" | "${3:-answers}" | sort >got
    "${3:-answers}" <"$2" | sort | diff - got >&2 || fail "wrong answers from: $1"
}

# best_run COMMAND: prints its wall seconds, CPU seconds and peak KiB. GNU time gives only
# hundredths of a second, so the wall time comes from the shell.
best_run() {
    local run start

    for ((run = 0; run < runs; run++)); do
        start=$EPOCHREALTIME
        /usr/bin/time -o usage -f '%U %S %M' bash -o pipefail -c "$1" >/dev/null ||
            fail "failed: $1"
        awk -v start="$start" -v end="$EPOCHREALTIME" \
            '{ printf "%f %f %d\n", end - start, $1 + $2, $3 }' usage
    done | sort -n | sed -n 1p
}

# show TITLE FIGURES
show() {
    awk -v title="$1" -v baseline="$baseline_seconds" \
        '{ printf "%8.2f %8.2f %9.0f %7.1f  %s\n", $1, $2, $3 / 1024, $1 / baseline, title }' <<<"$2"
}

# baseline TITLE COMMAND: starts a table, and sets what its ratios refer to.
baseline() {
    local figures

    figures=$(best_run "$2")
    baseline_seconds=${figures%% *}
    printf '%8s %8s %9s %7s\n' 'wall s' 'CPU s' 'peak MiB' ratio
    show "$1" "$figures"
}

# measure PIPELINE
measure() {
    local figures

    figures=$(best_run "$1")
    show "$1" "$figures"
}

bench_nsight() {
    local kernels_per_step=80
    local steps=$(((kernels + kernels_per_step - 1) / kernels_per_step))

    prof-synth --scenario training --steps "$steps" --truth truth -o run.sqlite
    jq -rs --argjson bytes "$(wc -c <run.sqlite)" '"nsight: \(map(.kernels) | add) kernels, "
        + "\(map(.count) | add) ranges, \($bytes / 1e6 | round) MB, synthetic"' truth
    verify 'nvtx-extract run.sqlite | cp-sweep | kern-attr --no-events' truth

    cat >scan.sql <<'SQL'
SELECT sum(end - start), max(eventType), max(globalTid), max(domainId), max(textId),
    sum(length(text)) FROM NVTX_EVENTS;
SELECT max(start), max(eventClass), max(globalTid), max(correlationId)
    FROM CUPTI_ACTIVITY_KIND_RUNTIME;
SELECT sum(end - start), max(correlationId), max(globalPid), max(demangledName)
    FROM CUPTI_ACTIVITY_KIND_KERNEL;
SQL
    baseline 'sqlite3, scanning the needed columns' 'sqlite3 -bail -readonly run.sqlite <scan.sql'
    measure 'nvtx-extract -q run.sqlite | kern-attr --no-events | fmt-table'
    measure 'nvtx-extract -q run.sqlite | cp-sweep | kern-attr | fmt-table'
}

# A trace spends far more bytes on a kernel than an export does: 290,000 kernels make 480 MB.
bench_trace() {
    local layers=12 kernels_per_step=249
    local steps=$((kernels * 29 / 100 / kernels_per_step + 1))
    local model=(--scenario transformer --layers "$layers" --steps "$steps")

    prof-synth "${model[@]}" --domain annotation,module,op --truth truth -o a.json
    prof-synth "${model[@]}" --seed 2 --vendor amd -o b.json
    gzip --keep a.json
    jq -rs --argjson bytes "$(wc -c <a.json)" 'map(select(.table == "ranges"))
        | "trace: \(map(.kernels) | add) kernels, \(map(.count) | add) ranges, "
        + "\($bytes / 1e6 | round) MB, synthetic"' truth
    verify 'trace-decode -q a.json.gz | cp-sweep | kern-attr --no-events' truth

    baseline 'gzip -dc a.json.gz' 'gzip -dc a.json.gz'
    measure 'trace-decode -q a.json | cp-sweep | kern-attr | fmt-table'
    measure 'trace-decode -q a.json.gz | cp-sweep | kern-attr | fmt-table'
    measure 'profpipe compare a.json b.json --layers'
}

# Two sizes, to show that the time is in proportion to the blocks.
bench_ascend() {
    local blocks

    for blocks in 96 960; do
        prof-synth --scenario operator --layout collection --blocks "$blocks" --truth truth \
            -o "op$blocks"
        echo "ascend: a collection of $blocks blocks, $(du -sm "op$blocks" | cut -f1) MiB, synthetic"
        verify "msop-decode -q op$blocks" truth operator_answers

        baseline 'cat FILES | gzip' "find op$blocks -type f -exec cat {} + | gzip"
        measure "msop-decode -q op$blocks | fmt-table"
    done
}

# A step has about 250 slices, so the page has about as many as the other workloads have kernels.
bench_page() {
    local steps=$((kernels / 250 + 1)) chromium=${CHROMIUM:-chromium} slices

    prof-synth --scenario training --steps "$steps" -o run.sqlite
    nvtx-extract -q run.sqlite | kern-attr >stream
    slices=$(grep -cE '^\{"kind":"(range|mark|kernel|memcpy|memset|graph)"' stream)
    fmt-html -o page.html <stream
    awk -v slices="$slices" -v bytes="$(wc -c <page.html)" \
        'BEGIN { printf "page: %d slices, %.1f MB of HTML, synthetic\n", slices, bytes / 1e6 }'

    baseline 'gzip <stream' 'gzip <stream'
    measure 'fmt-html <stream'
    if command -v node >/dev/null && chromium=$(command -v "$chromium") &&
        [ -d "$browser/node_modules" ]; then
        node "$browser/bench.js" "$chromium" page.html "$slices" "$runs"
    else
        echo 'skipped: timing the page needs node, chromium and the packages of "make browser"'
    fi
}

[[ $kernels =~ ^[1-9][0-9]*$ && $runs =~ ^[1-9][0-9]*$ ]] ||
    fail 'BENCH_KERNELS and BENCH_RUNS must be whole numbers above 0'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

echo "best of $runs, on $(nproc) cores"
for workload in "${@:-${workloads[@]}}"; do
    declare -F "bench_$workload" >/dev/null || fail "no workload $workload; try: ${workloads[*]}"
    echo
    "bench_$workload"
    rm -rf "${scratch:?}"/*
done
