#!/usr/bin/env bats
# The operation, size, type and group that decoders give to the kernels of collectives.

load helpers
load nsight
load trace

described() {
    records kernel collective bytes dtype group group_size
}

# nccl_kernel TS [ARGUMENTS]: launched at TS, which is also its correlation id.
nccl_kernel() {
    launch "$1" "$1"
    span kernel ncclDevKernel_Generic $((1000 + $1)) 1 "\"stream\": 7, \"correlation\": $1${2:+, $2}" 0 7
}

# arguments OPERATION IN OUT TYPE [GROUP [RANKS [SIZE]]]
arguments() {
    printf '"Collective name": "%s", "In msg nelems": %s, "Out msg nelems": %s, "dtype": "%s", ' "${@:1:4}"
    printf '"Process Group Name": "%s", "Process Group Ranks": "[%s]", "Group size": %s' \
        "${5:-0}" "${6:-0, 1}" "${7:-2}"
}

# nccl_range NAME TS SHAPES [TYPES]: it lasts 8 us.
nccl_range() {
    span user_annotation "nccl:$1" "$2" 8 "\"Input Dims\": [$3], \"Input type\": [${4:-\"float\"}]"
}

@test "a kernel's own arguments give the full size" {
    {
        nccl_kernel 10 "$(arguments allreduce 100 100 Float)"
        nccl_kernel 20 "$(arguments _allgather_base 100 800 BFloat16 3 '0, 8, 16, ..., 56' 8)"
        nccl_kernel 30 "$(arguments _reduce_scatter_base 300 100 Half 3 '1, 2, 3' 3)"
        nccl_kernel 40 "$(arguments all_to_allv 10 70 Long)"
        nccl_kernel 50 "$(arguments allreduce 10 10 Novel)"
        nccl_kernel 60 "$(arguments allreduce 9000000000000000000 1 Long)"
    } | document >t.json
    same "$(trace-decode t.json | described)" "allreduce 400 float32 0[0,1] 2
_allgather_base 1600 bfloat16 3[0,8,..,56] 8
_reduce_scatter_base 600 float16 3[1,2,3] 3
all_to_allv 80 int64 0[0,1] 2
allreduce - - 0[0,1] 2
allreduce - int64 0[0,1] 2"
    same "$(trace-decode t.json | fmt-trace | trace-decode | described)" "$(trace-decode t.json | described)"
}

@test "a group's name that is no number is not repeated, and still tells groups apart" {
    for i in 1 2; do
        nccl_kernel "${i}0" "$(arguments allreduce 1 1 Float "192.0.2.$i")"
    done | document | trace-decode >out
    lacks "$(<out)" 192.0.2
    same "$(records kernel group <out | sort -u | grep -c '\[0,1\]$')" 2
}

@test "the operator comes before the range, and only the library's kernels within it count" {
    {
        span cpu_op record_param_comms 10 10 "$(arguments allreduce 5 5 Double)"
        nccl_range all_reduce 11 '[7]'
        launch 12 1 && kernel 1000 1 1
        nccl_kernel 14
        nccl_kernel 25
    } | document >t.json
    same "$(trace-decode t.json | described)" "- - - - -
allreduce 40 float64 0[0,1] 2
- - - - -"
    same "$(trace-decode --launching t.json | described)" "$(trace-decode t.json | described)"
}

@test "an older trace's ranges give sizes, and the world size only if there is one group" {
    {
        nccl_range all_to_all 10 '[2, 3, 4]' && nccl_kernel 12
        nccl_range _all_gather_base 20 '[5]' '"signed char"' && nccl_kernel 22
        nccl_range all_reduce 30 '[], [2]' '"c10::Half", "c10::Half"' && nccl_kernel 32
        nccl_range 'send 0->1' 40 '[3]' '"long int"' && nccl_kernel 42
        span user_annotation nccl:broadcast 50 8 && nccl_kernel 52
    } >events
    same "$(document '"distributedInfo": {"world_size": 4}' <events | trace-decode | described)" \
        "all_to_all 96 float32 - -
_allgather_base - int8 - -
allreduce 6 float16 - -
send 24 int64 - -
broadcast - - - -"
    same "$(document '' '"distributedInfo": {"world_size": 4, "pg_count": 1}' <events | trace-decode |
        described | sed -n 2p)" "_allgather_base 20 int8 - 4"
}

@test "a coalesced kernel stands for the like calls before it that launched nothing" {
    {
        nccl_range 'send 0->1' 10 '[1000]' && nccl_kernel 12
        nccl_range 'send 0->1' 20 '[3]'
        nccl_range 'recv 0<-1' 30 '[4]'
        nccl_range 'send 0->2' 40 '[2]'
        nccl_range coalesced 50 '' && nccl_kernel 52
        nccl_range coalesced 60 '' && nccl_kernel 62
        nccl_range all_reduce 70 '[1000]'
        nccl_range broadcast 80 '[1]'
        nccl_range broadcast 90 '[2]'
        nccl_range coalesced 100 '' && nccl_kernel 102
    } | document >t.json
    same "$(trace-decode t.json | records kernel collective bytes)" "send 4000
sendrecv 20
sendrecv -
broadcast 12"
}

@test "a collective's size is no copy's" {
    {
        nccl_kernel 10 "$(arguments allreduce 100 100 Float)"
        launch 20 20 cudaMemcpyAsync
        span gpu_memcpy 'Memcpy DtoD' 2000 1 "\"correlation\": 20, \"bytes\": 16, $(arguments allreduce 9 9 Int)" 0 7
    } | document | trace-decode >out
    same "$(records memcpy bytes <out)" 16
    same "$(kern-stats <out | pick '.kind == "row"' bytes | total)" 16
}

@test "Ascend's collectives have a count, a type and the number of their group" {
    hcom() {
        printf '{"ph": "X", "name": "hcom_%s", "pid": 5408, "tid": 0, "ts": "%s", "dur": 1, "args": {%s}}\n' \
            "$1" "$2" "\"alg_type\": \"MESH\", \"count\": 10, \"data_type\": \"$3\"${4:+, \"rank_size\": $4}"
    }
    {
        hcom allReduce__586_0_1 10 FP32
        hcom allGather__017_1_1 20 BFP16
        hcom reduceScatter__017_2_1 30 INT8 4
        hcom alltoallv__017_3_1 40 FP16 4
    } | document >t.json
    same "$(trace-decode t.json | described)" "allReduce 40 float32 586 -
allGather - bfloat16 017 -
reduceScatter 40 int8 017 4
alltoallv - float16 017 4"
}

# nccl FUNCTION START [BYTES [PEER [COMMUNICATOR]]]: it lasts 8 ns.
nccl() {
    nsight_range "nccl$1" "$2" $(($2 + 8)) ${3:+"jsonText='{\"NCCL communicator ID\": ${5:-18446744073709551614},
        \"Message size [bytes]\": $3, \"Peer rank\": ${4:-0}}'"}
}

nccl_init() {
    nsight_range ncclCommInitRankConfig 1 2 \
        "jsonText='{\"NCCL communicator ID\": 18446744073709551614, \"No. of ranks\": $1, \"Rank\": 0}'"
}

# nccl_launch START [COLUMN=SQL...]
nccl_launch() {
    nsight_call "$1" "$1"
    nsight_string ncclDevKernel
    # shellcheck disable=SC2154 # nsight_string sets it.
    nsight_work KERNEL "$1" 1 "demangledName=$string_id" "${@:2}"
}

@test "NCCL's payloads go to the kernel that their range launches" {
    {
        nccl_init 4
        nccl AllReduce 10 100 && nccl_launch 12
        nccl AllGather 20 100 && nccl_launch 22
        nccl ReduceScatter 30 100 0 5 && nccl_launch 32
        nccl Broadcast 40 && nccl_launch 42
        nccl_launch 52
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | described)" "allreduce 100 - fffffffffffffffe 4
allgather 400 - fffffffffffffffe 4
reducescatter - - 0000000000000005 -
broadcast - - - -
- - - - -"
    same "$(prof-decode --no-payloads run.sqlite | described)" "$(nvtx-extract run.sqlite | described)"
}

@test "the kernel of ncclGroupEnd stands for its group, which may be an all-to-all" {
    exchange() {
        nccl GroupStart "${1}00" && nccl GroupStart "${1}10"
        nccl Send "${1}20" 10 0 "$2" && nccl Recv "${1}30" 30 0 "$2"
        nccl Send "${1}40" 10 1 "$2" && nccl Recv "${1}50" 30 1 "$2"
        nccl GroupEnd "${1}60" && nccl GroupEnd "${1}70" && nccl_launch "${1}72"
    }
    for ranks in 2 3; do
        {
            nccl_init $ranks
            nccl AllReduce 10 1000
            exchange 1 && exchange 2 5
        } | make_export $ranks.sqlite
    done
    same "$(nvtx-extract 2.sqlite 3.sqlite | records kernel collective bytes)" "alltoall 20
- 60
sendrecv 60
- 60"
}

@test "a thread that drives two GPUs does not give each the size of both" {
    {
        nccl GroupStart 10 && nccl AllReduce 20 100 && nccl AllReduce 30 100 && nccl GroupEnd 40
        nccl_launch 41 && nccl_launch 47 deviceId=1
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records kernel collective bytes)" $'allreduce 100\nallreduce 100'
}

@test "a payload is read from a blob by its schema, and a short one gives what it holds" {
    header=0100000000000000070000010000000010000000000000002000000000000000
    {
        echo "CREATE TABLE NVTX_PAYLOAD_SCHEMA_ENTRIES (domainId, schemaId, name, offset);
            INSERT INTO NVTX_PAYLOAD_SCHEMA_ENTRIES VALUES (1, 16777223, 'NCCL communicator ID', NULL),
            (1, 16777223, 'Message size [bytes]', 8);"
        nsight_range ncclAllReduce 10 18 domainId=1 "binaryData=x'${header}AB000000000000000001000000000000'"
        nsight_range ncclAllReduce 20 28 domainId=1 "binaryData=x'${header}AB0000000000000000'"
        nccl_launch 12 && nccl_launch 22
    } | make_export run.sqlite
    same "$(nvtx-extract run.sqlite | records kernel bytes group)" "256 00000000000000ab
- 00000000000000ab"
}

@test "a report is exported with its payloads, or without them by an nsys that refuses" {
    stand_in_nsys
    nccl_launch 12 | make_report run.nsys-rep
    nvtx-extract run.nsys-rep >new
    contains "$(<nsys.log)" --include-blobs=true
    sed -i '2a [[ $* != *--include-blobs* ]] || exit 1' "$BATS_TEST_TMPDIR/bin/nsys"
    same "$(nvtx-extract --force-export run.nsys-rep)" "$(<new)"
    same "$(wc -l <nsys.log)" 3
}
