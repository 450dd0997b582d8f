# A fast wrong answer is not worth measuring. A filter here reduces a stream to lines that can be
# compared with those from another source.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

# verify PIPELINE FILTER <EXPECTED
verify() {
    sort >expected
    [ -s expected ] || fail "no answers to expect from: $1"
    bash -o pipefail -c "$1" </dev/null | "$2" | sort >got || fail "failed: $1"
    diff expected got >&2 || fail "wrong answers from: $1"
}

# verify_truth PIPELINE FILTER: against the generator's answers, in the file `truth`.
verify_truth() {
    "$2" <truth | verify "$1" "$2"
}

# jq is slow, and most of a stream is events.
rows() {
    grep -F '"kind":"row"' || true
}

range_times() {
    rows | jq -c -f "$generator/answers.jq"
}

# What there is without cp-sweep.
gpu_times() {
    range_times | jq -c 'del(.count, .host_ns, .self_ns)'
}

# The number of kernels and their nanoseconds.
kernel_totals() {
    rows | jq -rs 'map(select(.table == "ranges"))
        | "\(map(.kernels) | add // 0) \(map(.kernel_ns) | add // 0)"'
}

# The name, kernels and nanoseconds of each range that launched any.
kernels_by_name() {
    rows | jq -cs 'map(select(.table == "ranges" and .domain and .kernels > 0)) | group_by(.name)[]
        | {name: .[0].name, kernels: (map(.kernels) | add), kernel_ns: (map(.kernel_ns) | add)}'
}

# verify_totals TOTALS PIPELINE...: against what kernel_totals should print.
verify_totals() {
    local pipeline

    for pipeline in "${@:2}"; do
        verify "$pipeline" kernel_totals <<<"$1"
    done
    echo "  checked against sqlite3: ${1% *} kernels, ${1#* } ns in all"
}

describe_truth() {
    jq -rs 'map(select(.table == "ranges"))
        | "\(map(.kernels) | add) kernels, \(map(.count) | add) ranges"' truth
}

# Reads DuckDB's rows, and holds them against the stream in the file `ours`.
check_duckdb() {
    local differing

    # With no rows DuckDB prints a lone brace.
    sed '/^{$/d' | jq -c . | sort >theirs
    kernels_by_name <ours | sort >expected
    differing=$(comm -3 expected theirs | jq -s 'map(.name) | unique | length')
    if ((differing == 0)); then
        echo "the same kernels and nanoseconds as ours, in all $(wc -l <expected) rows"
    else
        echo "DIFFERS in $differing rows (ours <, theirs >)"
        diff expected theirs | grep '^[<>]' | sort -k 2 | sed -n '1,4s/^/    /p' || true
    fi
}

# duckdb_command SQL: the command that runs that file of this folder.
duckdb_command() {
    printf 'duckdb -init /dev/null -bail -jsonlines <%q' "$bench/$1"
}
