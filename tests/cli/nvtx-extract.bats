#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154 # Inner shells expand their own words; bats sets $stderr.

load helpers
load nsight

small_export() {
    {
        nsight_range outer 100 900
        nsight_call 150 7
        nsight_kernel 7 40
    } | make_export run.sqlite
}

@test "writes a range and its kernel exactly" {
    small_export
    run -0 nvtx-extract run.sqlite
    same "$output" '{"kind":"begin","format":1,"source":"run.sqlite"}
{"kind":"profile","type":"nsight","lacks":["shapes","memory"]}
{"kind":"range","ts_ns":100,"dur_ns":800,"pid":1,"tid":1,"domain":"default","name":"outer"}
{"kind":"kernel","ts_ns":100007,"dur_ns":40,"launch_ns":150,"call_ns":5,"pid":1,"tid":1,"call":"cudaLaunchKernel","device":0,"stream":7,"name":"void k<int>(T1)"}
{"kind":"end"}'
}

@test "gzip, a pipe and standard input give the same events, and leave nothing in TMPDIR" {
    small_export
    wanted=$(nvtx-extract run.sqlite | tail -n +2)
    gzip -k run.sqlite
    same "$(nvtx-extract run.sqlite.gz | tail -n +2)" "$wanted"
    same "$(nvtx-extract <run.sqlite | tail -n +2)" "$wanted"
    same "$(nvtx-extract <(cat run.sqlite.gz) | tail -n +2)" "$wanted"
    same "$(ls -A "$TMPDIR")" ""
}

@test "any file name works, and the export is not touched" {
    name=$'-a b?mode=rw#%41\n.sqlite'
    small_export
    mv run.sqlite "./$name"
    before=$(md5sum <"./$name")
    same "$(nvtx-extract -- "$name" | records range name)" outer
    same "$(md5sum <"./$name")" "$before"
    same "$(find . -mindepth 1 -printf x)" x
}

@test "each operand is a source, and a missing one breaks the stream" {
    small_export
    same "$(nvtx-extract run.sqlite run.sqlite | cp-sweep | rows ranges count)" $'1\n1'
    run -2 bash -c 'nvtx-extract run.sqlite absent.sqlite | cp-sweep | fmt-table -o report.txt'
    [ ! -e report.txt ]
}

@test "all four kinds of GPU work are joined, named and ordered by launch" {
    {
        nsight_api_call cudaGraphLaunch_v10000 10 4
        nsight_api_call cudaMemsetAsync_v3020 20 3
        nsight_api_call cudaMemcpyAsync_v3020 30 2
        nsight_api_call someFutureLaunch 40 1 tid=9
        nsight_kernel 1 11 graphNodeId=5
        nsight_work MEMCPY 2 22 bytes=4096 copyKind=2 srcKind=2 dstKind=1
        nsight_work MEMSET 3 33
        nsight_work GRAPH_TRACE 4 44 graphId=6
        nsight_kernel 5 55 correlationId=NULL
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | pick .dur_ns kind launch_ns tid dur_ns bytes graph name)" \
        'graph 10 1 44 - true Graph 6
memset 20 1 33 1024 - Memset (Device)
memcpy 30 1 22 4096 - Memcpy DtoH (Device -> Pinned)
kernel 40 9 11 - true void k<int>(T1)
kernel - - 55 - - void k<int>(T1)'
}

@test "--kernel-names and --grid" {
    { nsight_kernel 1 5 gridX=8 gridZ=2; } | make_export run.sqlite
    same "$(nvtx-extract --kernel-names short --grid run.sqlite | records kernel name grid block)" \
        'k [8,1,2] [32,1,1]'
    # This export has no mangled names.
    same "$(nvtx-extract --kernel-names mangled run.sqlite | records kernel name grid)" \
        'void k<int>(T1) -'
}

@test "per-call suffixes leave a name, and nothing else does" {
    {
        nsight_range 'aten::mm, seq = 3, op_id = 7' 1 2
        nsight_range 'aten::mm, op_id = 8, sizes = [[2, 3], [3, 4]], input_op_ids = [(1,0)]' 3 4
        nsight_range '<built-in method of Tensor object at 0x7d67180cc500>' 5 6
        nsight_range 'f(a, b), seq = 1' 7 8
        nsight_range 'batch, seq = 512 tokens' 9 10
        nsight_range 'read at 0x10' 11 12
    } | make_export run.sqlite
    same "$(nvtx-extract --shapes run.sqlite | records range name shape)" 'aten::mm -
aten::mm [[2, 3], [3, 4]]
<built-in method of Tensor object> -
f(a, b) -
batch, seq = 512 tokens -
read at 0x10 -'
    same "$(nvtx-extract --raw-names run.sqlite | records range name | sed -n 1p)" \
        'aten::mm, seq = 3, op_id = 7'
}

@test "payloads keep every digit" {
    {
        nsight_mark a 1 uint64Value=-1
        nsight_mark b 2 uint64Value=9007199254740993
        nsight_mark c 3 uint64Value=0
        nsight_mark d 4 int32Value=-7
        nsight_mark e 5 doubleValue=2.5
        nsight_mark f 6 doubleValue=9e999
        nsight_mark g 7 "jsonText='{\"bytes\":' || char(10) || '12}'"
        nsight_mark h 8 "jsonText='{broken'"
    } | make_export run.sqlite
    same "$(prof-decode --no-payloads run.sqlite | sed -n 's/.*"mark".*"name"://p')" "$(printf '"%s"}\n' {a..h})"
    same "$(nvtx-extract run.sqlite | sed -n 's/.*"mark".*"name"://p')" '"a","payload":"18446744073709551615"}
"b","payload":"9007199254740993"}
"c","payload":0}
"d","payload":-7}
"e","payload":2.5}
"f","payload":"inf"}
"g","data":{"bytes":12}}
"h","data":"{broken"}'
}

@test "names only the GPUs, processes and threads that have events" {
    {
        nsight_range work 1 2 category=7 "endGlobalTid=$((1 << 48 | 1 << 24 | 5))"
        nsight_range seven 0 NULL eventType=33 category=7
        nsight_range second 2 NULL eventType=39 tid=2
        nsight_range first 1 NULL eventType=39 tid=2
        nsight_call 5 1 tid=2
        nsight_kernel 1 5 deviceId=3
        nsight_string main && nsight_row ThreadNames "nameId=$string_id"
        nsight_string secret && nsight_row ThreadNames "nameId=$string_id" pid=8
        nsight_row PROCESSES "name='train'"
        nsight_row PROCESSES "name='secret'" pid=8
        nsight_row TARGET_INFO_GPU id=0 "name='secret'"
        nsight_row TARGET_INFO_GPU id=3 "name='Card'" smCount=132 computeMajor=9 computeMinor=0
    } | make_export run.sqlite
    nvtx-extract run.sqlite >run.ndjson
    same "$(records device id name sms compute_capability <run.ndjson)" '3 Card 132 9.0'
    same "$(records process pid name <run.ndjson)" '1 train'
    same "$(records thread tid name <run.ndjson)" $'2 second\n1 main'
    same "$(records range category end_tid <run.ndjson)" 'seven 5'
    lacks "$(cat run.ndjson)" secret
}

@test "the same pid on another machine is another process" {
    {
        nsight_call 5 1
        nsight_call 6 1 "globalTid=$((2 << 48 | 1 << 24 | 1))"
        nsight_kernel 1 7 "globalPid=$((2 << 48 | 1 << 24))"
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records kernel pid launch_ns)" '2:1 6'
}

@test "Unix timestamps count from the capture's start, with or without metadata" {
    epoch=1798185780661805193
    for metadata in "EXPORT_CONFIG_TIME_SHIFT $epoch" 'EXPORT_PARAM_TIME_NORMALIZE true' 'OTHER x'; do
        {
            nsight_row META_DATA_EXPORT "name='${metadata% *}'" "value='${metadata#* }'"
            nsight_row TARGET_INFO_SESSION_START_TIME utcEpochNs=$epoch
            nsight_range a $((epoch + 101)) $((epoch + 104))
        } | make_export run.sqlite
        same "$(nvtx-extract run.sqlite | pick '.origin_ns or .ts_ns' origin_ns ts_ns dur_ns)" \
            "$epoch - -"$'\n- 101 3'
    done
}

@test "an unclosed range outlasts the ranges inside it" {
    {
        nsight_capture 1000 50000
        nsight_range raw 50100 50300
        nsight_range endless 150 NULL
        nsight_range handle 160 51000 eventType=60
        nsight_range inner 200 400
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records range name ts_ns dur_ns unclosed)" 'raw 100 300 true
endless 150 250 true
handle 160 840 true
inner 200 200 -'
}

@test "a sound range that outlasts the capture is left alone, where the clocks overlap" {
    {
        nsight_capture 1000 600
        nsight_range raw 700 1500
        nsight_range last 800 900
        nsight_range late 950 1010
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records range name ts_ns dur_ns unclosed)" 'raw 100 800 true
last 800 100 -
late 950 60 -'
}

@test "an end before the start, and a missing name, are noted and not dropped" {
    {
        nsight_range backwards 20 10
        nsight_kernel 1 -5 demangledName=99
    } | make_export run.sqlite
    nvtx-extract run.sqlite >run.ndjson
    same "$(pick .dur_ns kind dur_ns name <run.ndjson)" $'range 0 backwards\nkernel 0 -'
    same "$(records note text <run.ndjson | grep -c 'before the start\|StringIds lacks')" 3
}

@test "says what a file is when it is no export" {
    echo hello >text
    : >empty
    sqlite3 other.db 'CREATE TABLE t (x)'
    echo 'version https://git-lfs.github.com/spec/v1' >pointer.nsys-rep
    range a 1 2 | framed >stream
    refuses 'text: is of an unknown format, not an Nsight' nvtx-extract text
    refuses 'empty: is empty' nvtx-extract empty
    refuses 'not an Nsight Systems export (it has no table StringIds)' nvtx-extract other.db
    refuses 'git lfs pull' nvtx-extract pointer.nsys-rep
    refuses 'is a profpipe stream' nvtx-extract stream
    refuses 'absent: cannot open: no such file' nvtx-extract absent
    refuses 'is a folder' nvtx-extract .
}

@test "a cut or damaged database is refused, and -o leaves nothing" {
    small_export
    size=$(wc -c <run.sqlite)
    for kept in 50 4096 $((size - 1)); do
        head -c "$kept" run.sqlite >cut.sqlite
        refuses "cut.sqlite: byte $kept: the database is cut short" nvtx-extract cut.sqlite -o out
    done
    gzip <run.sqlite | head -c 200 >cut.gz || true
    refuses 'the gzip data is cut short' nvtx-extract cut.gz -o out
    { head -c 8192 run.sqlite && head -c $((size - 8192)) /dev/zero; } >zeroed.sqlite
    refuses 'cannot read the database' nvtx-extract zeroed.sqlite -o out
    same "$(find . "$TMPDIR" -name out -o -name '.profpipe*')" ""
}

@test "a value of the wrong type is named with its table and row" {
    { nsight_range a 1 2 && nsight_range b "'soon'" 4; } | make_export run.sqlite
    refuses 'table NVTX_EVENTS, row 2: start is not an integer' nvtx-extract run.sqlite
}

@test "the profile cannot be its own output" {
    small_export
    refuses 'which an output never replaces' nvtx-extract run.sqlite -o run.sqlite
    same "$(nvtx-extract run.sqlite | records range name)" outer
}

@test "a report is exported once, beside it or where --sqlite says" {
    stand_in_nsys
    nsight_range a 1 2 | make_report run.nsys-rep
    same "$(nvtx-extract run.nsys-rep | records profile export)" run.sqlite
    nvtx-extract run.nsys-rep >/dev/null
    same "$(wc -l <nsys.log)" 1
    nvtx-extract --force-export run.nsys-rep >/dev/null
    same "$(nvtx-extract --sqlite other.db run.nsys-rep | records range name)" a
    same "$(wc -l <nsys.log)" 3
    same "$(ls -A)" $'nsys.log\nother.db\nrun.nsys-rep\nrun.sqlite'
}

@test "a missing nsys is explained" {
    nsight_range a 1 2 | make_report run.nsys-rep
    refuses 'nsys is not on PATH' env PATH=/nonexistent "$BUILD/bin/nvtx-extract" run.nsys-rep
}

@test "a failed export quotes nsys and keeps the earlier export" {
    stand_in_nsys
    nsight_range a 1 2 | make_report run.nsys-rep
    nvtx-extract run.nsys-rep >/dev/null
    sed -i '$s/.*/echo half >"$output"; echo "Unsupported version" >\&2; exit 1/' "$(command -v nsys)"
    refuses 'failed (Unsupported version); if a newer Nsight' nvtx-extract --force-export run.nsys-rep
    same "$(ls -A)" $'nsys.log\nrun.nsys-rep\nrun.sqlite'
    same "$(nvtx-extract run.sqlite | records range name)" a
}

@test "an interrupted export stops nsys and leaves no file" {
    stand_in_nsys
    sed -i '$s/.*/echo $$ >nsys.pid; kill -TERM $PPID; exec sleep 60/' "$(command -v nsys)"
    nsight_range a 1 2 | make_report run.nsys-rep
    run -143 nvtx-extract run.nsys-rep
    run ! kill -0 "$(cat nsys.pid)"
    same "$(ls -A)" $'nsys.log\nnsys.pid\nrun.nsys-rep'
}

@test "a report in a read-only folder is exported into TMPDIR" {
    stand_in_nsys
    mkdir locked
    nsight_range a 1 2 | make_report locked/run.nsys-rep
    chmod 555 locked
    unprivileged=()
    if [ "$(id -u)" -eq 0 ]; then
        unprivileged=(setpriv --bounding-set -dac_override)
        "${unprivileged[@]}" true || skip "root cannot give up the right to write anywhere"
    fi
    run -0 "${unprivileged[@]}" nvtx-extract locked/run.nsys-rep
    chmod 755 locked
    same "$(records range name <<<"$output")" a
    contains "$(cat nsys.log)" "--output $TMPDIR/"
    same "$(find locked "$TMPDIR" -type f)" locked/run.nsys-rep
}

@test "progress appears on a terminal for long work, and -q hides it" {
    stand_in_nsys
    sed -i '2i sleep 1.3' "$(command -v nsys)"
    nsight_range a 1 2 | make_report run.nsys-rep
    on_terminal 'nvtx-extract -q --sqlite quiet.db run.nsys-rep -o quiet' >quiet.screen &
    contains "$(on_terminal 'nvtx-extract run.nsys-rep -o out')" 'nvtx-extract: exporting run.nsys-rep'
    wait $!
    same "$(cat quiet.screen)" ""
}
