#!/usr/bin/env bats
# pipelines/gate.mk, run as profpipe-fleet(7) shows.

load helpers
load fleet
load nsight

setup() {
    common_setup
    unset MAKEFLAGS MAKELEVEL MFLAGS
    mkdir main branch
}

# profiles FOLDER FIRST LAST NANOSECONDS: annotated streams of one kernel, which takes that long and
# then as many nanoseconds as the profile's number.
profiles() {
    awk -v folder="$1" -v first="$2" -v last="$3" -v ns="$4" 'BEGIN {
        for (i = first; i <= last; i++) {
            file = sprintf("%s/%03d", folder, i)
            printf "{\"kind\":\"begin\",\"format\":1,\"source\":\"%s\"}\n", file >file
            printf "{\"kind\":\"kernel\",\"ts_ns\":9,\"dur_ns\":%d,\"launch_ns\":0,", ns + i >file
            print "\"pid\":1,\"tid\":1,\"device\":0,\"name\":\"k\",\"class\":\"gemm\"}" >file
            print "{\"kind\":\"end\"}" >file
            close(file)
        }
    }'
}

gate() {
    example 'A REGRESSION GATE'
}

gate_with() {
    make -f "$BUILD/share/profpipe/gate.mk" BASELINE=main CANDIDATE=branch "$@"
}

# Backdates everything alike, so that what is written afterwards is newer on any file system.
age() {
    touch -t 200001010000 main/* branch/* gate/* long-ago
}

redone() {
    find gate -name '*.ndjson' -newer long-ago | sort | xargs
}

@test "3 regressions among 200 profiles fail the gate, on every run, until they are mended" {
    profiles main 1 199 1000000
    profiles branch 1 199 1040000
    profiles branch 7 7 1060000
    profiles branch 150 150 1900000
    profiles main 8 8 1000 && profiles branch 8 8 9000 # Under the floor.
    prof-synth --scenario transformer --steps 1 --layers 8 -o main/model.json
    prof-synth --scenario transformer --steps 1 --layers 8 --fused -o branch/model.json

    run -2 gate
    contains "$output" '197 of 200 passed'
    contains "$output" branch/model.json
    same "$(rows gate status <gate/verdicts | sort | uniq -c | xargs)" "3 failed 197 passed"
    same "$(pick '.status == "failed"' candidate <gate/verdicts | sort | xargs)" \
        "branch/007 branch/150 branch/model.json"
    same "$(rows gate candidate a_ns b_ns <gate/verdicts | grep /150)" "branch/150 1000150 1900150"

    age
    run -2 gate
    contains "$output" '197 of 200 passed'
    same "$(redone)" ""
    same "$(echo gate/*.txt)" "gate/007.txt gate/150.txt gate/model.json.txt"
    contains "$(grep 'Largest gaps' gate/model.json.txt)" attention

    profiles branch 7 7 1000000
    profiles main 150 150 1900000
    cp main/model.json branch
    run -0 gate
    contains "$output" '200 of 200 passed'
    same "$(redone)" "gate/007.ndjson gate/150.ndjson gate/model.json.ndjson"
    same "$(find gate -name '*.txt')" ""
}

@test "other limits or another baseline are judged afresh, and a profile can be retired" {
    profiles main 1 2 1000000
    profiles branch 1 2 1040000
    mkdir older && profiles older 1 1 500000 && profiles older 2 2 1000000
    run -0 gate_with
    age
    run -2 gate_with LIMITS='--fail-over 1%'
    contains "$output" '0 of 2 passed'
    age
    run -0 gate_with
    age && touch -r long-ago older/*
    run -2 gate_with BASELINE=older
    contains "$output" '1 of 2 passed'
    rm older/001 branch/001
    run -0 gate_with BASELINE=older
    contains "$output" '1 of 1 passed'
}

@test "trouble never passes, and leaves no verdicts" {
    run -2 gate
    contains "$output" 'there is no profile in main or branch'
    profiles main 1 2 1000
    profiles branch 1 2 1000
    gate

    age
    framed </dev/null >branch/001
    profiles branch 2 2 1000
    run -2 gate
    contains "$output" 'branch/001: has no kernel time'
    same "$(echo gate/*)" gate/002.ndjson
    run -2 gate

    profiles branch 1 1 1000
    gate
    rm branch/002
    run -2 gate
    contains "$output" branch/002
    [ ! -e gate/verdicts ]

    rm main/002
    run -2 gate_with LIMITS=
}

@test "a name is never run, split or expanded" {
    # shellcheck disable=SC2016 # They must stay text.
    local name names=('a`touch MARK`' 'b$(touch MARK)' 'c$(shell touch MARK)' "it's; touch MARK"
        'two  words: 50% #1' '*' -n $'two\nlines' 'back\slash"')
    profiles main 1 1 1000
    profiles branch 1 1 2000
    for name in "${names[@]}"; do
        cp main/001 "main/$name"
        cp main/001 "branch/$name"
    done
    mv main "it's \`touch MARK\`"
    run -2 gate_with BASELINE="it's \`touch MARK\`" RESULTS='my "results"'
    contains "$output" '9 of 10 passed'
    same "$(find . -name MARK)" ''
    same "$(find 'my "results"' -name '*.txt')" 'my "results"/001.txt'
}

@test "content decides what is compared again, whatever the dates" {
    profiles main 1 2 1000000
    profiles branch 1 2 1000000
    cp -R "$DATA/synthetic-operator" main/op
    cp -R "$DATA/synthetic-operator" branch/op
    run -0 gate

    profiles branch 2 2 2000000
    age
    run -2 gate
    contains "$output" '2 of 3 passed'
    same "$(redone)" gate/002.ndjson

    echo damaged >branch/op/visualize_data.bin.gz
    age
    run -2 gate
    contains "$output" branch/op
    [ ! -e gate/op.ndjson ]
}

@test "a change in a file of rules is a change of the limits" {
    profiles main 1 1 1000
    profiles branch 1 1 1000
    printf 'format: 1\nclasses: [{class: gemm, stem: a}]\n' >rules.yaml
    gate_with LIMITS='--fail-over 5% --rules rules.yaml'
    age
    printf 'format: 1\nclasses: [{class: gemm, stem: b}]\n' >rules.yaml
    gate_with LIMITS='--fail-over 5% --rules rules.yaml'
    same "$(redone)" gate/001.ndjson
}

@test "files that the gate did not write are left alone" {
    profiles main 1 1 1000
    profiles branch 1 1 2000
    run -2 gate_with RESULTS=branch
    contains "$output" 'branch: holds profiles'
    same "$(ls -A branch)" 001

    mkdir gate
    for name in 001.txt 001.ndjson verdicts; do
        echo mine >"gate/$name"
        run -2 gate
        contains "$output" 'set RESULTS'
        same "$(cat "gate/$name")" mine
        rm "gate/$name"
    done

    run -0 gate_with LIMITS='--fail-over 200%'
    echo mine >gate/001.txt
    run -2 gate
    same "$(cat gate/001.txt)" mine
}

@test "the export that one run leaves beside a report is no profile for the next" {
    stand_in_nsys
    { nsight_call 10 1 && nsight_kernel 1 1000; } | make_report main/run.nsys-rep
    cp main/run.nsys-rep branch
    run -0 gate
    rm branch/run.sqlite
    run -0 gate
    contains "$output" '1 of 1 passed'
    cp main/run.sqlite branch
    run -0 gate_with PROFILES='*.sqlite'
    contains "$output" branch/run.sqlite
}
