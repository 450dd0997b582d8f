#!/usr/bin/env bats

load helpers

setup() {
    common_setup
    gzip -dc "$DATA/synthetic-training.sqlite.gz" >run.sqlite
    cat >trace.json <<'END'
{"traceEvents": [
{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":10,"dur":9,"args":{"Input Dims":[[2,3]]}},
{"ph":"X","cat":"python_function","name":"a.py(1): f","pid":1,"tid":1,"ts":9,"dur":20},
{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":11,"dur":1,"args":{"correlation":1}},
{"ph":"X","cat":"kernel","name":"k","pid":0,"tid":7,"ts":20,"dur":3,"args":{"correlation":1,"grid":[4,1,1],"block":[8,1,1]}}
]}
END
    work kernel 1 1 | framed old >stream
}

@test "the content chooses the decoder, whatever the name" {
    cp run.sqlite ./-a.json
    cp trace.json b.sqlite
    prof-decode -- -a.json | cmp - <(nvtx-extract -- -a.json)
    prof-decode b.sqlite | cmp - <(trace-decode b.sqlite)
    prof-decode stream | cmp - stream
    prof-decode b.sqlite -o out
    cmp out <(trace-decode b.sqlite)
}

@test "standard input and pipes, gzipped or not" {
    for file in run.sqlite trace.json stream; do
        prof-decode "$file" | tail -n +2 >wanted
        prof-decode <"$file" | tail -n +2 | cmp - wanted
        gzip -1c "$file" | prof-decode - | tail -n +2 | cmp - wanted
        prof-decode <(cat "$file") | tail -n +2 | cmp - wanted
    done
    mkfifo named
    cat trace.json >named &
    same "$(prof-decode named | records begin source)" named
}

@test "each decoder gets the options that it has" {
    common=(--shapes --grid --raw-names --memory 1M --threads 1 -q)
    prof-decode "${common[@]}" --python --api --partial trace.json run.sqlite >out
    cmp out <(trace-decode "${common[@]}" --python --api trace.json &&
        nvtx-extract "${common[@]}" run.sqlite)
    contains "$(cat out)" '"grid":[4,1,1]'
}

@test "mixed operands make one stream" {
    prof-decode trace.json stream run.sqlite -o out
    cmp out <(trace-decode trace.json && cat stream && nvtx-extract run.sqlite)
}

@test "any failure is one line, a broken frame and no file" {
    echo words >unknown
    : >empty
    mkdir folder
    head -c 200 trace.json >cut.json
    gzip -c trace.json | head -c 100 >cut.gz
    head -n 2 stream >cut.ndjson
    for bad in unknown empty folder absent cut.json cut.gz cut.ndjson; do
        for operands in "$bad" "trace.json $bad" "$bad stream"; do
            # shellcheck disable=SC2086 # Split into operands.
            set -- $operands
            refuses "$bad" prof-decode "$@"
            contains "$output" '{"kind":"begin"'
            refuses "$bad" prof-decode "$@" -o out
            same "$(find . -name '*out*')" ""
        done
    done
    refuses 'is of an unknown format, not a profile' prof-decode <unknown
    refuses 'standard input' prof-decode <cut.json
    refuses 'cut short' prof-decode < <(gzip -1c run.sqlite | head -c 9000)
}

@test "--partial accepts a cut stream or trace" {
    same "$(head -n 2 stream | prof-decode --partial | pick .incomplete level)" warning
    same "$(head -n 4 trace.json | prof-decode --partial | pick .incomplete level)" warning
}

@test "the output may not be an input" {
    refuses stream prof-decode trace.json stream -o stream
    refuses trace.json prof-decode trace.json -o trace.json
}

# npu_output FOLDER: what torch_npu writes for one rank.
npu_output() {
    mkdir -p "$1/ASCEND_PROFILER_OUTPUT"
    echo 'Component,Timestamp(us)' >"$1/ASCEND_PROFILER_OUTPUT/memory_record.csv"
    echo '[{"ph":"X","name":"MatMul","pid":5408,"tid":2,"ts":"1","dur":'"${2:-3}"',"args":{"Task Type":"AI_CORE"}}]' \
        >"$1/ASCEND_PROFILER_OUTPUT/trace_view.json"
}

@test "torch_npu's folder gives its trace, at any of its levels" {
    npu_output 'logs[1]/a_ascend_pt'
    for folder in 'logs[1]' 'logs[1]/a_ascend_pt/' 'logs[1]/a_ascend_pt/ASCEND_PROFILER_OUTPUT'; do
        prof-decode "$folder" | cmp - <(trace-decode logs*/*/*/trace_view.json)
    done
    gzip logs*/*/*/trace_view.json
    same "$(prof-decode trace.json 'logs[1]' | records kernel name | xargs)" 'k MatMul'
}

@test "a folder with several traces, or with none, is refused" {
    npu_output logs/a_ascend_pt
    npu_output logs/b_ascend_pt
    refuses 'logs: holds 2 profiles, such as logs/a_ascend_pt/' prof-decode logs
    rm logs/a_ascend_pt/*/trace_view.json
    refuses 'has no trace_view.json' prof-decode logs/a_ascend_pt
    refuses 'has no trace_view.json' prof-decode logs/a_ascend_pt/ASCEND_PROFILER_OUTPUT
    refuses 'has no trace_view.json' trace-diff logs/a_ascend_pt logs/b_ascend_pt
    refuses 'logs: holds 2 profiles' prof-decode logs
}

@test "two of torch_npu's folders can be compared" {
    npu_output a 3
    npu_output b 5
    for diff in trace-diff fuse-diff; do
        $diff --labels a,b a b | pick '.kind == "row" and .table != "sides"' table name a_ns b_ns >folders
        $diff --labels a,b {a,b}/*/trace_view.json | pick '.kind == "row" and .table != "sides"' table name a_ns b_ns |
            cmp - folders
    done
    contains "$(profpipe compare a b)" MatMul
}
