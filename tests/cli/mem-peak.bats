#!/usr/bin/env bats

load helpers
load trace
load nsight

MIB=1048576

# change TS BYTES LEVEL ADDRESS [RESERVED [DEVICE [TYPE [PID]]]]: one of PyTorch's events.
change() {
    printf '{"ph":"i","name":"[memory]","pid":%s,"tid":50,"ts":%s,"args":{"Bytes":%s,"Total Allocated":%s,"Addr":%s,"Total Reserved":%s,"Device Id":%s,"Device Type":%s}}\n' \
        "${8:-50}" "$1" "$2" "$3" "$4" "${5:-4000}" "${6:-0}" "${7:-1}"
}

# It begins with 1000 bytes, of which it releases 100. The peak is 900 + 300 + 500, at 42 us.
model() {
    {
        span user_annotation forward 0 100
        span cpu_op aten::mm 10 10
        span cpu_op aten::empty 11 3
        change 12 300 1300 777001
        change 13 5000 5000 777009 0 -1 0
        span cpu_op aten::relu 20 10
        change 21 200 1500 777002
        launch 22 1
        kernel 25 5 1
        change 31 -200 1300 777002
        change 32 -100 1200 777003
        span cpu_op aten::cat 40 10
        change 42 500 1700 777002 6000
        change 60 -500 1200 777002 6000
        span cpu_op aten::sum 70 10
        change 72 50 1250 777004 6000
    } | document '"deviceProperties": [{"id": 0, "totalGlobalMem": 17000}]'
}

# stepping MIB...: a step for each level, which it ends at after a spike.
stepping() {
    local step=0 level=0 next

    for next; do
        span user_annotation "ProfilerStep#$step" $((step * 100)) 100
        change $((step * 100 + 10)) $((999 * MIB - level)) $((999 * MIB)) $((step + 1))
        launch $((step * 100 + 20)) $((step + 1))
        kernel $((step * 100 + 30)) 5 $((step + 1))
        level=$((next * MIB))
        change $((step++ * 100 + 50)) $((level - 999 * MIB)) $level 0
    done | document | trace-decode | kern-steps | mem-peak
}

# usage START BYTES OPERATION ADDRESS [COLUMN=SQL...]: a row of Nsight's table.
usage() {
    nsight_row CUDA_GPU_MEMORY_USAGE_EVENTS start="$1" bytes="$2" memoryOperationType="$3" \
        address="$4" "${@:5}"
}

@test "allocations are counters, without addresses or the host's memory" {
    model | trace-decode >out
    same "$(pick '.series == "allocated"' value bytes id <out | paste -sd,)" \
        '1300 300 1,1500 200 2,1300 -200 2,1200 -100 0,1700 500 3,1200 -500 3,1250 50 4'
    same "$(pick '.series == "reserved"' ts_ns value <out)" $'12000 4000\n42000 6000'
    lacks "$(cat out)" 77700
    same "$(fmt-trace out | trace-decode | grep '"counter"')" "$(grep '"counter"' out)"
    same "$(span-filter --device 1 out | records counter value)" ''
}

@test "the peak, and what holds it" {
    model | trace-decode | mem-peak >out
    same "$(rows device_memory device peak_bytes peak_share reserved_bytes start_bytes end_bytes \
        peak_ns range op <out)" '0 1700 0.1 6000 1000 1250 42000 forward aten::cat'
    same "$(rows memory_at_peak op bytes <out)" \
        $'(before the recording) 900\naten::mm 300\naten::cat 500'
}

@test "a profile says whether it lacks memory, and an edited stream is measured whatever it says" {
    model | trace-decode -o decoded
    same "$(records profile lacks <decoded)" '["shapes"]'
    same "$(span cpu_op aten::mm 10 10 | document | trace-decode | records profile lacks)" '["shapes","memory"]'
    same "$(sed 's/"lacks":\["shapes"/&,"memory"/' decoded | mem-peak | rows device_memory peak_bytes op)" \
        '1700 aten::cat'
}

@test "a selection counts what was allocated outside it" {
    model | trace-decode >stream
    same "$(mem-peak --from 50us stream | rows device_memory peak_bytes peak_ns op)" '1700 50000 -'
    same "$(mem-peak --to 42us stream | rows device_memory peak_bytes op)" '1500 aten::relu'
    same "$(mem-peak --window sum stream | rows memory_at_peak op bytes)" \
        $'(before the recording) 900\naten::mm 300\naten::sum 50'
    same "$(mem-peak --device 1 stream | records note code)" no_memory_selected
    same "$(profpipe summary stream --to 42us --format ndjson | rows device_memory peak_bytes)" 1500
}

@test "a phase is the time of its steps" {
    {
        model | trace-decode | grep '"counter"'
        echo '{"kind":"row","table":"steps","step":0,"phase":"decode","ts_ns":0,"dur_ns":40000}'
        echo '{"kind":"row","table":"steps","step":1,"phase":"prefill","ts_ns":40000,"dur_ns":60000}'
    } >stream
    same "$(mem-peak --phase decode stream | rows device_memory peak_bytes step)" '1500 0'
    same "$(mem-peak stream | rows memory_steps step peak_bytes end_bytes growth_bytes)" \
        $'0 1500 1200 200\n1 1700 1250 50'
}

@test "what the events do not explain has a row" {
    same "$({ change 1 10 110 1 && change 2 20 500 2 && change 3 30 520 1; } | document |
        trace-decode | mem-peak | rows memory_at_peak op bytes)" \
        $'(before the recording) 100\n(no operator) 50\n(not recorded) 370'
}

@test "a trace with only the changes says so" {
    { change 1 -10 0 0 && change 2 70 0 0 && change 3 -5 0 0; } |
        sed -E 's/"(Total [A-Za-z]*|Addr)":[0-9]*,//g' | document | trace-decode | mem-peak >out
    same "$(rows device_memory peak_bytes reserved_bytes relative_to <out)" '60 - start of recording'
    same "$(rows memory_at_peak op bytes <out)" '(not recorded) 60'
    same "$(records note code <out)" $'relative_memory\nunpaired_memory'
    contains "$(records finding text <out)" 'above the level at the start'
}

@test "processes and devices are measured apart" {
    same "$({ change 1 10 10 1 && change 2 20 20 1 99 1 && change 3 30 30 1 99 0 1 51; } | document |
        trace-decode | mem-peak | rows device_memory device pid peak_bytes)" $'0 50 10\n1 - 20\n0 51 30'
}

@test "on ROCm memory is on the device that the kernels name" {
    same "$({ launch 1 1 hipLaunchKernel && kernel 2 1 1 | sed 's/"device": 0/"device": 2/' &&
        change 3 10 10 1 99 0 6; } | document | trace-decode | records counter device)" $'2\n2'
}

@test "only lasting growth is reported" {
    stepping 10 20 30 40 50 >out
    same "$(rows device_memory growth_bytes <out)" $((10 * MIB))
    contains "$(records finding text <out)" 'keeps growing, by 10.00 MiB a step'
    same "$(stepping 1 500 502 504 506 508 | rows device_memory growth_bytes)" $((2 * MIB))
    for levels in '10 20 30 40' '10 90 90 90 90 90' '10 74 90 94 95' \
        '10 20 30 40 10 20 30 40 10 20' "$(seq 10 10 160) 160 160 160 160"; do
        # shellcheck disable=SC2086
        lacks "$(stepping $levels | records finding text)" growing
    done
}

@test "a leak in every third step is one, also if the last steps add nothing" {
    # shellcheck disable=SC2046
    contains "$(stepping $(seq 10 10 100 | sed 'p;p') | records finding text)" growing
}

@test "the finding is about the fullest device" {
    same "$({ change 1 200 200 1 200 && change 2 90 90 1 90 1 && kernel 3 1 1 &&
        kernel 3 1 2 | sed 's/"device": 0/"device": 1/'; } |
        document '"deviceProperties": [{"id": 0, "totalGlobalMem": 800}, {"id": 1, "totalGlobalMem": 100}]' |
        trace-decode | mem-peak | records finding text)" \
        'Allocations peak at 90 B (90.0% of the device) on device 1; 90 B reserved.'
}

@test "a failed allocation is reported" {
    same "$({ span cpu_op aten::mm 0 9 && change 5 2048 0 0 | sed 's/\[memory/[OutOfMemory/'; } |
        document | trace-decode | mem-peak | records finding text)" \
        'Device 0 ran out of memory at 5.000 µs on a request for 2.000 KiB, in aten::mm.'
}

@test "the series is bounded and keeps the peak, whatever is spilled" {
    awk 'BEGIN { for (i = 1; i <= 20000; i++) {
        size = int((i + 1) / 2) == 6173 ? 999 : 1 + int((i + 1) / 2) % 7
        printf "{\"kind\":\"counter\",\"ts_ns\":%d,\"device\":0,\"series\":\"allocated\",", i
        printf "\"value\":%d,\"bytes\":%d,\"id\":1}\n", i % 2 * size, i % 2 ? size : -size } }' >stream
    mem-peak --no-events stream >out
    [ "$(rows memory_series ts_ns <out | wc -l)" -le 400 ]
    same "$(rows memory_series allocated_bytes ts_ns <out | sort -rn | first)" '999 12345'
    same "$(mem-peak --no-events --memory 64K stream)" "$(cat out)"
}

@test "Nsight: only device memory counts, on the thread of its call" {
    {
        nsight_range load 0 100 tid=2
        nsight_api_call cudaMalloc 10 5 tid=2
        usage 12 1000 0 555001 correlationId=5
        usage 20 9000 0 555002 memKind=1
        usage 21 9000 0 555003 memKind=0
        usage 22 9000 0 555004 memKind=4
        usage 30 200 0 555005
        usage 40 1000 1 555001
    } | make_export run.sqlite
    nvtx-extract run.sqlite | mem-peak >out
    same "$(records counter tid value id <out)" $'2 1000 1\n- 1200 2\n- 200 1'
    same "$(rows memory_at_peak range bytes <out)" $'- 0\nload 1000\n- 200'
    contains "$(records note code <out)" managed_memory
    lacks "$(cat out)" 55500
}

@test "without records of memory, only a run by hand says what to record" {
    range a 0 10 | framed >stream
    contains "$(mem-peak stream | records note text)" profile_memory=True
    same "$(mem-peak --if-recorded stream)" "$(cat stream)"
}

@test "a counter without its amount is refused" {
    echo '{"kind":"counter","ts_ns":1,"device":0,"series":"allocated","value":1}' >stream
    refuses "needs 'bytes'" mem-peak stream
}

@test "summaries state the peak, and merge to the highest" {
    model >a.json
    model | sed 's/:1700,/:1900,/' >b.json
    profpipe summary a.json -o a.ndjson
    profpipe summary b.json -o b.ndjson
    contains "$(rows verdict memory <a.ndjson)" '(10.0% of the device), in aten::cat'
    same "$(table-merge a.ndjson b.ndjson | rows device_memory peak_bytes)" 1900
    same "$(profpipe report a.json --format ndjson | rows device_memory peak_bytes)" 1700
}

@test "real traces agree with their raw events" {
    needs_corpus
    for name in qwen_h100 bert_mi300 slow_launch_mi300 old2021_resnet50_v100; do
        want=$(gzip -dc "$CORPUS/kineto/$name.json.gz" | jq '(.traceEvents? // .)
            | map(select(.name == "[memory]" and .args["Device Type"] != 0)) | sort_by(.ts)
            | [foreach .[].args as $a (0; $a["Total Allocated"] // . + $a.Bytes)] | max')
        trace-decode "$CORPUS/kineto/$name.json.gz" | kern-steps | mem-peak --no-events >out
        same "$(rows device_memory device peak_bytes <out)" "$(records device id <out) $want"
        same "$(rows memory_at_peak bytes <out | total)" "$want"
        lacks "$(records finding text <out)" growing
    done
}

@test "--launching leaves the allocations out, since it may leave out their owners" {
    model >run.json
    trace-decode --launching run.json >kept
    same "$(jq -s 'map(select(.kind == "counter")) | length' kept)" 0
    same "$(records kernel dur_ns <kept)" 5000
}
