#!/usr/bin/env bats

load helpers

# event CATEGORY NAME DUR [ARGUMENTS [TID]]: at the time `now`.
event() {
    printf '{"ph":"X","cat":"%s","name":"%s","pid":1,"tid":%s,"ts":%s,"dur":%s,"args":{%s}}\n' \
        "$1" "$2" "${5:-1}" "${now:=100}" "$3" "${4:-}"
}

# api NAME [ARGUMENTS]: a call to the runtime, whose correlation id is its time.
api() {
    now=$((${now:-100} + 2))
    event cuda_runtime "$1" 1 "\"correlation\":$now${2:+,$2}" "${thread:-1}"
}

# operator NAME ROWS COLUMNS LAUNCH...: a launch is a kernel's name, "?" for a nameless one, or
# "memcpy" or "memset". NAME@N gives it a grid of N blocks.
operator() {
    local launch grid
    now=$((${now:-100} + 2))
    event cpu_op "$1" $((2 * $# - 5)) \
        "\"Input Dims\":[[$2,$3]],\"Input type\":[\"float\"],\"Input Strides\":[[$3,1]]" "${thread:-1}"
    for launch in "${@:4}"; do
        grid=
        [[ $launch != *@* ]] || grid="\"grid\":[${launch#*@},1,1],\"block\":[64,1,1]"
        case $launch in
        memcpy) api cudaMemcpyAsync ;;
        memset) api cudaMemsetAsync ;;
        \?*) api cudaLaunchKernel "$grid" ;;
        *) api hipLaunchKernel "\"kernel\":\"${launch%@*}\"${grid:+,$grid}" ;;
        esac
    done
}

# captured COMMAND...: what the command launches goes into a graph.
captured() {
    api cudaStreamBeginCapture
    "$@"
    api cudaStreamEndCapture
}

# replay WORK...: each is NAME[@BLOCKS][/STREAM], and takes 5 µs.
replay() {
    local work id name category stream grid
    api cudaGraphLaunch
    id=$now
    for work in "$@"; do
        now=$((now + 10)) stream=7 grid='' name=${work%/*} category=kernel
        [[ $work != */* ]] || stream=${work#*/}
        [[ $name != *@* ]] || grid=",\"grid\":[${name#*@},1,1],\"block\":[64,1,1]"
        [[ $name != memcpy && $name != memset ]] || category=gpu_$name
        event "$category" "${name%@*}" 5 "\"device\":0,\"stream\":$stream,\"correlation\":$id$grid"
    done
}

# decode_step TOKENS WORK...
decode_step() {
    now=$((${now:-100} + 20))
    event user_annotation "step[DECODE bs=$1]" $((10 * $#))
    replay "${@:2}"
}

# saved FILE: the events on standard input, as a trace.
saved() {
    jq -s '{traceEvents: .}' >"$1"
}

# layer ROWS [BLOCKS]
layer() {
    operator aten::rms_norm "$1" 64 "rms_norm${2:+@$2}"
    operator aten::mm "$1" 256 gemm reduce
}

eager_product() {
    operator aten::mm 3 3 eager
    event kernel eager 1 "\"device\":0,\"stream\":7,\"correlation\":$now"
}

# tags FIELD...: of the work in run.json, given `cap`. The whole stream is left in `out`.
tags() {
    profpipe annotate run.json --capture cap -o out
    pick .graph name "$@" <out
}

codes() {
    pick '.kind == "note" and (.code | test("capture"))' code <out
}

@test "replayed kernels get the tags of eager ones, and each call a number of its own" {
    { operator aten::fill_ 1 1 warm_up && captured layer 8; } | saved cap
    { replay rms_norm gemm reduce && replay rms_norm gemm reduce; } | saved run.json
    same "$(tags op shape types strides | sed -n 4,6p)" 'rms_norm aten::rms_norm [[8,64]] float [[64,1]]
gemm aten::mm [[8,256]] float [[256,1]]
reduce aten::mm [[8,256]] float [[256,1]]'
    same "$(jq -sc 'map(.op_call | values - 1e12)' out)" '[0,1,1,2,3,3]'
    same "$(codes)" ''
}

@test "replayed kernels are costed although their own trace lacks shapes" {
    captured layer 8 | saved cap
    for _ in 1 2 3 4 5; do replay rms_norm gemm reduce; done | saved run.json
    prof-decode --capture cap -o capture
    abbreviated prof-decode --shapes run.json | abbreviated kern-capture capture >tagged
    grep -q '^{"_":' tagged
    same "$(kern-cost tagged | rows costs op kernels | sort)" $'aten::mm 10\naten::rms_norm 5'
}

@test "by hand it may come before or after kern-attr, and twice" {
    captured layer 8 | saved cap
    replay rms_norm gemm reduce | saved run.json
    prof-decode --capture cap -o cap.ndjson
    prof-decode run.json | kern-capture cap.ndjson >once
    same "$(records kernel op <once)" $'aten::rms_norm\naten::mm\naten::mm'
    refuses cap.ndjson kern-capture cap.ndjson once -o cap.ndjson
    same "$(kern-capture cap.ndjson once)" "$(cat once)"
    same "$(kern-attr --ops once | records kernel op shape op_call)" \
        "$(prof-decode run.json | kern-attr --ops | kern-capture cap.ndjson | records kernel op shape op_call)"
}

@test "modules and stacks are those of the capture" {
    model() {
        event python_function 'nn.Module: Block_3' 14 && now=$((now + 1))
        operator aten::rms_norm 8 64 rms_norm && now=$((now + 1))
        event python_function 'nn.Module: Linear_0' 7
        operator aten::mm 8 256 gemm reduce
    }
    captured model | saved cap
    replay rms_norm gemm reduce | saved run.json
    same "$(tags modules stack | first 2)" $'rms_norm Block Block\ngemm Block;Linear Block;Linear'
    same "$(profpipe summary run.json --capture cap --format ndjson |
        rows modules module kernels kernel_ns inclusive_kernel_ns | sort)" \
        $'Block 1 5000 15000\nLinear 2 10000 10000'
}

@test "piecewise graphs are told apart, and equal pieces agree" {
    { captured operator aten::embedding 8 32 lookup && captured layer 8 && captured layer 8; } | saved cap
    { replay lookup && replay rms_norm gemm reduce && replay rms_norm gemm reduce; } | saved run.json
    same "$(tags shape | sort | uniq -c | xargs)" '2 gemm [[8,256]] 1 lookup [[8,32]] 2 reduce [[8,256]] 2 rms_norm [[8,64]]'
    same "$(codes)" ''
}

@test "of several batch sizes, the step's tokens choose one, padded as engines do" {
    mkdir cap
    captured layer 8 | saved cap/8.json
    { captured layer 16 && captured layer 32; } | saved cap/more.json
    gzip cap/more.json
    for tokens in 16 7 20 32; do decode_step $tokens rms_norm gemm reduce; done | saved run.json
    same "$(tags shape | sed -n 's/^gemm //p')" $'[[16,256]]\n[[8,256]]\n[[32,256]]\n[[32,256]]'
    same "$(codes)" ''
}

@test "grids choose a batch size too" {
    { captured layer 8 1 && captured layer 16 2; } | saved cap
    { replay rms_norm@2 gemm reduce && replay rms_norm@1 gemm reduce; } | saved run.json
    same "$(tags shape | sed -n 's/^gemm //p')" $'[[16,256]]\n[[8,256]]'
}

@test "with no evidence, only what all batch sizes agree on is given" {
    { captured layer 8 && captured layer 16; } | saved cap
    replay rms_norm gemm reduce | saved run.json
    same "$(tags op types shape op_call | first)" 'rms_norm aten::rms_norm float - -'
    same "$(codes)" capture_ambiguous
}

@test "the shapes of a batch size that did not run are not given" {
    captured layer 32 | saved cap
    for tokens in 8 64 30; do decode_step $tokens rms_norm gemm reduce; done | saved run.json
    same "$(tags op shape | sed -n 's/^gemm //p')" $'aten::mm -\naten::mm -\naten::mm [[32,256]]'
    same "$(codes)" capture_other_batch
}

@test "a much smaller batch does not show that the one between was never captured" {
    { captured layer 1 && captured layer 64; } | saved cap
    for tokens in 40 60 100; do decode_step $tokens rms_norm gemm reduce; done | saved run.json
    same "$(tags shape | sed -n 's/^gemm //p')" $'-\n[[64,256]]\n-'
    contains "$(records note text <out)" 'a step has 100 tokens and its graph 64'
}

# heads TOKENS: a piece in which most operators have a row for each of 8 heads of a token.
heads() {
    operator aten::mm "$1" 256 gemm
    operator aten::rms_norm $((8 * $1)) 32 q_norm
    operator aten::rms_norm $((8 * $1)) 32 k_norm
}

@test "the rows of heads are not taken for a piece's batch" {
    { captured heads 4 && captured heads 32; } | saved cap
    decode_step 32 gemm q_norm k_norm | saved run.json
    same "$(tags shape | first)" 'gemm [[32,256]]'
}

branches() {
    operator first 8 1 a
    api cudaStreamWaitEvent
    operator left 8 2 b norm
    operator right 8 3 c norm
    api cudaStreamWaitEvent
    operator last 8 4 d
}

@test "on several streams, each stream keeps its order" {
    captured branches | saved cap
    replay a c/8 norm/8 b norm d | saved run.json
    same "$(tags op | xargs)" 'a first c right norm right b left norm left d last'
    same "$(codes)" ''
}

@test "kernels of one name on parallel branches get no shape that may be the other's" {
    twins() {
        operator first 8 1 a && api cudaStreamWaitEvent
        operator norm 8 2 norm && operator norm 8 3 norm
        api cudaStreamWaitEvent && operator last 8 4 d
    }
    captured twins | saved cap
    replay a norm/8 norm d | saved run.json
    same "$(tags op shape | xargs)" 'a first [[8,1]] norm norm - norm norm - d last [[8,4]]'
    same "$(codes)" capture_ambiguous
}

@test "branches that were put on one stream go by their names" {
    captured branches | saved cap
    replay a c norm b norm d | saved run.json
    same "$(tags op | xargs)" 'a first c right norm - b left norm - d last'
}

@test "nameless launches go by position, and by whether the class suits the operator" {
    forward() { operator aten::mm 8 2 '?' && operator aten::native_layer_norm 8 3 '?'; }
    reverse() { operator aten::native_layer_norm 8 4 '?' && operator aten::mm 8 5 '?'; }
    { captured forward && captured reverse; } | saved cap
    { replay layer_norm_kernel ampere_sgemm_64x64_tn && replay ampere_sgemm_64x64_tn layer_norm_kernel; } | saved run.json
    same "$(tags shape | cut -d' ' -f2 | xargs)" '[[8,4]] [[8,5]] [[8,2]] [[8,3]]'
    replay ampere_sgemm_64x64_tn ampere_sgemm_64x64_tn | saved run.json
    refuses 'both have 2 nodes, but other kernels' profpipe annotate run.json --capture cap
}

@test "nameless launches go by their grids, and by the names of Inductor's operators" {
    {
        captured operator triton_poi_fused_add_0 8 1 '?@4'
        captured operator triton_poi_fused_add_0 8 2 '?@5'
        captured operator triton_poi_fused_mul_1 8 3 '?@5'
    } | saved cap
    replay triton_poi_fused_add_0@5 | saved run.json
    same "$(tags shape)" 'triton_poi_fused_add_0 [[8,2]]'
}

@test "copies and fills are nodes, also where they run as kernels or were not recorded" {
    mixed() { operator aten::copy_ 8 1 memcpy && operator aten::sum 8 2 memset sum; }
    captured mixed | saved cap
    {
        replay memcpy memset sum && replay sum
        replay __amd_rocclr_copyBuffer __amd_rocclr_fillBufferAligned sum
    } | saved run.json
    same "$(tags op | cut -d: -f3 | xargs)" 'copy_ sum sum sum copy_ sum sum'
    replay memset memcpy sum | saved run.json
    refuses 'does not fit' profpipe annotate run.json --capture cap
}

@test "the backward pass is captured from its own thread" {
    training() { operator aten::mm 8 1 a && thread=2 operator MmBackward0 8 2 b; }
    captured training | saved cap
    replay a b | saved run.json
    same "$(tags op)" $'a aten::mm\nb MmBackward0'
}

@test "only the first and the last replay may be cut" {
    captured layer 8 | saved cap
    { replay gemm reduce && replay rms_norm gemm && replay rms_norm gemm; } | saved run.json
    same "$(tags op | xargs)" 'gemm aten::mm reduce aten::mm rms_norm - gemm - rms_norm aten::rms_norm gemm aten::mm'
    same "$(codes)" $'capture_unfit\ncapture_cut'
}

@test "a longer graph with nameless launches is not taken for a cut replay's" {
    captured operator custom 8 1 '?' '?' '?' | saved cap
    replay a b | saved run.json
    refuses 'no replay is as long as a captured graph' profpipe annotate run.json --capture cap
    { replay a b c && replay a b; } | saved run.json
    same "$(tags op | cut -d' ' -f2 | xargs)" 'custom custom custom custom custom'
}

@test "a capture that does not fit, or is none, is refused" {
    captured layer 8 | saved cap
    replay a b c d | saved run.json
    refuses 'a replay has 4 nodes and the nearest graph 3' profpipe annotate run.json --capture cap -o out
    [ ! -e out ]
    refuses 'run.json: holds no whole capture of a graph; run torch.profiler' \
        profpipe summary run.json --capture run.json
    captured api cudaLaunchKernel | saved cap
    refuses 'no operator launched anything' profpipe summary run.json --capture cap
    mkdir empty
    refuses 'empty: holds no file that ends in .json' profpipe summary run.json --capture empty
    refuses 'give it as <(prof-decode --capture FILE)' kern-capture cap <(framed </dev/null)
    refuses 'no capture is named' kern-capture
}

@test "summary asks for a capture until it has one" {
    captured layer 8 | saved cap
    replay rms_norm gemm reduce | saved run.json
    contains "$(profpipe summary run.json | tr -s '\n ' ' ')" 'pass that trace as --capture FILE'
    lacks "$(profpipe summary run.json --capture cap)" '--capture'
}

@test "the other recipes take a capture, and a comparison one for each side" {
    captured layer 8 | saved cap
    captured layer 16 | saved cap16
    replay rms_norm gemm reduce | saved run.json
    same "$(profpipe report run.json --capture cap --format html | grep -c '^<!DOCTYPE' -i)" 1
    refuses aten::mm profpipe what-if run.json --gpu op=aten::mm:0.5
    profpipe what-if run.json --capture cap --gpu op=aten::mm:0.5 -o what-if.txt
    replay rms_norm gemm reduce >events && replay rms_norm gemm reduce >>events
    saved twice.json <events
    same "$(profpipe efficiency twice.json --capture cap --format ndjson |
        rows costs op calls kernel_ns | sort)" $'aten::mm 2 20000\naten::rms_norm 2 10000'
    profpipe annotate run.json -o run.ndjson
    profpipe compare run.json run.ndjson --baseline-capture cap --candidate-capture cap16 \
        --by op,shape --format ndjson -o out
    contains "$(rows groups op shape <out)" 'aten::mm [[8,256]]'
    contains "$(rows groups op shape <out)" 'aten::mm [[16,256]]'
    profpipe fusion run.json run.json --baseline-capture cap --candidate-capture cap -o fusion.txt
}

# A call of aten::mm is 2 x 8 x 100 x 50 operations, in two kernels of 5 µs.
@test "a comparison counts the calls in replays, and needs no second capture" {
    captured layer 8 | jq -c 'if .name == "aten::mm" then .args = {"Input Dims": [[8,100],[100,50]]}
        else . end' | saved cap
    {
        eager_product
        replay rms_norm gemm reduce && replay rms_norm gemm reduce
    } | saved run.json
    profpipe compare run.json run.json --baseline-capture cap --candidate-capture cap \
        --format ndjson -o out
    same "$(rows groups op a_count a_calls b_tflops <out | first)" 'aten::mm 4 2 0.008'
    profpipe compare run.json run.json --baseline-capture cap --format ndjson -o out
    lacks "$(codes)" unlike_runs
    same "$(rows groups a_ns <out)" "$(rows groups b_ns <out)"
}

@test "a small memory gives the same bytes" {
    captured layer 8 | saved cap
    for _ in {1..300}; do replay rms_norm gemm reduce; done | saved run.json
    same "$(profpipe annotate run.json --capture cap --memory 64K | cksum)" \
        "$(profpipe annotate run.json --capture cap | cksum)"
}

# The counts and times are those of the raw events, paired by position.
@test "corpus: every replayed kernel of SGLang and vLLM gets its operator and shape" {
    needs_corpus
    check() {
        profpipe annotate "$CORPUS/kineto/$1.json.gz" --capture "$CORPUS/kineto/$2.json.gz" -o out
        same "$(pick '.graph and .op and .shape' dur_ns <out | wc -l)" "$3"
        same "$(pick ".graph and .op == \"$4\"" dur_ns <out | total)" "$5"
        same "$(codes)" ''
    }
    check sglang_decode_graph_mi300 sglang_capture_mi300 544 aiter::add_rmsnorm 346844
    check vllm_decode_graph_amd vllm_capture_amd 421 aten::addmm 953882
    refuses 'does not fit' profpipe annotate "$CORPUS/kineto/vllm_decode_graph_amd.json.gz" \
        --capture "$CORPUS/kineto/sglang_capture_mi300.json.gz"
}

@test "corpus: without the launches' names the tags are the same, and the wrong capture is refused" {
    needs_corpus
    local pair
    for pair in sglang_decode_graph_mi300:sglang_capture_mi300 vllm_decode_graph_amd:vllm_capture_amd; do
        prof-decode "$CORPUS/kineto/${pair%:*}.json.gz" | kern-steps | kern-class -o run
        [ ! -e nameless ] || refuses 'does not fit' kern-capture nameless run
        prof-decode --capture "$CORPUS/kineto/${pair#*:}.json.gz" -o named
        prof-decode --shapes "$CORPUS/kineto/${pair#*:}.json.gz" -o nameless
        same "$(kern-capture nameless run | cksum)" "$(kern-capture named run | cksum)"
    done
}

@test "corpus: a comparison has the calls and rates of kern-cost, for paged attention too" {
    needs_corpus
    profpipe annotate "$CORPUS/kineto/sglang_decode_graph_mi300.json.gz" --shapes \
        --capture "$CORPUS/kineto/sglang_capture_mi300.json.gz" -o stream
    same "$(trace-diff stream stream | rows groups op shape a_calls a_tflops | grep '^aten::mm \|_paged_' | sort)" \
        "$(kern-cost stream | rows costs op shape calls tflop_per_s | grep '^aten::mm \|_paged_' | sort)"
}
