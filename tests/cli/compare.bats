#!/usr/bin/env bats

load helpers
load diff

setup() {
    common_setup
    trace 100 >old.json
    trace 150 >new.json
}

@test "the text opens with the verdict" {
    profpipe compare old.json new.json >report
    same "$(head -6 report)" "old.json vs new.json

Verdict
  Compared       new against the baseline old, per step, all phases.
  Step           new takes the same time: 1.000 ms against 1.000 ms.
  Kernels        new takes 50.0% longer: 150.0 µs against 100.0 µs."
    contains "$(cat report)" "aten::mm [[1000,100],[100,500]]: new takes 50.0% longer"
}

@test "the gate fails the run, in every format, and leaves the report" {
    for ending in txt md csv json ndjson; do
        run -1 profpipe compare old.json new.json --fail-over 10% -o "why.$ending"
        contains "$(cat "why.$ending")" gemm
    done
    run -0 profpipe compare old.json new.json --fail-over 50%
    refuses 'has no kernel time' profpipe compare old.json new.json --fail-over 50% --phase decode -o no.txt
    [ ! -e no.txt ]
}

@test "CSV has the established shape, unless a table is asked for" {
    csv() {
        profpipe compare old.json new.json --format csv "$@" | sed -n 1p
    }
    contains "$(csv)" operation,new_count,old_count,
    contains "$(csv --layers --labels x,y)" layer,y_kernels,x_kernels,
    contains "$(csv --by op,shape)" op,shape,
    contains "$(csv --table sides)" side,label,
}

@test "--all shows every row" {
    for i in {1..12}; do
        kernel gemm "$i" "$i" "\"op\":\"op$i\""
    done >many
    contains "$(profpipe compare many many)" "(2 more)"
    lacks "$(profpipe compare many many --all)" "more)"
}

@test "a failure is one line" {
    echo 'not: [a, rule' >bad.yaml
    refuses bad.yaml profpipe compare old.json new.json --rules bad.yaml
    refuses 'gone.json: cannot open' profpipe compare old.json gone.json
}
