#!/usr/bin/env bats
# The recipe msop-report, and fmt-msop behind it.
# shellcheck disable=SC2154 # bats sets stderr.

load helpers
load msop

SAMPLE=$DATA/synthetic-operator

report() {
    profpipe msop-report --output out "$@" >summary
}

index() {
    jq -c "$1" out/report_index.json
}

payload() {
    jq -c "$1" out/report_payload.json
}

# Every name under out, and the content of every file.
state() {
    find out | sort
    find out -type f -exec cksum {} + | sort
}

# paths BLOCK:REQUESTS...: a profile in which each block has one memory path.
paths() {
    frame 8 "$(jq -nc '{core_memory_map: [$ARGS.positional[] | split(":") | {core_no: .[0],
        memory_unit: [{memory_path: 0, request: .[1], bandwidth: "1.5", peak_ratio: "25"}]}]}' \
        --args "$@")"
}

# launch: a source that fmt-msop accepts, with the records on standard input.
launch() {
    {
        echo '{"kind":"profile","type":"msopprof","schema":"file"}'
        echo '{"kind":"table","id":"pages","columns":[{"name":"page"}]}'
        cat
    } | framed test
}

@test "a report has every file, and they agree with the profile and each other" {
    report --input "$SAMPLE" --preset core
    same "$(index '[.html, .payload, .rendered_pages, .omitted_modules, .unavailable_policy]')" \
        '["report.html","report_payload.json",["details","roofline","timeline","cache","raw-data"],[],"auto"]'
    same "$(jq -c '[.html, .index, .input_schema]' summary)" \
        '["out/report.html","out/report_index.json","folder"]'
    same "$(payload '["schema", "renderer_version", "input_schema", "architecture", "requested_pages",
        "pages", "module_status", "omitted_modules", "views", "delivery"] - keys')" '[]'
    same "$(payload '.module_status[0] | [keys_unsorted, .evidence.block_durations]')" \
        '[["page","available","collector_block","collector_status","metric","reason","evidence"],12]'
    same "$(payload 'first(.views.details[].tables[] | select(.id == "block_durations")).rows[]')" \
        "$(jq -c 'select(.table == "block_durations") | [.block, .subcore, .dur_ns]' "$SAMPLE.truth.ndjson")"
    same "$(jq -r '.payload_bytes, .html_bytes' out/_internal/visualization_timing.json)" \
        "$(stat -c %s out/report_payload.json out/report.html)"
    same "$(echo out/_debug/memory_edges/*)" \
        "$(echo out/_debug/memory_edges/block_{0..3}_{bandwidth,edges,requests}.csv)"
    msop-decode "$SAMPLE" --preset core | fmt-html | cmp - out/report.html
    same "$(find out "$TMPDIR" -name '.*')" ''
}

@test "each block's files have its own paths" {
    paths 0:8 3:5 >v.bin
    report --input v.bin
    cd out/_debug/memory_edges
    same "$(<block_0_requests.csv)" $'block,path,from,to,requests\n0,0,GM,L2,8'
    same "$(<block_3_bandwidth.csv)" $'block,path,from,to,bandwidth,peak\n3,0,GM,L2,1.5,0.25'
    contains "$(<block_3_edges.csv)" $'\n3,0,GM,L2,5,1.5,0.25'
}

@test "the source model is written, and its text is no formula" {
    {
        source_frame k.asc $'load(a, b);\n'
        frame 3 '{"Cores":["c"],"Files":[{"Source":"k.asc","Lines":[{"Line":1,"Address Range":[["0x10","0x10"]]}]}]}'
        frame 4 '{"Cores":["c"],"Instructions":[{"Address":"0x10","Pipe":"VEC","Source":"LD R0",
            "AscendC Inner Code":"k.asc:1"}]}'
    } >v.bin
    report --input v.bin --feature source
    contains "$(<out/_debug/source/source_files.csv)" $'\nk.asc,user,1,1,'
    contains "$(<out/_debug/source/source_lines.csv)" $'\nk.asc,1,"load(a, b);",'
    contains "$(<out/_debug/source/instructions.csv)" '10,VEC,LD R0,k.asc,1'
    contains "$(<out/_debug/source/source_instruction_relations.csv)" $'\nk.asc,1,1,0x'

    launch >stream <<'END'
{"kind":"table","id":"source_text","columns":[{"name":"line"},{"name":"text"},{"name":"missing"}]}
{"kind":"row","table":"source_text","line":-1,"text":"=f(\"a\", 1)"}
END
    fmt-msop -o out stream >summary
    same "$(cat out/_debug/source/*)" $'line,text,missing\n-1,"\'=f(""a"", 1)",'
}

@test "the flags shape the payload and the page" {
    paths 0:8 >v.bin
    row='first(.views[][].tables[] | select(.id == "memory_paths")).rows[0]'
    report --input v.bin --compact-payload --report-name 'a b.html' --compress-payload off
    same "$(payload "${row}[:5]") $(wc -l <out/report_payload.json)" '[0,0,"GM","L2",8] 1'
    msop-decode v.bin | fmt-html --no-compress | cmp - 'out/a b.html'
    report --input v.bin --no-compact-payload --pretty-payload --payload-only
    same "$(payload "$row.requests") $(index '[.html, .compact_payload]')" '8 [null,false]'
    same "$(sed -n 2p out/report_payload.json)" '  "schema": "profpipe-msop-report/v1",'
    same "$(find out -name '*.html')" ''
}

@test "caps are honoured, and noted" {
    report --input "$SAMPLE" --max-raw-rows 2 --max-trace-events 5 --feature raw --feature timeline
    same "$(payload '[.views["raw-data"][].tables[] | select(.id | startswith("raw_")).rows | length] | max')" 2
    contains "$(index '.launches[0].notes')" max-raw-rows
    contains "$(index '.launches[0].notes')" max-trace-events
}

@test "a page without data is omitted or explained, and none at all is no failure" {
    paths 0:8 >v.bin
    pages='[.rendered_pages, .omitted_modules]'
    report --input v.bin --preset fast
    same "$(index "$pages")" '[["details"],["cache"]]'
    same "$(payload '.module_status[1] | [.available, (.reason | type)]')" '[false,"string"]'
    report --input v.bin --preset fast --unavailable-policy explain
    same "$(index "$pages") $(index .unavailable_policy)" '[["details","cache"],[]] "explain"'
    report --input v.bin --feature roofline --unavailable-policy omit
    same "$(index "$pages") $(payload '.views | has("availability")')" \
        '[["availability"],["roofline"]] true'
}

@test "features are listed and explained without input or output" {
    same "$(profpipe msop-report --list-features | wc -l)" 14
    same "$(profpipe msop-report --explain stall --output out | jq -r .report_page)" warp-stall
    [ ! -e out ]
}

@test "launches are kept apart" {
    paths 0:8 >a.bin
    paths 0:5 >b.bin
    msop-decode a.bin b.bin | fmt-msop -o out >summary
    same "$(index '[.launches[] | .source, .debug_folder]')" \
        '["a.bin","_debug/launch_1","b.bin","_debug/launch_2"]'
    same "$(tail -qn1 out/_debug/launch_{1,2}/memory_edges/block_0_requests.csv)" $'0,0,GM,L2,8\n0,0,GM,L2,5'
    same "$(payload '[.views, .pages, (.launches[] |
        first(.views[][].tables[] | select(.id == "memory_paths")).rows[0][4])]')" '[null,["details"],8,5]'

    prof-synth --scenario operator --layout kernels --blocks 2 --truth truth -o c
    report --input c --preset fast
    same "$(jq -r '.launches[] | "\(.kernel) \(.launch)"' summary | sort)" \
        "$(rows launches kernel launch <truth | sort)"
    report --input c --preset fast --kernel MatmulGelu --launch 0 --device 0
    same "$(payload '[.kernel, .launch]') $(ls out/_debug)" '["SyntheticMatmulGelu",0] memory_edges'
}

@test "a new report removes the stale files of the last, and no others" {
    report --input "$SAMPLE"
    touch out/mine.html out/_debug/memory_edges/block_my_edges.csv
    cp out/report.html out/kept.html
    echo 'my,figures' >out/_debug/memory_edges/block_77_edges.csv
    report --input "$SAMPLE" --feature roofline --payload-only
    same "$(find out -type f -printf '%f\n' | LC_ALL=C sort | xargs)" \
        'block_77_edges.csv block_my_edges.csv kept.html mine.html report_index.json report_payload.json visualization_timing.json'

    cp out/kept.html outside.html
    for named in ../outside.html mine.html; do
        sed -i "s|\"html\": null|\"html\": \"$named\"|" out/report_index.json
        report --input "$SAMPLE" --feature roofline --payload-only
        [ -e "out/$named" ]
    done
}

@test "every kind of file is written again, and goes when the next report lacks it" {
    prof-synth --scenario operator --layout simulator -o model
    for _ in 1 2; do
        msop-decode model "$SAMPLE" | fmt-msop -o out --report-name first.html --pretty-payload >summary
    done
    same "$(find out/_debug/launch_1/source -type f | wc -l)" 6
    report --input "$SAMPLE" --feature roofline --report-name second.html
    same "$(find out -mindepth 1 -printf '%f\n' | LC_ALL=C sort | xargs)" \
        '_internal report_index.json report_payload.json second.html visualization_timing.json'
}

@test "a stranger's file, a profile or a link is never replaced, even within an earlier report" {
    prof-synth --scenario operator --layout simulator -o model
    msop-decode model "$SAMPLE" >stream
    fmt-msop -o clean stream >summary
    mapfile -t names < <(find clean -type f ! -name 'block_[1-9]*' -printf '%P\n')
    same ${#names[@]} 13
    for name in "${names[@]}"; do
        rm -rf out
        cp -R clean out
        echo '{"html":"report.html","payload":"report_payload.json"}' >"out/$name"
        before=$(state)
        refuses "out/$name: cannot replace" fmt-msop -o out stream
        same "$(state)" "$before"
    done

    rm -r out
    mkdir out
    cp "$SAMPLE/trace.json" out/report_payload.json
    ln -s ../clean/report.html out/link.html
    before=$(state)
    refuses 'report_payload.json: cannot replace' fmt-msop -o out stream
    same "$(state)" "$before"
    rm out/report_payload.json
    refuses 'link.html: cannot replace' fmt-msop -o out --report-name link.html stream
}

@test "runs into one folder at once leave the whole report of one" {
    for run in 1 2 3 4; do
        # shellcheck disable=SC2046 # One word for each block.
        paths $(seq -f "%g:$run" "${run}0" "$((run * 10 + 40))") >$run.bin
        msop-decode $run.bin >$run.stream
        fmt-msop -o alone$run --report-name $run.html $run.stream >summary
    done
    for _ in 1 2 3 4 5; do
        jobs=()
        for run in 1 2 3 4; do
            fmt-msop -o out --report-name $run.html $run.stream >summary$run 3>&- &
            jobs+=($!)
        done
        for job in "${jobs[@]}"; do
            wait "$job"
        done
        last=$(jq -r .html out/report_index.json)
        diff -r -x report_index.json -x visualization_timing.json out "alone${last%.html}"
    done
}

@test "a report in or inside its profile is not read as part of it" {
    prof-synth --scenario operator --layout kernels --blocks 2 -o several
    cp -R "$SAMPLE" one
    for profile in one several; do
        msop-decode $profile >wanted
        for folder in . out core0.report simulator; do
            profpipe msop-report --input $profile --output $profile/$folder >summary
            msop-decode $profile | cmp - wanted
        done
    done
}

@test "bad input leaves an earlier report whole, and --partial saves what is sound" {
    report --input "$SAMPLE" --preset fast
    before=$(state)
    { paths 0:8 && frame_header 9 100; } >cut.bin
    refuses cut.bin profpipe msop-report --input cut.bin --output out
    refuses absent profpipe msop-report --input absent --output out --partial
    msop-decode "$SAMPLE" "$SAMPLE" | sed '$d' >stream
    refuses 'no end record' fmt-msop -o out stream
    same "$(state)" "$before"
    refuses 'no end record' fmt-msop -o new/er stream
    [ ! -e new ]

    report --input cut.bin --partial
    contains "$(index '.launches[0].notes')" '"incomplete":true'
}

@test "a failure of a rename or of the summary leaves an earlier report whole" {
    needs_native
    paths 0:8 9:1 >v.bin
    msop-decode "$SAMPLE" >stream
    report --input v.bin
    mkdir out/_debug/memory_edges/block_2_edges.csv
    before=$(state)
    refuses 'block_2_edges.csv: cannot replace' fmt-msop -o out stream
    same "$(state)" "$before"
    rmdir out/_debug/memory_edges/block_2_edges.csv
    before=$(state)

    refuses 'standard output: cannot write' bash -c 'fmt-msop -o out stream >/dev/full'
    same "$(state)" "$before"
}

@test "a finding that no verdict gathered is among a launch's notes" {
    msop-decode "$SAMPLE" | sed '1a{"kind":"finding","topic":"cost","text":"It is dear."}' >stream
    fmt-msop -o out stream >summary
    same "$(index '.launches[0].notes[0].text')" '"It is dear."'
}

@test "a signal leaves no drafts" {
    mkfifo stream
    fmt-msop -o out stream 3>&- &
    exec 4>stream # Returns once it has begun its drafts and opened its input.
    [ -d out ]
    kill $!
    wait $! || same $? 143
    exec 4>&-
    [ ! -e out ]
}

@test "misuse and foreign streams are refused" {
    for name in ../a.html a/b.html a.txt .html ''; do
        refuses 'not a plain name' profpipe msop-report -i "$SAMPLE" -o out --report-name "$name"
    done
    refuses 'name one with --output' profpipe msop-report -i "$SAMPLE"
    refuses 'exclude each other' fmt-msop -o out --compact-payload --no-compact-payload
    range a 0 1 | framed >stream
    refuses 'no kernel launch' fmt-msop -o out stream
    refuses 'stream: cannot make this folder' fmt-msop -o stream/out stream
    echo '{"kind":"row","table":"t"}' | launch >stream
    refuses 'before its table' fmt-msop -o out stream
    launch >stream <<'END'
{"kind":"table","id":"memory_paths","columns":[{"name":"block"}]}
{"kind":"row","table":"memory_paths","block":"../x"}
END
    refuses 'no block number' fmt-msop -o out stream
    [ ! -e out ]
}
