#!/usr/bin/env bats
# msop-decode evens out the vendor's spellings in the fields that a comparison of operators reads.

load helpers
load msop

HASH=0123456789abcdef0123456789abcdef

# op_of NAME TYPE FIELD...
op_of() {
    frame 5 "{\"name\":\"$1\",\"op_type\":\"$2\"}" | msop-decode | rows op "${@:3}"
}

@test "a kernel's stem ends before the compiler's hash" {
    same "$(op_of "Add_fp16_${HASH}_2_mix_aic" mix stem)" Add_fp16
    same "$(op_of "Add_$HASH" mix stem)" Add
    same "$(op_of "Add_${HASH}0_2" mix stem)" "Add_${HASH}0_2"
    same "$(op_of "$HASH" mix stem)" "$HASH"
}

@test "the kinds of core have one spelling" {
    same "$(op_of a aiv op_type core_type)" 'aiv vector'
    same "$(op_of a MIX_AIC core_type)" mix
    same "$(op_of a AiCore core_type)" AiCore
    frame 5 '{"op_type":"aiv","block_detail":[{"block_id":0,"duration":[1]}]}' | msop-decode >out
    same "$(rows block_summary subcore core <out)" 'aiv vector'
}

@test "a simulated run says so, with its span, whichever features are decoded" {
    prof-synth --scenario operator --layout simulator -o model
    span=$(jq '.traceEvents | map(select(.ph == "X")) |
        ((map(.ts + .dur) | max) - (map(.ts) | min)) * 1000 | round' model/simulator/trace.json)
    for input in model model/simulator/visualize_data.bin; do
        msop-decode --feature cache "$input" >out
        same "$(rows op simulated dur_ns <out)" "true $span"
        contains "$(rows pipes pipe pipe_id basis <out)" 'VECTOR vector simulation'
    done
}

@test "shares and bandwidths name the time that they are over" {
    prof-synth --scenario operator --layout single -o board
    msop-decode board >out
    same "$(rows op simulated <out)" -
    contains "$(rows pipes pipe pipe_id basis <out)" 'Vector vector block'
    same "$(rows memory_summary basis unknown_unit <out | sort -u)" 'task -'
    same "$(msop-decode board/PipeUtilization.csv | rows pipes basis | sort -u)" task
}

@test "the bandwidth of an early file is marked as having no known unit" {
    frame 8 '{"core_memory_map":[{"L2cache":{"hit_ratio":0.5},"memory_unit":[{"memory_path":0,"bandwidth":3}]}]}' |
        msop-decode >out
    same "$(rows memory_summary bandwidth basis unknown_unit <out)" '3 block true'
}
