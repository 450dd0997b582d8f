# What a program costs before it does any work, which xargs pays for every file.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

# One start is too short for a race, so this prints a table of its own.
time_startup() {
    local starts=40 limit_ms=5 round program start i

    echo "startup: PROGRAM --version, the mean of $starts starts; true is the baseline"
    for ((round = 0; round < runs; round++)); do
        for program in "$(type -P true)" "$BUILD"/bin/*; do
            start=${EPOCHREALTIME/./}
            for ((i = 0; i < starts; i++)); do
                "$program" --version
            done >/dev/null
            echo "${program##*/} $((${EPOCHREALTIME/./} - start))"
        done
    done >timings
    awk -v starts="$starts" -v limit="$limit_ms" '
        !($1 in best) { order[++count] = $1; best[$1] = $2 }
        $2 < best[$1] { best[$1] = $2 }
        END {
            printf "%8s %9s %6s\n", "wall ms", "ratio", "limit"
            for (i = 1; i <= count; i++) {
                name = order[i]
                ms = best[name] / starts / 1000
                printf "%8.2f %9.2f %6s  %s%s\n", ms, best[name] / best["true"],
                    (i > 1 ? limit " ms" : ""), name, (ms > limit ? "  (MISSED)" : "")
            }
        }' timings
}
