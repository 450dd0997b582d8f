#!/usr/bin/env bats

load helpers

setup() {
    common_setup
    cat >trace.json <<'END'
{"traceEvents": [
{"ph":"X","cat":"user_annotation","name":"step[DECODE bs=2]","pid":1,"tid":1,"ts":1,"dur":50},
{"ph":"X","cat":"user_annotation","name":"mine","pid":1,"tid":1,"ts":0.5,"dur":60},
{"ph":"X","cat":"python_function","name":"a.py(1): f","pid":1,"tid":1,"ts":9,"dur":20},
{"ph":"X","cat":"cpu_op","name":"aten::mm","pid":1,"tid":1,"ts":10,"dur":9,"args":{"Input Dims":[[2,3]]}},
{"ph":"X","cat":"cuda_runtime","name":"cudaLaunchKernel","pid":1,"tid":1,"ts":11,"dur":1,"args":{"correlation":1}},
{"ph":"X","cat":"kernel","name":"sgemm","pid":0,"tid":7,"ts":90,"dur":3,"args":{"correlation":1,"grid":[4,1,1],"block":[8,1,1]}}
]}
END
}

@test "a kernel gets its tags, and the bulky ones on request" {
    same "$(profpipe annotate trace.json | records kernel step phase class op shape grid stack)" \
        "0 decode gemm aten::mm - - -"
    profpipe annotate --python --shapes --grid --memory 1M --threads 1 -q trace.json -o out
    same "$(records kernel shape grid <out)" "[[2,3]] [4,1,1]"
    contains "$(records kernel stack <out)" a.py
}

@test "rules and steps reach their stages" {
    echo '{format: 1, classes: [{class: single, stem: sgemm}]}' >classes.yaml
    echo '{format: 1, steps: [{match: mine, phase: prefill}]}' >steps.yaml
    same "$(profpipe annotate trace.json --rules classes.yaml --step-rules steps.yaml |
        records kernel class phase)" "single prefill"
    same "$(profpipe annotate --step mine - <trace.json | rows steps name)" mine
    refuses "no range matches --step 'absent'" profpipe annotate trace.json --step absent -o out
    [ ! -e out ]
}

@test "annotating a stream again changes no tag" {
    profpipe annotate "$DATA/synthetic-training.sqlite.gz" -o once
    same "$(profpipe annotate once | jq -cS 'select(.kind != "note")' | sort)" \
        "$(jq -cS 'select(.kind != "note")' once | sort)"
}

@test "real traces have the steps of the oracle, and under 0.1% of their time unclassified" {
    needs_corpus
    while read -r expected; do
        file=$(jq -r .file <<<"$expected")
        prof-decode "$CORPUS/kineto/$file" | kern-steps | kern-class --no-events >out
        same "$file $(jq -cs '[.[] | select(.table == "steps") | [.name, .phase, .kernels, .kernel_ns]]' out)" \
            "$file $(jq -c .steps <<<"$expected")"
        [ $((1000 * $(rows unclassified kernel_ns <out | total))) -le "$(jq '.kernels[1]' <<<"$expected")" ]
    done <"$CORPUS/kineto/expected.ndjson"
}

@test "the page that its help points to describes it, with every option" {
    profpipe annotate --help >help
    contains "$(cat help)" 'profpipe(1)'
    section=$(sed -n '/^.Ss annotate/,/^.El/p' "$ROOT/man/profpipe.1")
    while read -r option; do
        [[ $option =~ ^(help|dry-run|version)$ ]] || contains "$section" " -$option"
    done < <(sed -n 's/^      --\([a-z-]*\).*/\1/p' help)
}
