#!/usr/bin/env bats
# msop-decode: the verdict's first two sentences, which say what limits the operator and what to try.

load helpers
load msop

# task MICROS BLOCK...: a mix kernel. Each block is its times on cube0, vector0 and vector1.
task() {
    frame 5 "$(jq -nc --argjson task "$1" '{op_type: "mix", duration: $task, block_detail:
        [$ARGS.positional | to_entries[] | {block_id: .key, duration: (.value | split(","))}]}' --args "${@:2}")"
}

# pipes CUBE CUBE_MTE2 VECTOR VECTOR_SCALAR: the active percentages of block 0.
pipes() {
    frame 6 "$(jq -nc --argjson cube "$1" --argjson vector "$3" '{subblock_detail: [
        {block_id: 0, block_type: "cube0", name: "Cube All Active", unit: 3, value: $cube},
        {block_id: 0, block_type: "vector0", name: "Vector All Active", unit: 3, value: $vector}]}')"
    frame 9 "$(jq -nc --arg mte2 "$2" --arg scalar "$4" '
        def pipe($table; $name; $rate):
            {table_name: $table, header_name: ["", "active rate(%)"], row: [{name: $name, value: [$rate]}]};
        {table_per_block: [{block_id: 0, table_detail:
            [pipe("Pipe Cube"; "MTE2"; $mte2), pipe("Pipe Vector Core0"; "Scalar"; $scalar)]}]}')"
}

# roof X RATIO: the knee is at 10.
roof() {
    frame 13 "{\"multiple_rooflines\":[{\"title\":\"GM/L2\",\"rooflines\":[
        {\"bw_name\":\"GM Read\",\"point\":[$1,1],\"bw\":10,\"computility\":100,\"ratio\":\"$2\"}]}]}"
}

limit() {
    msop-decode >out
    rows verdict finding <out
}

@test "the verdict opens with Limit and Try, and a pipe that is active for 80% is the limit" {
    same "$({ task 100 99,99,99 && pipes 10 80 20 30; } | limit)" \
        "Loads from GM. On the cube cores MTE2 is active for a median 80.0% of the core's own time."
    same "$(jq -r 'select(.id == "verdict") | [.columns[:3][].title] | join(" ")' out)" 'Limit Try Profiler'
    contains "$(rows verdict advice <out)" 'Reuse data'
    contains "$({ task 100 99,99,99 && pipes 95 85 20 30; } | limit)" 'Arithmetic. On the cube cores Cube'
    contains "$({ task 100 99,99,99 && pipes 10 85 20 90; } | limit)" 'Scalar work or waits. On the vector'
}

@test "without such a pipe the limit is latency" {
    contains "$({ task 100 99,99,99 && pipes 10 79 20 30; } | limit)" \
        'Latency, since no pipe is busy throughout a block. At most, on the cube cores MTE2 is active for a median 79.0%'
    contains "$(rows verdict advice <out)" 'double buffering'
}

@test "a busy pipe on sub-cores that end early limits nothing" {
    contains "$({ task 100 99,5,5 && pipes 10 85 20 99; } | limit)" 'Loads from GM.'
}

@test "a point near its roof is the limit, on its side of the knee" {
    same "$({ roof 1 0.9 && pipes 10 85 20 30; } | limit)" \
        'Bandwidth. GM Read, on the GM/L2 chart, reaches 90.0% of its roof.'
    contains "$(roof 20 0.9 | limit)" 'Arithmetic. GM Read'
    contains "$({ roof 1 0.5 && pipes 10 85 20 30; } | limit)" 'Loads from GM.'
}

@test "one slow block goes before roofs and pipes, unless it outlasts the task" {
    same "$({ task 100 40,1,1 40,1,1 40,1,90 && roof 1 0.9; } | limit)" \
        'Uneven blocks. Block 2 takes 50.00 µs more than the median, which is 50.0% of the task.'
    contains "$(task 100 40,1,1 40,1,1 40,1,1 88,1,1 40,1,90 | limit)" 'In all, 2 of 5 blocks'
    contains "$({ task 100 80,1,1 80,1,1 99,1,1 && roof 1 0.9; } | limit)" 'Bandwidth.'
    contains "$({ task 100 40,1,1 40,1,1 900,1,1 && roof 1 0.9; } | limit)" 'Bandwidth.'
}

@test "time outside the slowest block is named, and does not hide a busy pipe in a CSV file" {
    printf '%s\n' 'Op Type,Task Duration(us)' mix,100 >OpBasicInfo.csv
    printf '%s\n' 'block_id,sub_block_id,aic_time(us),aic_cube_ratio,aic_mte2_ratio' \
        0,cube0,50,0.1,0.45 1,cube0,50,0.1,0.45 >PipeUtilization.csv
    msop-decode . >out
    contains "$(rows verdict finding <out)" "Loads from GM. On the cube cores MTE2 is active for a median 45.0% of the task's time."
    contains "$(rows verdict finding <out)" 'The slowest block lasts only 50.0% of the task'
    contains "$(rows verdict advice <out)" 'more blocks than cores'
}

@test "without the pipes it cannot tell, and says what to record" {
    same "$({ task 100 99,99,99 && roof 1 0.5; } | limit)" 'It cannot be told without the active time of every pipe.'
    contains "$(rows verdict advice <out)" --aic-metrics=Default
    contains "$({ task 100 99,99,99 && pipes 10 NA 20 NA; } | limit)" 'cannot be told'
    mkdir -p model/core0.veccore0
    printf '%s\n' instr,addr,pipe,cycles MOV,0x10,MTE2,900 VADD,0x14,VECTOR,10 \
        >model/core0.veccore0/core0.veccore0_instr_exe.csv
    msop-decode model >out
    contains "$(rows verdict finding advice <out)" "cannot be told without the active time of every pipe. Decode the simulator's"
}

# 169.725 of 301.040 µs, and 7.410 less 3.8845 of 13.060 µs, as the frames of type 5 have them.
@test "corpus: the limits of the real kernels" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-roofline" >out
    contains "$(rows verdict finding <out)" 'Scalar work or waits. On the cube cores'
    contains "$(rows verdict finding <out)" 'only 56.4% of the task'
    contains "$(msop-decode "$CORPUS/ascend/910b-legacy-base" | rows verdict finding)" \
        'Uneven blocks. Block 3 takes 3.526 µs more than the median, which is 27.0% of the task. In all, 6 of'
    contains "$(msop-decode "$CORPUS/ascend/910b-legacy-mem" | rows verdict finding)" 'cannot be told'
}
