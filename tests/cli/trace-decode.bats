#!/usr/bin/env bats

load helpers
load trace

chain() {
    kernel 900.090 6.432 35 && launch 110.691 35 && span cpu_op aten::mm 100.000 30.000
}

@test "writes an operator and its kernel exactly" {
    chain | document '"baseTimeNanoseconds": 1751410836000000000' >t.json
    run -0 trace-decode t.json
    same "$output" '{"kind":"begin","format":1,"source":"t.json"}
{"kind":"profile","type":"pytorch","origin_ns":"1751410836000100000","dur_ns":806522,"vendor":"NVIDIA","skipped":{"cuda_runtime":1},"lacks":["shapes","memory"]}
{"kind":"device","id":0,"vendor":"NVIDIA"}
{"kind":"range","ts_ns":0,"dur_ns":30000,"pid":50,"tid":50,"domain":"op","name":"aten::mm"}
{"kind":"kernel","ts_ns":800090,"dur_ns":6432,"launch_ns":10691,"call_ns":1000,"pid":50,"tid":50,"call":"cudaLaunchKernel","device":0,"stream":7,"name":"k35"}
{"kind":"end"}'
}

@test "layout, gzip and pipes make no difference" {
    chain | document >plain
    wanted=$(trace-decode <plain)
    jq -S . plain >pretty
    jq -c .traceEvents plain >bare
    { printf '\xef\xbb\xbf\r\n' && sed 's/$/\r/' pretty; } >windows
    { head -c 100 plain | gzip && tail -c +101 plain | gzip; } >members
    for file in pretty bare windows members; do
        same "$(trace-decode <$file)" "$wanted"
        same "$(cat <$file | trace-decode --threads 1 --memory 0)" "$wanted"
    done
}

@test "times are exact: 100.7 and 0.2, 19 digits, strings and exponents" {
    { span cpu_op a 100.7 0.2 && span cpu_op b 1.009e2 '"2e-3"'; } | document >small
    same "$(trace-decode small | pick '.ts_ns or .origin_ns' origin_ns ts_ns dur_ns)" \
        $'100700 - 202\n- 0 200\n- 200 2'
    { span cpu_op a 1712195495505582.988 1 && span cpu_op b '"1712195495505583.001"' 0.0015; } |
        document >epoch
    same "$(trace-decode epoch | pick '.ts_ns or .origin_ns' origin_ns ts_ns dur_ns)" \
        $'1712195495505582988 - 1000\n- 0 1000\n- 13 2'
}

@test "a kernel on stream 0 is a kernel, and an operator with a stream is not" {
    { span cpu_op triton_op 10 5 '"stream": 0' && launch 11 1 hipLaunchKernel && kernel 20 2 1 0; } |
        document | trace-decode | kern-attr >out
    same "$(records kernel stream range <out)" '0 triton_op'
    same "$(records profile vendor <out)" AMD
}

@test "a kernel with ts 0 and dur 0 is counted, and kept out of the span" {
    { launch 5000000 1 && kernel 0 0 1 && kernel 0 0 2 && kernel 5000002 3 3; } | document |
        trace-decode >out
    same "$(records kernel name ts_ns launch_ns <out)" $'k2 - -\nk1 - 0\nk3 2000 -'
    same "$(records profile dur_ns <out)" 5000
    same "$(kern-attr out | rows ranges kernels | total)" 3
    contains "$(records note text <out)" '2 GPU operations whose time the recorder lost'
}

@test "a kernel that starts just before its launch keeps it" {
    { span cpu_op earlier 0.5 9.4 && span cpu_op owner 10 5 && launch 10 1 && kernel 9.8 2 1; } |
        document | trace-decode | kern-attr >out
    same "$(records kernel ts_ns launch_ns range <out)" '9300 9500 owner'
}

@test "metadata is read on either side, may be absent, and is not copied" {
    metadata='"distributedInfo": {"rank": 3, "world_size": 8}, "cuda_runtime_version": 12040,
        "metadata": {"name": "secret", "traceEvents": [{"ph": "X"}]}, "traceName": "secret",
        "deviceProperties": [{"id": 1, "name": "secret"},
            {"id": 0, "name": "Card", "numSms": 132, "computeMajor": 9, "computeMinor": 0}]'
    chain | document "$metadata" | trace-decode >before
    chain | document '' "$metadata" | trace-decode | cmp - before
    same "$(records profile rank world_size runtime <before)" '3 8 CUDA 12.4'
    same "$(records device id name sms compute_capability <before)" '0 Card 132 9.0'
    lacks "$(cat before)" secret
    same "$(chain | document | trace-decode | records profile rank world_size)" '- -'
}

@test "ROCm: a device that is no index, a 64-bit stream, and a grid that counts threads" {
    sizes='"grid": [225280, 3, 1], "block": [256, 2, 1]'
    {
        launch 1 1 hipExtModuleLaunchKernel && kernel 5 1 1 18446744073709551615 "$sizes"
        launch 2 2 hipModuleLaunchKernel && kernel 6 1 2 0 "$sizes"
    } | sed 's/"device": 0/"device": 9/' |
        document '"hip_runtime_version": 60443483, "deviceProperties": [{"id": 0, "name": "MI"}]' |
        trace-decode --grid >out
    same "$(records kernel stream grid block <out)" '18446744073709551615 [880,2,1] [256,2,1]
0 [225280,3,1] [256,2,1]'
    same "$(records device id name vendor <out)" '9 MI AMD'
    same "$(records profile runtime <out)" 'HIP 6.4.43483'
}

@test "2021: other categories, ids as strings, steps as operators, and stacks" {
    {
        span Operator 'ProfilerStep#6' 1 90 '' 50 '"50"'
        span Operator aten::mm 10 9 '"Call stack": "inner.py(2): g;outer.py(1): f"' 50 '"50"'
        span Runtime cudaLaunchKernel 11 1 '"correlation": 4' 50 50
        span Kernel sgemm 30 2 '"correlation": 4' 0 '"stream 7"'
        span Memcpy 'Memcpy HtoD' 40 2 '"bytes": 64' 0 '"stream 7"'
    } | document | trace-decode --python | kern-attr --ops >out
    same "$(records range domain tid <out)" $'annotation 50\nop 50'
    same "$(pick .stream kind device stream op stack bytes <out)" \
        $'kernel 0 7 aten::mm outer.py(1): f;inner.py(2): g -\nmemcpy 0 7 - - 64'
}

@test "frames, calls and shapes come on request, and mirrored spans never" {
    {
        span python_function '<built-in method mm of type object at 0x7d67>' 1 20
        span python_function 'nn.Module: Linear_3' 2 18
        span cpu_op aten::mm 3 9 '"Input Dims": [[8, 4], []], "Input type": ["float", "long int"]'
        launch 4 1
        span gpu_user_annotation mirrored 5 1 && span cuda_sync sync 5 1 && span Trace all 1 30
    } | document >t.json
    same "$(trace-decode t.json | records range domain name shape)" $'module Linear_3 -\nop aten::mm -'
    same "$(trace-decode --python --api --shapes t.json | records range domain name shape types)" \
        'python <built-in method mm of type object> - -
module Linear_3 - -
op aten::mm [[8,4],[]] float,long int
api cudaLaunchKernel - -'
    contains "$(trace-decode --python --raw-names t.json)" 'at 0x7d67>'
}

@test "a graph's kernels are marked, and a launch that lost its kernels is a warning" {
    { launch 1 1 hipGraphLaunch && kernel 9 1 1 && kernel 5 1 1 && launch 2 2 hipGraphLaunch; } |
        document | trace-decode >out
    same "$(records kernel ts_ns graph <out)" $'4000 true\n8000 true'
    contains "$(records note level text <out)" 'warning no kernels for 1 graph replay,'
    contains "$(launch 1 1 | document | trace-decode | records note text)" \
        '1 kernel launch call and no GPU work'
}

@test "an id that two threads of a process use is a warning" {
    { launch 1 1 && span cuda_runtime cudaLaunchKernel 2 1 '"correlation": 1' 50 60 && kernel 5 1 1; } |
        document | trace-decode >out
    contains "$(records note text <out)" 'a correlation id that several threads used'
}

# rank N DEVICE [FIRST_ID]: the process 5N launches two kernels of N+1 us from the operator opN.
# Rank 1 starts 1 ms after rank 0, and each kernel follows its launch by 10 us.
rank() {
    local id start=$(($1 * 1000 + 100))
    span cpu_op "op$1" $start 2000 '' "5$1" "5$1"
    for id in "${3:-1}" $((${3:-1} + 1)); do
        span cuda_runtime cudaLaunchKernel $((start += 900)) 1 "\"correlation\": $id" "5$1" "5$1"
        span kernel "k$1" $((start + 10)) $(($1 + 1)) "\"device\": $2, \"correlation\": $id" "$2" 7
    done
}

# owners: each operator's kernel time, and the devices.
owners() {
    trace-decode "$@" | kern-attr >out
    rows ranges name kernel_ns <out | sort | xargs
    records device id <out | sort | xargs
}

@test "joined ranks keep their kernels, however a tool renamed and ordered them" {
    while read -r order rename; do
        for n in 0 1; do
            rank $n $n | jq -c --argjson n $n "$rename"
        done | jq -s "$order" >t.json
        same "$order $rename $(owners t.json)" "$order $rename op0 2000 op1 4000"$'\n0 1'
        same "$(owners --memory 0 t.json)" $'op0 2000 op1 4000\n0 1'
    done <<'END'
sort_by(.name) .pid = "[TP0\($n)] \(.pid)"
sort_by(.name) .pid = "\(.pid)_rank\($n)"
sort_by(.name) .pid = $n
sort_by(.name) .pid += $n * 100000
. .
reverse .
sort_by(.ts) .
sort_by(.name) .args.correlation += $n * 10
END
}

@test "joined ranks that both have a device 0 have two devices" {
    { rank 0 0 && rank 1 0; } | document '"distributedInfo": {"rank": 0, "world_size": 2}' >t.json
    same "$(owners t.json)" $'op0 2000 op1 4000\n50/0 51/0'
    same "$(records kernel name device <out | sort -u)" $'k0 50/0\nk1 51/0'
    same "$(records profile rank world_size <out)" '- 2'
    same "$(gpu-idle out | rows gpu device busy_ns)" $'50/0 2000\n51/0 4000'
    { rank 0 0 && rank 3 0; } | jq -s 'sort_by(.ts)' >in-turn.json
    same "$(owners in-turn.json)" $'op0 2000 op3 8000\n50/0 53/0'
}

@test "work that was queued before one rank's recording does not get another rank's launch" {
    { rank 0 0 && rank 1 1 5 && span kernel early 2500 7 '"device": 1, "correlation": 1' 1 7; } |
        document | trace-decode >out
    same "$(pick '.name == "early"' device launch_ns <out)" '1 -'
}

@test "joined ranks that nothing tells apart are refused" {
    { rank 0 0 && rank 1 0; } | jq -s 'sort_by(.ts)' >mixed.json
    refuses 'joins 2 ranks that use the same correlation ids' trace-decode mixed.json
    { rank 0 0 && rank 0 1; } | document >twins.json
    refuses 'joins ranks that have the same pid' trace-decode twins.json
}

@test "ROCm: a copy to the host is on the GPU that its thread uses, and not on the CPU" {
    copy() {
        launch "$1" "$1" hipMemcpyAsync
        span gpu_memcpy 'Memcpy DtoH (Device -> Host)' $(($1 + 50)) 1 "\"device\": 0, \"correlation\": $1" 0 0
    }
    on() {
        launch "$1" "$1" hipLaunchKernel
        span kernel k $(($1 + 50)) 1 "\"device\": $2, \"correlation\": $1" "$2" 0
    }
    { copy 1 && on 2 5 && copy 3 && on 4 6 && copy 5; } |
        document '' '"rocprofiler-sdk_version": 1.10' | trace-decode >out
    same "$(records memcpy device <out | xargs)" '5 5 6'
    same "$(records device id <out | xargs)" '5 6'
    same "$(records profile vendor tracer <out)" 'AMD rocprofiler-sdk 1.10'

    # The CPU's number is that of a GPU too. Other tracers give the right one.
    { on 1 0 && on 2 1 && copy 3; } >events
    same "$(document '"rocprofiler-sdk_version": 1.1' <events | trace-decode | records memcpy device)" 1
    same "$(document '"roctracer_version": 4.1' <events | trace-decode | records memcpy device)" 0
    same "$(document '"cupti_version": 26' <events | trace-decode | records memcpy device)" 0
}

@test "MTIA's events are work, and what other devices record beside their work is no range" {
    {
        span mtia_runtime runFunction 1 1 '"correlation": 1'
        span mtia_ccp_events job 5 3 '"device": 2, "stream": 1, "correlation": 1' 2 1
        for category in xpu_sync xpu_scope_profiler mtia_insight mtia_counters; do
            span $category aside 5 3 '' 2 1
        done
    } | document | trace-decode >out
    same "$(pick .ts_ns kind name device dur_ns launch_ns <out)" 'kernel job 2 3000 0'
}

@test "torch_npu: a task is work unless it is known not to be" {
    {
        for type in FUSION AIV_SQE AIC AIV Other NEW_UNIT GRAPH_KERNEL; do
            task "Op$type" $type 1 1
        done
        task RecordValue7 Other 1 1
        task MemcopyAsync other 2 1
        for name in EVENT_WAIT NOTIFY_RECORD REDUCE_ASYNC_V2 Other 'Notify Wait'; do
            task "$name" Other 3 1
        done
        for type in MEM_WAIT_VALUE 'Write Value' MODEL_EXECUTE PLACE_HOLDER_SQE SDMA NOP; do
            task "$type" "$type" 3 1
        done
    } | document | trace-decode >out
    same "$(pick .ts_ns kind name <out | xargs)" "$(printf 'kernel %s ' OpFUSION OpAIV_SQE OpAIC \
        OpAIV OpOther OpNEW_UNIT OpGRAPH_KERNEL RecordValue7)memcpy MemcopyAsync"
    contains "$(records note text <out)" 'not counted as work: 11 device tasks'
}

@test "torch_npu: the tasks that run a collective count once" {
    {
        task allreduceAicpuKernel AI_CPU 9 12
        task MEMCPY_ASYNC Other 11 2
        task MEMCPY_ASYNC Other 11 3
        task hcom_allReduce__586_0_1 '' 10 10 5472
        task Memcpy '' 11 2 5472
        task allgatherAicpuKernel AI_CPU 30 5
    } | document | trace-decode >out
    same "$(pick .stream kind name dur_ns <out)" 'kernel hcom_allReduce 10000
memcpy MEMCPY_ASYNC 3000
kernel allgatherAicpuKernel 5000'
}

@test "torch_npu: joined ranks keep their kernels and their devices" {
    for pid in 5 6; do
        task "k$pid" AI_CORE 20 1 $((pid * 1024 + 288))
        echo "{\"ph\": \"s\", \"cat\": \"HostToDevice\", \"id\": 9, \"pid\": $((pid * 1024 + 255)), \"tid\": $pid, \"ts\": $pid}"
        echo "{\"ph\": \"f\", \"cat\": \"HostToDevice\", \"id\": 9, \"pid\": $((pid * 1024 + 288)), \"tid\": 2, \"ts\": 20}"
    done | document | trace-decode >out
    same "$(records kernel name tid device <out)" $'k5 5 5/0\nk6 6 6/0'
}

@test "torch_npu: tasks are joined by arrows, and waits are not work" {
    cat >t.json <<'JSON'
[{"ph":"X","cat":"cpu_op","name":"aclnnMm","pid":5,"tid":5,"ts":"1736408883688177.930","dur":9,
  "args":{"Input Dims":"32,8;\r\n;\r\n8","Input type":"float;\r\nScalar;\r\nfloat"}},
 {"ph":"X","name":"AscendCL@launch","pid":225,"tid":6,"ts":"1736408883688180.000","dur":1},
 {"ph":"s","cat":"HostToDevice","id":"9","pid":225,"tid":6,"ts":"1736408883688180.000"},
 {"ph":"f","cat":"HostToDevice","id":"9","pid":419,"tid":2,"ts":"1736408883688200.001"},
 {"ph":"X","name":"MatMulV2","pid":419,"tid":2,"ts":"1736408883688200.001","dur":53.7410625,"args":{"Task Type":"AI_CORE"}},
 {"ph":"X","name":"Notify Wait","pid":419,"tid":4,"ts":"1736408883688200.001","dur":999,"args":{"Task Type":"Notify Wait"}},
 {"ph":"X","name":"MEMCPY_ASYNC","pid":419,"tid":2,"ts":"1736408883688300.000","dur":2,"args":{"Task Type":"SDMA_SQE"}},
 {"ph":"X","name":"hcom_allReduce__586_0_1","pid":483,"tid":0,"ts":"1736408883688400.000","dur":7,"args":{"alg_type":"RING"}},
 {"ph":"X","name":"Computing","pid":739,"tid":0,"ts":"1736408883688200.001","dur":53},
 {"ph":"f","cat":"async_npu","id":1736408883688200001,"pid":419,"tid":2,"ts":"1736408883688200.001"},
 {"ph":"s","cat":"async_npu","id":1736408883688200001,"pid":5,"tid":5,"ts":"1736408883688178.000"},
 {"ph":"M","name":"process_name","pid":225,"args":{"name":"CANN"}},
 {"ph":"M","name":"process_name","pid":739,"args":{"name":"Overlap Analysis"}}]
JSON
    trace-decode --shapes t.json | kern-attr --ops >out
    same "$(pick .stream kind name dur_ns device launch_ns op collective <out)" \
        'kernel MatMulV2 53741 3 70 aclnnMm -
memcpy MEMCPY_ASYNC 2000 3 - - -
kernel hcom_allReduce 7000 3 - - allReduce'
    same "$(records range name shape types <out)" 'aclnnMm [[32,8],[],[8]] float,Scalar,float'
    same "$(trace-decode --api t.json | records range domain)" $'op\napi'
}

@test "a plain Chrome trace: begin and end, instants and counters" {
    document >t.json <<'JSON'
{"ph":"E","pid":"app","tid":1,"ts":9}
{"ph":"B","name":"outer","cat":"ui","pid":"app","tid":1,"ts":1}
{"ph":"B","name":"twin1","pid":"app","tid":1,"ts":2}
{"ph":"B","name":"twin2","pid":"app","tid":1,"ts":2}
{"ph":"E","pid":"app","tid":1,"ts":4}
{"ph":"E","pid":"app","tid":1,"ts":4}
{"ph":"E","pid":"app","tid":2,"ts":5}
{"ph":"B","name":"open","pid":"app","tid":2,"ts":6}
{"ph":"b","name":"fetch","cat":"net","id":"0x1","pid":"app","tid":1,"ts":3}
{"ph":"e","name":"fetch","cat":"net","id":"0x1","pid":"app","tid":2,"ts":11}
{"ph":"i","name":"tick","pid":"app","tid":1,"ts":7}
{"ph":"C","name":"heap","pid":"app","ts":8,"args":{"used":3,"share":0.5}}
{"ph":"M","name":"thread_name","pid":"app","tid":1,"args":{"name":"main"}}
{"ph":"P","name":"sample","pid":"app","tid":1,"ts":8}
{}
JSON
    trace-decode t.json >out
    same "$(pick .ts_ns kind name domain ts_ns dur_ns unclosed series value <out)" \
        'range outer ui 0 8000 - - -
range twin1 default 1000 2000 - - -
range twin2 default 1000 2000 - - -
range fetch net 2000 8000 - - -
range open default 5000 5000 true - -
mark tick default 6000 - - - -
counter heap - 7000 - - used 3
counter heap - 7000 - - share 0.5'
    same "$(records thread pid tid name <out)" 'app 1 main'
    same "$(records note text <out | grep -c '1 range never closed\|1 end event\|1 event of a phase')" 3
}

@test "broken JSON is repaired, with one counted note" {
    {
        span python_function $'tab\there \xff' 1 1
        span python_function 'torch\cuda\nn.py(1): f' 2 1
        span python_function 'torch\nn\functional.py(2): relu' 3 1
        span python_function '{"device": "cpu", "x": "y"}(12): run' 4 1
        span cpu_op comma 5 1 '"a": 1, '
        span gpu_memcpy copy 6 0 '"memory bandwidth (GB/s)": inf'
    } | document '' '"INFO": ["a "quoted" word"]' | trace-decode --python >out
    same "$(pick '.name' name <out)" $'tab\there \xef\xbf\xbd''
torch\cuda\nn.py(1): f
torch\nn\functional.py(2): relu
{"device": "cpu", "x": "y"}(12): run
comma
copy'
    same "$(records note text <out | grep -c repaired)" 1
    contains "$(records note text <out)" 'in 6 places, the first near byte 18: raw control bytes, invalid UTF-8, unescaped backslashes, unescaped quotes, stray commas, inf or nan'
}

@test "JSON that was pasted into a name stays in it, on many lines or on one" {
    names=('{"a": {"b": "c"}}(3): f' '[{"a": "b"}, {"c": "d"}]' '{"a": "x", "id": 3}' '{"open' last)
    for i in "${!names[@]}"; do
        span python_function "${names[i]}" "$i" 1
    done | document >lines
    tr -d '\n' <lines >line
    for file in lines line; do
        same "$(trace-decode --python $file | records range name)" "$(printf '%s\n' "${names[@]}")"
    done
}

@test "other faults are refused with their place, and never swallow an event" {
    chain | document >good
    sed 's/"k35",/"k35"/' good | tr -d '\n' >comma
    sed '2s/},$/}/' good >between
    sed 's/900.090/"soon"/' good >word
    sed 's/"ts": 900.090, //' good >timeless
    sed 's/900.090/1712195495505582988/' good >nanoseconds
    cat good good >twice
    refuses "comma: byte 60: malformed JSON (expected ',' or '}')" trace-decode comma
    refuses "malformed JSON (expected ',' or ']')" trace-decode between
    refuses "word: byte 18: the event's \"ts\" is not a number but 'soon'" trace-decode word
    refuses 'the event has no "ts"' trace-decode timeless
    refuses 'times must be in microseconds' trace-decode nanoseconds
    refuses 'more text follows the trace' trace-decode twice
}

@test "a cut trace is an error, unless --partial" {
    chain | document | head -c -40 >short
    gzip <short >short.gz
    chain | document | gzip | head -c -4 >tail.gz
    for file in short short.gz tail.gz; do
        refuses 'cut short' trace-decode $file -o out
        [ ! -e out ]
        trace-decode --partial $file >partial
        same "$(records kernel name launch_ns <partial | cut -c1-3)" k35
        contains "$(fmt-table partial)" incomplete
    done
}

@test "what is no trace is named; an empty trace is fine" {
    echo '{"name": "package"}' >object
    echo '[{"name": "package"}]' >array
    echo '[1, 2]' >numbers
    refuses 'is JSON, but not a trace' trace-decode object
    refuses 'is JSON, but not a trace' trace-decode array
    refuses 'expected an event' trace-decode numbers
    refuses 'decode it with nvtx-extract' trace-decode "$DATA/synthetic-polars.sqlite.gz"
    refuses 'is empty' trace-decode /dev/null
    same "$(echo '{"traceEvents": []}' | trace-decode | pick true kind | xargs)" 'begin profile end'
}

@test "corpus: kernels, copies, fills and graphs equal the known answers" {
    needs_corpus
    while read -r file wanted; do
        got=$(trace-decode "$CORPUS/kineto/$file" | grep -v '^{"kind":"range"' | jq -cs '
            def sum(chosen): map(select(chosen)) | [length, (map(.dur_ns) | add // 0)];
            [sum(.kind == "kernel"), sum(.kind == "memcpy"), sum(.kind == "memset"),
             sum(.kind == "kernel" and .graph), sum(.kind == "kernel" and .launch_ns == null)]')
        same "$file $got" "$file $wanted"
    done < <(jq -r '"\(.file) \([.kernels, .memcpy, .memset, .graph, .no_launch])"' \
        "$CORPUS/kineto/expected.ndjson")
}

@test "corpus: Ascend's kernels are those of the vendor's kernel_details.csv" {
    needs_corpus
    while read -r folder count; do
        gzip -dcf "$CORPUS/$folder"/kernel_details.csv* | awk -F, '
            NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i }
            NR > 1 { printf "%s %.0f\n", $column["Name"], $column["Duration(us)"] * 1000 }' |
            sort -k1,1 -k2n >wanted
        prof-decode --raw-names "$CORPUS/$folder" | records kernel name dur_ns | sort -k1,1 -k2n |
            paste wanted - >both
        same "$folder $(wc -l <both)" "$folder $count"
        # The vendor rounds halves to even.
        same "$(awk '$1 != $3 || $2 - $4 > 1 || $4 - $2 > 1' both)" ""
    done <<'END'
ascend/torch-npu 191
ascend/torch-npu-2024 349
ascend-app/text_level1_rank1/ASCEND_PROFILER_OUTPUT 191
ascend-app/text_2026/ASCEND_PROFILER_OUTPUT 10
END
}
