# A PyTorch trace, to GPU time for each operator, and two of them compared.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

trace_plain='trace-decode a.json | cp-sweep | kern-attr'
trace_gzipped='trace-decode a.json.gz | cp-sweep | kern-attr'
trace_summary='profpipe summary a.json'
trace_compare='profpipe compare a.json b.json --layers'

# A trace spends far more bytes on a kernel than an export does: 290,000 kernels make 480 MB.
bench_trace() {
    local kernels_per_step=249 side
    local steps=$(((kernels * 29 / 100 / kernels_per_step + 1) * scale))
    local model=(--scenario transformer --layers 12 --steps "$steps")

    prof-synth "${model[@]}" --domain annotation,module,op --truth truth -o a.json
    prof-synth "${model[@]}" --seed 2 --vendor amd --truth b.truth -o b.json
    gzip --keep a.json
    echo "trace: $(describe_truth), $(megabytes a.json), synthetic"
    verify_truth "$trace_plain" range_times
    verify_truth "$trace_gzipped" range_times
    verify_truth "$trace_summary --format ndjson" range_times
    ln -s truth a.truth
    for side in a b; do
        jq -c --arg side "$side" 'select(.table == "layer_times" and (.layer | type) == "number")
            | [$side, .layer, .kernels, .kernel_ns]' "$side.truth"
    done | verify "$trace_compare --format ndjson" layer_times
    echo '  checked against the generator: every row of ranges, and each layer of both sides'
    if has_peer duckdb && split_events a; then
        awk -f "$bench/external-ids.awk" a.events >tagged
        mv tagged a.events
    fi
    enter_trace
}

layer_times() {
    jq -c 'select(.kind == "row" and .table == "layers" and (.layer | type) == "number")
        | ["a", .layer, .a_count, .a_ns], ["b", .layer, .b_count, .b_ns]'
}

# adopt_trace TRACE [CANDIDATE]
adopt_trace() {
    local totals

    adopt "$1" a.json
    gzip <a.json >a.json.gz
    echo "trace: $1, $(megabytes a.json)"
    if split_events a && totals=$(event_totals a 'kernel'); then
        verify_totals "$totals" "$trace_plain" "$trace_gzipped" "$trace_summary --format ndjson"
        echo '  not checked: host times, and the split among operators unless DuckDB runs'
    else
        echo "  not checked: $(head -n 1 errors)"
    fi
    (($# == 1)) || adopt_candidate "$2"
    enter_trace
}

adopt_candidate() {
    local a b work='kernel|(gpu_)?mem(cpy|set)'

    adopt "$1" b.json
    echo "  compared with $1, $(megabytes b.json)"
    if [ -e a.events ] && a=$(event_totals a "$work") && split_events b &&
        b=$(event_totals b "$work"); then
        verify "$trace_compare --format ndjson" side_totals <<<"$a $b"
        echo "  checked against sqlite3: each side's GPU work in all, but not its split"
    else
        echo "  the comparison is not checked: $(head -n 1 errors)"
    fi
}

# All GPU work is in a row of layers, or else is excluded.
side_totals() {
    jq -rs 'map(select(.kind == "row" and (.table == "layers" or .table == "excluded")))
        | [map(.a_count), map(.a_ns), map(.b_count), map(.b_ns)] | map(add // 0 | tostring)
        | join(" ")'
}

# split_events SIDE: writes each event of SIDE.json on a line of SIDE.events, with its numbers as
# they were spelled. Fails, with the reason in `errors`, past 1 GB or on JSON that needs repair.
split_events() {
    local array='$.traceEvents'

    [[ $(head -c 256 "$1.json" | tr -dc '[:graph:]') != '['* ]] || array='$'
    sqlite3 -init /dev/null -batch -bail :memory: >"$1.events" 2>errors \
        "SELECT value FROM json_each(CAST(readfile('$1.json') AS TEXT), '$array')" && return
    sed -i "1s/^/sqlite3 cannot read $1.json: /" errors
    rm "$1.events"
    return 1
}

# event_totals SIDE CATEGORIES: the number and nanoseconds of the events whose category matches.
event_totals() {
    grep -iE "\"cat\":\"($2)\"" "$1.events" |
        jq -nr 'reduce (inputs | select(.ph == "X")) as $event ([0, 0];
            [.[0] + 1, .[1] + ($event.dur * 1000 | round)]) | "\(.[0]) \(.[1])"' && return
    echo "$1.json has no kernels in PyTorch's form" >errors
    return 1
}

enter_trace() {
    local query

    baseline 'gzip -dc a.json.gz' 'gzip -dc a.json.gz'
    measure "$trace_plain | fmt-table" 0.5 'DuckDB on split events'
    measure "$trace_gzipped | fmt-table" 0.65 'DuckDB on split and gzipped events'
    [ ! -e b.json ] || measure "$trace_compare" 1.0
    measure "$trace_summary"
    measure 'profpipe efficiency a.json'
    measure 'profpipe what-if a.json --gpu all:0.5'
    measure 'profpipe report a.json'

    has_peer duckdb || return 0
    if [ ! -e a.events ] && ! split_events a; then
        echo "  no DuckDB: $(head -n 1 errors)"
        return
    fi
    gzip --keep a.events
    # A trace without operators is an error to --domain, and has no rows to compare.
    trace-decode a.json | kern-attr --domain op --no-events >ours 2>errors || true
    query=$(duckdb_command duckdb-trace.sql)
    peer 'DuckDB on split events' "EVENTS=a.events $query" check_duckdb
    peer 'DuckDB on split and gzipped events' "EVENTS=a.events.gz $query" check_duckdb
}
