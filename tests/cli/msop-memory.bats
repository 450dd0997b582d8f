#!/usr/bin/env bats
# msop-decode: memory paths, the profiler's own tables, and caches.

load helpers
load msop

# paths SOC ID...: one block, where path N has N requests.
paths() {
    frame 8 "$(jq -nc --arg soc "$1" '{core_memory_map: [{core_no: "NA", soc: $soc, op_type: "mix",
        memory_unit: [$ARGS.positional[] | {memory_path: tonumber, request: ., bandwidth: "1.5",
        peak_ratio: "NA"}]}]}' --args "${@:2}")"
}

# native NAME HEADINGS VALUES: a table with the one row "r", for a block without an id.
native() {
    frame 9 '{"table_per_block":[{"block_id":"NA","table_detail":[{"table_name":"'"$1"'",
        "header_name":["",'"$2"'],"row":[{"name":"r","value":['"$3"']}]}]}]}'
}

# cache_set ID HITS MISSES [RANGES]
cache_set() {
    printf '{"Cacheline Id":%s,"Hit":{"Value":[%s,0],"Address Range":[]},' "$1" "$2"
    printf '"Miss":{"Value":[%s,0],"Address Range":[%s]}}' "$3" "${4:-}"
}

# sums: the hits and the misses of each cache, over the rows of its blocks.
sums() {
    jq -rs 'map(select(.table == "cache")) | group_by(.name)[]
        | "\(.[0].name) \(map(.hits) | add)/\(map(.misses) | add)"'
}

@test "all 47 paths have their right ends" {
    paths 910A5 {0..25} {35..55} >v.bin
    msop-decode --feature memory v.bin >out
    same "$(rows memory_paths path from to <out | sed "s/ Core1/'/g" | paste -sd,)" "$(paste -sd, <<'END'
0 GM L2,1 L2 GM,2 L2 L1,3 L1 L2,4 GM or L1 L0A,5 GM or L1 L0B,6 L0A Cube,7 L0B Cube,8 Cube L0C
9 L0C L1,10 L0C L2,11 L0C Cube,12 L2 UB,13 UB L2,14 UB Vector,15 Vector UB,16 L2 UB',17 UB' L2
18 UB' Vector',19 Vector' UB',20 L2 or UB L1,21 L1 L0A,22 L2 or L1 L0B,23 Vector L0C,24 L0C Vector
25 L2 or L1 UB,35 GM L0A,36 GM L0B,37 L1 L0A,38 L1 L0B,39 L0C FixPipe,40 FixPipe L2,41 FixPipe L1
42 FixPipe UB,43 FixPipe UB',44 L1 UB,45 L1 UB',46 UB L1,47 UB' L1,48 L2 DCache,49 L2 DCache'
50 DCache L2,51 DCache' L2,52 Vector DCache,53 Vector' DCache',54 DCache Vector,55 DCache' Vector'
END
    )"
    same "$(jq -r 'select(.type == "memory-diagram") | [.family, .op_type, (.edges | length),
        (.nodes | length), ([.edges[] | .from, .to] - [.nodes[].name] | length)] | join(" ")' out)" \
        "950 mix 47 14 0"
    same "$(jq '[.nodes[]? | [.x, .y + range(.height)]] | length - (unique | length)' out | total)" 0
}

@test "a vector kernel's diagram leaves no room for the cube" {
    paths 910B 0 1 12 13 14 15 >v.bin
    same "$(msop-decode --feature memory v.bin | jq -r '.nodes[]? | "\(.name) \(.x) \(.y)"' | paste -sd,)" \
        "GM 0 0,L2 1 0,UB 2 0,Vector 3 0"
}

@test "an unknown path is kept, with a warning" {
    paths 310P 6 30 99 >v.bin
    msop-decode --feature memory v.bin >out
    same "$(rows memory_paths block path from requests <out | paste -sd,)" \
        "0 6 L0A 6,0 30 - 30,0 99 - 99"
    contains "$(<out)" "2 unknown memory paths, such as 30"
}

@test "an impossible reading is kept, with a warning" {
    frame 8 '{"core_memory_map":[{"core_no":"3","memory_unit":[
        {"memory_path":0,"request":"0","bandwidth":"0","peak_ratio":"100"},
        {"memory_path":1,"request":"8","bandwidth":"2","peak_ratio":"100.5"},
        {"memory_path":2,"request":"8","bandwidth":"-2","peak_ratio":"NA"}]}]}' >v.bin
    msop-decode --feature memory v.bin >out
    same "$(rows memory_paths bandwidth peak <out | paste -sd,)" "0 1,2 1.005,-2 -"
    contains "$(<out)" "2 memory path readings over 100% of peak or below zero, such as path 1 of block 3"
}

@test "bandwidth is as stored, NA and N/A are absent, and a suffix means theoretical" {
    frame 8 '{"core_memory_map":[{"core_no":"0","memory_unit":[
        {"memory_path":0,"request":"8","bandwidth":"N/A","peak_ratio":"NA","bandwidth_suffix":""},
        {"memory_path":1,"request":"8","bandwidth":"2.5","peak_ratio":"0.5","request_suffix":"(x)"}]},
        {"core_no":"1","memory_unit":[{"memory_path":0,"request":4,"bandwidth":7},
        {"memory_path":1,"request":"8","bandwidth":"4.5","peak_ratio":"20"}]}]}' >v.bin
    msop-decode --feature memory v.bin >out
    same "$(rows memory_paths bandwidth peak theoretical <out | paste -sd,)" \
        "- - -,2.5 0.005 true,7 - -,4.5 0.2 -"
    same "$(rows memory_summary requests bandwidth max_bandwidth peak <out | paste -sd,)" \
        "12 7 7 -,16 3.5 4.5 0.2"
}

@test "early fractions are not taken for percentages" {
    {
        frame 8 '{"core_memory_map":[{"core_no":0,"L2cache":{"hit":1,"miss":3,"hit_ratio":0.25},
            "memory_unit":[{"memory_path":12,"request":1,"bandwidth":0.03,"peak_ratio":0.04}]}]}'
        native Pipe '"cycle","throughput","active rate(%)"' '10,0.0,40,0.25'
    } >v.bin
    msop-decode --feature memory v.bin >out
    same "$(rows memory_nodes hit_rate <out) $(rows memory_paths peak <out)" "0.25 0.04"
    same "$(rows memory_table_pipe cycle active_rate unnamed <out)" "10 0.25 40"
}

@test "a 310P's Pipe rows align from the left, and its block is kept" {
    native Pipe '"instructions","cycle","active rate(%)","active bw(GB/s)"' '"3","40","0.5"' >v.bin
    same "$(msop-decode --feature memory v.bin |
        rows memory_table_pipe block instructions cycle active_rate active_bw)" "0 3 40 0.005 -"
}

@test "native tables may have any name and headings, and keep rows of zeros" {
    native 'Scalar \"x\"' '"time(us)","kind","name","name"' '"1.5","0","N/A","text"' >v.bin
    same "$(msop-decode --feature memory v.bin |
        rows memory_table_scalar_x name time_ns kind_2 name_2 name_3)" "r 1500 0 - text"
}

@test "block ids go on past 255" {
    {
        frame 8 "$(jq -nc '{core_memory_map: [range(300) |
            {core_no: (. % 256), memory_unit: [{memory_path: 0, request: .}]}]}')"
        frame 9 "$(jq -nc '{table_per_block: [range(300) | {block_id: "\(. % 256)", table_detail: [
            {table_name: "Cache", header_name: ["", "miss", "hit"], row: [{name: "L2", value: [1, .]}]}]}]}')"
    } >v.bin
    msop-decode --feature memory --feature cache v.bin >out
    same "$(rows memory_paths block requests <out)" "$(seq 0 299 | sed 's/.*/& &/')"
    same "$(rows cache block hits <out)" "$(seq 0 299 | sed 's/.*/& &/')"
    same "$(rows cache_summary hits misses worst_block <out)" "44850 300 0"
}

@test "the replay with more paths in use supplies the whole view" {
    mkdir -p c/raw_data c/memory_detail
    paths 910B 1 2 >c/raw_data/visualize_data.bin
    paths 910B 2 35 36 >c/memory_detail/visualize_data.bin
    manifest c
    same "$(msop-decode --feature memory c | rows memory_paths path | paste -sd,)" 2,35,36
}

@test "the caches' counts have separators, and no total, for their rows overlap" {
    frame 9 '{"table_per_block":[{"block_id":"0","table_detail":[{"table_name":"Cache",
        "header_name":["","hit","miss"],"row":[{"name":"L2 Cache Read","value":["1234567","7654"]},
        {"name":"iCache","value":["1","1"]}]}]}]}' >v.bin
    msop-decode --feature cache v.bin | fmt-table --table cache_summary >out
    contains "$(<out)" 1,234,567
    contains "$(<out)" 7,654
    lacks "$(<out)" Total
}

@test "L2 sets have their counts and the addresses behind them" {
    frame 14 "{\"Cacheline Records\":[$(cache_set 0 0 0),$(cache_set 1 3 1 '["0x10","0x1c"]')]}" >v.bin
    msop-decode --feature cache v.bin >out
    same "$(rows cache_sets set hits misses hit_rate <out | paste -sd,)" "0 0 0 -,1 3 1 0.75"
    same "$(rows cache_set_ranges set outcome first last <out)" "1 misses 0x00000010 0x0000001c"
}

@test "L2 sets that are all zero are no data" {
    frame 14 "{\"Cacheline Records\":[$(cache_set 0 0 0),$(cache_set 1 0 0)]}" >v.bin
    same "$(msop-decode --feature cache v.bin | rows pages available reason)" \
        "false the counts of every L2 set are zero"
}

@test "values of an unexpected shape are counted" {
    {
        frame 8 '{"core_memory_map":[3,{"memory_unit":[{},{"memory_path":0,"request":"many"}]}]}'
        frame 9 '{"table_per_block":[{"table_detail":[{"table_name":"Cache","row":[1]}]}]}'
        frame 14 '{"Cacheline Records":{}}'
    } >v.bin
    run -0 msop-decode --feature memory --feature cache v.bin
    contains "$output" "frame type 8: left out 3 values"
    contains "$output" '"frame type 9: left out 1 value'
    contains "$output" "Cache tables of frame type 9: left out 1 value"
    contains "$output" "frame type 14: left out 1 value"
}

@test "a real mix kernel" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-mix" >out
    same "$(rows memory_paths block path <out)" "$(printf '%s\n' {0,1}\ {0..19})"
    same "$(rows memory_paths block path from to requests <out | grep -E '^0 (0|6|7|12) ' | paste -sd,)" \
        "0 0 GM L2 47847,0 6 L0A Cube 10240,0 7 L0B Cube 40960,0 12 L2 UB 10243"
    same "$(rows memory_paths bandwidth <out | sed -n 1p)" 19.008541
    contains "$(rows memory_nodes block node hits misses hit_rate <out)" "0 L2 66845 6976 0.9055"
    same "$(records table id <out | grep -c ^memory_table_)" 16
    same "$(sums <out | paste -sd,)" \
        "L2 Cache Read 92331/3390,L2 Cache Total 137949/9668,L2 Cache Write 45618/6278,iCache Total 80594/472"
}

@test "a real attention kernel" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-roofline" >out
    same "$(rows memory_paths block path requests <out | grep -E '^0 (0|6|7|12) ' | paste -sd,)" \
        "0 0 47337,0 6 3780,0 7 12480,0 12 11172"
    same "$(printf %.4f "$(rows memory_nodes hit_rate <out | sed -n 1p)")" 0.9273
    same "$(sums <out | awk '{print $NF}' | paste -sd,)" \
        1078645/57702,1280287/100284,201642/42582,2151831/42093
}

@test "a real early file" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-legacy-mem" >out
    same "$(rows memory_paths block path requests <out | grep '^0 ' | paste -sd,)" \
        "0 12 257,0 13 256,0 14 3584,0 15 5248"
    contains "$(rows memory_nodes block node hits misses hit_rate <out)" "0 L2 13 64 0.1688"
    same "$(records table id <out | grep -c ^memory_table_)" 6
    same "$(sums <out | awk '{print $NF}' | paste -sd,)" 507/4864,923/6080,416/1216,8375/276
}

@test "the reference collection's caches" {
    make_reference_collection c 24
    msop-decode --feature cache c >out
    contains "$(sums <out)" "$(jq -r '.l2 | "L2 Cache Total \(.hits)/\(.misses)"' c/truth.json)"
    same "$(rows cache_sets set <out | wc -l) $(rows cache_sets hits <out | total) $(
        rows cache_sets misses <out | total)" "$(jq -r '.l2_sets | "\(.sets) \(.hits) \(.misses)"' c/truth.json)"
}

@test "frames that wait in a temporary file read as small ones do" {
    large() {
        frame_header "$1" $((1 << 20))
        printf %s "$2" && printf "%$(((1 << 20) - ${#2}))s" ''
    }
    text='{"core_memory_map":[{"memory_unit":[{"memory_path":12,"request":257}]}]}'
    { large 8 "${text/257/1}" && large 8 "$text" && large 8 '{"a":tru}'; } >data
    refuses "byte $((2 * (12 + (1 << 20)) + 17)): the frame of type 8 holds malformed" msop-decode data
    same "$(gzip <data | msop-decode --partial - | rows memory_paths path requests)" '12 257'
    refuses "runs past the end" msop-decode <(head -c 900000 data)
}

@test "the bytes of a path are its requests times their size" {
    needs_corpus
    msop-decode "$CORPUS/ascend/910b-mix" --feature memory >out
    same "$(jq -r 'select(.table == "memory_summary" and (.path == 0 or .path == 6)) |
        .bytes / .requests * 100 | round' out | xargs)" '12800 51200'
}
