#!/usr/bin/env bats
# PyTorch traces from prof-synth, held against the answers that it knows by construction.

load helpers

# The domains that trace-decode writes unless it is asked for Python frames.
USUAL=annotation,module,op

answers() {
    jq -c -f "$ROOT/tests/gen/answers.jq" "$@" | sort
}

# ranges_match TRACE TRUTH [OPTION...]
ranges_match() {
    local got
    got=$(trace-decode "${@:3}" "$1" | cp-sweep | kern-attr --no-events | answers) &&
        [ -n "$got" ] && same "$got" "$(answers "$2")"
}

steps_and_layers() {
    grep '^{"kind":"row"' "$1" | rows steps step name dur_ns kernels kernel_ns
    grep '^{"kind":"row"' "$1" | rows layer_times layer kernels kernel_ns
}

# tags_match STREAM TRUTH: both the tables and the tags that they sum.
tags_match() {
    same "$(steps_and_layers "$1")" "$(steps_and_layers "$2")"
    same "$(grep '^{"kind":"kernel"' "$1" | jq -rs 'group_by(.layer // infinite)[]
        | "\(.[0].layer // "(no layer)") \(length) \(map(.dur_ns) | add)"')" \
        "$(rows layer_times layer kernels kernel_ns <"$2")"
}

@test "a transformer gives its known times per range in either dialect" {
    for variant in '--vendor nvidia' '--vendor amd --fused'; do
        # shellcheck disable=SC2086 # The variant is several words.
        prof-synth --scenario transformer $variant --seed 7 --truth truth -o run.json
        ranges_match run.json truth --python
    done
}

@test "a backward thread and graph replays give their known times per range" {
    for vendor in nvidia amd; do
        prof-synth --scenario training --vendor $vendor --truth truth -o run.json
        ranges_match run.json truth
    done
}

@test "crossing, tied and shuffled events give their known times per range" {
    for seed in 1 2 3; do
        for vendor in nvidia amd; do
            prof-synth --scenario chaos --steps 12 --seed $seed --vendor $vendor --truth truth \
                -o run.json
            ranges_match run.json truth
        done
    done
}

@test "annotate gives the known steps and layers" {
    for layers in 2 11; do
        prof-synth --scenario transformer --layers $layers --steps 3 --truth truth -o run.json
        profpipe annotate -o out run.json
        tags_match out truth
        contains "$(grep '"table":"layering"' out)" "\"layers\":$layers,\"module\":\"DecoderLayer\""
    done
}

@test "the sequence alone gives the known layers, with or without steps" {
    for variant in '--vendor nvidia --layers 2' '--vendor amd --fused --layers 5'; do
        # shellcheck disable=SC2086 # The variant is several words.
        prof-synth --scenario transformer $variant --steps 6 --truth truth -o run.json
        trace-decode run.json | kern-steps | kern-class | kern-layers --method sequence >out
        tags_match out truth
        trace-decode run.json | grep -v '"kind":"range"' | kern-class | kern-layers >out
        same "$(rows layer_times layer kernel_ns <out)" "$(rows layer_times layer kernel_ns <truth)"
    done
}

@test "the same run as an Nsight export has the same steps and layers" {
    prof-synth --scenario transformer --truth truth -o run.sqlite
    profpipe annotate -o out run.sqlite
    tags_match out truth
    nvtx-extract run.sqlite | kern-steps | kern-class | kern-layers --method sequence >out
    tags_match out truth
}

@test "memory, threads and gzip make no difference to the bytes" {
    mkdir plain packed
    prof-synth --scenario transformer --steps 40 --domain $USUAL --truth truth -o plain/run.json
    gzip -1 <plain/run.json >packed/run.json
    ranges_match packed/run.json truth
    for program in trace-decode 'profpipe annotate'; do
        (cd plain && $program --shapes --python run.json) >usual
        for options in '--memory 64K' '--threads 1' '--memory 64K --threads 1' ''; do
            for form in plain packed; do
                # shellcheck disable=SC2086 # The options are several words.
                (cd $form && $program --shapes --python $options run.json) | cmp - usual
            done
        done
    done
}

@test "the format follows the output's name, unless it is given" {
    prof-synth --scenario transformer --steps 1 -o run.json
    prof-synth --scenario transformer --steps 1 --format kineto | cmp - run.json
    same "$(jq -r '[.traceEvents[].cat | select(IN("cpu_op", "python_function", "kernel"))][]' \
        run.json | uniq | xargs)" 'cpu_op python_function kernel'
}

@test "the samples give the answers that lie beside them, and say that they are synthetic" {
    for sample in "$DATA"/synthetic-{baseline,candidate}; do
        ranges_match "$sample.json.gz" "$sample.truth.ndjson"
        profpipe annotate -o out "$sample.json.gz"
        tags_match out "$sample.truth.ndjson"
        contains "$(grep '^{"kind":"device"' out)" Synthetic
    done
}

@test "the samples are what the generator makes now" {
    cp "$DATA/make.sh" .
    BUILD=$BUILD bash make.sh
    for sample in synthetic-baseline synthetic-candidate; do
        cmp $sample.truth.ndjson "$DATA/$sample.truth.ndjson"
        cmp <(gunzip <$sample.json.gz) <(gunzip <"$DATA/$sample.json.gz")
    done
}
