#!/usr/bin/env bats
# msop-decode: the verdict, the operator, block durations, compute load, advice and the roofline.

load helpers
load msop

# decode FRAMES...: a type and its JSON for each. The stream goes to the file `out`.
decode() {
    : >visualize_data.bin
    while [ $# -gt 0 ]; do
        frame "$1" "$2" >>visualize_data.bin
        shift 2
    done
    msop-decode visualize_data.bin >out
}

decode_real() {
    needs_corpus
    msop-decode "$CORPUS/ascend/$1" >out
}

# load_row BLOCK SUBCORE NAME UNIT VALUE [CYCLES]
load_row() {
    printf '{"block_id":"%s","block_type":"%s","name":"%s","unit":%s,"value":%s%s}\n' \
        "$1" "$2" "$3" "$4" "$5" "${6:+,\"origin_value\":$6}"
}

loads() {
    jq -sc '{subblock_detail: .}'
}

# pipe_table OP_TYPE ROWS
pipe_table() {
    printf '{"table_per_block":[{"table_op_type":"%s","table_detail":[{"table_name":"Pipe","header_name":
        ["","instructions","cycle","wait cycles","active rate(%%)","active bw(GB/s)"],"row":[%s]}]}]}' "$@"
}

# point NAME X Y BANDWIDTH RATIO, under a compute roof of 100
point() {
    printf '{"bw_name":"%s","point":[%s,%s],"bw":%s,"computility":100,"ratio":"%s"}' "$@"
}

# The number of durations, then the least and the most with their places.
extremes() {
    rows block_durations dur_ns block subcore <out | sort -n | awk 'NR == 1 {a = $0} END {print NR ", " a ", " $0}'
}

# The number of shares, of counters and of lines of advice.
counts() {
    jq -rs '. as $all | ["compute", "compute_counters", "advice"]
        | map(. as $id | $all | map(select(.table == $id)) | length) | join(" ")' out
}

first_block() {
    pick '.table == "compute" and .block == 0 and .group != "breakdown"' subcore name share <out | paste -sd,
}

@test "a mix kernel has its facts and durations, and is never called cube" {
    decode 5 '{"name":"m\u00e9","soc":"Ascend910B4","op_type":"mix","duration":300.0660095214844,
        "block_dim":"2","mix_block_dim":"4","device_id":"3","mix_block_detail":{"head_name":["Block ID",
        "Cube0 Duration (μs)","Vector0 Duration (μs)","Vector1 Duration (μs)"],
        "row":[{"value":["0","1.5","2","N/A"]},{"value":["1","4.5"]}]}}'
    same "$(rows op name soc op_type kernel_kind dur_ns block_dim mix_block_dim device <out)" \
        'mé Ascend910B4 mix mix 300066 2 4 3'
    same "$(rows block_durations block subcore dur_ns <out | paste -sd,)" \
        '0 cube0 1500,0 vector0 2000,1 cube0 4500'
    same "$(rows block_summary subcore blocks min_ns median_ns max_ns slowest_block <out | first)" \
        'cube0 2 1500 3000 4500 1'
    same "$(records table id <out | first 2 | xargs)" 'verdict op'
}

# mix_times TASK ROW...: frame 5 of a mix kernel. A ROW is a block's three times, with commas between.
mix_times() {
    jq -nc --argjson task "$1" '{op_type: "mix", duration: $task, mix_block_detail: {
        head_name: ["Block ID", ("Cube0", "Vector0", "Vector1") + " Duration (μs)"],
        row: [$ARGS.positional | to_entries[] | {value: (["\(.key)"] + (.value | split(",")))}]}}' \
        --args "${@:2}"
}

balance() {
    decode 5 "$(mix_times "$@")"
    rows verdict balance <out
}

@test "blocks are uneven only if that holds up the task" {
    same "$(balance 102 100,3,3 100,3,7 100,3,3)" 'The blocks are even: none takes more than 0% over the median.'
    same "$(balance 102 100,3,3 100,3,101.5 100,3,3)" 'The blocks are even: none takes more than 1.5% over the median.'
    same "$(balance 152 100,3,3 100,3,150 100,3,3)" \
        'The blocks are uneven: block 1 takes 150.0 µs on vector1, 1.5 times the median.'
    same "$(balance 102 100,3,3 2,1,1 100,3,3)" \
        'The blocks are uneven: the median one takes 100.0 µs, and the fastest 2.000 µs.'
    same "$(balance 100 4,3,3 4,3,7 4,3,3)" \
        'No block holds up the task: the slowest takes 3.000 µs over the median, which is 3.0% of the task.'
    same "$(balance 10 4,3,3 600,3,3 4,3,3)" \
        'The balance cannot be told: block 1 reads 600.0 µs, which is longer than the whole task.'
}

@test "a pipe's busy time is its share of its own sub-core's time, or what a CSV file states" {
    decode 5 "$(mix_times 500 100,10,40 300,20,80)" 9 "$(jq -nc '
        def pipe($table; $rate): {table_name: $table, header_name: ["", "active rate(%)"],
            row: [{name: "MTE2", value: [$rate]}]};
        {table_per_block: [
            {block_id: 0, table_detail: [pipe("Pipe Cube"; 50), pipe("Pipe Vector Core0"; 100), pipe("Pipe Vector Core1"; 25)]},
            {block_id: 1, table_detail: [pipe("Pipe Cube"; 10), pipe("Pipe Vector Core0"; 50), pipe("Pipe Vector Core1"; 25)]}]}')"
    same "$(rows pipes core busy_ns <out)" $'cube 40000\nvector 12500'

    printf '%s\n' 'block_id,sub_block_id,aiv_mte2_time(us),aiv_mte2_ratio' 0,vector0,1.5,0.9 1,vector0,2.5,0.9 \
        >PipeUtilization.csv
    same "$(msop-decode PipeUtilization.csv | rows pipes pipe busy_ns)" 'MTE2 2000'
}

@test "a short mix kernel's pipes are shares of its whole time, and not of whole microseconds" {
    mkdir op
    printf 'Op Type,Task Duration(us)\nmix,2.5\n' >op/OpBasicInfo.csv
    printf 'block_id,sub_block_id,aic_mte2_time(us),aic_mte2_ratio\n0,cube0,2.25,1.125\n' >op/PipeUtilization.csv
    msop-decode op >out
    same "$(rows pipes median <out) $(rows compute share <out)" '0.9 1.125'
}

@test "durations are read in the vector, 310P and early forms" {
    decode 5 '{"block_detail":{"head_name":["Block ID","Core Type","Duration (μs)"],
        "row":[{"value":["7","vector","1.25"]}]}}'
    same "$(rows block_durations block subcore dur_ns <out)" '7 vector 1250'
    decode 5 '{"block_detail":{"head_name":["Core Type","Duration (μs)"],
        "row":[{"value":["AiCore","1"]},{"value":["AiCore","2"]}]}}'
    same "$(rows block_durations block subcore dur_ns <out | paste -sd,)" '0 AiCore 1000,1 AiCore 2000'
    decode 5 '{"op_type":"aiv","mix_block_dim":-1,"block_detail":[{"block_id":4,"duration":[3.5]}]}'
    same "$(rows block_durations block dur_ns <out)" '4 3500'
    same "$(rows op op_type kernel_kind mix_block_dim <out)" 'aiv vector -'
}

@test "throttling is reported from 95% of the rated clock, and not for a clock of N/A" {
    decode 5 '{"name":"k","cur_freq":"1710","rated_freq":"1800"}'
    same "$(rows verdict clock <out)" 'The chip is throttled to 1710 of its rated 1800 MHz.'
    decode 5 '{"name":"k","cur_freq":"1711","rated_freq":"1800"}'
    same "$(rows op throttled <out)" false
    decode 5 '{"name":"k","cur_freq":"N/A","rated_freq":"1800","mix_block_dim":""}'
    same "$(rows op clock_mhz rated_mhz throttled mix_block_dim <out)" '- 1800 - -'
    same "$(rows verdict clock <out)" -
}

@test "a small percentage stays small, and an unmeasured one is absent" {
    decode 6 "$({
        load_row 0 vector ALL_ACTIVE 3 0.66
        load_row 1 vector 'Vector All Active' 3 0.0001036 40
        load_row 2 vector 'Vector All Active' 3 0 1.8446744073709552e19
    } | loads)"
    same "$(rows compute block name share cycles <out | paste -sd,)" \
        '0 Vector 0.0066 -,1 Vector 1.036e-06 40,2 Vector - -'
    same "$(rows pipes core pipe max measured share_of <out)" "vector Vector 0.0066 2 the core's own time"
}

@test "the earliest files nest their figures, and hold fractions" {
    local row='{"subblock_detail":[{"block_id":0,"block_type":"vector0","data_detail":{"name":"ALL_ACTIVE","unit":1,"value"'
    decode 6 "$row:0.5}}]}" 7 "$row:3606.0}}]}"
    same "$(rows compute name share <out)" 'Vector 0.5'
    same "$(rows compute_counters name value unit <out)" 'ALL_ACTIVE 3606 instructions'
}

@test "a counter keeps its unit, even where a name has two" {
    decode 7 "$({
        load_row 0 vector 'Vector Wait' 0 '"2.5"'
        load_row 0 vector 'Vector Wait' 1 '"123456789"'
        load_row 0 vector 'Vector F16' 1 '"N/A"'
        load_row 0 vector 'Vector Compute Data Size' 2 '"64"'
    } | loads)"
    same "$(rows compute_counters value unit <out | paste -sd,)" \
        '2500 ns,123456789 instructions,- instructions,64 bytes'
    fmt-table --table compute_counters out >text
    contains "$(cat text)" '123,456,789'
    lacks "$(cat text)" Total
}

@test "compute rows get block ids past 255" {
    decode 6 "$(jq -n 'range(258) as $block | "Cube All Active", "Cube FP"
        | {block_id: ($block % 256), block_type: "cube", name: ., unit: 3, value: 1}' | loads)"
    same "$(rows compute block <out | tail -5 | xargs)" '255 256 256 257 257'
}

@test "310P Pipe rows align from the left" {
    decode 9 "$(pipe_table AiCore '{"name":"MTE2","value":["1","2","3","40"]}')"
    same "$(rows pipes core pipe median <out)" 'AI MTE2 0.4'
}

@test "vector cores have no MTE1 or FIXP, and frame 8 stands in for frame 6" {
    decode 8 '{"core_memory_map":[{"Vector":{"ratio":12.5},"L2cache":{"hit":"3","miss":"1"}}]}' \
        9 "$(pipe_table vector '{"name":"MTE1","value":["0","0","0","0.000000"]},
            {"name":"MTE2","value":["1","2","3","90"]},{"name":"MTE3","value":["1","2","3","0"]}')"
    same "$(rows pipes pipe median <out | paste -sd,)" 'MTE2 0.9,MTE3 0,Vector 0.125'
    contains "$(rows verdict vector <out)" 'the Vector unit is active for a median 12.5% and MTE2 for 90.0%'
    same "$(rows verdict cache <out)" '75.0% of the requests to L2 are hits.'
}

@test "CSV files alone give the facts, durations and loads, as shares of the task for a mix kernel" {
    mkdir op
    printf '%s\n' 'Op Name,Op Type,Task Duration(us),Block Dim,Mix Block Dim,' 'k,mix,7.98,1,N/A,' \
        >op/OpBasicInfo_20261118104353997.csv
    printf '%s\n' 'block_id,sub_block_id,aic_time(us),aic_cube_ratio,aiv_time(us),aiv_mte2_ratio,aiv_vec_ratio,' \
        '0,cube0,6.5,0.383,NA,N/A,NA,' '0,vector0,NA,NA,4,0.5,0.25,' '0,vector1,N/A,N/A,NA,NA,N/A,' \
        >op/PipeUtilization_20261118104353997.csv
    printf '%s\n' 'block_id,sub_block_id,aic_cube_ratio,aic_cube_fops,' '0,cube0,0.383,198164481,' \
        >op/ArithmeticUtilization.csv
    printf '%s\n' 'block_id,sub_block_id,aiv_vec_bank_cflt_ratio,aiv_mte1_wait_ratio,' '0,vector0,0.01,0.02,' \
        >op/ResourceConflictRatio.csv
    msop-decode op >out
    same "$(rows op name kernel_kind dur_ns block_dim mix_block_dim <out)" 'k mix 7980 1 -'
    same "$(rows block_durations subcore dur_ns <out | paste -sd,)" 'cube0 6500,vector0 4000'
    same "$(rows compute name group share <out | paste -sd,)" \
        'Cube pipe 0.383,MTE2 pipe 0.5,Vector pipe 0.25,vec_bank_cflt conflict 0.01,mte1_wait wait 0.02'
    same "$(rows compute_counters name value unit <out | tail -1)" 'cube_fops 198164481 operations'
    same "$({ rows compute share_of <out && rows pipes share_of <out; } | sort -u)" "the task's time"

    frame 6 "$(load_row 0 cube0 'Cube All Active' 3 48.95 | loads)" >op/visualize_data.bin
    frame 9 "$(pipe_table cube '{"name":"MTE2","value":["1","2","3","40"]}')" >>op/visualize_data.bin
    same "$(msop-decode op | rows pipes pipe median share_of | first)" "Cube 0.4895 the core's own time"
}

@test "the CSV of a vector kernel holds shares of its own time, and tells SIMT from SIMD" {
    mkdir op
    printf '%s\n' 'Op Name,Op Type,' 'k,vector,' >op/OpBasicInfo.csv
    printf '%s\n' 'block_id,sub_block_id,aiv_vec_vf_ratio,aiv_vec_simt_vf_ratio,' '0,vector0,0,0.5,' \
        >op/ArithmeticUtilization.csv
    msop-decode op >out
    same "$(rows op kernel_kind <out)" vector-simt
    same "$(rows compute share_of <out | sort -u)" "the core's own time"
}

@test "PipeUtilization is read by name, with 28, 34 or 48 columns" {
    local common=(block_id sub_block_id ai{c,v}_{'time(us)',total_cycles,icache_miss_rate}
        aic_{cube,scalar,mte1,mte2,mte3,fixpipe}_{'time(us)',ratio}
        aiv_{vec,scalar,mte2,mte3}_{'time(us)',ratio})
    local bandwidths=({aic_{mte1,mte2,mte3,fixpipe},aiv_{mte2,mte3}}'_active_bw(GB/s)')
    local scalars=(ai{c,v}_scalar_{single,dual,mte2_stall,mte3_stall,wait,wait_ib}'_time(us)'
        {aic_scalar_cube,aiv_scalar_vector}'_stall_time(us)')
    local all=("${common[@]}" "${bandwidths[@]}" "${scalars[@]}") count

    same "${#all[@]}" 48
    mkdir op
    for count in 28 34 48; do
        # Sorted, so that a column has another place in each.
        printf '%s\n' "${all[@]:0:count}" | sort | jq -Rnr '[inputs] as $names
            | {block_id: 0, aic_cube_ratio: 0.1, aic_scalar_ratio: 0.2, aic_mte1_ratio: 0.3,
               aic_mte2_ratio: 0.4, aic_mte3_ratio: 0.5, aic_fixpipe_ratio: 0.6, aiv_vec_ratio: 0.15,
               aiv_scalar_ratio: 0.25, aiv_mte2_ratio: 0.35, aiv_mte3_ratio: 0.45} as $values
            | def row($core; $other): [$names[] | if . == "sub_block_id" then $core
                  elif startswith($other) then "NA" else $values[.] // 7 end];
            $names, row("cube0"; "aiv"), row("vector0"; "aic") | join(",") + ","' >op/PipeUtilization.csv
        same "$(msop-decode op | rows pipes median core pipe | LC_ALL=C sort | paste -sd,)" \
            "0.1 cube Cube,0.15 vector Vector,0.2 cube Scalar,0.25 vector Scalar,0.3 cube MTE1,\
0.35 vector MTE2,0.4 cube MTE2,0.45 vector MTE3,0.5 cube MTE3,0.6 cube FIXP"
    done
}

@test "the simulator's busiest pipe is that with the most time, however many cycles overlap" {
    mkdir -p op/simulator/core0.veccore0
    printf '%s\n' instr,addr,pipe,cycles LD,0,SCALAR,40000 MOV,4,MTE2,8000 VADD,8,VECTOR,2000 \
        >op/simulator/core0.veccore0/core0.veccore0_instr_exe.csv
    jq -n 'def slice($name; $pipe; $ts; $dur): {ph: "X", pid: "core0.veccore0", tid: $pipe, $name, $ts, $dur};
        {traceEvents: [(range(40) | slice("LD"; "SCALAR"; 0; 1)), slice("MOV"; "MTE2"; 0; 8),
            slice("WAIT_FLAG"; "VECTOR"; 0; 8), slice("VADD"; "VECTOR"; 8; 2),
            slice("0x10"; "CACHEMISS"; 0; 9), slice("mine"; "USERMARK"; 0; 10)]}' >op/simulator/trace.json
    for preset in complete fast; do
        msop-decode op --preset $preset >out
        same "$(rows pipes pipe median busy_ns <out | paste -sd,)" 'SCALAR 0.1 1000,MTE2 0.8 8000,VECTOR 0.2 2000'
        same "$(rows verdict vector <out)" \
            'On the vector cores the VECTOR unit is active for a median 20.0% and MTE2 for 80.0% of the simulated time; next is SCALAR, with 10.0%.'
    done
    lacks "$(<out)" '"kind":"range"'
}

@test "without a trace the simulator's pipes are shares of its cycles, and none is called the busiest" {
    mkdir -p op/simulator/core0.veccore0
    printf '%s\n' 'instr,addr,pipe,call_count,cycles,running_time(us),detail' 'WAIT_FLAG,0,MTE3,1,900,0,""' \
        'wait_event,12,MTE3,1,900,0,""' 'set_event,16,MTE2,1,9,0,""' \
        'MOV,4,MTE2,1,75,0,"a,b"' 'VADD,8,VECTOR,1,25,0,""' \
        >op/simulator/core0.veccore0/core0.veccore0_instr_exe.csv
    same "$(msop-decode op | rows pipes core pipe median | paste -sd,)" 'vector MTE2 0.75,vector VECTOR 0.25'
    contains "$(msop-decode op | rows verdict vector)" 'cannot be told'
    contains "$(msop-decode op)" "Units and pipes: share of the core's instruction cycles"
    decode 4 '{"Cores":["core0.cubecore0","core1.cubecore0"],"Instructions":[
        {"Address":"0x0","Pipe":"CUBE","Source":"MMAD","Cycles":[1,3]},
        {"Address":"0x4","Pipe":"MTE1","Source":"LOAD","Cycles":[3,1]}]}'
    same "$(rows pipes core pipe min median max <out | first)" 'cube CUBE 0.25 0.5 0.75'
}

@test "advice is the union of all frames and replays, without numbers or repeats" {
    mkdir -p c/details c/roofline
    frame 12 '{"advice":"\t1) slow core.\n\t2) say \"advice\": no\n"}' >c/details/visualize_data.bin
    frame 8 '{"core_memory_map":[{"advice": ["idle","idle"]},{"advice":null,"a":"advice"}]}' \
        >>c/details/visualize_data.bin
    { frame 5 '{"advice":["idle","3) slow core."]}' && frame 13 '{"advice":"memory bound"}'; } \
        >c/roofline/visualize_data.bin
    manifest c
    same "$(msop-decode c | rows advice text | paste -sd,)" 'idle,slow core.,say "advice": no,memory bound'
}

@test "a roofline point has a side, a roof and a knee, and one above its roof has no ratio" {
    decode 13 '{"advice":"memory bound","multiple_rooflines":[{"title":"GM/L2","rooflines":['"$(
        point GM 10 18 2 0.9),$(point L2 60 18 2 0.18),$(point UB 1 18 2 NA),$(point L1 1 18 0 NA)"']}]}'
    same "$(rows roofline name ratio bound roof knee <out | paste -sd,)" \
        'GM 0.9 memory 20 50,L2 0.18 compute 100 50,UB - memory 2 50,L1 - - - -'
    same "$(pick '.type == "roofline"' verdict <out)" 'memory bound'
    contains "$(rows verdict roofline <out)" '90.0% of its roof, and 1 of 4 points lies on the compute side'
    contains "$(rows verdict roofline <out)" '1 point is above the roof'
}

@test "figures of an unknown form are counted in warnings" {
    decode 5 '{"advice":[1],"block_detail":{"head_name":["Duration"],"row":[{"value":["x"]},7]}}' \
        6 '{"subblock_detail":[[],{"name":"a","unit":3,"value":"x"}]}' \
        9 "$(pipe_table vector '{"name":"MTE2","value":[1,2,3,4,5,6]}')" \
        13 '{"multiple_rooflines":[{"rooflines":[{"point":[1]}]}]}'
    for part in 'block durations: left out 2' 'compute figures: left out 2' 'advice: left out 1' \
        'roofline points: left out 1' '1 Pipe row'; do
        contains "$(cat out)" "$part"
    done
    same "$(pick '.page == "summary"' title <out)" ''
}

@test "corpus: 910b-roofline is latency bound, with an idle Cube unit and a busy Scalar" {
    decode_real 910b-roofline
    contains "$(rows verdict stored <out)" 'The stored verdict is latency bound'
    contains "$(rows verdict roofline <out)" \
        'best point reaches 20.0% of its roof, although 21 of 25 points lie on the compute side'
    contains "$(rows verdict cube <out)" 'the Cube unit is active for a median 9.0% and Scalar for 96.7%'
    same "$(rows op name dur_ns block_dim mix_block_dim kernel_kind <out)" \
        'gen_FlashAttentionScore_10000000012201130953_mix_aic 301040 24 48 mix'
    same "$(extremes)" '72, 131587 23 vector0, 169725 11 cube0'
    same "$(counts)" '144 816 7'
    same "$(first_block)" 'cube0 Cube 0.0887,cube0 Cube Wait 0.7854,vector0 Vector 0.2587,vector1 Vector 0.2518'
}

@test "corpus: the points of 910b-roofline" {
    decode_real 910b-roofline
    same "$(rows roofline chart <out | sort -u | wc -l) $(rows roofline bound <out | sort | uniq -c | xargs)" \
        '7 21 compute 4 memory'
    same "$(rows roofline compute_roof <out | sort -nu | xargs)" \
        '4.444128036499023 324.4031982421875 328.8473205566406'
    same "$(pick '.chart == "HBM/L2"' x y ratio bound <out | sort | paste -sd,)" \
        '162.4837646484375 15.753885269165039 0.121196 memory,19.653573989868164 15.753885269165039 0.200395 memory'
    same "$(pick '.table == "roofline" and (.ratio - .y / .roof | fabs) > 1e-6' name <out)" ''
}

@test "corpus: 910b-mix" {
    decode_real 910b-mix
    same "$(rows op name soc op_type kernel_kind dur_ns block_dim mix_block_dim <out)" \
        'MatmulLeakyreluCustom_0a4ecf73240c8db04ac5059db7c787a7_2_mix_aic Ascend910B4 mix mix 300066 2 4'
    same "$(extremes)" '6, 133206 0 vector0, 250885 1 cube0'
    same "$(counts)" '12 68 9'
    same "$(first_block)" 'cube0 Cube 0.1115,cube0 Cube Wait 0.2544,vector0 Vector 0.03,vector1 Vector 0.0161'
}

@test "corpus: the early generation" {
    decode_real 910b-legacy-mem
    same "$(rows op name op_type dur_ns block_dim mix_block_dim <out)" 'sin_custom vector 13700 32 -'
    same "$(extremes)" '32, 3425 29 vector, 608139 0 vector'
    contains "$(rows verdict balance <out)" 'longer than the whole task'
    same "$(counts) $(first_block)" '32 480 0 vector Vector 0.0066'
    decode_real 910b-legacy-load
    same "$(rows op name op_type dur_ns <out) $(counts)" 'sin_custom aiv 13060 32 480 0'
    [[ $(extremes) == '32, 3512 '*', 7518 '* ]]
    decode_real 910b-legacy-base
    same "$(rows op name op_type dur_ns <out)" 'sin_custom vector 13060'
    [[ $(extremes) == '32, 3558 '*', 7410 '* ]]
}

@test "corpus: a generated collection agrees with its truth" {
    make_reference_collection c 24
    msop-decode --feature details --feature roofline c >out
    same "$(rows op name block_dim dur_ns <out)" \
        "$(jq -r '"\(.kernel) \(.blocks) \(.task_us * 1000)"' c/truth.json)"
    [[ $(extremes) == "$(jq -r '"\(.csv_rows), \(.block_us.min * 1000 | round) "' c/truth.json)"*"$(
        jq -r '", \(.block_us.max * 1000) \(.outlier.block) \(.outlier.subcore)"' c/truth.json)" ]]
    same "$(jq -r 'select(.table == "roofline") | "\(.chart): \(.name) \(.bound)"' out)" \
        "$(jq -r '.roofline.bound | to_entries[] | "\(.key) \(.value)"' c/truth.json)"
    same "$(rows roofline ratio <out | sort -n | tail -1)" "$(jq .roofline.largest_ratio c/truth.json)"
    contains "$(rows verdict stored <out)" "$(jq -r .roofline.verdict c/truth.json)"
}
