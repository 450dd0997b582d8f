#!/usr/bin/env bats

load helpers
load path

on_path() {
    pick '.critical == true and .kind != "row"' name <out | xargs
}

@test "the path runs from the host through the GPU and back" {
    loop 1 2000 500 | walk
    same "$(causes)" 'host=2010 launch=7 kernel=500 wake=3'
    same "$(rows critical_ranges name ns <out)" $'load 2000000\n(no range) 10000'
    same "$(rows critical_basis steps step_stall_ns step_launches inferred_ns <out)" '1 2000000 1 0'
}

@test "host work that the GPU hides is not on the path, nor is work on a stream that ends early" {
    {
        launched long 0 7 1000 && launched short 10 17 100 8
        span range hidden 20 900 && runtime sync_device 900 1003
    } | walk
    same "$(causes)" 'launch=7 kernel=993 wake=3'
    same "$(on_path)" long
}

@test "a step that the path passes by counts towards the typical step" {
    {
        span range 'ProfilerStep#1' 0 20 && launched first 0 7 500
        span range 'ProfilerStep#2' 20 40 && launched beside 20 27 100 8
        span range 'ProfilerStep#3' 40 1503 && launched second 40 500 1500
        runtime sync_device 50 1503
    } | walk
    same "$(rows critical_basis steps step_ns <out)" '3 501000'
}

@test "the causes add up to the recording, and what lies outside the events is unrecorded" {
    { echo '{"kind":"profile","dur_ns":900000}' && launched k 100 107 200; } | walk
    same "$(causes)" 'launch=7 kernel=93 unrecorded=800'
    same "$(causes step_ns)" 'launch=7 kernel=93'
}

# waiting MEMBERS: stream 8 waits for `first`, which is on stream 7.
waiting() {
    launched first 0 7 500 && runtime stream_wait 10 14 1 "$1" && launched second 20 502 600 8
}

@test "a stream wait is followed, and counts as inferred unless it names its event" {
    waiting '"stream":8,"event_stream":7,"event_ns":5000' | walk
    same "$(causes) $(rows critical_basis inferred_ns <out)" 'launch=7 queue=2 kernel=591 0'
    waiting '' | walk
    same "$(causes) $(rows critical_basis inferred_ns <out)" 'launch=7 queue=2 kernel=591 482000'
}

@test "a call waits for the event that it names, and not for later work" {
    {
        launched early 0 7 300 && launched late 10 301 302
        runtime sync_event 20 303 1 '"event_stream":7,"event_ns":5000' && span range after 303 400
    } | walk
    same "$(on_path)" 'early after'
}

@test "time in a slow launch call is the host's, and is named" {
    { launched a 0 7 100 && launched b 10 50020 50100 7 1 50000; } | walk
    same "$(causes)" 'host=50000 launch=20 kernel=80'
    same "$(rows critical_ranges name ns <out | first)" 'Launch 49994000'
}

@test "a copy call that outlasts its copy has waited, and is listed with its operator and line" {
    {
        span frame 'train.py(7): main' 0 9000 && span frame 'torch/x.py(1): f' 0 9000
        launched big 0 7 8000 && span range aten::item 10 8020 && span range aten::copy_ 11 8019
        launched copy 12 8001 8010 7 1 8001 memcpy
    } | walk
    same "$(causes)" 'host=7 launch=7 queue=1 kernel=7993 copy=9 wake=3'
    same "$(rows blocking_calls call op line count critical ns <out)" \
        'Launch aten::item train.py(7): main 1 1 8001000'
}

@test "a launch that blocks behind a full queue waits for the GPU" {
    {
        for i in $(seq 0 299); do launched k $((i * 5)) $((7 + i * 3000)) $((3007 + i * 3000)); done
        launched k 1500 900007 900010 7 1 1510
    } | walk
    same "$(rows blocking_calls call ns <out)" 'Launch 1510000'
}

@test "without any blocking call, a silence in which the GPU works is a wait" {
    { launched a 0 7 5000 && launched b 5008 5015 6000; } | walk
    same "$(causes)" 'launch=14 kernel=5978 wake=8'
    same "$(rows critical_basis has_waits <out)" false
}

@test "a thread that polls and sleeps waits for the GPU" {
    {
        launched a 0 7 5000 && launched b 5400 5407 6000 && runtime sync_device 5404 6003
        for start in 10 2700 5390; do runtime poll $start $((start + 2)); done
    } | walk
    same "$(causes)" 'host=390 launch=14 kernel=5586 wake=13'
}

@test "a GPU clock that runs late is set right" {
    {
        for start in 0 25 50 75; do launched k $start $((start + 47)) $((start + 52)); done
        runtime sync_device 79 89
    } | walk
    same "$(causes)" 'host=75 launch=7 kernel=5 wake=2'
}

@test "a duration that outlasts the wait for it is corrupt" {
    { launched last 0 7 900000 && runtime sync_device 4 500; } | walk
    same "$(rows critical_basis corrupt step_ns <out)" '1 500000'
}

@test "work without a launch in the middle of a run leaves the host's time on the path" {
    {
        launched a 0 7 100 && span range busy 4 9000 && runtime sync_device 9000 9503
        echo '{"kind":"memcpy","ts_ns":9100000,"dur_ns":400000,"device":0,"stream":7,"name":"copy"}'
        launched b 9510 9517 9600
    } | walk
    contains "$(on_path)" copy
}

@test "a server's idle time is set aside however often it is idle" {
    for start in 0 1000 2000 50000 51000 52000 100000 101000; do
        span range 'step[DECODE bs=1]' $start $((start + 1000))
        launched k $start $((start + 7)) $((start + 997)) && runtime sync_device $((start + 4)) $((start + 1000))
    done | walk
    same "$(rows critical_basis steps step_ns <out)" '6 1000000'
}

@test "kernels that overlap on one stream count once, for the earlier" {
    { launched a 0 7 100 && launched b 10 60 130; } | walk
    same "$(rows critical_kernels name ns <out | xargs)" 'a 93000 b 30000'
    same "$(records note code <out)" no_steps
}

@test "work that starts before its launch still leaves the sum exact" {
    { launched a 0 7 10 && launched b 50 45 90 && runtime sync_device 54 93; } | walk
    same "$(rows critical ns <out | total)" 93000
}

@test "the main thread sleeps while the autograd thread launches" {
    {
        span range backward 0 2000 && launched forward 0 7 10
        span range 'autograd::engine::evaluate_function: MmBackward0' 500 1500 2
        launched gradient 1400 1407 1410 7 2 && runtime sync_device 2000 2004
    } | walk
    same "$(rows critical_ranges name ns <out | sed -n '/autograd/s/.* //p')" 996000
    same "$(rows critical_ranges name under_ns <out | first)" 'backward 2000000'
}

@test "threads that run side by side do not wait for each other" {
    for i in 0 1 2 3; do
        span range fast $((i * 700)) $((i * 700 + 600)) 1 && launched a $((i * 700 + 600)) $((i * 700 + 607)) $((i * 700 + 650))
        span range slow $((i * 1000)) $((i * 1000 + 900)) 2 && launched b $((i * 1000 + 900)) $((i * 1000 + 907)) $((i * 1000 + 950)) 8 2
    done | cat - <(runtime sync_stream 3904 3953 2) | walk
    lacks "$(on_path)" fast
    same "$(rows critical_ranges name ns <out | sed -n 's/^slow //p')" 3600000
}

@test "a wait for work from before the recording is not judged" {
    {
        span range ProfilerStep#1 0 60000 && launched a 100 50000 59000 && runtime sync_device 110 59003
    } | walk
    same "$(causes step_ns)" 'host=997 kernel=9000 wake=3'
    same "$(rows critical_basis backlog_ns <out)" 50000000
    same "$(pick '.level == "warning"' code <out)" ''
}

@test "lost work is unrecorded time with a warning, and its step is set aside" {
    loop 4 100 5000 | jq -c 'if .kind == "kernel" and .ts_ns == 5227000
        then {kind: "call", ts_ns: .launch_ns, dur_ns: 4000, pid, tid, name: "Launch", role: "launch"}
        else . end' | walk
    same "$(pick '.level == "warning"' code <out)" lost_work
    same "$(rows critical_steps name set_aside <out | grep -v -- ' -$')" 'ProfilerStep#1011 lost work'
    same "$(causes step_ns)" 'host=110 launch=7 kernel=5000 wake=3'
}

@test "launches in a capture, or still queued at the end, are not lost" {
    {
        runtime capture_begin 0 4 && runtime launch 10 14 && runtime capture_end 20 24
        launched a 30 37 900 && runtime launch 40 44 && span range more 50 950
    } | walk
    same "$(rows critical_basis lost captured <out) $(pick '.level == "warning"' code <out)" '0 1 '
    same "$(on_path)" 'capture_begin launch capture_end a'
}

@test "a duration that spans later work of its stream is cut where that begins" {
    {
        launched corrupt 0 7 900000 && launched a 10 20 100 && launched b 20 100 200
        launched c 30 200 300
    } | walk
    same "$(rows critical_basis corrupt step_ns <out)" '1 300000'
    contains "$(pick '.level == "warning"' text <out)" '900.0 ms for corrupt'
}

@test "a warm-up is set aside, and a stall that recurs is not" {
    stretched() {
        loop 8 100 900 | jq -c --argjson at "$1" '(.launch_ns // .ts_ns) as $t
            | ([$at[] | select(. * 1020000 < $t)] | length * 9000000) as $shift
            | if .kind == "range" and any($at[]; . * 1020000 == $t) then .dur_ns += 9000000 else . end
            | .ts_ns += $shift | if .launch_ns then .launch_ns += $shift else . end' | walk
    }
    stretched '[0]'
    same "$(rows critical_basis steps step_ns <out)" '7 1020000'
    same "$(rows critical_steps name ns set_aside <out | first)" 'ProfilerStep#1010 10020000 odd'
    stretched '[2, 6]'
    same "$(rows critical_basis steps step_ns <out)" '8 3270000'
    stretched '[0, 4]'
    same "$(rows critical_basis steps step_ns <out)" '8 3270000'
}

@test "a selection narrows what is judged, and leaves the path whole" {
    loop 3 2000 500 | walk --window '^load'
    same "$(causes step_ns) $(rows critical ns <out | total)" 'host=2000 7560000'
    loop 3 2000 500 | walk --from 1ms --to 1500us
    same "$(causes step_ns)" 'host=500'
    loop 3 2000 500 | walk --from 2ms --to 6ms
    same "$(rows critical_basis steps step_ns <out)" '1 2520000'
    loop 3 2000 500 | walk --phase decode
    same "$(records note code <out) $(causes)" 'no_path '
    refuses 'earlier than --to' cp-walk --from 2s --to 1s
}

@test "after a selection with holes there is no path" {
    loop 3 2000 500 | tagged | span-filter --window 'Step#101[02]' | cp-walk >out
    contains "$(pick '.code == "no_path"' text <out)" 'select afterwards'
    same "$(causes)" ''
}

@test "a second run replaces the tables and the tags, and --no-tags passes events as they are" {
    loop 2 2000 500 | walk
    same "$(cp-walk out)" "$(<out)"
    loop 2 2000 500 | tagged >in
    same "$(cp-walk --no-tags in | grep -v '"critical\|"blocking_calls')" "$(<in)"
}

@test "property: the causes of simulated programs add up to the wall time, and are the true ones" {
    for shape in single devices autograd workers side-by-side; do
        for seed in 1 2 3 4 5 6; do
            prof-simulate --seed $seed --shape $shape --sync-records -o trace.json >truth
            trace-decode trace.json | kern-steps | kern-class | cp-walk --no-events --memory 64K >out
            same "$shape $seed $(rows critical ns <out | total)" "$shape $seed $(jq .wall_ns truth)"
            same "$shape $seed $(jq -sc --slurpfile t truth '
                (map(select(.table == "critical") | {(.cause): .ns}) | add) as $got
                | $t[0].path | with_entries(select((.value - ($got[.key] // 0) | fabs) > $t[0].wall_ns / 100))
                ' out)" "$shape $seed {}"
        done
    done
}

@test "corpus: every path is as long as its recording, and no healthy profile gets a warning" {
    needs_corpus
    for file in "$CORPUS"/kineto/{bert_h100,qwen_mi300,resnet_ddp_mi300,sglang_capture_mi300}.json.gz \
        "$CORPUS"/nsight/{h100,triton}_2gpu_window.sqlite.gz "$CORPUS"/ascend/torch-npu/trace_view.json.gz; do
        prof-decode "$file" | kern-steps | kern-class | cp-walk --no-events >out
        same "$(rows critical ns <out | total)" "$(records profile dur_ns <out)"
        same "$(rows critical_basis lost corrupt <out)" '0 0'
    done
}

@test "on request the path is listed in pieces, and a thread's time is one piece" {
    {
        span range load 0 60 && span range parse 60 100
        launched k 100 107 200 && runtime sync_device 110 203
    } | walk --pieces 5
    same "$(rows critical_pieces cause ts_ns dur_ns <out)" \
        $'host 0 100000\nlaunch 100000 7000\nkernel 107000 93000\nwake 200000 3000'
    same "$(pick '.cause == "host" and .table == "critical_pieces"' tid <out)" 1
}

@test "only the longest pieces of each cause are listed, and none unless asked for" {
    { launched a 0 7 100 && launched b 10 101 400 && launched c 20 401 600; } >work
    walk --pieces 2 <work
    same "$(pick '.cause == "kernel" and .table == "critical_pieces"' name <out | sort | xargs)" 'b c'
    walk <work
    same "$(rows critical_pieces cause <out)" ''
}
