#!/bin/bash
# usage: BUILD=DIR [SUITES="cli unit browser"] run.sh [NAME...]
#
# Runs the tests of those folders, or only those named, several files at a time. Shows what
# failed or was skipped, and ends with the totals.
set -euo pipefail
cd "$(dirname "$0")"

# A program that fails exits without waiting for its threads.
export TSAN_OPTIONS=${TSAN_OPTIONS:-report_thread_leaks=0}

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# All kinds of test speak TAP. A crash may leave no failing line, so add one.
run_file() {
    local file=$1 log=$2/${1//\//-}

    # The command tests have such logs of their own, for each test. These catch all the rest.
    export ASAN_OPTIONS=log_path=$log.report UBSAN_OPTIONS=log_path=$log.report

    case $file in
    *.bats) bats --tap --print-output-on-failure "$file" ;;
    *.js) node --test-reporter=tap "$file" ;;
    *.c) CMOCKA_MESSAGE_OUTPUT=TAP "$BUILD/tests/${file%.c}" ;;
    esac >"$log" 2>&1 </dev/null || grep -q '^not ok' "$log" || echo "not ok - $file" >>"$log"

    if compgen -G "$log.report.*" >/dev/null; then
        echo "not ok - a sanitizer reported in $file" | cat - "$log".report.* >>"$log"
    fi

    if grep -q '^not ok' "$log"; then
        echo "FAIL $file"
        grep -v '^ok' "$log"
    else
        echo "ok   $file ($(grep -c '^ok' "$log"))"
    fi
    grep '^ok.*# skip' "$log" || true
}
export -f run_file

shopt -s nullglob
files=()
for name in "${@:-*}"; do
    for suite in ${SUITES:-cli unit browser}; do
        # shellcheck disable=SC2206 # The name is a pattern.
        files+=("$suite"/$name.bat[s] "$suite"/$name.[c] "$suite"/$name.test.j[s])
    done
done
[ "${#files[@]}" -gt 0 ] || { echo "no test is named $*" >&2; exit 2; }

# shellcheck disable=SC2016 # The inner shell expands these.
printf '%s\n' "${files[@]}" | xargs -P "$(($(nproc) + 1))" -I {} bash -c 'run_file "$1" "$2"' - {} "$logs"

cat "$logs"/* | awk '
    /^ok.*# skip/ { skipped++; next }
    /^ok/ { passed++ }
    /^not ok/ { failed++ }
    END {
        printf "%d passed, %d failed%s\n", passed, failed, skipped ? ", " skipped " skipped" : ""
        exit failed > 0
    }'
