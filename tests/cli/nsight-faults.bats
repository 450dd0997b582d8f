#!/usr/bin/env bats
# The ways in which an Nsight export invites a wrong answer, each on a tiny export.

load helpers
load nsight

READ='std::size_t kvikio::RemoteHandle::read(void*, std::size_t, std::size_t)'

# ranges FIELD...: the rows for run.sqlite, in byte order.
ranges() {
    analyse run.sqlite | rows ranges "$@" | LC_ALL=C sort
}

# read_range START END [COLUMN=SQL...], in domain 1
read_range() {
    nsight_registered_range "$READ" "$1" "$2" domainId=1 "${@:3}"
}

io() {
    nvtx-extract run.sqlite | read_rate | rows io "$@"
}

@test "the default domain can be selected, though no row creates it" {
    {
        nsight_domain 1 named
        nsight_range plain 100 200
        nsight_range other 120 180 domainId=1
        nsight_call 150 1
        nsight_kernel 1 40
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | span-filter --domain default | cp-sweep | kern-attr |
        rows ranges domain name self_ns kernel_ns)" 'default plain 100 40'
}

@test "work is joined to a launch of its own process" {
    for pid in 1 2 3 4; do
        nsight_range "rank$pid" 100 200 pid=$pid
        nsight_call 150 7 pid=$pid
        nsight_kernel 7 $((10 ** pid)) pid=$pid
    done | make_export run.sqlite
    same "$(ranges name kernels kernel_ns)" 'rank1 1 10
rank2 1 100
rank3 1 1000
rank4 1 10000'
}

@test "another process's call with the same correlation id is not a launch" {
    {
        nsight_range mine 100 200
        nsight_call 150 7
        nsight_kernel 7 10
        nsight_kernel 7 300 pid=2
    } | make_export run.sqlite
    same "$(ranges name kernel_ns)" '(no launch) 300
mine 10'
}

@test "several processes with colliding ids and no ranges count each kernel once" {
    for pid in 1 2 3 4; do
        nsight_domain 1 NCCL pid=$pid
        nsight_mark ready 50 pid=$pid
        for id in 1 2; do
            nsight_api_call cuLaunchKernelEx $((100 * id)) $id pid=$pid eventClass=1
            nsight_kernel $id $((10 * pid + id)) pid=$pid deviceId=$((pid - 1))
        done
    done | make_export run.sqlite
    same "$(ranges name kernels kernel_ns)" '(no range) 8 212'
}

@test "a launch counts whatever the call is named" {
    {
        nsight_range step 100 200
        nsight_api_call cudaLaunchKernelExC_v11060 110 1
        nsight_api_call cuLaunchKernel 120 2 eventClass=1
        nsight_api_call cuLaunchKernelEx 130 3 eventClass=1
        nsight_api_call notYetInvented 140 4
        for id in 1 2 3 4; do
            nsight_kernel $id $((10 ** (id - 1)))
        done
    } | make_export run.sqlite
    same "$(ranges name kernels kernel_ns)" 'step 4 1111'
}

@test "a graph's nodes belong to the range that replayed it, not the one that captured it" {
    {
        nsight_range capture 100 200
        nsight_call 110 1
        nsight_call 120 2
        for replay in 3 4; do
            nsight_range replay "${replay}00" "${replay}50"
            nsight_api_call cudaGraphLaunch_v10000 "${replay}10" $replay
            nsight_kernel $replay 5 graphNodeId=$((1 << 32 | 1))
            nsight_kernel $replay 70 graphNodeId=$((1 << 32 | 2))
        done
    } | make_export run.sqlite
    same "$(ranges name kernels kernel_ns)" 'capture 0 0
replay 4 150'
    same "$(nvtx-extract run.sqlite | records kernel launch_ns graph | uniq)" '310 true
410 true'
}

@test "a graph that was recorded whole counts as a kernel" {
    {
        nsight_range replay 100 200
        nsight_api_call cudaGraphLaunch_v10000 110 1
        nsight_work GRAPH_TRACE 1 7000
        nsight_call 120 2
        nsight_kernel 2 8
    } | make_export run.sqlite
    same "$(ranges name kernels kernel_ns)" 'replay 2 7008'
}

@test "a backtrace twin neither doubles a launch nor moves it" {
    {
        nsight_range saxpy 100 200
        nsight_api_call cudaLaunchKernel 98 1 end=110 eventClass=67
        nsight_call 101 1
        nsight_call 150 2
        nsight_api_call cudaLaunchKernel 147 2 end=160 eventClass=67
        nsight_kernel 1 40
        nsight_kernel 2 500
    } | make_export run.sqlite
    same "$(ranges name kernels kernel_ns)" 'saxpy 2 540'
    same "$(nvtx-extract run.sqlite | records kernel launch_ns)" '101
150'
}

@test "a backtrace row stands in for a call that has no other" {
    {
        nsight_range saxpy 100 200
        nsight_api_call cudaLaunchKernel 150 1 eventClass=67
        nsight_kernel 1 40
    } | make_export run.sqlite
    same "$(ranges name kernel_ns)" 'saxpy 40'
}

@test "a domain id means what its own process says, however late or often it says so" {
    {
        nsight_range Scan 0 1 pid=1 domainId=1
        nsight_range Scan 10 30 pid=1 domainId=2
        nsight_range Scan 0 300 pid=2 domainId=1
        nsight_range Scan 1000 5000 pid=2 domainId=2
        nsight_range Scan 0 50000 pid=3 domainId=1
        nsight_domain 1 cudf_polars pid=1
        nsight_domain 1 cudf_polars pid=1 tid=2
        nsight_domain 2 libkvikio pid=1
        nsight_domain 1 libkvikio pid=2
        nsight_domain 2 cudf_polars pid=2
    } | make_export run.sqlite
    same "$(ranges domain count host_ns)" '#1 1 50000
cudf_polars 2 4001
libkvikio 2 320'
}

@test "work with no range or no launch keeps a row, and copies and fills are counted" {
    {
        nsight_range step 100 200
        nsight_call 110 1
        nsight_kernel 1 1
        nsight_api_call cudaMemcpyAsync_v3020 120 2
        nsight_work MEMCPY 2 20
        nsight_api_call cudaMemsetAsync_v3020 130 3
        nsight_work MEMSET 3 300
        nsight_call 200 4
        nsight_kernel 4 4000
        nsight_api_call cudaMemcpy_v3020 150 5 tid=2
        nsight_work MEMCPY 5 5000
        nsight_kernel 6 60000
        nsight_work MEMSET 7 70000
    } | make_export run.sqlite
    same "$(ranges name kernels kernel_ns copy_ns)" '(no launch) 1 60000 70000
(no range) 1 4000 5000
step 1 1 320'
}

# Trying every range for every kernel would take 4e10 steps here.
@test "200,000 kernels among as many ranges on one thread are attributed exactly" {
    {
        nsight_range all 0 9000000
        nsight_range op 10 30
        nsight_call 20 1
        nsight_kernel 1 1
        cat <<'SQL'
CREATE TEMP TABLE copy AS
    WITH RECURSIVE copy(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copy WHERE n < 199999)
    SELECT n FROM copy;
INSERT INTO NVTX_EVENTS (start, end, eventType, text, globalTid)
    SELECT start + 40 * n, end + 40 * n, eventType, text, globalTid
    FROM NVTX_EVENTS, copy WHERE text = 'op';
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME (start, end, globalTid, correlationId, nameId)
    SELECT start + 40 * n + n % 2 * 10, end + 40 * n + 10, globalTid, n + 1, nameId
    FROM CUPTI_ACTIVITY_KIND_RUNTIME, copy;
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL (start, end, correlationId, globalPid, demangledName, shortName)
    SELECT start + 40 * n, end + 40 * n + n % 2, n + 1, globalPid, demangledName, shortName
    FROM CUPTI_ACTIVITY_KIND_KERNEL, copy;
SQL
    } | make_export run.sqlite
    # Every second kernel takes 2 ns, and is launched just as its "op" ends.
    same "$(ranges name count self_ns kernels kernel_ns inclusive_kernel_ns)" \
        'all 1 5000000 100000 200000 300000
op 200000 4000000 100000 100000 100000'
}

@test "self time is shown beside inclusive time, and adds up over threads" {
    {
        nsight_range Sort 0 1000
        nsight_range Scan 10 967
        nsight_range Scan 0 500 tid=2
    } | make_export run.sqlite
    same "$(ranges name host_ns self_ns)" 'Scan 1457 1457
Sort 1000 43'
    contains "$(analyse run.sqlite | fmt-table --exact | grep Sort)" ' 43'
}

@test "a range outlives the end of one that it crosses" {
    {
        nsight_range Join 0 40 eventType=60 rangeId=1
        nsight_range Sort 20 100 eventType=60 rangeId=2
        nsight_call 70 1
        nsight_kernel 1 9
    } | make_export run.sqlite
    same "$(ranges name self_ns kernel_ns)" 'Join 20 0
Sort 80 9'
}

@test "of ranges that start together the shorter is innermost, in either order of rows" {
    {
        nsight_range outer 100 200
        nsight_range inner 100 130
        nsight_range inner 300 330
        nsight_range outer 300 400
        nsight_call 100 1
        nsight_call 310 2
        nsight_kernel 1 5
        nsight_kernel 2 60
    } | make_export run.sqlite
    same "$(ranges name self_ns kernel_ns)" 'inner 60 65
outer 140 0'
}

@test "a payload is read from whichever column holds it" {
    {
        nsight_domain 1 libkvikio
        read_range 0 10 uint64Value=1
        read_range 10 20 int64Value=20
        read_range 20 30 uint32Value=300
        read_range 30 40 int32Value=4000
        read_range 40 50 doubleValue=50000.0
        read_range 50 60 floatValue=600000.0
        read_range 60 70
    } | make_export run.sqlite
    same "$(io reads with_payload without_payload bytes)" '7 6 1 654321'
}

@test "the bytes of a read that took no time still count" {
    {
        nsight_domain 1 libkvikio
        read_range 100 200 uint64Value=1000
        read_range 300 300 uint64Value=24
    } | make_export run.sqlite
    same "$(io reads with_payload bytes sum_ns union_ns)" '2 2 1024 100 100'
}

@test "throughput is given over the time when any read was under way, as well as per thread" {
    {
        nsight_domain 1 libkvikio
        read_range 0 300 uint64Value=1000 tid=2
        read_range 100 400 uint64Value=500 tid=3
        read_range 100 400 uint64Value=250 tid=4
        read_range 900 1000 uint64Value=250 tid=2
    } | make_export run.sqlite
    same "$(io bytes sum_ns sum_gbps union_ns union_gbps)" '2000 1000 2 500 4'
}

@test "an export with no NVTX table gives its GPU time" {
    {
        nsight_call 100 1
        nsight_kernel 1 40
    } | make_export run.sqlite
    same "$(ranges name kernel_ns)" '(no range) 40'
}

@test "an export with launches but no kernel table gives its host time" {
    {
        nsight_range step 100 200
        nsight_call 150 1
    } | make_export run.sqlite
    same "$(ranges name host_ns)" 'step 100'
}

@test "an export whose tables are all absent, or all empty, is an empty profile" {
    make_export absent.sqlite </dev/null
    for table in NVTX_EVENTS CUPTI_ACTIVITY_KIND_{RUNTIME,KERNEL,MEMCPY,MEMSET,GRAPH_TRACE} \
        ThreadNames PROCESSES TARGET_INFO_GPU META_DATA_EXPORT ANALYSIS_DETAILS \
        TARGET_INFO_SESSION_START_TIME; do
        nsight_table "$table"
    done | make_export empty.sqlite
    for file in absent.sqlite empty.sqlite; do
        analyse $file >report
        same "$(rows ranges name <report)" ''
        fmt-table report
    done
}

@test "an export from 2020, with no metadata and fewer columns, is read in full" {
    {
        nsight_domain 1 libcudf
        nsight_registered_range aggregate 100 200 domainId=1
        nsight_call 150 1
        nsight_kernel 1 40
        cat <<'SQL'
ALTER TABLE NVTX_EVENTS DROP COLUMN binaryData;
ALTER TABLE CUPTI_ACTIVITY_KIND_RUNTIME DROP COLUMN callchainId;
ALTER TABLE CUPTI_ACTIVITY_KIND_KERNEL DROP COLUMN mangledName;
CREATE TABLE TARGET_INFO_GPU (vmId, deviceId, name, busLocation, isDiscrete);
INSERT INTO TARGET_INFO_GPU VALUES (0, 0, 'Old GPU', '0000:06:00.0', 1);
CREATE TABLE cudaKernelStats (num, min, max, avg, total, name);
SQL
    } | make_export run.sqlite
    same "$(ranges domain name host_ns kernel_ns)" 'libcudf aggregate 100 40'
    same "$(nvtx-extract run.sqlite | records device id name)" '0 Old GPU'
}

@test "processes that each see their GPU as 0 keep their own GPUs" {
    {
        for id in 0 1 2 3; do
            nsight_row TARGET_INFO_GPU id=$id "name='GPU $id'"
        done
        nsight_row TARGET_INFO_CUDA_DEVICE pid=1 cudaId=0 gpuId=2
        nsight_row TARGET_INFO_CUDA_DEVICE pid=2 cudaId=0 gpuId=1
        nsight_row TARGET_INFO_CUDA_DEVICE pid=2 cudaId=1 gpuId=2
        nsight_row TARGET_INFO_CUDA_DEVICE pid=3 cudaId=3 gpuId=NULL
        nsight_kernel 1 10 pid=1
        nsight_kernel 2 20 pid=2
        nsight_work MEMCPY 3 30 pid=2 deviceId=1
        nsight_work MEMSET 4 40 pid=2
        nsight_work GRAPH_TRACE 5 50 pid=1
        nsight_kernel 6 60 pid=3 deviceId=3
        nsight_kernel 7 70 pid=4 deviceId=1
    } | make_export run.sqlite
    nvtx-extract -o events run.sqlite
    same "$(pick .ts_ns dur_ns device <events | paste -s -d,)" '10 2,20 1,30 2,40 1,50 2,60 3,70 1'
    same "$(records device id name <events)" $'1 GPU 1\n2 GPU 2\n3 GPU 3'
}

@test "a migration of unified memory is marked, and is not missing a launch" {
    for kind in 10 11 12 13; do
        nsight_work MEMCPY $kind 1 copyKind=$kind correlationId=$((kind % 2 ? 0 : kind))
    done | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records memcpy migration | paste -s)" $'-\ttrue\ttrue\ttrue'
    contains "$(nvtx-extract run.sqlite | records note text)" 'no launch record for 1 cop'
    sqlite3 run.sqlite 'UPDATE CUPTI_ACTIVITY_KIND_MEMCPY SET copyKind = 11, correlationId = NULL'
    lacks "$(nvtx-extract run.sqlite | records note level)" warning
}

# notes_for TEXT [COLUMN=SQL...]...: process 1 has a range, process 2 a kernel and 3 nothing.
notes_for() {
    {
        nsight_range a 1 2
        nsight_call 1 1 pid=2
        nsight_kernel 1 1 pid=2
        for where in "${@:2}"; do
            nsight_row DIAGNOSTIC_EVENT "text='$1'" "$where"
        done
    } | make_export run.sqlite
    nvtx-extract run.sqlite | records note level text
}

@test "a loss that the recorder admits is one warning, which names the processes with events" {
    local nvtx='Not all NVTX events might have been collected.'
    local cuda='Not all CUDA events might have been collected.'

    run -0 notes_for "$nvtx" pid=3 pid=1 pid=1
    same "${#lines[@]}" 1
    contains "$output" 'warning nsys says of process 1 that not all NVTX events might have been'
    contains "$(notes_for "$cuda" pid=1 pid=2 pid=3)" 'warning nsys says of 2 processes that not all CUDA'
    contains "$(notes_for "$cuda" globalPid=NULL)" 'warning nsys says of this run'
    contains "$(notes_for 'CUPTI dropped 9 records. Some CUPTI events might be missing.' pid=2)" warning
    contains "$(notes_for 'Number of incomplete CUPTI events dropped: 9.' pid=2)" warning

    nsight_row DIAGNOSTIC_EVENT "text='$nvtx'" | make_export run.sqlite
    contains "$(nvtx-extract run.sqlite | records note level text)" 'warning nsys says'
}

@test "the recorder's other messages are no warning" {
    same "$(notes_for 'No NVTX events collected. Does the process use NVTX?' pid=2)" ''
    same "$(notes_for 'Not all OS runtime libraries events might have been collected.' pid=1)" ''
    same "$(notes_for 'Not all NVTX events might have been collected.' pid=3 | cut -d' ' -f1)" info
}

@test "changes that wait in a log are read, also through a symbolic link" {
    mkdir data
    nsight_range old 0 10 | make_export data/run.sqlite
    sqlite3 data/run.sqlite '.dbconfig no_ckpt_on_close on' 'PRAGMA journal_mode = WAL' \
        "UPDATE NVTX_EVENTS SET text = 'new'"
    [ -s data/run.sqlite-wal ]
    ln -s data/run.sqlite link.sqlite
    same "$(nvtx-extract link.sqlite | records range name)" new
    same "$(nvtx-extract data/run.sqlite | records range name)" new
}

@test "labels stay as they are, and one in both of its forms is one row" {
    {
        nsight_range Scan 0 1
        nsight_registered_range Scan 10 12
        nsight_range '  Scan  ' 20 24
        nsight_range '[bold]x[/bold]' 30 35
        nsight_range $'quote" back\\slash\ttab\nnewline\x01' 40 46
    } | make_export run.sqlite
    same "$(analyse run.sqlite | jq -c 'select(.kind == "row") | [.host_ns, .name]' | sort)" \
        '[3,"Scan"]
[4,"  Scan  "]
[5,"[bold]x[/bold]"]
[6,"quote\" back\\slash\ttab\nnewline\u0001"]'
    contains "$(analyse run.sqlite | fmt-table)" '[bold]x[/bold]'
}

@test "invalid UTF-8 in a label is repaired" {
    nsight_range '' 0 10 "text=CAST(x'626164FFFE21' AS TEXT)" | make_export run.sqlite
    # Not through jq, which would repair it too.
    contains "$(analyse run.sqlite)" $'"name":"bad\xef\xbf\xbd\xef\xbf\xbd!"'
}

@test "a range with no label keeps its time and its kernels" {
    {
        nsight_range outer 0 100
        nsight_range '' 10 40 text=NULL
        nsight_call 20 1
        nsight_kernel 1 7
    } | make_export run.sqlite
    same "$(ranges self_ns kernel_ns name)" $'30 7 \n70 0 outer'
}

@test "an unclosed range on the recorder's clock is brought back, and flagged" {
    {
        nsight_capture 1000 900000
        nsight_range closed 100 200
        nsight_range pushed 900300 900800
        nsight_range started 400 901000 eventType=60 rangeId=1 tid=2
    } | make_export run.sqlite
    nvtx-extract -o events run.sqlite
    same "$(records range name ts_ns dur_ns unclosed <events)" 'closed 100 100 -
pushed 300 500 true
started 400 600 true'
    contains "$(records note level <events)" warning
}

@test "times inside the capture are left alone, even where the recorder's clock has them too" {
    {
        nsight_capture 1000 200
        nsight_range sound 300 900
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records range ts_ns dur_ns unclosed)" '300 600 -'
}

@test "a range that the end of the capture closed is flagged" {
    {
        nsight_capture 1000 900000
        nsight_range stopped 100 1000
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records range name dur_ns unclosed)" 'stopped 900 true'
}

@test "a range with no end lasts until the latest NVTX event, and is flagged" {
    {
        nsight_capture 1000 900000
        nsight_range endless 400 NULL
        nsight_range closed 500 700 tid=2
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records range name dur_ns unclosed)" 'endless 300 true
closed 200 -'
}
