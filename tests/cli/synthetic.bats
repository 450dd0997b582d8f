#!/usr/bin/env bats
# The whole pipeline, held against the answers that prof-synth knows by construction.

load helpers
load nsight

answers() {
    jq -c -f "$ROOT/tests/gen/answers.jq" "$@" | sort
}

# matches_truth FILE: the stream on standard input has just the rows of that truth file.
matches_truth() {
    local got
    got=$(answers) && [ -n "$got" ] && same "$got" "$(answers "$1")"
}

# check_scenario SCENARIO STEPS: three seeds in each schema.
check_scenario() {
    local schema seed
    for schema in 2020 2022 2026; do
        for seed in "$schema"{1,2,3}; do
            echo "--scenario $1 --steps $2 --schema $schema --seed $seed"
            prof-synth --scenario "$1" --steps "$2" --schema "$schema" --seed "$seed" \
                --truth truth -o run.sqlite
            analyse run.sqlite >ranges
            [ "$1" != polars ] || nvtx-extract run.sqlite | read_rate >>ranges
            matches_truth truth <ranges
        done
    done
}

# Standard input's events in an order that is the same on every run, inside a frame.
shuffled_events() {
    grep '"ts_ns":' | awk '{ print (NR * 7919) % 10007 "\t" $0 }' | sort -n | cut -f 2- | framed
}

@test "a training run gives its known answers in every schema" {
    check_scenario training 3
}

@test "cudf-polars queries give their known answers in every schema" {
    check_scenario polars 6
}

@test "crossing, tied and shuffled events give their known answers in every schema" {
    check_scenario chaos 12
}

@test "the order of cp-sweep and kern-attr makes no difference" {
    prof-synth --scenario chaos --steps 12 --truth truth -o run.sqlite
    nvtx-extract run.sqlite | kern-attr | cp-sweep --no-events | matches_truth truth
}

@test "domains are chosen before the innermost range is, whichever program chooses them" {
    for domains in alpha default,beta; do
        prof-synth --scenario chaos --steps 12 --domain $domains --truth truth -o run.sqlite
        nvtx-extract run.sqlite >events
        span-filter --domain $domains events | cp-sweep | kern-attr --no-events |
            matches_truth truth
        cp-sweep --domain $domains events | kern-attr --domain $domains --no-events |
            matches_truth truth
    done
}

@test "rows by path add up to the same totals as rows by name" {
    local by_name='map(select(.kind == "row")) | group_by([.domain, .name])[]
        | [.[0].domain, .[0].name]
        + (map([.count, .host_ns, .self_ns, .kernels, .kernel_ns, .copy_ns]) | transpose | map(add))'

    prof-synth --scenario chaos --steps 12 --truth truth -o run.sqlite
    nvtx-extract run.sqlite | cp-sweep --path | kern-attr --path --no-events >paths
    same "$(jq -cs "$by_name" paths)" "$(jq -cs "$by_name" truth)"
}

@test "--whole-ranges keeps a window's kernels, and those of a range that straddles its start" {
    prof-synth --scenario polars --steps 6 --truth truth -o run.sqlite
    jq -c 'select(.table == "ranges" and .name != "ConvertIR" and .name != "(no range)")' \
        truth >inside
    nvtx-extract run.sqlite | span-filter --whole-ranges --window '^Query [0-9]+ - Iteration [0-9]+$' |
        cp-sweep | kern-attr --no-events >report
    matches_truth inside <report
    contains "$(rows ranges name count kernels <report)" 'Cache 6 6'
    same "$(rows selection windows window_wall_ns <report)" \
        "6 $(sqlite3 run.sqlite "SELECT max(end) - min(start) FROM NVTX_EVENTS
            WHERE text LIKE 'Query %'")"
}

@test "the same seed gives the same profile, and another seed a different one" {
    for scenario in training polars chaos; do
        prof-synth --scenario $scenario --seed 5 -o first.sqlite
        prof-synth --scenario $scenario --seed 5 --truth truth -o again.sqlite
        prof-synth --scenario $scenario --seed 6 -o other.sqlite
        cmp first.sqlite again.sqlite
        run -1 cmp -s first.sqlite other.sqlite
    done
}

@test "the samples give the answers that lie beside them" {
    analyse "$DATA/synthetic-training.sqlite.gz" |
        matches_truth "$DATA/synthetic-training.truth.ndjson"
    nvtx-extract "$DATA/synthetic-polars.sqlite.gz" | cp-sweep | kern-attr | read_rate |
        matches_truth "$DATA/synthetic-polars.truth.ndjson"
}

@test "the samples are what the generator makes now" {
    cp "$DATA/make.sh" .
    BUILD=$BUILD bash make.sh
    for sample in synthetic-training synthetic-polars; do
        cmp $sample.truth.ndjson "$DATA/$sample.truth.ndjson"
        # The bytes depend on the versions of SQLite and gzip, but the content does not.
        gunzip $sample.sqlite.gz
        gunzip <"$DATA/$sample.sqlite.gz" >kept.sqlite
        cmp <(sqlite3 $sample.sqlite .dump) <(sqlite3 kept.sqlite .dump)
    done
}

@test "the samples say that they are synthetic" {
    for sample in "$DATA"/synthetic-*.sqlite.gz; do
        nvtx-extract -o events "$sample"
        same "$(grep -v '"ts_ns":' events | records device name)" 'Synthetic GPU'
        contains "$(grep -v '"ts_ns":' events | records profile exporter)" synthetic
    done
}

@test "shuffled events give the known answers once span-sort has ordered them" {
    for scenario in training chaos; do
        prof-synth --scenario $scenario --steps 12 --truth truth -o run.sqlite
        nvtx-extract run.sqlite | shuffled_events >shuffled
        refuses span-sort cp-sweep --no-events shuffled
        span-sort shuffled | cp-sweep | kern-attr --no-events | matches_truth truth
    done
}

@test "nvtx-extract writes the same bytes whatever its memory and threads" {
    prof-synth --scenario chaos --steps 300 --truth truth -o run.sqlite
    nvtx-extract -o usual run.sqlite
    cp-sweep usual | kern-attr --no-events | matches_truth truth
    nvtx-extract --memory 64K run.sqlite | cmp - usual
    nvtx-extract --threads 1 run.sqlite | cmp - usual
    nvtx-extract --memory 64K --threads 1 run.sqlite | cmp - usual

    # That much memory does make it spill, and the default does not.
    TMPDIR=absent refuses absent nvtx-extract --memory 64K -o unwritten run.sqlite
    TMPDIR=absent nvtx-extract run.sqlite | cmp - usual
}

@test "span-sort writes the same bytes whatever its memory" {
    prof-synth --scenario chaos --steps 300 --truth truth -o run.sqlite
    nvtx-extract run.sqlite | shuffled_events >shuffled
    span-sort -o usual shuffled
    cp-sweep usual | kern-attr --no-events | matches_truth truth
    span-sort --memory 64K shuffled | cmp - usual

    TMPDIR=absent refuses absent span-sort --memory 64K -o unwritten shuffled
    TMPDIR=absent span-sort shuffled | cmp - usual
}
