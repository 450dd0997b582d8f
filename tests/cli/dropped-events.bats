#!/usr/bin/env bats
# A stream whose events were dropped must not pass for a profile that had no GPU work.

load helpers

setup() {
    common_setup
    cat >t.json <<'END'
[{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":10,"dur":9},
 {"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":11,"dur":1,"args":{"correlation":1}},
 {"ph":"X","cat":"kernel","name":"gemm","pid":0,"tid":7,"ts":20,"dur":3,"args":{"correlation":1}}]
END
}

@test "saved results are refused by what needs events, also without their mark" {
    profpipe report t.json -o report.ndjson
    prof-decode t.json | fmt-table -o bare.ndjson
    prof-decode t.json | span-filter --from 0 | kern-stats | fmt-table -o selected.ndjson
    table-merge report.ndjson -o merged.ndjson
    trace-diff t.json t.json -o diff.ndjson
    fuse-diff t.json t.json -o fusion.ndjson
    for file in *.ndjson; do
        same "$file $(records begin events <"$file")" "$file false"
        sed 's/,"events":false//' "$file" >unmarked
        for stream in "$file" unmarked; do
            for command in 'profpipe '{summary,report,annotate} kern-class gpu-idle \
                'profpipe '{compare,fusion}' t.json'; do
                # shellcheck disable=SC2086 # Split into words.
                refuses 'name the profile itself' $command "$stream"
            done
            run -0 fmt-table "$stream"
        done
    done
}

@test "fmt-trace refuses a source whose events were dropped" {
    prof-decode t.json | fmt-table -o bare.ndjson
    refuses 'dropped the events' fmt-trace bare.ndjson
}

@test "fmt-table marks a source only if it drops events" {
    prof-decode t.json | fmt-table --events --format ndjson >whole
    same "$(records begin events <whole)" -
    same "$(profpipe summary whole --format ndjson | rows classes class kernel_ns)" 'gemm 3000'
    echo '[]' | trace-decode | fmt-table --format ndjson >empty
    same "$(records begin events <empty)" -
}

@test "a profile with no GPU work, and an empty selection, are still judged" {
    jq 'map(select(.cat == "cpu_op"))' t.json | profpipe annotate - -o host.ndjson
    echo '[]' | profpipe annotate - -o empty.ndjson
    prof-decode t.json | span-filter --from 1s -o late.ndjson
    for file in *.ndjson; do
        same "$(profpipe summary "$file" --format ndjson | rows verdict limit)" none
    done
}

@test "corpus: msOpProf's results need no events" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-mix" -o op.ndjson
    same "$(profpipe summary op.ndjson)" "$(profpipe summary "$CORPUS/ascend/910b-mix")"
}
