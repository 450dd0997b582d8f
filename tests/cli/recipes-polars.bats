#!/usr/bin/env bats
# The recipes ir-summary and kvikio-io.

load helpers
load nsight

# Three windows. Sort straddles the start of the second, and so does a read.
setup_file() {
    local read='size_t kvikio::RemoteHandle::read(void*, size_t)'

    {
        nsight_domain 1 cudf_polars
        nsight_domain 2 libcudf
        nsight_domain 3 libkvikio
        nsight_range 'Query 1 - Iteration 0' 1000 2000 domainId=1
        nsight_range ExecuteIR 1050 1950 domainId=1
        nsight_range Join 1100 1900 domainId=1
        nsight_range Scan 1200 1500 domainId=1
        nsight_range read_parquet 1250 1400 domainId=2
        nsight_range PythonScan 1600 1700 domainId=1
        nsight_range Shuffler.insert 1640 1660 domainId=1
        nsight_range Sort 2900 3300 domainId=1 tid=2
        nsight_range 'query  1 -  ITERATION 1' 3000 4000 domainId=1
        nsight_range Scan 3400 3600 domainId=1
        nsight_range 'Query 10 - Iteration 1' 5000 6000 domainId=1
        nsight_range Filter 5100 5400 domainId=1
        nsight_call 1070 1 && nsight_kernel 1 3
        nsight_call 1300 2 && nsight_kernel 2 40
        nsight_call 1310 3 && nsight_work MEMCPY 3 9
        nsight_call 1650 4 && nsight_kernel 4 7
        nsight_call 2950 5 tid=2 && nsight_kernel 5 11
        nsight_call 5200 6 && nsight_kernel 6 100
        nsight_range "$read" 1200 1400 domainId=3 tid=3 uint64Value=1000
        nsight_range "$read" 1300 1500 domainId=3 tid=4 uint64Value=500
        nsight_range "$read" 2950 3050 domainId=3 tid=3 uint64Value=300
        nsight_range "$read" 5100 5200 domainId=3 tid=3
        nsight_range "${read/read/pread}" 1190 1195 domainId=3 uint64Value=1500
    } >"$BATS_FILE_TMPDIR/run.sql"
}

setup() {
    common_setup
    unset PROFPIPE_RECIPES
    make_export run.sqlite <"$BATS_FILE_TMPDIR/run.sql"
}

# nodes OPTION...: name, count, host, self and device time.
nodes() {
    profpipe ir-summary run.sqlite --format ndjson "$@" |
        rows ranges name count host_ns self_ns kernel_ns | sort
}

names() {
    profpipe ir-summary run.sqlite --format ndjson "$@" | rows ranges name | sort | paste -s -d,
}

reads() {
    profpipe kvikio-io run.sqlite --format ndjson "$@" |
        rows io reads without_payload bytes sum_ns union_ns
}

@test "ir-summary gives a kernel to the innermost node, whatever lies inside that" {
    same "$(nodes)" '(no range) - - - 3
Filter 1 300 300 100
Join 1 800 400 0
PythonScan 1 100 100 7
Scan 2 500 500 40
Sort 1 400 400 11'
}

@test "ir-summary shows a node of any name, with a window or without" {
    {
        nsight_domain 1 cudf_polars
        nsight_range 'Query 1 - Iteration 0' 0 100 domainId=1
        nsight_range NotInvented2 10 50 domainId=1
        nsight_range collect_statistics 20 30 domainId=1
    } | make_export run.sqlite
    same "$(names)" NotInvented2
    same "$(names --query 1)" NotInvented2
}

@test "--all-types, --exclude and --domain choose the ranges first" {
    contains "$(nodes --all-types)" 'Shuffler.insert 1 20 20 7'
    lacks "$(nodes --all-types)" ExecuteIR
    contains "$(nodes --all-types --exclude '')" 'ExecuteIR 1 900 100 3'
    contains "$(nodes --exclude Scan,Sort)" 'Join 1 800 700 40'
    contains "$(nodes --domain libcudf --all-types)" 'read_parquet 1 150 150 40'
}

@test "--any-thread gives a pool thread's work to the node that waits for it" {
    { cat "$BATS_FILE_TMPDIR/run.sql" && nsight_call 5300 7 tid=3 && nsight_kernel 7 20; } |
        make_export run.sqlite
    same "$(nodes --query 10)" $'(no range) - - - 20\nFilter 1 300 300 100'
    same "$(nodes --query 10 --any-thread)" 'Filter 1 300 300 120'
}

@test "windows match in any case and spacing, and by whole numbers" {
    same "$(names --query 1)" '(no range),Join,PythonScan,Scan,Sort'
    same "$(names --query 010)" Filter
    same "$(names --iteration 1)" Filter,Scan,Sort
    same "$(nodes --query 1 --iteration 1)" $'Scan 1 200 200 0\nSort 1 400 400 11'
    same "$(profpipe ir-summary run.sqlite --query 1 --format ndjson |
        rows selection domain windows window_wall_ns ranges range_wall_ns)" 'cudf_polars 2 3000 5 2500'
}

@test "no such window, domain or file is one line, and leaves no report" {
    for recipe in ir-summary kvikio-io; do
        refuses Query profpipe "$recipe" run.sqlite --query 2 -o out.txt
        refuses libkvikio profpipe "$recipe" run.sqlite --domain nope --query 1 -o out.txt
        refuses missing.sqlite profpipe "$recipe" missing.sqlite -o out.txt
        refuses no/out.txt profpipe "$recipe" run.sqlite -o no/out.txt
        refuses 'both input and output' profpipe "$recipe" run.sqlite -o run.sqlite
    done
    refuses libcudf profpipe ir-summary run.sqlite --domain nope
    same "$(ls -A)" run.sqlite
}

@test "the text of ir-summary has the selection, the shares and a total" {
    run -0 profpipe ir-summary run.sqlite --query 1 --iteration 1
    contains "$output" run.sqlite
    contains "$output" cudf_polars
    grep -E 'Node type +Count +Host.*Self.*Device.*Cop' <<<"$output"
    grep -E 'Sort +1 +400 ns +66.7% +400 ns +66.7% +11 ns +100' <<<"$output"
    grep -iE 'total +2 +600 ns' <<<"$output"
}

@test "the ending of -o sets the format, and CSV is the main table" {
    run -0 profpipe ir-summary run.sqlite -o nodes.csv
    same "$output" ''
    grep '^Scan,2,500,' nodes.csv
    profpipe kvikio-io run.sqlite -o io.json
    jq -e . io.json
    same "$(profpipe kvikio-io run.sqlite --format csv | wc -l)" 2
    same "$(profpipe kvikio-io run.sqlite --format csv --table reads | wc -l)" 5
}

@test "the printed line gives the same report" {
    mv run.sqlite ./$'-it\'s a\nrun'
    for recipe in ir-summary kvikio-io; do
        set -- "$recipe" --query 1 -- $'-it\'s a\nrun'
        run -0 profpipe "$@"
        same "$(env PATH=/nowhere "$BUILD/bin/profpipe" -n "$@" | env PATH=/nowhere "$BASH")" "$output"
    done
}

@test "a report is exported once, where --sqlite says, and both paths are shown" {
    stand_in_nsys
    make_report a.nsys-rep <"$BATS_FILE_TMPDIR/run.sql"
    refuses a.sqlite profpipe ir-summary a.nsys-rep --no-export
    run -0 profpipe ir-summary a.nsys-rep --sqlite kept.sqlite
    contains "$output" a.nsys-rep
    contains "$output" kept.sqlite
    profpipe kvikio-io a.nsys-rep --sqlite kept.sqlite
    same "$(grep -c export nsys.log)" 1
    profpipe kvikio-io a.nsys-rep --sqlite kept.sqlite --force-export
    same "$(grep -c export nsys.log)" 2
}

@test "kvikio-io sums the reads that have a payload, in the windows" {
    same "$(reads)" '4 1 1800 500 400'
    same "$(reads --domain nope)" '4 1 1800 500 400'
    same "$(reads --iteration 0)" '2 0 1500 400 300'
    same "$(reads --query 1 --iteration 1)" '1 0 300 100 100'
    run -0 profpipe kvikio-io run.sqlite
    grep -E '3\.60* GB/s' <<<"$output"
    grep -E '4\.50* GB/s' <<<"$output"
}

@test "kvikio-io counts the bytes of a pread that no read follows, and gives them no rate" {
    {
        cat "$BATS_FILE_TMPDIR/run.sql"
        nsight_range 'Query 2 - Iteration 2' 7000 8000 domainId=1
        nsight_range 'kvikio::RemoteHandle::pread(void*)' 7100 7102 domainId=3 uint64Value=90000
    } | make_export run.sqlite
    same "$(profpipe kvikio-io run.sqlite --format ndjson | rows io bytes timed_bytes sum_gbps)" \
        '91800 1800 3.6'
    same "$(profpipe kvikio-io run.sqlite --query 2 --format ndjson | rows io bytes sum_gbps union_gbps)" \
        '90000 - -'
}

@test "kvikio-io lists each read with its rate, in 80 columns" {
    COLUMNS=80 run -0 profpipe kvikio-io run.sqlite
    contains "$output" "Reads · Range: size_t kvikio::RemoteHandle::read"
    grep -E '^ +3 +1\.200 µs +1,000 B +200 ns +5\.000 GB/s$' <<<"$output"
    lacks "$output" "--wide adds"
}

@test "kvikio-io explains an empty result" {
    run -0 profpipe kvikio-io run.sqlite --kvikio-domain nope --query 1
    contains "$output" nope
    run -0 profpipe kvikio-io run.sqlite --kvikio-domain libcudf
    contains "$output" RemoteHandle::read
    run -0 profpipe kvikio-io run.sqlite --query 10
    contains "$output" payload
}

@test "both agree with the generator's model of the sample" {
    local sample=$DATA/synthetic-polars.sqlite.gz truth=$DATA/synthetic-polars.truth.ndjson

    same "$(profpipe kvikio-io "$sample" --format ndjson | rows io reads bytes sum_ns union_ns)" \
        "$(rows io reads bytes sum_ns union_ns <"$truth")"
    same "$(profpipe ir-summary "$sample" --format ndjson | pick '.name == "Join"' host_ns kernel_ns)" \
        "$(pick '.name == "Join"' host_ns <"$truth") $(pick '.name == "inner_join"' kernel_ns <"$truth")"
}

@test "both give the known figures for a real recording" {
    needs_corpus
    gzip -dc "$CORPUS/nsight/rec_polars.sqlite.gz" >run.sqlite
    same "$(nodes | cut -d' ' -f3 | total)" 371445268
    same "$(nodes --query 3 --iteration 1 | cut -d' ' -f4 | total)" 23173663
    same "$(reads)" '16 0 46137344 56528360 32211132'
}
