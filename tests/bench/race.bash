# Times commands against each other. They are entered first and then run in rounds, so that a
# machine that slows down for a while slows all of them.
# shellcheck shell=bash disable=SC2154 # The settings are run.sh's.

# One item for each entry. A peer's detail is its check, and a pipeline's is its limit.
roles=() titles=() commands=() details=() folders=()

enter() {
    roles+=("$1") titles+=("$2") commands+=("$3") details+=("${4:-}") folders+=("$PWD")
}

# baseline TITLE COMMAND: what the ratios refer to.
baseline() {
    ((scale > 1)) || enter baseline "$@"
}

# measure PIPELINE [LIMIT [PEER...]]: the limit is a multiple of the baseline's time, and the peers
# are the titles of those that answer the same question.
measure() {
    local IFS=,

    if ((scale > 1)); then
        enter large "$1" "$1"
    else
        enter pipeline "$1" "$1" "${*:2}"
    fi
}

# peer TITLE COMMAND CHECK: CHECK reads the command's output, and says how it compares with ours.
peer() {
    enter peer "$@"
}

has_peer() {
    ((scale == 1)) && [[ " ${peers[*]} " == *" $1 "* ]] && command -v "$1" >/dev/null
}

announce_peers() {
    local name

    for name in "${peers[@]}"; do
        if has_peer "$name"; then
            echo "peer: $name, $("$name" --version)"
        else
            echo "peer: $name is not on PATH, and is left out"
        fi
    done
}

# time_entry INDEX: prints wall microseconds, user and system seconds, and peak KiB. GNU time gives
# only hundredths of a second, so the wall time comes from the shell.
time_entry() (
    output=/dev/null
    [ "${roles[$1]}" != peer ] || output=answer.$1
    cd "${folders[$1]}" || exit
    start=${EPOCHREALTIME/./}
    /usr/bin/time -o usage -f '%U %S %M' bash -o pipefail -c "${commands[$1]}" \
        </dev/null >"$output" 2>"$scratch/errors" || exit
    echo "$((${EPOCHREALTIME/./} - start)) $(<usage)"
)

# Runs the entries, prints their table, and forgets them. A peer that fails only drops out.
race() {
    local round i figures

    for ((round = 0; round < runs; round++)); do
        for i in "${!roles[@]}"; do
            if figures=$(time_entry "$i"); then
                printf '%s\t' "$i" "${roles[i]}" "${titles[i]}" "${details[i]}"
                echo "${figures// /$'\t'}"
            elif [ "${roles[i]}" = peer ]; then
                echo "  ${titles[i]} failed: $(head -n 1 "$scratch/errors")" >&3
                unset 'roles[i]'
            else
                cat "$scratch/errors" >&2
                fail "failed: ${commands[i]}"
            fi
        done
    done 3>&1 >timings

    for i in "${!roles[@]}"; do
        [ "${roles[i]}" = peer ] || continue
        printf '  %s: ' "${titles[i]}"
        "${details[i]}" <"answer.$i"
    done
    awk -v scale="$large_scale" -f "$bench/table.awk" timings
    roles=() titles=() commands=() details=() folders=()
}
