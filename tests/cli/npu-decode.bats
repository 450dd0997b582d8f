#!/usr/bin/env bats
# npu-decode: constructed databases, prof-synth's answers, and real profiles.

load helpers

T=1736410576000000000
MAIN=$((7 << 32 | 7))
QUEUE=$((7 << 32 | 9))

# make_db FILE: the SQL on standard input fills the tables. {text} stands for the id of that string,
# and @N for the time N ns after the session began.
make_db() {
    local sql
    sql=$(cat)
    {
        echo "CREATE TABLE STRING_IDS (id INTEGER PRIMARY KEY, value TEXT);
            CREATE TABLE SESSION_TIME_INFO AS SELECT $T startTimeNs, $T + 9000 endTimeNs;
            CREATE TABLE TASK (startNs, endNs, connectionId, globalTaskId, taskType, deviceId DEFAULT 3,
                streamId DEFAULT 2);
            CREATE TABLE COMPUTE_TASK_INFO (globalTaskId, name);
            CREATE TABLE PYTORCH_API (depth, startNs TEXT, endNs TEXT, globalTid, connectionId, name, type,
                inputShapes, inputDtypes);
            CREATE TABLE CONNECTION_IDS (id, connectionId);
            CREATE TABLE CANN_API (startNs, endNs, globalTid, connectionId, name);"
        { grep -o '{[^}]*}' <<<"$sql" || true; } | sort -u |
            sed "s/{\(.*\)}/INSERT INTO STRING_IDS (value) VALUES ('\1');/"
        sed "s/{\([^}]*\)}/(SELECT id FROM STRING_IDS WHERE value = '\1')/g; s/@\([0-9]*\)/$T + \1/g" <<<"$sql"
    } | sqlite3 -bail "$1"
}

# task START END CONNECTION ID TYPE [KERNEL]
task() {
    echo "INSERT INTO TASK (startNs, endNs, connectionId, globalTaskId, taskType) VALUES (@$1, @$2, $3, $4, {$5});"
    [ -z "${6-}" ] || echo "INSERT INTO COMPUTE_TASK_INFO VALUES ($4, {$6});"
}

# pytorch NAME START END [LINK [TYPE [THREAD]]]
pytorch() {
    echo "INSERT INTO PYTORCH_API VALUES (0, @$2, @$3, ${6:-$MAIN}, ${4:-NULL}, {$1}, ${5:-50001}, NULL, NULL);"
}

# cann NAME START END CONNECTION [THREAD]
cann() {
    echo "INSERT INTO CANN_API VALUES (@$2, @$3, ${5:-$QUEUE}, $4, {$1});"
}

answers() {
    jq -c -f "$ROOT/tests/gen/answers.jq" "$@" | sort
}

@test "synthetic runs give their known times per range, within any memory" {
    for scenario in training transformer polars chaos; do
        prof-synth --format npu --scenario $scenario --steps 6 --truth truth -o run.db
        npu-decode --python run.db >events
        cp-sweep events | kern-attr --no-events | answers >got
        [ -s got ]
        same "$(cat got)" "$(answers truth)"
        prof-decode --python --memory 64K run.db | cmp - events
    done
}

@test "a kernel is a task with a name, whatever its type, and its twin is not work" {
    {
        task 1000 1103 5 1 AI_CORE
        task 1001 1101 5 2 MIX_AIV Sum
        task 1200 1207 6 3 STARS_COMMON GenMask
        task 1300 1400 7 4 EVENT_WAIT
        task 1500 1600 8 5 SDMA
        task 1700 1711 9 6 MEMCPY_ASYNC
        echo 'CREATE TABLE MEMCPY_INFO AS SELECT 6 globalTaskId, 4096 size;'
    } | make_db run.db
    npu-decode run.db >out
    same "$(records kernel name ts_ns dur_ns device stream <out)" $'Sum 1001 100 3 2\nGenMask 1200 7 3 2'
    same "$(records memcpy dur_ns bytes <out)" '11 4096'
    contains "$(records note text <out)" 'not counted as work: 3 device tasks'
    sqlite3 run.db 'DROP TABLE COMPUTE_TASK_INFO'
    contains "$(npu-decode run.db | records note code)" unnamed_kernels
}

@test "the launch is the operator, by its link or through the queue, and else the call" {
    {
        pytorch decoy 1 3 20 # Its link equals the kernels' connection, and leads elsewhere.
        pytorch aclnnAdd 101 110 1
        pytorch acl_memcpy 201 210
        pytorch Enqueue 203 205 2 50002
        pytorch Dequeue@acl_memcpy 300 350 3 50002 $QUEUE
        echo 'INSERT INTO CONNECTION_IDS VALUES (20, 99), (1, 19), (1, 20), (2, 77), (3, 77);'
        cann launch 150 160 20
        cann aclrtMemcpyAsync 310 320 21
        cann launch 400 405 22
        task 1000 1010 20 1 AI_CORE a
        task 1010 1020 20 2 AI_CORE b
        task 1020 1030 21 3 MEMCPY_ASYNC
        task 1030 1040 22 4 AI_CORE c
        task 1040 1050 23 5 AI_CORE d
    } | make_db run.db
    same "$(npu-decode run.db | pick .stream name launch_ns call_ns tid call)" 'a 101 9 7 aclnnAdd
b 101 9 7 aclnnAdd
MEMCPY_ASYNC 201 9 7 acl_memcpy
c 400 5 9 launch
d - - - -'
}

@test "only calls that wait are calls, each once" {
    {
        cann aclrtSynchronizeStreamWithTimeout 100 200 1 $MAIN
        cann aclrtSynchronizeStream 110 190 2 $MAIN
        pytorch wait_event 300 310
        cann aclrtStreamWaitEvent 320 330 3
        cann opCompile 400 900000 4
    } | make_db run.db
    same "$(npu-decode run.db | records call ts_ns tid role)" $'100 7 sync_stream\n300 7 stream_wait'
}

@test "a collective counts once, with its size, and no address or environment is written" {
    {
        task 999 2001 5 1 AI_CORE
        task 1100 1200 5 2 Memcpy
        task 1000 2000 6 3 AI_CPU allreduceAicpuKernel
        echo "CREATE TABLE ENUM_HCCL_DATA_TYPE AS SELECT 11 id, 'BFP16' name;
            CREATE TABLE COMMUNICATION_OP (opName, startNs, endNs, connectionId, groupName, dataType, count, rankSize);
            INSERT INTO COMMUNICATION_OP VALUES
                ({hcom_allReduce__210_0_1}, @1000, @2000, 5, {192.0.2.7%eth0_60000_0}, 11, 100, NULL),
                ({hcom_allGather__33_1_1}, @3000, @3500, 7, {192.0.2.7%eth0_60000_1}, 11, 100, 8);
            CREATE TABLE MSTX_EVENTS (startNs, endNs, eventType, message, globalTid);
            INSERT INTO MSTX_EVENTS VALUES (@1, @2, 2, {comm:HcclAllreduce,192.0.2.7%eth0,fp32}, $MAIN),
                (@3, @4, 2, {\"groupName\": \"192.0.2.7%eth0\"}, $MAIN);
            CREATE TABLE HOST_INFO AS SELECT 'secret' hostName;
            CREATE TABLE META_DATA AS SELECT 'ENV_VARIABLES' name, 'secret' value;"
    } | make_db run.db
    same "$(npu-decode run.db | pick .stream name dur_ns device collective bytes dtype group group_size)" \
        $'hcom_allReduce 1000 3 allReduce 200 bfloat16 210 -\nhcom_allGather 500 3 allGather 1600 bfloat16 33 8'
    npu-decode --raw-names --api --python --shapes run.db >out
    lacks "$(cat out)" 192.0.2
    lacks "$(cat out)" secret
}

@test "the steps of a collective give its group's size only on a whole mesh" {
    make_db run.db <<<"CREATE TABLE COMMUNICATION_OP (opId, opName, startNs, endNs);
        INSERT INTO COMMUNICATION_OP VALUES (1, {hcom_allReduce__1_0_1}, @1, @2), (2, {hcom_allReduce__2_0_1}, @3, @4),
            (3, {hcom_allReduce__3_0_1}, @5, @6), (4, {hcom_broadcast__3_1_1}, @7, @8);
        CREATE TABLE COMMUNICATION_TASK_INFO (opId, dstRank, srcRank DEFAULT 1);
        INSERT INTO COMMUNICATION_TASK_INFO (opId, dstRank) VALUES (1, 0), (1, 2), (1, 3), (1, 4294967295),
            (2, 0), (2, 2), (3, 0), (3, 2), (3, 3), (3, 5), (4, 0), (4, 2), (4, 3);"
    same "$(npu-decode run.db | records kernel group_size | xargs)" '4 - - -'
}

@test "steps, MSTX events, shapes, the rank and the chip" {
    {
        pytorch aten::add 20 30
        echo "UPDATE PYTORCH_API SET inputShapes = {2,3; ;4}, inputDtypes = {float; Scalar;long int};
            CREATE TABLE STEP_TIME AS SELECT 4 id, @10 startNs, @500 endNs;
            CREATE TABLE MSTX_EVENTS (startNs, endNs, eventType, message, globalTid, endGlobalTid, domainId);
            INSERT INTO MSTX_EVENTS VALUES (@40, @50, 2, {load}, $MAIN, $QUEUE, {io}),
                (@60, NULL, 0, {tick}, $MAIN, NULL, NULL), (@70, NULL, 1, {open}, $MAIN, NULL, NULL);
            CREATE TABLE RANK_DEVICE_MAP AS SELECT 11 rankId, 3 deviceId;
            CREATE TABLE NPU_INFO AS SELECT 2 id, 'other' name UNION SELECT 3, 'Ascend910B3';"
        task 1000 1010 20 1 AI_CORE a
    } | make_db run.db
    npu-decode --shapes run.db >out
    same "$(records range domain name ts_ns dur_ns tid end_tid shape types <out)" 'annotation ProfilerStep#4 10 490 7 - - -
op aten::add 20 10 7 - [[2,3],[],[4]] float,Scalar,long int
io load 40 10 7 9 - -
default open 70 8930 7 - - -'
    sqlite3 run.db 'UPDATE PYTORCH_API SET inputShapes = inputDtypes, inputDtypes = inputShapes'
    npu-decode --shapes run.db | cmp - out
    same "$(records mark name ts_ns <out)" 'tick 60'
    same "$(records profile origin_ns dur_ns rank unit <out)" "$T 9000 11 NPU"
    same "$(records device id name <out)" '3 Ascend910B3'
}

@test "damage and SQL in a database are refused" {
    task 1000 1010 20 1 AI_CORE a | make_db run.db
    refuses 'decode it with npu-decode' nvtx-extract run.db
    head -c 9000 run.db >cut.db
    refuses 'cut short' npu-decode cut.db
    sqlite3 run.db 'UPDATE TASK SET endNs = 5'
    refuses 'table TASK, row 1: endNs lies before the start' npu-decode run.db
    sqlite3 run.db "UPDATE TASK SET endNs = 'soon'"
    refuses 'endNs is not an integer' npu-decode run.db
    sqlite3 run.db 'DROP TABLE TASK'
    refuses 'lacks the table TASK' npu-decode run.db
    sqlite3 run.db 'CREATE VIEW TASK AS SELECT 1 startNs'
    refuses 'TASK is a view' npu-decode run.db
    sqlite3 run.db 'DROP TABLE STRING_IDS'
    refuses 'lacks the table STRING_IDS' prof-decode run.db
}

@test "a profile with none of PyTorch's records is msprof's" {
    { task 1000 1010 20 1 AI_CORE a && pytorch aten::mm 0 10; } | make_db run.db
    same "$(npu-decode run.db | records profile type)" torch_npu
    sqlite3 run.db 'DROP TABLE PYTORCH_API'
    contains "$(profpipe summary run.db)" 'Profile: msprof,'
    local kernel='{"ph":"X","name":"b","pid":5408,"tid":2,"ts":"1","dur":3,"args":{"Task Type":"AI_CORE"}}'
    local operator='{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":"0","dur":1}'
    same "$(trace-decode <<<"[$kernel]" | records profile type)" msprof
    same "$(trace-decode <<<"[$kernel,$operator]" | records profile type)" torch_npu
}

@test "a database is known by its content, and a folder stands for it" {
    mkdir -p job/a_ascend_pt/ASCEND_PROFILER_OUTPUT out/PROF_1
    cd job/a_ascend_pt/ASCEND_PROFILER_OUTPUT
    task 1000 1010 20 1 AI_CORE a | make_db ascend_pytorch_profiler_0.db
    sqlite3 analysis.db 'CREATE TABLE StepTraceTime (step)'
    refuses 'name the ascend_pytorch_profiler*.db beside it' prof-decode analysis.db
    cd ../../..
    cp job/*/*/ascend*.db out/PROF_1/msprof_2026.db
    gzip <out/PROF_1/msprof_2026.db >renamed
    for operand in job job/* job/*/* out out/PROF_1 renamed; do
        same "$(prof-decode "$operand" | records kernel name)" a
        same "$(profpipe summary --format ndjson "$operand" | rows ranges kernel_ns | total)" 10
    done
    echo '[{"ph":"X","name":"b","pid":5408,"tid":2,"ts":"1","dur":3,"args":{"Task Type":"AI_CORE"}}]' \
        >job/a_ascend_pt/ASCEND_PROFILER_OUTPUT/trace_view.json
    same "$(prof-decode job | records kernel name)" b
    echo 'Device_id,Op Name,Task Start Time(us)' >op_summary.csv
    refuses 'name the msprof_*.json beside it' prof-decode op_summary.csv
}

@test "a database whose schema lies behind its rows is recognised" {
    {
        echo 'CREATE TABLE HBM AS SELECT zeroblob(34000000) rows;'
        printf 'CREATE TABLE filler_with_a_long_name_%d (a, b, c, d, e, f);\n' {1..99}
    } | sqlite3 run.db
    task 1000 1010 20 1 AI_CORE a | make_db run.db
    same "$(prof-decode run.db | records kernel name)" a
}

@test "reports say NPU, or device beside a GPU, and leave the profile's own text alone" {
    prof-synth --format npu --scenario transformer -o npu.db
    prof-synth --format npu --scenario transformer --fused -o fused.db
    prof-synth --scenario transformer -o gpu.sqlite
    for recipe in 'summary npu.db' 'summary npu.db fused.db' 'compare npu.db fused.db' 'what-if npu.db'; do
        # shellcheck disable=SC2086 # The recipe is several words.
        profpipe $recipe --format ndjson | jq -c 'select(.kind != "begin")' >out
        contains "$(cat out)" NPU
        same "$(grep -o '.\{0,40\}GPU.\{0,20\}' out || true)" ''
    done
    for recipe in compare summary; do
        profpipe $recipe --format ndjson gpu.sqlite npu.db | jq -c 'select(.kind == "table")' >out
        same "$(grep -o '.\{0,40\}[GN]PU.\{0,20\}' out || true)" ''
    done
    same "$(prof-decode npu.db gpu.sqlite | kern-class | pick '.id == "classes"' title)" \
        $'NPU time per class\nGPU time per class'
    contains "$(profpipe compare --labels 'my GPU,my TPU' --format ndjson gpu.sqlite npu.db)" '"my GPU only"'
    { cann launch 1 2 20 && task 10 8990 20 1 AI_CORE GPU; } | make_db named.db
    contains "$(profpipe summary --format ndjson named.db | rows verdict kernel)" 'GPU: '
}

@test "real databases agree with the vendor's analysis.db" {
    needs_corpus
    for folder in "$CORPUS"/ascend-app/db_*; do
        gunzip <"$folder/ASCEND_PROFILER_OUTPUT/analysis.db.gz" >analysis.db
        prof-decode "$folder" >out
        same "$(pick '.kind == "kernel" and .stream != "HCCL"' dur_ns <out | total) $(pick .collective dur_ns <out | total)" \
            "$(sqlite3 -separator ' ' analysis.db 'SELECT CAST(round(computing * 1000) AS INT),
                CAST(round(communication * 1000) AS INT) FROM StepTraceTime')"
    done
}

@test "two real ranks of eight are said to be too few to clear the job" {
    needs_corpus
    profpipe summary --format ndjson "$CORPUS"/ascend-app/db_level1_rank? >out
    contains "$(rows fleet straggler <out)" 'A group has 8 ranks and only 2 were given'
    contains "$(rows fleet typical <out)" 'A missing rank that comes late would look the same'
}

@test "a real database gives the records that the JSON of the same step gives" {
    needs_corpus
    alike='select(.kind | IN("range", "kernel", "call")) | select(.domain != "python")
        | [.kind, .domain, .name, .role, .call, .shape, .types, .device, .stream, .collective, .bytes, .dtype]'
    for form in db text; do
        prof-decode --shapes "$CORPUS/ascend-app/${form}_level1_rank1" | jq -c "$alike" | sort >$form
    done
    [ -s db ]
    same "$(diff db text)" ''
}
