#!/usr/bin/env bats
# The source and warp-stall pages of msop-decode.

load helpers
load msop

decode() {
    msop-decode --feature source --feature stall --unavailable-policy omit "$@" >out
}

# table ID FIELD...: its rows in the last output, with commas between.
table() {
    rows "$@" <out | paste -sd,
}

found() {
    pick '.table == "evidence" and .page == "source"' count <out | xargs
}

opening() {
    pick '.type == "source"' open_file open_line <out
}

warnings() {
    pick '.kind == "note" and .level == "warning"' text <out
}

# made TYPE EXPRESSION: a frame from jq, with shorthands for rows and stall cells.
made() {
    frame "$1" "$(jq -cn '
        def line($n; $low; $high): {Line: $n, "Address Range": [[$low, $high]]};
        def op($address; $text; $place):
            {Address: $address, Pipe: "VEC", Source: $text, "AscendC Inner Code": $place};
        def stalled($active; $stalls): . + {
            "Stall Sampling(All Samples)": {Details: ($stalls + {Active: $active})},
            "Stall Sampling(Not Issue)": {Details: $stalls}};
        '"$2")"
}

# kernel BASE [FACTOR]: line 2 inlines a header's line 1. With a factor, it has samples.
kernel() {
    local load="stalled(10 * ${2:-0}; {Scoreboard_Not_Ready: (30 * ${2:-0})})"
    local add="stalled(50 * ${2:-0}; {Warp_Level_Sync: (8 * ${2:-0}), Others: (2 * ${2:-0})})"

    source_frame k.asc $'void k() {\n  load();\n  add();\n'
    made 3 "{Files: [
        {Source: \"/x/tikcpp/h.h\", Lines: [line(1; \"${1}0\"; \"${1}0\") | $load]},
        {Source: \"k.asc\", Lines: [(line(3; \"${1}4\"; \"${1}4\") | $add),
                                    (line(2; \"${1}0\"; \"${1}0\") | $load)]}]}"
    made 4 "{Instructions: [(op(\"${1}4\"; \"ADD\"; \"k.asc:3\") | $add),
                            (op(\"${1}0\"; \"LD\"; \"/x/tikcpp/h.h:1\") | $load)]}"
}

# block NAME: standard input is that block's file, in the collection "c".
block() {
    mkdir -p "c/$1" && cat >"c/$1/visualize_data.bin" && manifest c
}

@test "stalls are counted once: not by cell, not by inlined line, and not when active" {
    kernel 0x10 1 >bin
    decode bin
    same "$(table stalls reason samples share)" \
        'Scoreboard_Not_Ready 30 0.75,Warp_Level_Sync 8 0.2,Others 2 0.05'
    same "$(table stall_lines place stalls share reason text)" \
        'k.asc:2 30 0.75 Scoreboard_Not_Ready load();,k.asc:3 10 0.25 Warp_Level_Sync add();,h.h:1 30 0.75 Scoreboard_Not_Ready -'
    same "$(table stall_address_reasons address reason stalls)" \
        '0x00000100 Scoreboard_Not_Ready 30,0x00000104 Warp_Level_Sync 8,0x00000104 Others 2'
    same "$(jq 'select(.id == "stall_lines").columns[] | select(.name == "stalls").overlaps' out)" true
    same "$(table source_instruction_figures samples sample_share stalls stall_share)" \
        '40 0.4 30 0.75,60 0.6 10 0.25'
    same "$(table source_instruction_samples instruction reason samples stalls)" \
        '1 Active 10 0,1 Scoreboard_Not_Ready 30 30,2 Active 50 0,2 Others 2 2,2 Warp_Level_Sync 8 8'
    same "$(opening)" 'k.asc 3'
    same "$(warnings)" ''
}

@test "the verdict names the main stall and the hottest line" {
    kernel 0x10 1 | msop-decode | grep '"table":"verdict"' >out
    contains "$(<out)" 'Scoreboard_Not_Ready causes 75.0% of the stalls, most at k.asc:2.'
    contains "$(<out)" 'The hottest line is k.asc:3, with 60.0% of the samples.'
}

# nested FIGURE: line 30 is the entry and calls line 20, which inlines lines 10 and 11. Those inline
# a header's line. FIGURE is a jq filter that makes a row's figures of its heat.
nested() {
    # shellcheck disable=SC2016 # The variables are jq's.
    local rows="def figures: $1;"'
        def line($number; $low; $high; $heat): {Line: $number, "Address Range": [[$low, $high]]} + ($heat | figures);
        def at($address; $place; $heat): {Address: $address, "AscendC Inner Code": $place} + ($heat | figures);'

    frame 3 "$(jq -nc "$rows"'{Cores: ["c"], Files: [
        {Source: "k.asc", Lines: [line(30; "0x0"; "0xc"; 100), line(20; "0x4"; "0xc"; 95),
            line(10; "0x8"; "0x8"; 30), line(11; "0xc"; "0xc"; 50)]},
        {Source: "/tikcpp/copy.h", Lines: [line(7; "0x8"; "0xc"; 80)]}]}')"
    frame 4 "$(jq -nc "$rows"'{Cores: ["c"], Instructions: [at("0x0"; "k.asc:30"; 5), at("0x4"; "k.asc:20"; 15),
        at("0x8"; "/tikcpp/copy.h:7"; 30), at("0xc"; "/tikcpp/copy.h:7"; 50)]}')"
}

@test "the hottest line is the user's line with the most of its own, and not the entry" {
    nested '{Cycles: [.]}' >bin
    decode bin
    same "$(table verdict line)" 'The hottest line is k.asc:11, with 50.0% of the cycles.'
    same "$(table source_hot_lines line own_share cycles)" '11 0.5 50,10 0.3 30,20 0.15 95,30 0.05 100,7 0 80'
    same "$(opening)" 'k.asc 11'

    nested '{"Stall Sampling(Not Issue)": {Details: {Nop_Cycles: .}}}' >bin
    decode bin
    same "$(table verdict stall)" 'Nop_Cycles causes 100% of the stalls, most at k.asc:11.'
    same "$(table stall_lines line)" 11,10,20,30,7
}

@test "in the simulator's CSV files, the lines that enclose all others are not the hottest" {
    mkdir p
    printf 'instr,addr,pipe,cycles\nMOV,0,MTE2,100\n' >p/instr_exe.csv
    for case in '30,100 20,98 11,60 10,35' '30,100 20,98 11,95 10,2' '11,92 10,8'; do
        # shellcheck disable=SC2086 # One word for each line.
        { echo code,cycles && printf 'k.asc:%s\n' $case; } >p/code_exe.csv
        decode p
        contains "$(table verdict line)" 'The hottest line is k.asc:11,'
    done
}

@test "type 15 gives the stalls when instructions do not, and is checked when they do" {
    made 15 '{top_stall_reason_table: {Nop_Cycles: "7", New_Reason: 9, Active: 99, Others: "N/A"}}' >bin
    decode bin
    same "$(table stalls reason samples)" 'New_Reason 9,Nop_Cycles 7'
    kernel 0x10 1 >>bin
    decode bin
    same "$(rows stalls samples <out | total)" 40
    contains "$(warnings)" '16 against 40 in all'
}

@test "cells that are all zero are no data" {
    { kernel 0x10 && made 15 '{top_stall_reason_table: {Others: 0}}'; } >bin
    decode bin
    same "$(table pages page available)" 'source true,warp-stall false'
    lacks "$(<out)" samples
}

@test "two runs are fused across a relocation, in either direction" {
    kernel 0x50 | block source
    kernel 0x10 1 | block warp_stall
    decode c
    same "$(table source_fusion outcome delta votes line_overlap address_overlap signature_overlap)" \
        'fused -0x400 2 1 1 1'
    same "$(table source_instruction_figures address samples)" '0x00000500 40,0x00000504 60'
    same "$(table source_line_figures file line stalls)" 'k.asc 2 30,k.asc 3 10,/x/tikcpp/h.h 1 30'
    same "$(table stall_addresses address stalls)" '0x00000500 30,0x00000504 10'
    kernel 0x90 1 | block warp_stall
    decode c
    same "$(table source_fusion delta)" +0x400
}

@test "of two runs with samples the fuller cell is kept, and they are not added" {
    kernel 0x50 2 | block source
    kernel 0x10 1 | block warp_stall
    decode c
    same "$(table source_instruction_figures samples)" 80,120
}

@test "runs of different code are left apart, with the reason" {
    kernel 0x50 | LC_ALL=C sed s/ADD/MUL/ | block source
    kernel 0x10 1 | block warp_stall
    decode c
    same "$(table source_fusion outcome reason)" \
        'left apart they share only 50.0% of their instructions, and 70.0% is needed'
    same "$(table source_instruction_samples samples)" ''
    same "$(table stall_addresses address stalls)" '0x00000100 30,0x00000104 10'
}

@test "without votes the lowest addresses align, and a shared address goes by signature" {
    local mapped='{Files: [{Source: "k.c", Lines: [{Line: 1}]}]}'

    {
        made 3 "$mapped"
        made 4 '{Instructions: [op("0x10", "0x14"; "A", "B"; "")]}'
    } | block source
    {
        made 3 "$mapped"
        made 4 '{Instructions: [op("0x30", "0x34"; "A"; ""), (op("0x30", "0x34"; "B"; ""),
            op("0x38"; "C"; "") | stalled(0; {Others: 3}))]}'
    } | block warp_stall
    decode c
    same "$(table source_fusion outcome delta votes unplaced_samples)" 'fused +0x20 0 3'
    same "$(table source_instruction_figures samples)" 0,3,0,3
    same "$(table stalls samples)" 9
}

@test "the source falls back on the timeline_detail block, and on the sampling run" {
    kernel 0x50 | block timeline_detail
    decode c
    same "$(table pages available collector_block)" 'true timeline_detail,false warp_stall'
    made 4 '{Instructions: [op("0x10"; "A"; "")]}' | block source
    kernel 0x10 1 | block warp_stall
    decode c
    same "$(table pages available collector_block)" 'true warp_stall,true warp_stall'
    same "$(table source_fusion outcome)" ''
}

@test "the most frequent snapshot wins, whatever its slashes, and the conflict is flagged" {
    {
        source_frame a/k.c old && source_frame a/k.c new && source_frame 'a\k.c' new
        made 3 '{Files: [{Source: "a\\k.c", Lines: [{Line: 1}]}]}'
    } >bin
    decode bin
    same "$(table source_files file mapped_lines copies conflict)" 'a/k.c 1 2 true'
    same "$(table source_text text)" new
    contains "$(warnings)" 'the snapshots of 1 source file differ, first a/k.c'
}

@test "files are in order of interest, and the page opens on the user's" {
    made 3 '{Files: [("z.txt", "/usr/local/Ascend/b.cpp", "/TikCpp/a.h", "u.h", "v.cpp") |
        {Source: ., Lines: [{Line: 0, Cycles: 9}, {Line: 7, Cycles: 2}, {Line: 5, Cycles: 1}]}]}' >bin
    decode bin
    same "$(table source_files file origin)" \
        'v.cpp user,u.h user,/TikCpp/a.h toolchain,/usr/local/Ascend/b.cpp toolchain,z.txt user'
    same "$(opening)" 'v.cpp 7'
}

@test "source text survives CRLF, NULs and bad UTF-8, and mapped lines past its end are blank" {
    {
        frame_header 1 12 && padded k.c 4096 && printf 'a\r\nb\0c\n\n\xff {}'
        made 3 '{Files: [{Source: "k.c", Lines: [{Line: 2000000000}, {Line: 2}, {Line: 6}]}]}'
    } >bin
    decode bin
    same "$(jq -ac 'select(.table == "source_text") | [.line, .text, .missing // empty]' out | paste -sd' ')" \
        '[1,"a"] [2,"b\u0000c"] [3,""] [4,"\ufffd {}"] [6,"",true] [2000000000,"",true]'
}

@test "lines and instructions are linked by inclusive range and by exact location, once" {
    {
        made 3 '{Files: [{Source: "k.c", Lines: [line(2; "0x18"; "0x18"),
            {Line: 1, "Address Range": [["0x14", "0x18"], ["0x10", "0x14"]]}]}]}'
        made 4 '{Instructions: [op("0x10", "0x14"; "A"; "k.c:1"), op("0x18"; "B"; "k.c:2"),
            op("0x1c"; "C"; "k.c:9"), op("0xffffffffffffffff"; "D"; "unknown.h:1")]}'
    } >bin
    decode bin
    same "$(table source_links line instruction address_range exact_location)" \
        '1 1 true true,1 2 true true,1 3 true false,2 3 true true,9 4 false true'
    same "$(table source_text line)" 1,2,9
    same "$(rows source_instructions address file <out | tail -1)" '0xffffffffffffffff unknown.h'
}

@test "every declared column is kept for each core, under a safe name, and no other" {
    made 4 '{Cores: ["c0", "c1"], "Instructions Dtype": {Instructions: {Cycles: 2, "a\"b\\": 3,
        "A b": 1, kind: 1, "Busy": 4, "L2Cache Hit Rate": 3, "GPR Status": 5, Tree: 5}},
        Instructions: [op("0x10"; "A"; "") + {Cycles: [1.5, 4], "a\"b\\": "x\ty", "A b": [1, "NA"],
        kind: 3, Busy: 50, "L2Cache Hit Rate": ["93.5", "-1"], Undeclared: 7, Tree: {a: 1},
        "GPR Status": [{regIndex: "R0", regStatus: 3, survivalTime: 5}]}]}' >bin
    decode bin
    same "$(table source_instruction_figures core cycles a_b a_b_2 kind_2 busy l2_hit_rate tree undeclared)" \
        $'c0 1.5 x\ty 1 3 0.5 0.935 {"a":1} -,c1 4 x\ty - 3 0.5 - {"a":1} -'
    same "$(jq -r 'select(.id).columns[] | select(.name == "a_b").title' out)" "a\"b\\"
    same "$(table source_registers instruction register status survival_time)" '1 R0 both 5'
}

@test "a file with only types 2 and 4 lists its instructions, and -1 is absent" {
    {
        frame 2 '{"traceEvents":[]}'
        made 4 '{Cores: ["a", "b"], Instructions: [op("0x10"; "A"; "") + {Cycles: [3, 4],
            "UB Read Conflict": [-1, 0], "UB Write Conflict": [2, -1], "Process Bytes": [-1, 64],
            "Vector Utilization Percentage": [-100, 0.5], RealStallCycles: [1, 2]}]}'
    } >bin
    decode bin
    same "$(table source_instruction_figures ub_read_conflict ub_write_conflict process_bytes \
        vector_utilization real_stall_cycles)" '- 2 - - 1,0 - 64 0.005 2'
    same "$(table source_hot_instructions text cycles share)" 'A 7 1'
}

@test "values of an unexpected shape are counted, and the rest is kept" {
    {
        made 3 '{Files: [1, {Source: "k.c", Lines: [{Line: "x"}, {Line: 1}, {Line: 1},
            {Line: 2, "Address Range": [["0x8"], ["0x8", "0x4"]]}]}]}'
        made 4 '{Instructions: [null, op("0x10"; "A"; "nowhere") + {Cycles: [1, 2],
            "GPR Status": [{regIndex: "R0", regStatus: 9}], "Stall Sampling(Not Issue)": 4}]}'
    } >bin
    decode bin
    same "$(warnings)" 'source: left out 10 values of an unexpected shape'
    same "$(found)" '1 2 1 0'
}

@test "the simulator's CSV files alone give lines and instructions for each core" {
    local instr='instr,addr,pipe,call_count,cycles,running_time(us),detail'
    local code='code,call_count,cycles,running_time(us)'

    mkdir -p sim/simulator/core{2,10}.veccore0
    cd sim/simulator
    printf '%s\n' "$instr" 'VADD,4100,VECTOR,2,90,0.05,"a,b"' 'MOV,4096,SCALAR,1,4,0.00,""' \
        >core2.veccore0/core2.veccore0_instr_exe.csv
    printf '%s\n' "$instr" 'VADD,0x1004,VECTOR,3,6,0.01,"c"' >core10.veccore0/core10.veccore0_instr_exe.csv
    printf '%s\n' "$code" /a/../k.cpp:7,2,90,0.05 /a/../k.cpp:0,1,4,0 >core2.veccore0/core2.veccore0_code_exe.csv
    echo "$code" >core10.veccore0/core10.veccore0_code_exe.csv
    cd ../..
    decode sim
    same "$(rows source_instruction_figures address core executed cycles running_ns detail <out)" \
        '0x00001000 core2.veccore0 1 4 - -
0x00001004 core2.veccore0 2 90 50 a,b
0x00001004 core10.veccore0 3 6 10 c'
    same "$(table source_hot_instructions text pipe cycles share)" 'VADD VECTOR 96 0.96,MOV SCALAR 4 0.04'
    same "$(table source_line_figures file line cycles)" '/a/../k.cpp 0 4,/a/../k.cpp 7 90'
    echo "$code" >sim/simulator/core2.veccore0/core2.veccore0_code_exe.csv
    decode sim
    same "$(found)" '0 0 2 0'
}

@test "corpus: the vendor's fixtures" {
    needs_corpus
    decode "$CORPUS/ascend/fixture-sim-source"
    same "$(found)" '3 9 12 17'
    same "$(rows source_hot_lines place <out | sed -n 1p)" foreach_sub_scalar_list.cpp:20
    same "$(pick '.table == "source_line_figures" and .line == 20' cycles <out | xargs)" \
        '264407 264702 264186'
    contains "$(pick '.table == "source_line_figures" and .line == 25' cycles <out)" .
    decode "$CORPUS/ascend/fixture-source-dtype"
    same "$(found)" '1 8 10 10'
    same "$(rows source_hot_lines line <out | sed -n 1p)" 41
    same "$(pick '.table == "source_line_figures" and .line == 41' cycles <out | xargs)" '8145 2400'
    decode "$CORPUS/ascend/fixture-misc"
    same "$(rows stalls samples <out | total)" 3200
    same "$(rows stalls reason samples <out | sed -n 1p)" 'Divergence_Stack_Spill 700'
}

@test "corpus: a Source run and a PCSampling run" {
    needs_corpus
    decode "$CORPUS/ascend/synthetic-950-stall"
    same "$(found)" '2 5 5 6'
    contains "$(table source_text text)" '{ "</script>" }'
    same "$(table source_fusion outcome delta votes line_overlap address_overlap signature_overlap)" \
        'fused +0x4000 5 1 1 1'
    same "$(rows source_instruction_figures samples <out | total)" 200
    same "$(table stalls reason samples)" \
        'Scoreboard_Not_Ready 70,Warp_Level_Sync 20,Register_bank_conflict 5,Resource_conflict 5'
    same "$(table stall_addresses address share)" \
        '0x12000004 0.6,0x12000010 0.2,0x12000008 0.15,0x1200000c 0.05'
    contains "$(table stall_lines rank place share)" '1 demo.asc:4 0.6,2 demo.asc:5 0.2,3 demo.asc:6 0.2,4 simt.h:3 0.6'
    same "$(opening)" '/src/demo.asc 5'
    same "$(warnings)" ''
}

@test "corpus: the reference collection" {
    needs_corpus
    make_reference_collection c 4
    decode c
    same "$(jq -scS '
        def rows($id): map(select(.table == $id));
        {by_reason: (rows("stalls") | map({(.reason): .samples}) | add),
         total: (rows("stalls") | map(.samples) | add),
         active: (rows("source_instruction_samples") | map(select(.reason == "Active").samples) | add),
         top_line: (rows("stall_lines")[0] | "\(.file):\(.line)"),
         top_address: rows("stall_addresses")[0].address,
         instructions: (rows("source_instructions") | length),
         mapped_lines: (rows("source_line_figures") | length)}' out)" \
        "$(jq -cS '.stalls | del(.relocation)' c/truth.json)"
    same "$(($(table source_fusion delta)))" "$(jq .stalls.relocation c/truth.json)"
}
