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

@test "-n prints every program, as bash that gives the same bytes" {
    profpipe annotate --shapes new.json -o saved
    mv old.json "it's old.json"
    for recipe in compare fusion; do
        for format in text json stream; do
            for candidate in new.json saved -; do
                words=("$recipe" --format "$format" "it's old.json" "$candidate")
                profpipe -n "${words[@]}" <new.json >line
                contains "$(cat line)" '<(prof-decode '
                profpipe "${words[@]}" <new.json >wanted
                bash -o pipefail line <new.json | cmp - wanted
            done
        done
    done
    words=(compare "$DATA/synthetic-operator" "$DATA/synthetic-operator/visualize_data.bin.gz")
    profpipe -n "${words[@]}" >line
    same "$(grep -o -e '^op-diff ' -e '<(msop-decode ' line | xargs)" 'op-diff <(msop-decode <(msop-decode'
    bash line | cmp - <(profpipe "${words[@]}")
}

@test "each side is decoded on half of the cores, and a saved stream is not tagged again" {
    profpipe annotate new.json -o saved
    profpipe compare -n old.json saved >line
    contains "$(cat line)" "<(prof-decode --threads $((($(nproc) + 1) / 2)) "
    contains "$(cat line)" '--no-frames) saved | fmt-table'
    profpipe compare -n --threads 7 --memory 1M -q old.json saved >line
    contains "$(cat line)" '<(prof-decode --memory 1M --threads 7 --quiet '
}

@test "a user's own recipes and parts do not reach the diffs" {
    mkdir -p mine/parts
    for name in annotate compare fusion parts/{annotate,diff,forwarding,report,sides,tags}; do
        echo 'not: a recipe' >"mine/$name.yaml"
    done
    for diff in trace-diff fuse-diff; do
        $diff old.json new.json >wanted
        PROFPIPE_RECIPES=$PWD/mine $diff old.json new.json | cmp - wanted
    done
    PROFPIPE_RECIPES=$PWD/mine op-diff "$DATA"/synthetic-operator{,} >out
    same "$(rows durations mean_gap_ns <out | sort -u)" 0
}

@test "a diff's recipe takes every option of the diff" {
    for pair in trace-diff:compare op-diff:compare fuse-diff:fusion; do
        for option in $("${pair%:*}" --help | grep -oE -- '^  (-.,|   ) --[a-z-]+' | grep -oE -- '--.*'); do
            [[ $option == --name || $option == --saved ]] ||
                contains "$(profpipe "${pair#*:}" --help)" " $option "
        done
    done
    trace-diff old.json new.json -o stream.html
    trace-diff old.json new.json | cmp - stream.html
}

@test "a pipe is named in labels and in messages, and may be msOpProf's" {
    mkfifo before after
    cat old.json >before &
    gzip <new.json >after &
    same "$(trace-diff before after | rows sides label source)" $'before before\nafter after'
    head -c 300 new.json >after &
    refuses 'after: trace-decode: standard input' trace-diff old.json after
    trace-diff <(msop-decode "$DATA/synthetic-operator") - \
        <"$DATA/synthetic-operator/visualize_data.bin.gz" >out
    same "$(rows durations mean_gap_ns <out | sort -u)" 0
}

@test "--partial does not hide the failure of a stage" {
    echo 'not: [a, rule' >bad.yaml
    refuses bad.yaml trace-diff --partial --rules bad.yaml old.json new.json -o out
    [ ! -e out ]
}

@test "-n leaves a pipe for the line that it prints" {
    local a=$DATA/synthetic-baseline.json.gz b=$DATA/synthetic-candidate.json.gz
    same "$(gunzip <"$a" | { line=$(profpipe compare -n - "$b"); bash -c "$line"; })" \
        "$(gunzip <"$a" | profpipe compare - "$b")"
}

@test "an operator has no kernels to fuse, and the message says so" {
    refuses 'is an msOpProf result' profpipe fusion "$DATA"/synthetic-operator{,}
}
