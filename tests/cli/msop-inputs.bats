#!/usr/bin/env bats
# Finding and reading msOpProf's files. What the pages make of them is tested elsewhere.
# shellcheck disable=SC2154 # bats sets $stderr.

load helpers
load msop

# basic NAME [MICROSECONDS [DEVICE]]
basic() {
    frame 5 "{\"name\":\"$1\",\"soc\":\"Ascend910B4\",\"op_type\":\"vector\",\"duration\":${2:-1.5},\"block_dim\":\"1\",\"device_id\":\"${3:-0}\"}"
}

roofline() {
    frame 13 '{"advice":"memory bound","multiple_rooflines":[{"title":"GM/L2","rooflines":[{"bw":1,"bw_name":"GM","computility":10,"computility_name":"Vec","point":[2,1.8],"ratio":"0.9"}]}]}'
}

# put PATH: writes standard input there.
put() {
    mkdir -p "$(dirname "$1")" && cat >"$1"
}

names() {
    msop-decode "$@" | rows op name | xargs
}

available() {
    msop-decode "$@" | pick '.table == "pages" and .available' page | xargs
}

@test "a lone file: plain, gzipped, renamed, on a pipe, and through prof-decode" {
    basic add >data
    gzip -k data
    same "$(names data data.gz <(cat data))" 'add add add'
    same "$(names <data.gz)" add
    same "$(prof-decode <data.gz | rows op name dur_ns)" 'add 1500'
    put folder/renamed.bin <data
    same "$(prof-decode folder | rows op name)" add
}

@test "each launch of a raw folder is a source, in numeric order, and dump is passed over" {
    basic add 1 | put OPPROF/device0/add/2/visualize_data.bin
    basic add 2 | put OPPROF/device0/add/10/visualize_data.bin
    basic mul 3 1 | put OPPROF/device1/mul/0/visualize_data.bin
    echo counters | put OPPROF/device0/add/2/dump/visualize_data.bin
    echo log | put OPPROF/device0/add/2/dump/core0.veccore0.vcd
    msop-decode OPPROF >out
    same "$(records begin source <out)" $'OPPROF/device0/add/2\nOPPROF/device0/add/10\nOPPROF/device1/mul/0'
    same "$(records profile device kernel launch <out)" $'0 add 2\n0 add 10\n1 mul 0'
    same "$(msop-decode --list-launches OPPROF/ | rows launches device kernel launch dur_ns)" \
        $'0 add 2 1000\n0 add 10 2000\n1 mul 0 3000'
    same "$(msop-decode OPPROF --kernel '^a' --launch 10 | rows op dur_ns)" 2000
    same "$(names OPPROF --device 1)" mul
    same "$(names OPPROF/device0/add --kernel add --launch 2)" add
    refuses 'no launch is selected' msop-decode OPPROF --kernel sub
}

@test "CSV files alone, with stamps, and as a spreadsheet saves them" {
    printf 'Op Name,Op Type,Task Duration(us),Block Dim,\nadd,vector,7.98,8,\n' |
        put plain/OpBasicInfo_20261118104353997.csv
    printf '\xef\xbb\xbf"OP NAME";"Op Type";"Task Duration(us)";Block Dim\r\n;;;\r\n"add";vector;7,98;8' |
        put saved/opbasicinfo.CSV
    printf 'sep=\t\nOp Name\tOp Type\tTask Duration(us)\tBlock Dim\n\nadd\tvector\t7.98\t8\n' |
        put tabs/OpBasicInfo.csv
    for input in plain saved tabs tabs/OpBasicInfo.csv; do
        same "$(msop-decode $input | rows op name dur_ns block_dim)" 'add 7980 8'
    done
}

@test "a CSV file that cannot be read right is refused with its line" {
    printf 'Op Name,Op Type,Block Dim,\nadd,vec' | put short/OpBasicInfo.csv
    printf 'My results\nOp Name,Op Type\nadd,vector\n' | put titled/OpBasicInfo.csv
    printf 'Op Name,Op Type\n"add,vector\n' | put quote/OpBasicInfo.csv
    printf 'Op Name,Op Type\n' | iconv -t UTF-16 | put wide/OpBasicInfo.csv
    refuses 'OpBasicInfo.csv: line 2: 2 fields, where the header has 3' msop-decode short
    refuses 'line 2: 2 fields, where the header has 1' msop-decode titled
    refuses 'a quote is never closed' msop-decode quote
    refuses 'is UTF-16 text' msop-decode wide
}

@test "frames are found by their lengths, in any order, whatever braces a source holds" {
    { source_frame a.asc '{"name":"decoy","duration":9} {{{' && roofline && basic add; } >data
    same "$(names data)" add
    contains "$(available data)" roofline
}

@test "a frame of an unknown type is skipped with a note" {
    { frame 11 'not JSON' && basic add && frame 200 '{}'; } >data
    same "$(names data)" add
    contains "$(msop-decode data | records note text)" 'skipped 2 frames of an unknown type, the first of type 11'
}

@test "damage is refused with its offset, and --partial keeps the sound frames" {
    basic add >good
    offset=$(wc -c <good)
    { cat good && frame_header 13 $((1 << 39)) && echo '{}'; } >long
    { cat good && roofline; } | head -c -9 >short
    { cat good && bytes 8 0 0; } >header
    { cat good && echo 'some other text'; } >foreign
    { frame 12 '{"a":tru}' && cat good; } >json
    { frame 2 '{"traceEvents":[' && cat good; } >timeline
    refuses "long: byte $offset: a frame of type 13 and 549755813888 bytes runs past the end" msop-decode long
    refuses "byte $offset: a frame of 549755813888 bytes is past the limit" msop-decode <(cat long)
    refuses "short: byte $offset: a frame of type 13" msop-decode short -o out
    refuses "header: byte $offset: the file ends inside a frame's header" msop-decode header
    refuses "foreign: byte $offset: no frame begins here" msop-decode foreign
    refuses 'json: byte 17: the frame of type 12 holds malformed JSON' msop-decode json
    refuses 'timeline: byte 28: the frame of type 2 holds malformed JSON' msop-decode timeline
    [ ! -e out ]
    for file in long short header foreign json timeline; do
        same "$(names --partial $file)" add
        contains "$(msop-decode --partial $file | pick .incomplete text)" missing
    done
}

@test "one bad length does not cost the source frames before it" {
    {
        source_frame a.asc 'int x;'
        frame 3 '{"Cores":["ALL"],"Files":[{"Source":"a.asc","Lines":[{"Line":1,"Address Range":[["0x10","0x10"]],"Instructions Executed":[4]}]}]}'
        frame 4 '{"Cores":["ALL"],"Instructions":[{"Address":"0x10","Pipe":"SCALAR","Source":"MOV","Instructions Executed":[4]}]}'
        frame_header 1 999999
    } >data
    contains "$(msop-decode --partial data)" 'int x;'
}

@test "a collection of either schema, by its folder or its manifest" {
    basic add | put c/details/visualize_data.bin
    roofline | put c/roofline/visualize_data.bin
    manifest c
    same "$(available c)" 'details roofline'
    same "$(prof-decode c/collection_manifest.json | records profile schema)" msopprof-collection/v2
    jq '{schema: "msopprof-collection/v1", runs: {primary: .blocks.details, roofline: .blocks.roofline}}' \
        c/collection_manifest.json >old && mv old c/collection_manifest.json
    same "$(msop-decode c | pick '.table == "pages" and .available' page collector_block)" \
        $'details details\nroofline roofline'
}

@test "a file that several blocks name is read once" {
    { basic add && frame 11 '{}'; } | put c/details/visualize_data.bin
    manifest c
    jq '.blocks.raw_data = .blocks.details | .blocks.memory_detail = .blocks.details |
        .blocks.roofline.artifacts.visualize_data = "./details//visualize_data.bin"' \
        c/collection_manifest.json >new && mv new c/collection_manifest.json
    same "$(msop-decode c | records note text | grep -c 'unknown type')" 1
    same "$(names c)" add
}

@test "a manifest cannot lead out of its collection, or be of an unknown schema" {
    basic add | put c/details/visualize_data.bin
    basic outside >outside.bin
    ln -s ../outside.bin c/link.bin
    ln -s .. c/up
    for path in "$PWD/outside.bin" ../outside.bin details/../../outside.bin link.bin up/outside.bin; do
        printf '{"schema":"msopprof-collection/v2","blocks":{"details":{"artifacts":{"visualize_data":"%s"}}}}' \
            "$path" >c/collection_manifest.json
        refuses 'collection_manifest.json: byte 86: ' msop-decode c
        contains "$stderr" 'leads out of the collection'
    done
    echo '{"schema":"msopprof-collection/v3","blocks":{}}' >c/collection_manifest.json
    refuses 'byte 10: "msopprof-collection/v3" is no known schema' msop-decode c
    echo '{"schema":' >c/collection_manifest.json
    refuses 'malformed JSON' msop-decode c
}

@test "a declared file that is missing only makes its page unavailable" {
    basic add | put c/details/visualize_data.bin
    roofline | put c/roofline/visualize_data.bin
    manifest c
    rm c/roofline/visualize_data.bin
    jq '.blocks.source = {status: "failed", reason: "no debug symbols", diagnostic_warnings: ["timed out once"]}' \
        c/collection_manifest.json >new && mv new c/collection_manifest.json
    msop-decode c >out
    same "$(pick '.table == "pages"' page collector_status reason <out | sed -n '2p;3p;6p')" \
        'roofline ok the manifest names roofline/visualize_data.bin, which is missing or empty
timeline not-collected it was not collected; it needs msprof op --aic-metrics=PipeTimeline, or msprof op simulator
source failed the collector says: no debug symbols'
    contains "$(records note text <out)" 'the collector, on source: timed out once'
}

@test "presets, features and aliases choose the pages" {
    basic add >data
    asked() { msop-decode data "$@" | rows pages page | xargs; }
    same "$(asked)" 'details roofline timeline cache onchip-memory source warp-stall instruction-timeline raw-data'
    same "$(asked --preset core)" 'details roofline timeline cache raw-data'
    same "$(asked --preset fast)" 'details cache'
    same "$(asked --preset fast -f Stall,RAW --feature on_chip_memory -f timeline_detail -f advice)" \
        'details onchip-memory warp-stall instruction-timeline raw-data'
    refuses "no feature is named 'speed'; there are details, " msop-decode data -f speed
}

@test "a page without data is explained if it was named, and otherwise left out" {
    basic add >data
    explained() { msop-decode data "$@" | pick '.type == "unavailable"' page | xargs; }
    same "$(explained --preset fast)" ''
    same "$(explained --preset fast --unavailable-policy explain)" cache
    same "$(explained -f roofline)" roofline
    contains "$(msop-decode data -f roofline | fmt-table)" 'it needs msprof op'
    same "$(explained -f roofline --unavailable-policy omit)" ''
    contains "$(msop-decode data -f roofline --unavailable-policy omit | records view page)" availability
}

@test "--list-features and --explain" {
    same "$(msop-decode --list-features | wc -l)" 14
    for feature in $(msop-decode --list-features | cut -d' ' -f1); do
        same "$(msop-decode --explain "$feature" | jq -r '[.feature] + keys_unsorted | join(" ")')" \
            "$feature feature report_page collector_requirement collector_block primary_artifact input_structures visual_components purpose use_cases targeted_visualization_command"
    done
}

@test "what is not msOpProf's is named, and leaves a broken frame" {
    mkdir empty
    basic add >data
    refuses 'empty: holds no visualize_data.bin' msop-decode empty
    same "$output" '{"kind":"begin","format":1,"source":"empty"}'
    refuses 'decode it with trace-decode' msop-decode "$DATA/synthetic-baseline.json.gz"
    refuses 'decode it with msop-decode' trace-decode data
    refuses 'decode it with msop-decode' fmt-table data
    refuses 'absent: cannot open' msop-decode data absent
}
