#!/usr/bin/env bats
# prof-verdict, and the recipe that ends in it.

load helpers
load path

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

# ahead COUNT LENGTH [NAME [KIND]]: work that runs back to back, all launched at the start.
ahead() {
    paced "$1" "$2" 100 "$2" "${@:3}" | jq -c ".launch_ns /= $2"
}

@test "a GPU that is nearly always computing is limited by its kernels" {
    ahead 10 1000000 | judge
    same "$(says limit)" kernels
    same "$(says advice)" \
        "Speed up the gemm kernel my_sgemm: halving its time saves 5.000 ms (50.0%)."
    same "$(says kernel)" "my_sgemm: 100% of the path, in 10 calls."
    same "$(says host) $(says caution)" "- -"
}

@test "the verdict tells two instances of one template apart" {
    local long=', some::very::long::argument_of_the_template, another::long::argument>(float*, int)'
    { launched 'void solve<float>(int)' 0 7 607 && launched 'void solve<half>(int)' 5 607 1007; } | judge
    contains "$(says advice)" 'kernel void solve<float>(int): halving its time saves 300.0 µs'
    contains "$(says advice)" 'kernel void solve<half>(int): halving its time saves 200.0 µs'
    contains "$(says kernel)" 'void solve<float>(int): 59.6% of the path'
    { launched "void solve<float$long" 0 7 607 && launched "void solve<half$long" 5 607 1007; } | judge
    [[ $(says advice) == *solve*float*'300.0 µs'*solve*half*'200.0 µs'* ]]
}

# Of 510 us, there remain one latency, 11 kernels of 5 us and 10 gaps of 1.2 us.
@test "many short waits for the host are a matter of launching" {
    paced 11 50000 5000 5000 | judge
    same "$(says limit)" launches
    same "$(says advice)" "Capture a graph, or launch less often: making launches free saves 438.0 µs (85.9%)."
    same "$(says host)" "500.0 µs on the path, mostly in short stretches between 11 launch calls. 100% is in no range."
}

@test "time before a step's first kernel counts, and its range is named with the gain" {
    loop 1 6000 3980 | judge
    same "$(says limit)" host
    same "$(says finding)" "The host. With its launches it takes 60.2% of the step's critical path, and kernels 39.8%."
    contains "$(says advice)" "Shorten or overlap 'load': removing it saves 6.000 ms a step (60.0%). Speed up"
    lacks "$(says advice)" ProfilerStep
}

@test "stalls outside any range ask for ranges" {
    loop 3 6000 1000 | grep -v load | judge
    contains "$(says advice)" "Mark the host's work"
}

@test "a slow launch call is named" {
    { launched a 0 7 1000 && launched b 10 50020 51000 7 1 50000; } | judge
    contains "$(says advice)" "Avoid the slow calls of 'Launch'"
    contains "$(says caution)" "cannot tell whether the stalls recur"
}

@test "kernels outside the inferred steps are pointed out where they outweigh them" {
    run_with_prefill() {
        local i start
        launched prefill_gemm 0 7 $((7 + $1))
        for ((i = 0; i < 20; i++)); do
            start=$(($1 + 10 + i * 120))
            launched my_sgemm $start $((start + 7)) $((start + 57))
            launched my_softmax $((start + 5)) $((start + 57)) $((start + 107))
            runtime sync_device $((start + 10)) $((start + 110))
        done
    }
    run_with_prefill 9000 | judge
    contains "$(says caution)" 'Kernels outside the judged steps take 9.'
    run_with_prefill 900 | judge
    contains "$(says steps)" 'found by repetition'
    same "$(says caution)" -
}

@test "a host that is close behind the kernels is said to be so" {
    { launched my_sgemm 0 7 900 && span range busy 4 804 && runtime sync_device 804 903; } | judge
    same "$(says limit)" kernels
    contains "$(says advice)" "The host is close behind"
}

@test "collectives, copies, a queue and unrecorded launches each have their verdict" {
    ahead 10 1000000 ncclDevKernel_AllReduce | judge
    same "$(says limit)" communication
    ahead 10 1000000 'Memcpy HtoD (Pageable -> Device)' memcpy | judge
    same "$(says limit)" copies
    contains "$(says advice)" "and pin the host's memory"
    paced 10 5000000 0 1000 | jq -c '.launch_ns = 0' | judge
    same "$(says limit)" queue
    contains "$(says finding)" "The recording cannot tell."
    paced 10 1000 0 10 | jq -c 'del(.launch_ns)' | judge
    same "$(says limit)" idle
    contains "$(says caution)" "Record the runtime's calls too."
}

@test "where unexplained time could change the order, the recording cannot tell" {
    {
        span range ProfilerStep#1 0 12000 && launched a 0 7 4400 && launched b 10 7000 7500
        runtime sync_device 14 7503
    } | judge
    contains "$(says finding)" "The recording cannot tell. Unexplained time takes 21.7%"
}

@test "a thread that only copies now and then does not make the run look idle" {
    { ahead 10 1000000; paced 2 900000000 0 5 copy memcpy | jq -c '.device = 1 | .tid = 2'; } | judge
    same "$(says limit)" kernels
}

@test "a capture is no run to judge, unless its graph is replayed" {
    captured() {
        launched warm 0 7 2000 && runtime capture_begin 10 14 && runtime launch 20 24
        runtime capture_end 30 34
    }
    captured | judge
    same "$(says limit) $(says advice)" "none Record the replays of the graph instead."
    { captured && launched node 40 2001 4000 | jq -c '.graph = true'; } | judge
    same "$(says limit)" kernels
}

@test "tables without a path still get a verdict, which counts the start of the first step" {
    loop 1 6000 3980 | tagged | gpu-idle --no-events | prof-verdict >out
    same "$(says limit)" host
    contains "$(says caution)" "put cp-replay and cp-walk earlier"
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

@test "Python stacks get a caution, unless the host does not matter" {
    local profile='{"kind":"profile","python_frames":true}'
    { echo "$profile"; paced 11 50000 5000 5000; } | judge
    contains "$(says caution)" "Record again without with_stack"
    { echo "$profile"; ahead 10 1000000; } | judge
    same "$(says caution)" -
}

@test "without steps, a host that outlasts the GPU's work before it begins gets a caution" {
    { span range load 0 9000 && launched k 9000 9007 11000; } | judge
    contains "$(says caution)" "the host spends 9.000 ms in 'load'."
    { span range load 0 9000 && launched k 9000 9007 19000; } | judge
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
    contains "$(says caution)" "the host spends 900.0 ms in 'save'"
}

@test "an odd step is set aside under its own name" {
    {
        for step in 0 1 2; do range "ProfilerStep#$step" $((step * 1000)) $((step * 1000 + 900)); done
        paced 3 1000 0 1000 | jq -c 'if .ts_ns == 2000 then .dur_ns = 4000 else . end'
    } | judge
    contains "$(says steps)" "2 steps with a mean of 1.000 µs. Set aside as odd: ProfilerStep#2 (4.000 µs)."
}

@test "the verdict comes first, and its evidence next" {
    profpipe summary "$DATA/synthetic-baseline.json.gz" -o out.ndjson
    same "$(pick '.kind == "table" and .detail != true' id <out.ndjson | xargs)" \
        "verdict critical what_if blocking_calls gpu steps classes kernels copies layers modules ranges"
    contains "$(records table id <out.ndjson | xargs)" "idle_causes idle_ranges idle_gaps"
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

@test "an operator's folder skips the GPU's filters, and gives what its stream gives through them" {
    local recipe
    for recipe in summary report; do
        run -0 profpipe -n $recipe "$DATA/synthetic-operator"
        lacks "$output" gpu-idle
        prof-decode "$DATA/synthetic-operator" >stream
        profpipe $recipe "$DATA/synthetic-operator" --format text >short
        profpipe $recipe - --format text <stream | cmp - short
    done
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
    contains "$(says advice)" "Shorten or overlap 'Data loading'"
    profpipe summary "$CORPUS/kineto/timesformer_h100.json.gz" --format ndjson >out
    same "$(says limit)" host
    contains "$(says advice)" "preprocess"
    profpipe summary "$CORPUS/kineto/sglang_prefill_mi300.json.gz" --format ndjson >out
    same "$(says limit) $(pick '.level == "warning"' code <out)" 'kernels '
}

@test "work that a selection left out is not taken for a late host" {
    { paced 10 1000000 0 100000 && paced 10 1000000 100000 900000 my_norm; } | span-sort | kern-class >all
    span-filter --where class=gemm all | judge
    same "$(rows selection dropped_gpu_ns dropped_between_ns <out)" '9000000 8100000'
    same "$(says limit) $(says idle)" 'kernels -'
    contains "$(says caution)" 'left out 8.100 ms in between'

    # One stretch of time keeps all that ran in it, so its idle time is real.
    paced 10 2000000 0 100000 | span-filter --from 3ms --to 15ms | judge
    same "$(rows selection dropped_between_ns <out) $(says limit)" '0 host'
}

# Three steps of 1 ms, on two devices: prefill, decode and prefill.
served() {
    {
        range 'step[EXTEND bs=1 toks=9]' 0 900000 && work kernel 10 100 && work kernel 20 200
        range 'step[DECODE bs=1]' 1000000 1900000 && work kernel 1000010 400
        range sample 1900000 1950000 && work kernel 1900010 800 | jq -c '.device = 1'
        range 'step[EXTEND bs=1 toks=9]' 2000000 2900000 && work kernel 2000010 1600
    } >served
}

# selected OPTION...: the kernel time according to each table that sums it.
selected() {
    profpipe summary served "$@" -o out.ndjson
    for table in steps classes ranges; do
        rows "$table" kernel_ns <out.ndjson | total
    done | cat - <(rows kernels total_ns <out.ndjson | total) | sort -u
}

@test "every table is of the selection, and steps keep their numbers" {
    served
    same "$(selected --phase all)" 3100
    same "$(rows selection filter <out.ndjson)" ''
    same "$(selected --from 1ms)" 2800
    same "$(rows steps step <out.ndjson | xargs)" '1 2'
    same "$(selected --to 1ms)" 300
    same "$(selected --window '^sample')" 800
    same "$(selected --device 1)" 800
    same "$(selected --phase decode)" 1200
    same "$(rows ranges name <out.ndjson)" $'step[DECODE bs=1]\nsample'
    same "$(selected --phase decode --device 0)" 400
}

@test "what a selection cuts out is not called idle time without a warning" {
    served
    same "$(selected --phase prefill)" 1900
    contains "$(pick '.code == "selection_has_gaps"' level text <out.ndjson)" \
        'warning between the parts that it keeps, the selection leaves out 1.000 ms on the host and 400 ns of GPU work'
    same "$(selected --from 1ms)" 2800
    same "$(records note code <out.ndjson)" selection_has_edges
}

@test "a selection that matches nothing is an error that says what there is" {
    served
    refuses 'has the devices 0, 1 and the phases prefill, decode' profpipe summary served --device 2
    refuses 'no GPU work matches the selection (phase mixed)' profpipe summary served --phase mixed
    refuses 'runs from 0 to 2.900 ms' profpipe summary served --from 1s
    refuses "the longest are 'step[EXTEND bs=1 toks=9]', 'step[DECODE bs=1]', 'sample';" \
        profpipe summary served --window absent
}

@test "layers and modules add up to the kernel time, in a selection and in a merge too" {
    local all
    profpipe summary "$DATA/synthetic-baseline.json.gz" -o whole.ndjson
    same "$(rows layers layer kernels kernel_ns <whole.ndjson | sort)" \
        "$(rows layer_times layer kernels kernel_ns <"$DATA/synthetic-baseline.truth.ndjson" | sort)"
    profpipe summary "$DATA/synthetic-candidate.json.gz" --from 9ms -o part.ndjson
    paced 3 1000 0 100 | judge
    lacks "$(records table id <out)" layer
    lacks "$(records table id <out)" modules
    table-merge whole.ndjson part.ndjson -o merged.ndjson
    for report in whole.ndjson part.ndjson merged.ndjson; do
        all=$(rows ranges kernel_ns <"$report" | total)
        same "$(rows layers kernel_ns <"$report" | total)" "$all"
        same "$(rows modules kernel_ns <"$report" | total)" "$all"
    done
    same "$(table-merge out whole.ndjson | rows layers layer kernel_ns | sort)" \
        "$(rows layers layer kernel_ns <whole.ndjson | sort)"
}

# finding TOPIC TEXT [MEMBERS]
finding() {
    printf '{"kind":"finding","topic":"%s","text":"%s"%s}\n' "$1" "$2" "${3:+,$3}"
}

@test "any stage can add a finding, which goes where its rank says" {
    {
        ahead 10 1000000
        finding advice 'Use FP8.' && finding power 'It throttles.' '"title":"Power","rank":15'
        finding 'a \"b\"' Last.
    } | judge
    contains "$(says advice)" '%). Use FP8.'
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
    same "$(prof-verdict out | rows verdict advice power)" "$(says advice) It throttles."

    msop-decode "$DATA/synthetic-operator" | sed "2i$(finding mine Mine.)" | prof-verdict >out
    same "$(rows verdict mine <out)" Mine.
    same "$(says cache)" "$(msop-decode "$DATA/synthetic-operator" | rows verdict cache)"
}
