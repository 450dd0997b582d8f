#!/usr/bin/env bats
# How the runner answers for its stages: exit status, messages and signals.
# shellcheck disable=SC2016,SC2154 # Stages expand their own variables; bats sets $stderr.

load helpers

# stages SCRIPT...: a recipe with a stage of sh for each.
stages() {
    jq -n '{format: 1, summary: "A test.", stages: [$ARGS.positional[] | ["sh", "-c", .]]}' \
        --args "$@" >r.yaml
}

# ends STATUS MESSAGES
ends() {
    run --separate-stderr profpipe r.yaml
    same "$stderr" "$2" && same "$status" "$1"
}

has_ended() {
    ! grep -qs '^State:.[RSDT]' "/proc/$1/status"
}

# start [ENV-OPTION...]: runs the recipe in the background, until its stages have written a and b.
start() {
    rm -f a b
    env --default-signal "$@" profpipe r.yaml 2>messages 3>&- &
    runner=$!
    eventually test -s a -a -s b
}

complains='cat >/dev/null; echo cut >&2; exit 2'

@test "data flows from standard input through the stages, and messages are kept in order" {
    stages 'echo one >&2; cat' 'tr a b; echo two >&2' 'echo three >&2; tr b c'
    ends 0 $'one\ntwo\nthree' <<<a
    same "$output" c
}

@test "the status is the worst stage's, and never 255" {
    stages 'exit 1' 'cat; echo fine >&2'
    ends 1 fine
    stages 'exit 1' 'cat; exit 7' cat
    ends 7 'profpipe r.yaml: sh failed with status 7'
    stages 'exit 255' cat
    ends 2 'profpipe r.yaml: sh failed with status 255'
}

@test "only the cause of a failure is shown" {
    stages 'echo cause >&2; exit 2' "$complains" "$complains"
    ends 2 cause
    stages 'exec yes' 'echo warning >&2; exec cat' 'echo cause >&2; exit 2' "$complains"
    ends 2 $'warning\ncause'
}

@test "a failure does not wait for a slow stage upstream" {
    stages 'exec sleep 600' 'echo cause >&2; exit 2'
    ends 2 cause
}

@test "a failure in one input stops the other, and only its cause is shown" {
    local slow='[[sh, -c, "exec sleep 600"]]' failing='[[sh, -c, "echo cause >&2; exit 2"], [cat]]'

    for inputs in "$slow}, {input: file, through: $failing" "$failing}, {input: file, through: $slow"; do
        printf '%s\n' 'format: 1' 'summary: A test.' 'operands: [{name: file, default: f}]' \
            "stages: [[cat, {input: file, through: $inputs}], [sh, -c, '$complains']]" >r.yaml
        ends 2 cause
    done
}

@test "a stage that is killed is named" {
    stages true 'kill -KILL $$' "$complains"
    refuses 'sh was killed by signal 9' profpipe r.yaml
}

@test "a stage that stops reading is no failure, and nor is a closed output" {
    stages 'exec yes' 'cat; exit' 'head -1'
    ends 0 ''
    stages 'exec yes' 'exec cat'
    run -141 bash -o pipefail -c 'trap "" PIPE; profpipe r.yaml | head -1'
    same "$output" y
}

@test "a program that is missing is reported before any starts" {
    printf 'format: 1\nsummary: A test.\nstages: [[touch, ran], [no-such-tool]]\n' >r.yaml
    refuses "line 3, column 25: cannot find the program 'no-such-tool'" profpipe r.yaml
    [ ! -e ran ]
}

@test "a program that cannot be executed is one line" {
    echo '#!/no/such/interpreter' >tool
    chmod +x tool
    printf 'format: 1\nsummary: A test.\nstages: [[yes], [./tool], [cat]]\n' >r.yaml
    refuses './tool: cannot run' profpipe r.yaml
}

@test "a flood of messages neither blocks a stage nor fills memory" {
    stages true 'yes | head -c 3000000 >&2; echo done'
    same "$(profpipe r.yaml 2>messages)" 'done'
    [ "$(wc -c <messages)" -lt 1200000 ]
    contains "$(tail -1 messages)" 'more bytes of messages from sh were dropped'
}

@test "the first stage has the terminal, and closed streams do no harm" {
    stages 'test -t 2 && echo terminal' cat
    contains "$(on_terminal 'profpipe r.yaml')" terminal
    stages 'echo a' 'cat >out'
    profpipe r.yaml <&- >&-
    same "$(cat out)" a
}

@test "a signal reaches every stage, and the runner dies by it after them" {
    needs_native
    ulimit -c 0
    stages 'echo $$ >a; exec sleep 600' \
        'trap "sleep 0.1; touch tidied; exit 2" HUP INT QUIT TERM; echo $$ >b; while :; do sleep 0.02; done'
    for signal in HUP INT QUIT TERM; do
        start
        kill -"$signal" "$runner"
        wait "$runner" && ended=0 || ended=$?
        same "$(kill -l "$ended")" "$signal"
        rm tidied
        has_ended "$(cat a)"
        has_ended "$(cat b)"
        same "$(cat messages)" ''
    done
}

@test "a signal that was ignored stays ignored" {
    needs_native
    stages 'echo $$ >a; until [ -e go ]; do sleep 0.02; done' 'echo $$ >b; cat'
    start --ignore-signal=HUP
    kill -HUP "$runner" "$(cat a)"
    touch go
    wait "$runner"
}

@test "stages do not outlive a runner that is killed" {
    [ "$(uname)" = Linux ] || skip 'only Linux tells a process that its parent has died'
    stages 'echo $$ >a; exec sleep 600' 'echo $$ >b; exec sleep 600'
    start
    kill -KILL "$runner"
    eventually has_ended "$(cat a)"
    eventually has_ended "$(cat b)"
}
