#!/usr/bin/env bats
# msop-decode's two timelines. Times in a trace are microseconds.

load helpers
load msop

# event PHASE PID TID NAME TS [MEMBERS]: ids that are digits are written as numbers.
event() {
    local pid=$2 tid=$3

    [[ $pid =~ ^[0-9]+$ ]] || pid=\"$pid\"
    [[ $tid =~ ^[0-9]+$ ]] || tid=\"$tid\"
    printf '{"ph":"%s","pid":%s,"tid":%s,"name":"%s","ts":%s%s}\n' "$1" "$pid" "$tid" "$4" "$5" "${6:+,$6}"
}

# slice PID TID NAME TS DUR [ARGS]
slice() {
    event X "$1" "$2" "$3" "$4" "\"dur\":$5${6:+,\"args\":{$6\}}"
}

# tip PHASE PID TID TS ID: one end of an arrow, whose ids are always strings.
tip() {
    printf '{"ph":"%s","pid":"%s","tid":"%s","name":"flow","cat":"MTE2ToVECTOR","ts":%s,"id":"%s"}\n' "$@"
}

# trace: the events on standard input, as a document.
trace() {
    printf '{"displayTimeUnit":"ns","profilingType":"op","traceEvents":[%s]}' "$(paste -sd,)"
}

# put PATH: writes standard input there.
put() {
    mkdir -p "$(dirname "$1")" && cat >"$1"
}

# lone: makes a.bin of the events on standard input.
lone() {
    frame 2 "$(trace)" >a.bin
}

pipe_trace() {
    slice core0.cubecore CUBE "${1:-pipe}" "${2:-1}" 2 | trace
}

instruction_trace() {
    slice core0.cubecore CUBE "${1:-MMAD}" "${2:-1}" 2 '"pc_addr":"0x10"' | trace
}

ranges() {
    msop-decode "$@" | records range track name | xargs
}

# core_trace: as the simulator writes it for one core, naming its lanes last.
core_trace() {
    {
        slice 60 1 MOV 1 2 && slice 60 2 MOV 2 2 && slice 60 1 SET_FLAG 4 1
        slice 30 1 WAIT_FLAG 0 5 && slice 30 1 VADD 5 5
        tip s 60 1 "$1" 0 && tip t 30 1 5 0
        event M 60 0 process_name 0 '"args":{"name":"MTE2"}'
        event M 60 1 thread_name 0 '"args":{"name":"MTE2_1"}'
        event M 60 2 thread_name 0 '"args":{"name":"MTE2_2"}'
        event M 30 0 process_name 0 '"args":{"name":"VECTOR"}'
    } | trace
}

@test "slices become ranges in stream order, with their address, operands and code" {
    {
        slice c0 VECTOR VADD 2.5 0 '"pc_addr":"0x14","detail":"XD:R1,","code":"a.h:3\nk.cpp:9"'
        slice c0 MTE2 short 1 0.001 '"code":""'
        slice c0 MTE2 long 1 2
    } | lone
    msop-decode a.bin >out
    same "$(records range ts_ns dur_ns pid tid domain name pc_addr detail <out)" "\
1000 2000 c0 MTE2 MTE2 long - -
1000 1 c0 MTE2 MTE2 short - -
2500 0 c0 VECTOR VECTOR VADD 0x14 XD:R1,"
    same "$(jq -c 'select(.code) | .code' out)" '"a.h:3\nk.cpp:9"'
    same "$(pick '.type == "timeline"' page track lanes start_ns end_ns <out)" \
        "instruction-timeline instruction-timeline instruction_timeline_lanes 1000 3000"
}

@test "synchronisation is waiting and not work, whether it is a pair or a slice" {
    {
        event E c0 VECTOR WAIT_FLAG 4 && event B c0 VECTOR WAIT_FLAG 0 '"args":{"detail":"FLAGID:0,"}'
        slice c0 VECTOR VADD 4 4 && slice c0 VECTOR set_intra_block 8 2
    } | lone
    msop-decode a.bin >out
    same "$(records range name domain dur_ns detail <out)" "\
WAIT_FLAG wait 4000 FLAGID:0,
VADD VECTOR 4000 -
set_intra_block wait 2000 -"
    same "$(rows timeline_pipes busy_ns busy_share wait_ns wait_share <out)" "4000 0.4 6000 0.6"
}

@test "busy time is a union within a lane, and a sum over cores" {
    { slice c0 MTE2 a 0 4 && slice c0 MTE2 b 2 4 && slice c1 MTE2 c 8 2 && slice c1 SCALAR d 0 1; } | lone
    same "$(msop-decode a.bin | rows timeline_pipes pipe lanes slices busy_ns busy_share max_busy_share)" "\
SCALAR 1 1 1000 0.1 0.1
MTE2 2 3 8000 0.4 0.6"
}

@test "the shares of unlike pipes have no total" {
    { slice c0 MTE2 a 0 10 && slice c0 SCALAR b 0 2; } | lone
    msop-decode a.bin | fmt-table --table timeline_pipes >out
    contains "$(<out)" "20.0%"
    lacks "$(grep Total out)" %
}

@test "lanes follow their sort index, and else the cores' numbers and the vendor's order of pipes" {
    {
        slice core10 SCALAR a 0 1 && slice core2 RVECEX a 0 1 && slice core2 other a 0 1
        slice core2 VECTOR a 0 1 && slice core2 CUBE a 0 1 && slice z SCALAR a 0 1 && slice z MTE3 a 0 1
        event M z 0 process_sort_index 0 '"args":{"sort_index":0}'
        event M z MTE3 thread_sort_index 0 '"args":{"sort_index":0}'
    } | lone
    same "$(msop-decode a.bin | rows timeline_lanes core pipe | paste -sd,)" \
        "z MTE3,z SCALAR,core2 CUBE,core2 VECTOR,core2 other,core2 RVECEX,core10 SCALAR"
}

@test "an arrow is one flow, ends in t or f, may point back, and may use an id again" {
    {
        slice c0 MTE2 a 0 9
        tip t c0 VECTOR 1 7 && tip s c0 MTE2 1 7
        tip s c0 MTE2 3 7 && tip f c1 CUBE 4 7
        tip t c0 VECTOR 5 x && tip s c0 MTE2 6 x
        tip s c0 MTE2 8 alone
    } | lone
    msop-decode a.bin >out
    same "$(records flow ts_ns pid tid to_ns to_pid to_tid name track <out)" "\
1000 c0 MTE2 1000 c0 VECTOR flow timeline
3000 c0 MTE2 4000 c1 CUBE flow timeline
6000 c0 MTE2 5000 c0 VECTOR flow timeline"
    contains "$(records note text <out)" "timeline: left out: 1 flow event without the other end"
}

@test "counters are kept, and what cannot be used is counted" {
    {
        slice c0 MTE2 a 0 9 && event B c0 MTE2 open 7 && event E c0 CUBE stray 1 && event P c0 CUBE sample 1
        event C 'MTE Throughput' 0 GM_TO_UB 2 '"args":{"throughput(MB/s)":900.5,"other":"NA"}'
    } | lone
    msop-decode a.bin >out
    same "$(records counter ts_ns pid name series value <out)" "2000 MTE Throughput GM_TO_UB throughput(MB/s) 900.5"
    same "$(pick .unclosed name dur_ns <out)" "open 2000"
    for note in "1 range never closed" "1 end event" "1 counter sample" "1 event of a phase"; do
        contains "$(records note text <out)" "$note"
    done
}

@test "a trace that is a bare array is read, and a Unix clock keeps its nanoseconds" {
    printf '[%s,%s,%s]' "$(slice 1 2 a '"1736408883674584.732"' 1)" "$(slice 1 2 b '"1736408883674584.733"' 1)" \
        "$(event M 1 0 process_name 0 '"args":{"name":"CANN"}')" | put c/timeline/trace.json
    manifest c
    msop-decode c >out
    same "$(records range name ts_ns <out | xargs)" "a 0 b 1"
    same "$(records process pid name track <out)" "1 CANN timeline"
    same "$(pick '.type == "timeline"' origin_ns <out)" 1736408883674584732
}

@test "a limit is shared fairly over lanes, keeps counters and flows, and leaves the tables whole" {
    {
        for i in 0 1 2 3 4 5 6 7; do slice c0 CUBE a "$i" 1 && slice c0 MTE2 a "$i" 1; done
        slice c9 VECTOR a 9 1 && tip s c0 MTE2 1 0 && tip t c9 VECTOR 9 0
        event C c0 0 rate 2 '"args":{"v":1}'
    } | lone
    msop-decode a.bin --max-trace-events 5 >out
    same "$(records range tid ts_ns <out | xargs)" "CUBE 0 MTE2 0 CUBE 4000 MTE2 4000 VECTOR 9000"
    same "$(pick '.kind == "flow" or .kind == "counter"' kind <out | xargs)" "flow counter"
    same "$(rows timeline_pipes slices <out | xargs)" "8 8 1"
    contains "$(records note text <out)" "kept 5 of 17 slices"
    same "$(msop-decode a.bin --max-trace-events 6 | records range tid | wc -l)" 6
    contains "$(msop-decode a.bin --max-trace-events 2 | records note text)" "needs --max-trace-events 3"
    lacks "$(msop-decode a.bin --max-trace-events 17 | records note text)" kept
}

@test "--no-events leaves the tables and views, and later filters know" {
    slice c0 CUBE a 0 1 | lone
    msop-decode a.bin --no-events >out
    same "$(tail -n +2 out)" "$(msop-decode a.bin | tail -n +2 | grep -v '^{"kind":"range"')"
    refuses "dropped the events" cp-sweep out
}

@test "a collection's two timelines are merged in order, each from one file" {
    pipe_trace from_json 2 | put c/timeline/trace.json
    frame 2 "$(pipe_trace from_frame)" | put c/timeline/visualize_data.bin
    frame 2 "$(instruction_trace exact 3)" | put c/instruction_timeline/visualize_data.bin
    frame 2 "$(instruction_trace detail 1)" | put c/timeline_detail/visualize_data.bin
    manifest c
    same "$(ranges c)" "timeline from_json instruction-timeline exact"
    same "$(ranges c -f timeline-detail)" "instruction-timeline detail"
    rm -r c/instruction_timeline c/timeline/trace.json
    manifest c
    same "$(ranges c)" "timeline from_frame instruction-timeline detail"
}

@test "timeline_detail stands in for an instruction timeline without slices" {
    frame 2 "$(trace </dev/null)" | put c/instruction_timeline/visualize_data.bin
    frame 2 "$(instruction_trace detail 1)" | put c/timeline_detail/visualize_data.bin
    manifest c
    same "$(ranges c)" "instruction-timeline detail"
    contains "$(msop-decode c)" "has no slices, so timeline_detail's is used"
}

@test "a folder's one trace goes to the page that fits it, or to the one asked for" {
    frame 2 "$(pipe_trace)" | put pipes/visualize_data.bin
    frame 2 "$(instruction_trace)" | put code/visualize_data.bin
    instruction_trace >code/trace.json
    same "$(ranges pipes)" "timeline pipe"
    same "$(ranges code)" "instruction-timeline MMAD"
    same "$(ranges code -f timeline)" "timeline MMAD"
    same "$(ranges pipes -f instruction-timeline)" "instruction-timeline pipe"
    contains "$(msop-decode code | rows pages reason)" "is on the page instruction-timeline"
}

@test "a file that both blocks name is decoded once" {
    frame 2 "$(instruction_trace)" | put c/timeline/visualize_data.bin
    manifest c
    jq '.blocks.instruction_timeline = .blocks.timeline' c/collection_manifest.json >both
    mv both c/collection_manifest.json
    same "$(ranges c)" "instruction-timeline MMAD"
}

@test "per-core traces: numbers become cores and pipes, lanes overlap, and flow ids restart" {
    core_trace 5 | put simulator/core0.veccore0/trace.json
    core_trace 4 | put simulator/core0.veccore1/trace.json
    msop-decode simulator >out
    same "$(rows timeline_lanes pid tid slices busy_ns wait_ns <out)" "\
core0.veccore0 MTE2 3 3000 1000
core0.veccore0 VECTOR 2 5000 5000
core0.veccore1 MTE2 3 3000 1000
core0.veccore1 VECTOR 2 5000 5000"
    same "$(records flow ts_ns pid tid to_pid to_tid <out)" "\
4000 core0.veccore1 MTE2 core0.veccore1 VECTOR
5000 core0.veccore0 MTE2 core0.veccore0 VECTOR"
}

@test "cores without a trace are counted, and a merged trace replaces those of the cores" {
    slice 40 1 MMAD 0 1 | trace | put simulator/core0.cubecore0/trace.json
    echo instr,addr,pipe,call_count,cycles | put simulator/core1.cubecore0/core1.cubecore0_instr_exe.csv
    msop-decode simulator -f timeline >out
    same "$(records range pid tid <out)" "core0.cubecore0 CUBE"
    contains "$(records note text <out)" "lacks 1 of 2 cores, such as core1.cubecore0"
    frame 2 "$(pipe_trace from_frame)" >simulator/visualize_data.bin
    same "$(ranges simulator)" "timeline from_frame"
    pipe_trace merged >simulator/trace.json
    same "$(ranges simulator)" "timeline merged"
}

@test "a cut trace is an error with its file and offset, or with --partial a warning" {
    printf '[%s,{"ph":' "$(slice c0 CUBE a 0 1)" | put c/timeline/trace.json
    manifest c
    refuses "trace.json: byte $(wc -c <c/timeline/trace.json): the trace is cut short" msop-decode c
    msop-decode c --partial >out
    same "$(records range name <out)" a
    contains "$(pick .incomplete text <out)" "trace.json is cut short"
}

@test "a trace without slices makes no page" {
    lone </dev/null
    same "$(msop-decode a.bin | pick '.table == "pages" and .page == "timeline"' available reason)" \
        "false its trace has no slices"
}

@test "cp-sweep and span-filter work on the events" {
    { slice c0 MTE2 MOV 0 3 && slice c1 MTE2 MOV 1 3 && slice c0 VECTOR WAIT_FLAG 0 3; } | lone
    same "$(msop-decode a.bin | cp-sweep | rows ranges domain name host_ns | sort)" "\
MTE2 MOV 6000
wait WAIT_FLAG 3000"
    same "$(msop-decode a.bin | span-filter --domain wait | records range name)" WAIT_FLAG
    contains "$(msop-decode a.bin | cp-sweep | fmt-table)" "Pipe timeline, by pipe"
}

@test "the output does not depend on --memory" {
    jq -nc '[range(30000) | {ph: "X", pid: "c", tid: (. % 7), name: "a", ts: (. * 7919 % 30000), dur: 2}]' |
        put c/timeline/trace.json
    manifest c
    msop-decode c --memory 1M >small
    msop-decode c | cmp - small
    same "$(grep -c '^{"kind":"range"' small)" 30000
}

@test "corpus: torch_npu's trace keeps every slice and lane" {
    needs_corpus
    gzip -dc "$CORPUS/ascend/torch-npu/trace_view.json.gz" | put c/timeline/trace.json
    manifest c
    msop-decode c >out
    same "$(records range name <out | wc -l)" 4384
    same "$(rows timeline_lanes pid <out | wc -l)" 24
    same "$(jq -rs 'map(select(.table == "timeline_lanes")) | group_by(.core)[]
        | "\(.[0].core) \(map(.slices) | add)"' out | paste -sd,)" \
        "Ascend Hardware 535,CANN 707,HCCL 300,Overlap Analysis 382,Python 2460"
    same "$(pick '.type == "timeline"' start_ns end_ns <out | { read -r first last && echo $((last - first)); })" \
        $((1736408883852217921 - 1736408883674584732))
    same "$(msop-decode c --max-trace-events 100 | records range pid tid | sort -u | wc -l)" 24
}

@test "corpus: the reference collection's timelines match its truth" {
    needs_corpus
    make_reference_collection c 24
    msop-decode c >out
    for track in timeline instruction-timeline; do
        local key=${track/-/_} filter=".track == \"$track\" and .kind"

        same "$(pick "$filter == \"range\"" kind <out | wc -l)" "$(jq ".$key.slices" c/truth.json)"
        same "$(pick "$filter == \"flow\"" kind <out | wc -l)" "$(jq ".$key.flows" c/truth.json)"
        same "$(pick "$filter == \"range\" and .domain == \"wait\"" kind <out | wc -l)" \
            "$(jq ".$key.begin_end_pairs" c/truth.json)"
        same "$(rows "${key}_lanes" pid <out | wc -l)" "$(jq ".$key.lanes" c/truth.json)"
    done
    cp-sweep out >/dev/null
}

@test "waits, regions and the time before an instruction runs are no work" {
    for case in wait_event:wait:9000 set_event:wait:9000 WAIT_FLAG_DEV:wait:9000 cache_time:annotation:0 \
        BAR:wait:9000 ccu_time:annotation:0 Region12:annotation:0; do
        IFS=: read -r name domain wait_ns <<<"$case"
        { slice core0 VECTOR "$name" 0 9 && slice core0 VECTOR SET_CMPMASK 9 1; } | lone
        msop-decode a.bin >out
        same "$(rows timeline_pipes busy_ns wait_ns span_ns <out)" "1000 $wait_ns 10000"
        same "$(records range domain <out | xargs)" "$domain VECTOR"
    done
}
