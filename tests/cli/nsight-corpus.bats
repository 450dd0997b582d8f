#!/usr/bin/env bats
# Real Nsight exports, held against the reports of `nsys stats` and against figures found by SQL.

load helpers
load nsight

setup() {
    common_setup
    needs_corpus
}

WITH_KERNELS='h100_2gpu_window saxpy_mpi_2022 torch_emit_nvtx triton_2gpu_window'
PLAN_NODES=DataFrameScan,Filter,GroupBy,Join,Scan,Select,Sort,Union

# extract NAME [OPTION...]
extract() {
    nvtx-extract "${@:2}" "$CORPUS/nsight/$1.sqlite.gz"
}

# row NAME FIELD...: of the table `ranges` on standard input.
row() {
    pick ".table == \"ranges\" and .name == \"$1\"" "${@:2}"
}

# agrees_with_vendor NAME REPORT: standard input is CSV of key, count and time. Summed by key, it
# must equal the vendor's report, whose key is its last column.
agrees_with_vendor() {
    local key count differences

    cat >ours.csv
    gunzip <"$CORPUS/nsight/vendor/$1/$2.csv.gz" >vendor.csv
    IFS=, read -r _ _ count key <vendor.csv
    differences=$(
        sqlite3 -bail <<SQL
CREATE TABLE our_rows (key TEXT, count INTEGER, ns INTEGER);
.import --csv ours.csv our_rows
.import --csv vendor.csv vendor_rows
CREATE TABLE ours AS SELECT key, sum(count), sum(ns) FROM our_rows GROUP BY 1;
CREATE TABLE vendor AS
    SELECT [${key##*,}], sum([$count]), sum([Total Time (ns)]) FROM vendor_rows GROUP BY 1;
SELECT 'ours', * FROM (SELECT * FROM ours EXCEPT SELECT * FROM vendor) LIMIT 10;
SELECT 'vendor', * FROM (SELECT * FROM vendor EXCEPT SELECT * FROM ours) LIMIT 10;
SQL
    ) && [ -s ours.csv ] && same "$1: $differences" "$1: "
}

@test "kernel counts and times by name are the vendor's" {
    for name in graph_whole $WITH_KERNELS; do
        extract "$name" | grep '^{"kind":"kernel"' | jq -r '[.name, 1, .dur_ns] | @csv' |
            agrees_with_vendor "$name" cuda_gpu_kern_sum
    done
}

@test "range counts and times by domain and label are the vendor's" {
    for name in rec_polars rec_polars_utc rec_twoproc $WITH_KERNELS; do
        extract "$name" --raw-names | cp-sweep --no-events |
            jq -r 'select(.kind == "row")
                | (if .domain == "default" or .domain[:1] == "#" then "" else .domain end) as $domain
                | ["\($domain):\(.name)", .count, .host_ns] | @csv' |
            agrees_with_vendor "$name" nvtx_sum
    done
}

@test "kernel times by innermost range are the vendor's" {
    for name in $WITH_KERNELS; do
        extract "$name" --raw-names --kernel-names short | kern-attr | grep '^{"kind":"kernel"' |
            jq -r '[(if .range then .range + "/" else "" end) + .name, 1, .dur_ns] | @csv' |
            agrees_with_vendor "$name" cuda_gpu_kern_sum_nvtx-name_base
    done
}

@test "the time of copies and fills is the vendor's" {
    for name in h100_2gpu_window torch_emit_nvtx triton_2gpu_window; do
        same "$(extract $name | kern-attr --no-events | rows ranges copy_ns | total)" \
            "$(gunzip <"$CORPUS/nsight/vendor/$name/cuda_gpu_mem_time_sum.csv.gz" |
                awk -F, 'NR > 1 { print $2 }' | total)"
    done
}

@test "all of PyTorch's ranges are in the default domain" {
    same "$(extract torch_emit_nvtx | cp-sweep --domain default --no-events | rows ranges count |
        total)" 19289
}

@test "the backward pass includes the autograd thread's kernels, and owns them with --any-thread" {
    extract torch_emit_nvtx | span-filter --name 'Backward pass' >events
    same "$(kern-attr --no-events events | row 'Backward pass' kernels kernel_ns inclusive_kernel_ns)" \
        '5251 25641470 255911640'
    same "$(kern-attr --no-events --any-thread events | row 'Backward pass' kernels kernel_ns)" \
        '7611 255911640'
}

@test "driver launches in two processes are attributed, and a domain with no name is kept" {
    extract triton_2gpu_window | cp-sweep | kern-attr --no-events >report
    same "$(pick '.kind == "row" and .domain' kernel_ns <report | total)" 516689349
    same "$(pick '.kind == "row" and .domain == "#1"' count <report | total)" 462
}

@test "kernels launched before the capture stand apart" {
    extract h100_2gpu_window | kern-attr --no-events >report
    same "$(row '(no launch)' kernels kernel_ns <report)" '1810 21682293'
    same "$(rows ranges kernels <report | total)" 3442
    same "$(rows ranges kernel_ns <report | total)" 44829522
    same "$(rows ranges copy_ns <report | total)" $((1880842214 + 29216)) # copies, fills
}

@test "whole graphs are counted in an export with no NVTX table" {
    same "$(extract graph_whole | records graph dur_ns | total)" 7811141695
    same "$(extract graph_whole | kern-attr --no-events | rows ranges name kernels kernel_ns)" \
        "(no range) 40 $((7811141695 + 78270))"
}

@test "backtrace twins do not double a kernel" {
    same "$(extract saxpy_mpi_2022 | kern-attr --no-events | row saxpy kernels kernel_ns)" \
        '5 88573480'
}

@test "two processes that number their domains differently are told apart" {
    same "$(extract rec_twoproc | cp-sweep --domain cudf_polars | row Scan host_ns)" 12885610
}

@test "a plan's self times come out the same on either clock" {
    for name in rec_polars rec_polars_utc; do
        extract $name | span-filter --domain cudf_polars --name $PLAN_NODES | cp-sweep >report
        same "$(row Sort host_ns self_ns <report)" '97291189 4436346'
        same "$(rows ranges count <report | total)" 33
        same "$(rows ranges self_ns <report | total)" 126119585
    done
}

@test "reads on pool threads give their summed and their shared time" {
    same "$(extract rec_polars | read_rate | rows io reads bytes sum_ns union_ns)" \
        '16 46137344 56528360 32211132'
}

@test "a start/end range that crosses another's end keeps its self time" {
    same "$(extract rec_edge_2025 | span-filter --name Join,Sort | cp-sweep | row Sort self_ns)" \
        6167829
}

@test "payloads of every type keep their values" {
    extract rec_edge_2026 >events
    same "$(read_rate <events | rows io bytes)" 7000
    same "$(pick '.name // "" | test("^[uif](32|64)")' name payload <events | grep -v ^f32 | sort)" \
        'f64 2.5
f64-inf inf
f64-nan -
i32-neg -7
i64-neg -5
u32-max 4294967295
u64-2^53+1 9007199254740993
u64-max 18446744073709551615'
}

@test "unclosed ranges are flagged, and end within the capture" {
    same "$(extract rec_edge_2025 | pick '.unclosed' name ts_ns dur_ns |
        awk '{ print $1, $2 + $3 }' | sort)" 'GroupBy 152438286
unclosed-on-exited-thread 152438286
unclosed-startend 152438286'
    # The recorder's clock read 899602088552 at the start of this capture of 286995951 ns.
    same "$(extract rec_edge_2026 | pick '.unclosed' name ts_ns dur_ns | sort)" \
        "GroupBy $((899656822586 - 899602088552)) 2213741
unclosed-on-exited-thread $((899655182059 - 899602088552)) 3854268
unclosed-startend 54732591 $((286995951 - 54732591))"
}
