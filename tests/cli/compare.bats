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

@test "the text counts Python call paths without being asked" {
    jq '.traceEvents += [{ph: "X", cat: "python_function", name: "net.py(3): forward",
                          pid: 1, tid: 1, ts: 5, dur: 50}]' old.json >framed.json
    profpipe compare framed.json framed.json --labels x,y | tr -s ' ' >report
    contains "$(cat report)" "x paths y paths"
    contains "$(cat report)" "gemm aten::mm aten::mm 1 1"
    lacks "$(cat report)" "net.py"
    lacks "$(profpipe compare old.json new.json)" "Python"
}

@test "the text has every operation's winner, counts, means and totals" {
    steps 9000 gemm=1000,gemm=2000 gemm=1000,gemm=2000 >a
    steps 9000 gemm=2900 gemm=2900 >b
    profpipe compare a b | tr -s ' ' >report
    contains "$(cat report)" "gemm 3.000 µs 2.900 µs -100 ns 0.9667 similar b 2 1 1.500 µs 2.900 µs"
    contains "$(cat report)" "gemm 6.000 µs 5.800 µs 4 2"
}
