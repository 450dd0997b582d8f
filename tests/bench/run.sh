#!/bin/bash
# usage: BUILD=DIR [BENCH_...=VALUE] run.sh
#
# Generates workloads or takes the user's profiles, checks the answers, and times the pipelines
# beside a baseline and their peers. profpipe-speed(7) has the method and the variables.
#
# A workload is a function bench_NAME that makes its input in the current folder, `scale` times as
# large as usual, checks the answers, and enters commands for the race.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C

bench=$(cd "$(dirname "$0")" && pwd)
generator=$bench/../gen
BUILD=$(cd "$BUILD" && pwd)
PATH=$BUILD/bin:$BUILD/tests:$PATH

all_workloads=(nsight rocprof formats trace ascend page ranks startup)
kernels=${BENCH_KERNELS:-1000000}
runs=${BENCH_RUNS:-3}
large_scale=${BENCH_SCALE:-1}
scale=1
read -ra workloads <<<"${BENCH_ONLY:-}"
read -ra files <<<"${BENCH_FILES:-}"
read -ra peers <<<"${BENCH_PEERS-duckdb nsys}"

source "$bench/race.bash"
source "$bench/check.bash"
source "$bench/nsight.bash"
source "$bench/rocprof.bash"
source "$bench/formats.bash"
source "$bench/trace.bash"
source "$bench/ascend.bash"
source "$bench/page.bash"
source "$bench/ranks.bash"
source "$bench/startup.bash"

fail() {
    echo "bench: $1" >&2
    exit 2
}

# kind_of PATH: which workload a profile belongs to, by its content.
kind_of() {
    if [ -d "$1" ]; then
        echo ascend
        return
    fi
    [[ -f $1 && -r $1 ]] || fail "$1: no such file; BENCH_FILES takes paths without spaces"
    case $(gzip -dcf <"$1" 2>/dev/null | head -c 256 | tr -dc '[:graph:]') in
    SQLiteformat3*) echo nsight ;;
    '['* | '{'*) echo trace ;;
    *) fail "$1: not a trace, an Nsight Systems export or an msOpProf folder" ;;
    esac
}

# adopt PATH NAME: gives the user's file a plain name here, unpacked if it was gzipped.
adopt() {
    if gzip -t <"$1" 2>/dev/null; then
        gzip -dc <"$1" >"$2"
    else
        ln -s "$1" "$2"
    fi
}

megabytes() {
    du -Lsb "$1" | awk '{ printf ($1 < 1e7 ? "%.2f MB" : "%.0f MB"), $1 / 1e6 }'
}

# in_scratch COMMAND...: runs it in an empty folder, so that one workload at a time is on disk.
in_scratch() {
    echo
    mkdir "$scratch/work"
    cd "$scratch/work"
    "$@"
    cd "$scratch"
    rm -rf work
}

run_workload() {
    if [ "$1" = startup ]; then
        time_startup
        return
    fi
    "bench_$1"
    if ((large_scale > 1)); then
        mkdir large
        cd large
        scale=$large_scale "bench_$1"
        cd ..
    fi
    race
    [ "$1" != page ] || time_browser
}

run_file() {
    "adopt_$1" "${@:2}"
    race
}

[[ "$kernels $runs $large_scale" =~ ^([1-9][0-9]*( |$)){3}$ ]] ||
    fail 'BENCH_KERNELS, BENCH_RUNS and BENCH_SCALE must be whole numbers above 0'
for workload in "${workloads[@]}"; do
    [[ " ${all_workloads[*]} " == *" $workload "* ]] ||
        fail "no workload $workload; try: ${all_workloads[*]}"
done
for peer in "${peers[@]}"; do
    [[ $peer == duckdb || $peer == nsys ]] || fail "no peer $peer; try: duckdb nsys"
done
((${#workloads[@]} + ${#files[@]})) || workloads=("${all_workloads[@]}")

kinds=() traces=()
for i in "${!files[@]}"; do
    kinds[i]=$(kind_of "${files[i]}")
    files[i]=$(realpath "${files[i]}")
    [ "${kinds[i]}" != trace ] || traces+=("${files[i]}")
done

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

echo "best of $runs interleaved runs, on $(nproc) cores"
announce_peers
for workload in "${workloads[@]}"; do
    in_scratch run_workload "$workload"
done
for i in "${!files[@]}"; do
    if [ "${files[i]}" = "${traces[0]:-}" ]; then
        in_scratch run_file trace "${traces[@]:0:2}"
    else
        in_scratch run_file "${kinds[i]}" "${files[i]}"
    fi
done
if [ -n "${BENCH_SHAPES:-}" ]; then
    in_scratch bash "$bench/shapes.sh"
fi
