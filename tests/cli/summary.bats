#!/usr/bin/env bats
# prof-verdict, and the recipe that ends in it.

load helpers

# paced COUNT PERIOD LATENCY LENGTH [NAME [KIND]]: work that is launched at a steady pace.
paced() {
    jq -nc --argjson count "$1" --argjson period "$2" --argjson latency "$3" --argjson ns "$4" \
        --arg name "${5:-my_sgemm}" --arg kind "${6:-kernel}" \
        'range($count) * $period | {kind: $kind, ts_ns: (. + $latency), dur_ns: $ns, launch_ns: .,
                                    pid: 1, tid: 1, device: 0, name: $name}'
}

judge() {
    span-sort | profpipe summary - --format ndjson >out
}

says() {
    rows verdict "$1" <out
}

@test "a GPU that is nearly always computing is limited by its kernels" {
    paced 10 1000 10 990 | judge
    same "$(says limit)" kernels
    same "$(says advice)" "Speed up the gemm kernels."
    same "$(says kernel)" "my_sgemm: 100% of kernel time, in 10 calls."
    same "$(says idle) $(says caution)" "- -"
}

@test "many short waits for the host are a matter of launching" {
    paced 11 50000 5000 5000 | judge
    same "$(says limit)" launches
    contains "$(says finding)" "for 79.2% of the time"
    same "$(says idle)" "400.0 µs passes before the next launch begins, in 10 gaps of 40.00 µs on average."
}

@test "long waits are the host's, and the range that holds them is named" {
    { paced 2 10000000 0 1000000; range 'load batch' 2000000 9200000; } | judge
    same "$(says limit)" host
    contains "$(says advice)" "'load batch'"
    same "$(says host)" "7.200 ms of the idle time (80.0%) lies under 'load batch'."
}

@test "stalls outside any range ask for ranges" {
    paced 2 10000000 0 1000000 | judge
    contains "$(says advice)" "Mark the host's work"
}

@test "collectives, copies, a queue and unrecorded launches each have their verdict" {
    paced 10 1000 10 990 ncclDevKernel_AllReduce | judge
    same "$(says limit)" communication
    paced 10 1000 10 990 'Memcpy HtoD (Pageable -> Device)' memcpy | judge
    same "$(says limit)" copies
    contains "$(says advice)" "Pin the host's memory"
    paced 10 5000000 0 1000 | jq -c '.launch_ns = 0' | judge
    same "$(says limit)" queue
    paced 10 1000 0 10 | jq -c 'del(.launch_ns)' | judge
    same "$(says limit)" idle
}

@test "a device that only copies does not make the run look idle" {
    { paced 10 1000 10 990; paced 2 900000 0 5 copy memcpy | jq -c '.device = 1'; } | judge
    same "$(says limit)" kernels
}

@test "without GPU work, or with next to none, the host is described" {
    { range parse 0 300; range plan 300 400; } | judge
    same "$(says limit)" none
    same "$(says host)" "Its time goes to 'parse' 75.0%, 'plan' 25.0% of 400 ns."
    { echo '{"kind":"profile","dur_ns":50000000}'; paced 1 0 0 100; } | judge
    contains "$(says finding)" "Next to no GPU work"
}

@test "ranges of one name are told apart by their domains" {
    { range Scan 0 300 1 io; range Scan 300 400 1 plan; } | judge
    same "$(says host)" "Its time goes to 'Scan' in io 75.0%, 'Scan' in plan 25.0% of 400 ns."
}

@test "Python stacks get a caution, which says whether the GPU's figures suffer" {
    local profile='{"kind":"profile","python_frames":true}'
    { echo "$profile"; paced 11 50000 5000 5000; } | judge
    contains "$(says caution)" "Record again without with_stack"
    { echo "$profile"; paced 10 1000 10 990; } | judge
    contains "$(says caution)" "matters little here"
}

@test "a host that outlasts the GPU's work before it begins gets a caution" {
    local profile='{"kind":"profile","python_frames":true}'
    late() {
        paced 1 0 10 "$1" | jq -c '.ts_ns += 9000000 | .launch_ns += 9000000'
    }
    { echo "$profile"; range load 0 9000000; late 2000000; } | judge
    contains "$(says caution)" "first waits 9.000 ms, longer than all that is judged, in 'load'."
    lacks "$(says caution)" "hardly waits"
    { range load 0 9000000; late 10000000; } | judge
    same "$(says caution)" -
}

@test "GPUs that are each busy throughout may still be unevenly loaded" {
    { paced 1 0 0 9000; paced 1 0 0 1000 | jq -c '.device = 3'; } | judge
    contains "$(says gpu)" "uneven: device 0 works for 9.000 µs and device 3 for 1.000 µs."
    { paced 1 0 0 9000; paced 1 0 0 8000 | jq -c '.device = 3'; } | judge
    lacks "$(says gpu)" uneven
}

@test "a long stretch of host work after the last kernel gets a caution" {
    { paced 1 0 0 99000000; range save 100000000 1000000000; } | judge
    contains "$(says caution)" "finally waits 901.0 ms, longer than all that is judged, in 'save'"
}

@test "a slow step stands out" {
    {
        for step in 0 1 2; do range "ProfilerStep#$step" $((step * 1000)) $((step * 1000 + 900)); done
        paced 3 1000 0 1000 | jq -c 'if .ts_ns == 2000 then .dur_ns = 4000 else . end'
    } | judge
    contains "$(says steps)" "median 1.000 µs"
    contains "$(says steps)" "Step 2 stands out, with 4.000 µs."
}

@test "the verdict comes first, and its evidence next" {
    profpipe summary "$DATA/synthetic-baseline.json.gz" -o out.ndjson
    same "$(records table id <out.ndjson | xargs)" \
        "verdict gpu steps idle_causes idle_ranges idle_gaps classes kernels copies ranges"
    lacks "$(cat out.ndjson)" '"launch_ns"'
}

@test "a person sees ten rows and no empty table, and a script sees them all" {
    for i in $(seq 12); do range "r$i" "${i}0" "${i}5"; done >in
    run -0 profpipe summary in
    contains "$output" "(2 more)"
    lacks "$output" "no rows"
    same "$(profpipe summary in --format csv --table ranges | wc -l)" 13
    run -0 profpipe summary in --top 0
    lacks "$output" "more)"
}

@test "an operator keeps its decoder's summary" {
    same "$(profpipe summary "$DATA/synthetic-operator" | sed '/^--table shows more/,$d')" \
        "$(msop-decode "$DATA/synthetic-operator" | fmt-table | sed '/^--table shows more/,$d')"
}

@test "GPU work without the table gpu is refused" {
    paced 1 0 0 5 >in
    refuses "put gpu-idle earlier" prof-verdict in
    kern-stats --no-events in >report
    refuses "put gpu-idle earlier" prof-verdict report
}

@test "corpus: runs whose limits are known" {
    needs_corpus
    profpipe summary "$CORPUS/kineto/vllm_prefill_b200.json.gz" --format ndjson >out
    same "$(says limit)" launches
    contains "$(says caution)" "Python stacks"
    profpipe summary "$CORPUS/nsight/torch_emit_nvtx.sqlite.gz" --format ndjson >out
    same "$(says limit)" host
    contains "$(says host)" "lies under 'Data loading'"
    profpipe summary "$CORPUS/kineto/timesformer_h100.json.gz" --format ndjson >out
    same "$(says limit)" kernels
}

@test "work that a selection left out is not taken for a late host" {
    { paced 10 1000000 0 100000 && paced 10 1000000 100000 900000 my_norm; } | span-sort | kern-class >all
    span-filter --where class=gemm all | judge
    same "$(rows selection dropped_gpu_ns dropped_between_ns <out)" '9000000 8100000'
    same "$(says limit) $(says idle)" 'kernels -'
    contains "$(says caution)" 'left out 8.100 ms of work in between'

    # One stretch of time keeps all that ran in it, so its idle time is real.
    paced 10 2000000 0 100000 | span-filter --from 3ms --to 15ms | judge
    same "$(rows selection dropped_between_ns <out) $(says limit)" '0 host'
}

# finding TOPIC TEXT [MEMBERS]
finding() {
    printf '{"kind":"finding","topic":"%s","text":"%s"%s}\n' "$1" "$2" "${3:+,$3}"
}

@test "any stage can add a finding, which goes where its rank says" {
    {
        paced 10 1000 10 990
        finding advice 'Use FP8.' && finding power 'It throttles.' '"title":"Power","rank":15'
        finding 'a \"b\"' Last.
    } | judge
    same "$(says advice)" 'Speed up the gemm kernels. Use FP8.'
    same "$(jq -r 'select(.id == "verdict").columns | map(.title // .name) | .[:3] + .[-1:] | join(",")' out)" \
        'Limit,Power,Try,a "b"'
    same "$(records finding text <out)" ''
    contains "$(finding power 'It throttles.' | fmt-table)" 'Note: It throttles.'
    refuses 'line 1: a finding needs a text' prof-verdict <(finding kind Odd.)
    finding limit Odd. >odd
    refuses "the topic 'limit' holds a value for scripts" prof-verdict odd
    table-merge out -o merged
    refuses 'is a merge' prof-verdict merged
}

@test "an earlier verdict is added to, and silences nothing" {
    {
        echo '{"kind":"table","id":"verdict","columns":[{"name":"power"},{"name":"watts","unit":"W"}]}'
        echo '{"kind":"row","table":"verdict","power":"It throttles.","watts":700}'
        paced 10 1000 10 990
    } | judge
    same "$(rows verdict limit power watts <out)" 'kernels It throttles. 700'
    same "$(prof-verdict out | rows verdict advice power)" 'Speed up the gemm kernels. It throttles.'

    msop-decode "$DATA/synthetic-operator" | sed "2i$(finding mine Mine.)" | prof-verdict >out
    same "$(rows verdict mine <out)" Mine.
    same "$(says cache)" "$(msop-decode "$DATA/synthetic-operator" | rows verdict cache)"
}
