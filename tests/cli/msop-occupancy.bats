#!/usr/bin/env bats
# msop-decode: work by sub-core, and outliers.

load helpers
load msop

# occupancy ENTRIES: from jq, where unit(TYPE; ID; CYCLES; BYTES; HIT_RATE) is a sub-core.
occupancy() {
    frame 12 "$(jq -nc 'def unit(t; i; c; b; h): {subcore_type: t, subcore_id: "\(i)",
        cycles: "\(c)", throughput: "\(b)", L2cache_hit_rate: "\(h)"}; {op_detail: ['"$1"']}')" >v.bin
    msop-decode --feature occupancy v.bin >out
}

@test "128 bytes in 2.6 MB is no outlier, although the vendor flags it" {
    occupancy 'range(4) | {core_id: ., core_detail: [unit("cube"; 0; 9; 2641280 + ([., 1] | min) * 128; 33.3)]}'
    same "$(rows occupancy outlier vendor_outlier <out | paste -sd,)" "- -,- bytes,- bytes,- bytes"
    lacks "$(<out)" occupancy_outliers
}

@test "cube and vector are judged apart, and a low hit rate is the bad one" {
    occupancy 'range(3) | {core_id: ., core_detail: [unit("vector"; 0; [10, 10, 40][.]; 1; "NA"),
        unit("cube"; 0; 1000; 5; [60, 90, 90][.])]}'
    same "$(rows occupancy_outliers block subcore metric value mean excess <out | paste -sd,)" \
        "0 cube0 hit_rate 0.6 0.8 0.2,2 vector0 cycles 40 20 1"
    same "$(rows occupancy_summary unit metric median p90 spread <out | grep cycles | paste -sd,)" \
        "cube cycles 1000 1000 0,vector cycles 10 34 3"
}

@test "a person sees each metric in its unit" {
    occupancy 'range(3) | {core_id: ., core_detail: [unit("cube"; 0; 12345; [2048, 2048, 8192][.]; 81.9)]}'
    same "$(rows occupancy_summary median_text <out | paste -sd';')" "12,345;2.000 KiB;81.9%"
    same "$(rows occupancy_outliers value_text mean_text <out)" "8.000 KiB 4.000 KiB"
    lacks "$(fmt-table --table occupancy_summary out)" 0.819
}

@test "a vector kernel's entries pair up into cores" {
    occupancy '(5, 0, 2) | {core_id: ., core_detail: [unit("vector"; 0; 1; 1; 1)]}'
    same "$(rows occupancy block core place <out | paste -sd,)" "0 0 vector0,2 0 vector1,5 1 vector0"
}

@test "an outlier past block 255 has its true id" {
    occupancy 'range(300) | {core_id: (. % 256), core_detail: [unit("cube"; 0; if . == 290 then 9 else 3 end; 1; 1)]}'
    same "$(rows occupancy_outliers block metric <out)" "290 cycles"
}

@test "sub-cores of an unexpected shape are counted" {
    occupancy '7, {core_id: 0, core_detail: [unit("tensor"; 0; 1; 1; 1), unit("cube"; 0; "x"; 1; 1)]}'
    contains "$(<out)" "frame type 12: left out 3 values"
    same "$(rows occupancy cycles bytes <out)" "- 1"
}

@test "a real mix kernel" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-mix" >out
    same "$(rows occupancy block subcore vendor_outlier <out)" "0 cube0 hit_rate
0 vector0 bytes hit_rate
0 vector1 cycles bytes hit_rate
1 cube0 cycles
1 vector0 -
1 vector1 cycles bytes"
    same "$(rows occupancy_outliers block subcore metric <out | paste -sd,)" \
        "0 vector1 cycles,0 vector1 hit_rate,1 vector1 cycles"
    same "$(jq -rs 'map(select(.table == "occupancy")) | [map(.cycles), map(.bytes), map(.hit_rate * 1e8)]
        | map(sort | (.[2] + .[3]) / 2 | floor) | join(" ")' out)" "409050 2641408 94097690"
}

@test "the vendor's fixture has SIMT counts" {
    needs_corpus
    same "$(msop-decode "$CORPUS/ascend/fixture-misc" | rows occupancy simt_instructions simt_ipc | paste -sd,)" \
        "25600 2.5,19200 1.25,22000 2"
}

@test "the reference collection's slow block is found" {
    make_reference_collection c 24
    msop-decode --feature occupancy c >out
    same "$(rows occupancy_outliers block subcore metric <out | grep cycles)" \
        "$(jq -r '.outlier | "\(.block) \(.subcore) cycles"' c/truth.json)"
    same "$(rows occupancy unit vendor_outlier <out | grep -c '^vector cycles')" \
        "$(jq .outlier.vector_subcores_flagged_for_cycles c/truth.json)"
}
