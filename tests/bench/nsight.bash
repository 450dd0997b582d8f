# An Nsight Systems export, to GPU time for each range.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

nsight_gpu='nvtx-extract run.sqlite | kern-attr --no-events'
nsight_self='nvtx-extract run.sqlite | cp-sweep | kern-attr'
nsight_summary='profpipe summary run.sqlite'

bench_nsight() {
    local kernels_per_step=80
    local steps=$((scale * ((kernels + kernels_per_step - 1) / kernels_per_step)))

    prof-synth --scenario training --steps "$steps" --truth truth -o run.sqlite
    echo "nsight: $(describe_truth), $(megabytes run.sqlite), synthetic"
    verify_truth "$nsight_gpu" gpu_times
    verify_truth "$nsight_self" range_times
    verify_truth "$nsight_summary --format ndjson" range_times
    echo "  checked against the generator: every row of ranges"
    enter_nsight
}

adopt_nsight() {
    local totals

    adopt "$1" run.sqlite
    echo "nsight: $1, $(megabytes run.sqlite)"
    # A graph that was recorded whole counts as a kernel.
    totals=$({ table_totals KERNEL && table_totals GRAPH_TRACE; } | add_pairs)
    verify_totals "$totals" "$nsight_gpu" "$nsight_self" "$nsight_summary --format ndjson"
    echo "  not checked: host times, and the split among ranges unless DuckDB runs"
    enter_nsight
}

query() {
    sqlite3 -init /dev/null -batch -bail -readonly "$@" run.sqlite
}

has_table() {
    [ -n "$(query <<<"SELECT 1 FROM sqlite_master WHERE name = '$1';")" ]
}

# query_table TABLE COLUMNS: prints the SQL, unless the export lacks that table.
query_table() {
    ! has_table "$1" || echo "SELECT $2 FROM $1;"
}

# table_totals KIND [SIGN]: the number and nanoseconds of that kind of GPU work.
table_totals() {
    query_table "CUPTI_ACTIVITY_KIND_$1" "${2:-}count(*), ${2:-}sum(max(end - start, 0))" |
        query -separator ' '
}

add_pairs() {
    awk '{ count += $1; ns += $2 } END { printf "%.0f %.0f\n", count, ns }'
}

enter_nsight() {
    {
        query_table NVTX_EVENTS 'total(start), total(end), total(eventType), total(globalTid),
            total(domainId), total(textId), total(length(text))'
        query_table CUPTI_ACTIVITY_KIND_RUNTIME 'total(start), total(globalTid),
            total(correlationId), total(eventClass)'
        query_table CUPTI_ACTIVITY_KIND_KERNEL 'sum(end - start), total(globalPid),
            total(correlationId), total(demangledName)'
    } >scan.sql
    baseline 'sqlite3, scanning the needed columns' 'sqlite3 -bail -readonly run.sqlite <scan.sql'
    measure "$nsight_gpu | fmt-table" 2.2 'DuckDB on Parquet' 'nsys stats'
    measure "$nsight_self | fmt-table" 3.5
    measure "$nsight_summary"

    has_peer duckdb || has_peer nsys || return 0
    if ! has_table NVTX_EVENTS || ! has_table CUPTI_ACTIVITY_KIND_KERNEL; then
        echo '  no peers: their queries need both ranges and kernels'
        return
    fi
    bash -c "$nsight_gpu" >ours
    if has_peer duckdb; then
        if make_parquet 2>errors; then
            peer 'DuckDB on Parquet' "$(duckdb_command duckdb-nsight.sql)" check_duckdb
        else
            echo "  no DuckDB: the export could not be converted: $(head -n 1 errors)"
        fi
    fi
    if has_peer nsys; then
        # A copy, since nsys may write to its input.
        cp run.sqlite nsys.sqlite
        chmod u+w nsys.sqlite
        peer 'nsys stats' 'nsys stats -q -r cuda_gpu_kern_sum:nvtx-name -f csv nsys.sqlite' \
            check_nsys
    fi
}

make_parquet() {
    local graphs=

    ! has_table CUPTI_ACTIVITY_KIND_GRAPH_TRACE || graphs='UNION ALL SELECT
        globalPid >> 24, correlationId, end - start FROM CUPTI_ACTIVITY_KIND_GRAPH_TRACE'
    query -csv <<SQL && duckdb -init /dev/null -bail <"$bench/duckdb-parquet.sql" >&2
.once ranges.csv
SELECT globalTid, start, end, coalesce(value, text, '')
    FROM NVTX_EVENTS LEFT JOIN StringIds ON id = textId
    WHERE eventType IN (59, 60, 70, 71) AND end > start;
.once launches.csv
SELECT globalTid >> 24, correlationId, globalTid, min(start) FROM CUPTI_ACTIVITY_KIND_RUNTIME
    GROUP BY 1, 2;
.once kernels.csv
SELECT globalPid >> 24, correlationId, end - start FROM CUPTI_ACTIVITY_KIND_KERNEL $graphs;
SQL
}

# Its rows are of each kernel under each range's raw name, so only their sums compare with ours.
# It leaves out graphs that were recorded whole.
check_nsys() {
    local theirs ours

    theirs=$(awk -F , '/^[0-9.]+,[0-9]+,[0-9]+,/ { print $3, $2 }' | add_pairs)
    ours=$({ kernel_totals <ours && table_totals GRAPH_TRACE -; } | add_pairs)
    if [ "$theirs" = "$ours" ]; then
        echo 'the same kernels and nanoseconds as ours, in total'
    else
        echo "DIFFERS in kernels and nanoseconds (ours $ours, theirs $theirs)"
    fi
}
