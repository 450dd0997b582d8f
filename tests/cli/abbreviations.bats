#!/usr/bin/env bats
# An abbreviated stream must mean what the ordinary one does, to every program.

load helpers

SAMPLES=(synthetic-baseline.json.gz synthetic-training.sqlite.gz synthetic-polars.sqlite.gz)

@test "written out again, an abbreviated stream is the ordinary one, which is much longer" {
    for sample in "${SAMPLES[@]}"; do
        prof-decode --shapes "$DATA/$sample" >whole
        abbreviated prof-decode --shapes "$DATA/$sample" >short
        prof-decode short | cmp - whole
        [ "$(grep -c '^{"_":' short)" -gt 100 ]
        [ "$(wc -c <short)" -lt "$(wc -c <whole)" ]
    done
}

@test "filters give the same bytes, whether their pipes abbreviate or not" {
    filters=(kern-steps kern-class kern-layers cp-sweep 'kern-attr --ops' kern-cost cp-replay cp-walk
        'rank-skew --each' gpu-idle kern-stats mem-peak 'kern-attr --path --id paths')
    for sample in "${SAMPLES[@]}"; do
        prof-decode --shapes "$DATA/$sample" >whole
        abbreviated prof-decode --shapes "$DATA/$sample" >short
        fmt-table short | cmp - <(fmt-table whole)
        abbreviated kern-class short | kern-layers --only-work | cmp - <(kern-class whole | kern-layers --only-work)
        span-filter --from 9ms short | cmp - <(span-filter --from 9ms whole)
        for filter in "${filters[@]}"; do
            read -ra words <<<"$filter"
            "${words[@]}" whole >next-whole
            "${words[@]}" short | cmp - next-whole
            abbreviated "${words[@]}" short >next-short
            prof-decode next-short | cmp - next-whole
            mv next-whole whole
            mv next-short short
        done
        grep -q '^{"_":' short
    done
}

@test "only a program of profpipe is sent abbreviations" {
    prof-synth --scenario transformer --steps 200 -o long.json >/dev/null
    trace-decode long.json -o whole
    kern-class whole -o classed
    trace-decode long.json | tee copy | kern-class | kern-stats >got
    cmp copy whole
    kern-stats classed | cmp - got
    trace-decode long.json | kern-class | kern-stats | cmp - got
    abbreviated trace-decode long.json -o short
    cmp short whole
}

@test "a tag replaces the field of a model, and a model may be declared again" {
    cat >in <<'END'
{"kind":"_model","id":0,"event":{"kind":"kernel","dur_ns":0,"name":"sgemm","class":"x"}}
{"_":[0,1]}
{"_":[0,2],"name":"softmax"}
{"_":[0,3]}
{"kind":"_model","id":0,"event":{"kind":"kernel","ts_ns":0,"dur_ns":0,"name":"a\"b"}}
{"_":[0,"9007199254740993",4]}
{"_":[0,7,5],"range":"c\"d"}
{"_":[0,7,6]}
END
    same "$(kern-class in | prof-decode | records kernel dur_ns name class)" \
        $'1 sgemm gemm\n2 softmax softmax\n3 sgemm gemm\n4 a"b other\n5 a"b other\n6 a"b other'
}

@test "a model that is lost or damaged is refused" {
    model='{"kind":"_model","id":7,"event":{"kind":"range","ts_ns":0,"dur_ns":0}}'
    for times in 8,1,2 7,1 7,1,2,3; do
        printf '%s\n' "$model" '{"_":[7,1,2]}' '{"_":['$times']}' >lost
        refuses "line 2: an abbreviated event fits no earlier _model" cp-sweep lost
    done
    printf '%s\n' "$model" '{"_":[7,1,2]}' '{"_":[7,1,-2]}' >negative
    refuses "line 2: the range's dur_ns is negative" cp-sweep negative
    for event in '{}' '[1]' '{"kind":"row"}' '{"kind":"range","ts_ns":0}' '{"kind":"mark","ts_ns":0,"ts_ns":1}'; do
        echo '{"kind":"_model","id":0,"event":'"$event}" >damaged
        refuses "line 1: a _model is damaged" cp-sweep damaged
    done
}

@test "more models than there are numbers keep their meaning through filters that add their own" {
    awk 'BEGIN {
        print "{\"traceEvents\":["
        for (i = 0; i < 60000; i++) {
            name = int(i / 3) % 18000
            printf "{\"ph\":\"X\",\"cat\":\"cpu_op\",\"name\":\"op%d\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":5},\n", name, 10 * i + 10
            printf "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"pid\":1,\"tid\":1,\"ts\":%d,\"dur\":1,\"args\":{\"correlation\":%d}},\n", 10 * i + 11, i + 1
            printf "{\"ph\":\"X\",\"cat\":\"kernel\",\"name\":\"k%d\",\"pid\":0,\"tid\":7,\"ts\":%d,\"dur\":2,\"args\":{\"correlation\":%d,\"device\":0,\"stream\":7}},\n", name, 10 * i + 13, i + 1
        }
        print "{}]}"
    }' >many.json
    abbreviated trace-decode many.json | abbreviated kern-class | abbreviated kern-attr |
        abbreviated kern-layers | abbreviated kern-cost | prof-decode |
        records kernel ts_ns name range >got
    awk 'BEGIN { for (i = 0; i < 60000; i++) print 10000 * i + 3000, "k" int(i / 3) % 18000, "op" int(i / 3) % 18000 }' | cmp - got
}

@test "events with the same ending are checked like any other" {
    { range a 0 9 && range a 1 8 && range a 2 7 && range a 3 6 | sed 's/"dur_ns":/&-/'; } >in
    refuses "line 4: the range's dur_ns is negative" cp-sweep in
}

@test "kern-layers --only-work keeps the work and the first event" {
    { range a 0 9 && range b 1 8 && work kernel 2 5; } | kern-class | kern-layers --only-work >out
    same "$(records range name <out) $(records kernel name <out)" 'a k2'
}
