#!/usr/bin/env bats
# Summaries under xargs and GNU parallel, run as profpipe-fleet(7) shows.

load helpers
load fleet

setup() {
    common_setup
    mkdir profiles serial
    for rank in 0 1 2; do
        prof-synth --scenario transformer --steps 1 --layers 1 --seed $rank -o profiles/rank$rank.json
    done
    prof-synth --steps 1 -o 'profiles/rank 3.sqlite'
    for profile in profiles/*; do
        profpipe summary "$profile" -o "serial/${profile#*/}.ndjson"
    done
    table-merge serial/*.ndjson -o serial.ndjson
    same "$(rows fleet sources <serial.ndjson)" 4
    cp -R profiles good
    head -c 9000 good/rank1.json >profiles/rank1.json
}

teardown() {
    rm -f profiles/rank2.json && exec 8>&- # Lets go of a job that waits there.
    [ -z "${mapper:-}" ] || wait "$mapper" || true
    [ -z "${server:-}" ] || { kill "$server" && wait "$server"; } || true
    [ -z "${made_folder:-}" ] || rmdir "$made_folder"
    no_failure_was_missed
}

listens_or_failed() {
    grep -qs '^Server listening' "$keys/log" || ! kill -0 "$server" 2>/dev/null
}

# Sets the words that run sshd, with what its package would have set up if it had been installed.
choose_sshd() {
    local part
    sshd=("$(PATH=$TEST_TOOLS/usr/sbin:$PATH:/usr/sbin command -v sshd)")
    # From version 9.8 it runs further programs, by their installed paths.
    for part in Session Auth; do
        [ ! -e "$TEST_TOOLS/usr/lib/openssh/sshd-${part,}" ] ||
            sshd+=(-o "Sshd${part}Path=\"$TEST_TOOLS/usr/lib/openssh/sshd-${part,}\"")
    done

    # Run by root, it insists on an empty folder and on a user of its own.
    [ "$(id -u)" -eq 0 ] || return 0
    [ -d /run/sshd ] || { mkdir /run/sshd && made_folder=/run/sshd; }
    ! getent passwd sshd >/dev/null || return 0
    { getent passwd root && echo sshd:x:65534:65534::/run/sshd:/bin/false; } >"$keys/passwd"
    sshd=(env "LD_PRELOAD=$(find "$TEST_TOOLS" -name libnss_wrapper.so)"
        "NSS_WRAPPER_PASSWD=$keys/passwd" NSS_WRAPPER_GROUP=/etc/group "${sshd[@]}")
}

# A server of our own on loopback. It and its clients read no configuration but that in $keys.
start_sshd() {
    keys=$BATS_TEST_TMPDIR/ssh
    mkdir -p "$keys/bin"
    ssh-keygen -q -t ed25519 -N '' -f "$keys/host"
    ssh-keygen -q -t ed25519 -N '' -f "$keys/client"
    echo "loopback $(cat "$keys/host.pub")" >"$keys/known_hosts"
    cat >"$keys/sshd_config" <<END
ListenAddress 127.0.0.1
HostKey "$keys/host"
AuthorizedKeysFile "$keys/client.pub"
AuthenticationMethods publickey
DisableForwarding yes
PermitUserRC no
PidFile none
StrictModes no
SetEnv "HOME=$keys" "PATH=$keys/bin:$PATH" "TMPDIR=$TMPDIR" "ASAN_OPTIONS=$ASAN_OPTIONS" "UBSAN_OPTIONS=$UBSAN_OPTIONS"
END
    choose_sshd

    for _ in {1..20}; do
        port=$((20000 + RANDOM % 10000))
        rm -f "$keys/log"
        "${sshd[@]}" -D -f "$keys/sshd_config" -p $port -E "$keys/log" 3>&- &
        server=$!
        eventually listens_or_failed
        grep -q '^Server listening' "$keys/log" && break
        server=
    done
    [ -n "$server" ] || cat "$keys/log"
    [ -n "$server" ]

    cat >"$keys/ssh_config" <<END
HostName 127.0.0.1
Port $port
BatchMode yes
IdentityFile "$keys/client"
IdentitiesOnly yes
IdentityAgent none
HostKeyAlias loopback
UserKnownHostsFile "$keys/known_hosts"
GlobalKnownHostsFile none
KexAlgorithms curve25519-sha256
END
    unset PARALLEL
    export HOME=$keys PARALLEL_HOME=$keys PARALLEL_SSH="ssh -F $keys/ssh_config"
}

# Only jobs that came through the server find this in front of the real program.
log_remote_jobs() {
    cat >"$keys/bin/profpipe" <<END
#!/bin/sh
[ "\$1" != summary ] || echo "\$\$ \$2" >>"$PWD/started"
exec "$BUILD/bin/profpipe" "\$@"
END
    chmod +x "$keys/bin/profpipe"
}

started() {
    cut -d ' ' -f 2- started | sort | paste -s -d ,
}

@test "xargs merges nothing while a profile is corrupt, and then gives the serial result" {
    run -123 example 'ONE MACHINE'
    contains "$output" profiles/rank1.json
    [ ! -e fleet.ndjson ]
    cp good/rank1.json profiles
    run -0 example 'ONE MACHINE'
    cmp fleet.ndjson serial.ndjson
}

@test "parallel over ssh recovers from a corrupt profile and a killed job, to the serial result" {
    start_sshd
    log_remote_jobs
    printf '%s\n' 1/node1 1/node2 >hosts

    # This job waits for the rest of its profile until it is killed.
    rm profiles/rank2.json
    mkfifo profiles/rank2.json
    { example 'SEVERAL MACHINES' || exit; } >first.log 2>&1 3>&- &
    mapper=$!
    exec 8<>profiles/rank2.json
    printf '{"traceEvents":[%2000000s' '' | timeout 60 cat >&8 # More than a pipe holds.
    kill -KILL "$(awk '/rank2/ { print $1 }' started)"
    exec 8>&-
    wait $mapper || failures=$?
    mapper=

    cat first.log jobs.log
    same "$failures" 2
    same "$(started)" "profiles/rank 3.sqlite,profiles/rank0.json,profiles/rank1.json,profiles/rank2.json"
    same "$(sed 1d jobs.log | cut -f 2 | sort -u | xargs)" "node1 node2"
    same "$(awk -F '\t' '/rank1/ { print $7 }' jobs.log)" 2
    [ "$(awk -F '\t' '/rank2/ { print $7 }' jobs.log)" -gt 2 ]
    same "$(echo summaries/*.ndjson)" "summaries/rank 3.sqlite.ndjson summaries/rank0.json.ndjson"
    [ ! -e fleet.ndjson ]

    rm started profiles/rank2.json
    cp good/rank[12].json profiles
    run -0 example 'SEVERAL MACHINES'
    same "$(started)" profiles/rank1.json,profiles/rank2.json
    cmp fleet.ndjson serial.ndjson
}
