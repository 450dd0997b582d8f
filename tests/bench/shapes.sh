#!/bin/bash
# usage: BUILD=DIR [BENCH_KERNELS=1000000] [BENCH_PIPELINES='summary compare'] shapes.sh [SHAPE...]
#
# Measures pipelines on traces of extreme shapes; see shapes.awk. The ratio is the CPU time for
# each event, over that of the same pipeline on an ordinary trace of as many kernels. Memory is the
# peak of the largest process. With BENCH_STAGES=1 each process has a line too.
set -euo pipefail
export LC_ALL=C

shapes=(kernel-names range-names deep-ranges deep-frames threads huge-step tiny-steps)
kernels=${BENCH_KERNELS:-1000000}
here=$(cd "$(dirname "$0")" && pwd)
BUILD=$(cd "$BUILD" && pwd)

# In `windows` each step is a window, and the stages are those of the recipe ir-summary.
declare -A ordinary_seconds pipelines=(
    [summary]='profpipe summary -q trace.json'
    [ndjson]='profpipe summary -q --format ndjson trace.json'
    [compare]='profpipe compare -q --layers trace.json trace.json'
    [windows]='prof-decode -q trace.json | span-filter --window ^ProfilerStep | cp-sweep |
        kern-attr --no-events | fmt-table'
)
read -ra chosen <<<"${BENCH_PIPELINES:-summary ndjson compare windows}"

fail() {
    echo "bench: $1" >&2
    exit 2
}

# Programs look for each other in their own folder, so there each gets a stand-in that measures it.
install_meters() {
    local program name

    mkdir bin
    ln -s "$BUILD/share" share
    for program in "$BUILD"/bin/*; do
        name=${program##*/}
        cp "$program" "bin/$name.real"
        # shellcheck disable=SC2016 # The stand-in expands these.
        printf '#!/bin/sh\nexec /usr/bin/time -a -o stages -f "%s %%U %%S %%M" "$0.real" "$@"\n' \
            "$name" >"bin/$name"
        chmod +x "bin/$name"
    done
    PATH=$PWD/bin:$PATH
}

# A parent's figures include its children's. They end first, so the first of equal peaks counts.
largest_stage() {
    awk '$4 > peak { peak = $4; name = $1 } END { printf "%9.0f  %s\n", peak / 1024, name }' stages
}

# measure SHAPE PIPELINE EVENTS
measure() {
    local seconds

    : >stages
    /usr/bin/time -o usage -f '%U %S' bash -o pipefail -c "${pipelines[$2]}" >/dev/null ||
        fail "failed on $1: ${pipelines[$2]}"
    seconds=$(awk -v events="$3" '{ print ($1 + $2) / events }' usage)
    : "${ordinary_seconds[$2]:=$seconds}"
    awk -v each="$seconds" -v usual="${ordinary_seconds[$2]}" 'BEGIN {
        printf "%-13s %-8s %9d %7.2f %6.2f ", ARGV[1], ARGV[2], ARGV[3], each * ARGV[3],
            usual ? each / usual : 1 }' "$@"
    largest_stage
    [ -z "${BENCH_STAGES:-}" ] ||
        awk '{ printf "%40.2f %16.0f    %s\n", $2 + $3, $4 / 1024, $1 }' stages
}

[[ $kernels =~ ^[1-9][0-9]*$ ]] || fail 'BENCH_KERNELS must be a whole number above 0'
for shape; do
    [[ " ${shapes[*]} " == *" $shape "* ]] || fail "no shape $shape; try: ${shapes[*]}"
done
for pipeline in "${chosen[@]}"; do
    [ -v "pipelines[$pipeline]" ] || fail "no pipeline $pipeline; try: ${!pipelines[*]}"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
install_meters

printf '%-13s %-8s %9s %7s %6s %9s  %s\n' shape pipeline events 'CPU s' ratio 'peak MiB' process
for shape in ordinary "${@:-${shapes[@]}}"; do
    awk -v shape="$shape" -v kernels="$kernels" -f "$here/shapes.awk" >trace.json
    events=$(grep -c '^{"ph":"X"' trace.json)
    for pipeline in "${chosen[@]}"; do
        measure "$shape" "$pipeline" "$events"
    done
done
