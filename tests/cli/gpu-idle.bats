#!/usr/bin/env bats

load helpers

# ran LAUNCH START END [MEMBERS]: a kernel. Later members override, and a launch of - is none.
ran() {
    jq -nc --arg launch "$1" --argjson start "$2" --argjson stop "$3" --argjson more "{${4:-}}" \
        '{kind: "kernel", ts_ns: $start, dur_ns: ($stop - $start), device: 0, name: "k"}
         + if $launch == "-" then {} else {launch_ns: ($launch | tonumber), pid: 1, tid: 1} end
         + $more'
}

measure() {
    span-sort | gpu-idle --no-events "$@" >out
}

@test "busy time is a union for each device, whatever the order of launches" {
    {
        ran 1 50 60
        ran 2 10 30
        ran 3 20 40 '"kind":"memcpy"'
        ran 4 15 18
        ran 5 100 107 '"device":1,"kind":"memset"'
    } | measure
    same "$(rows gpu device before_ns first_kernel_ns span_ns busy_ns idle_ns kernel_busy_ns <out)" \
        "0 10 10 50 40 10 30
1 100 - 7 7 0 0"
}

@test "long kernels, waits and gaps keep their times and their order among short ones" {
    local second=1000000000 week=604800000000000
    {
        ran 0 10 20
        ran 1 30 $((5 * second))
        ran 2 $((6 * second)) $((6 * second + 1))
        ran $((6 * second)) $((7 * second)) $((7 * second + 2))
        ran $week $((week + 1)) $((week + 5))
    } | measure
    same "$(rows gpu busy_ns span_ns wait_ns <out)" \
        "$((5 * second - 13)) $((week - 5)) $((7 * second + 38))"
}

@test "the launch of the next work cuts a gap into its causes" {
    {
        ran 0 5 10
        ran 17 20 30
        ran 18 34 40
        ran - 45 50
        ran 2000050 2000060 2000070
    } | measure
    same "$(rows idle_causes cause gaps idle_ns stall_ns longest_ns <out)" \
        "not launched yet 2 2000007 2000000 2000000
queued 3 17 0 10
(no launch) 1 5 0 5"
    same "$(rows gpu host_ns latency_ns launches wait_ns <out)" "2000007 $(((3 + 10) / 2)) 4 34"
}

@test "idle time goes to the innermost range, and lies under those around it" {
    {
        range step 0 100
        range load 10 60
        range load 20 50
        range decode 30 40
        ran 0 5 10
        ran 70 75 80
        ran 110 112 120
    } | measure
    same "$(rows idle_ranges name idle_ns host_ns under_ns <out)" "step 35 30 85
load 40 40 50
decode 10 10 10
(no range) 12 10 -"
    same "$(rows idle_gaps ts_ns dur_ns cause range <out)" "10 65 not launched yet load
80 32 not launched yet step
0 5 first step"
}

@test "a launching thread without a range borrows those of its process" {
    {
        range backward 0 100 2
        range own 40 50
        echo '{"kind":"range","ts_ns":20,"dur_ns":50,"pid":9,"tid":1,"name":"stranger"}'
        ran 0 5 10
        ran 60 60 70
    } | measure
    same "$(rows idle_ranges name idle_ns <out)" $'backward 40\nown 10'
}

@test "--domain chooses the ranges, and --gaps how many gaps are listed" {
    { range outer 0 99 1 mine; range inner 5 90 1 op; ran 0 1 10; ran 20 20 30; ran 70 70 80; } >in
    measure --domain mine <in
    contains "$(rows idle_gaps ts_ns dur_ns cause range <out)" "80 19 none outer"
    measure --domain mine --gaps 1 <in
    same "$(rows idle_ranges name idle_ns <out)" "outer 50"
    same "$(rows idle_gaps dur_ns <out)" 40
    measure --gaps 0 <in
    lacks "$(cat out)" idle_gaps
}

@test "a collective is exposed where no other kernel runs, and a copy hides none of it" {
    {
        ran 0 10 50 '"class":"collective","step":0'
        ran 1 20 30 '"class":"gemm","step":1'
        ran 2 35 40 '"class":"memcpy","kind":"memcpy","step":1'
        ran 3 45 70 '"class":"gemm","step":1'
        ran 4 80 90 '"class":"collective","step":1'
    } | measure
    same "$(rows gpu busy_ns compute_ns collective_ns exposed_ns <out)" "70 40 50 35"
    same "$(rows steps step busy_ns idle_ns exposed_ns <out)" $'0 40 0 25\n1 30 10 10'
}

@test "without classes nothing is claimed about collectives" {
    ran 0 1 2 | measure
    same "$(rows gpu compute_ns exposed_ns <out)" "- -"
    contains "$(records note text <out)" kern-class
}

@test "it joins the table of kern-steps, for one process or several" {
    { range 'ProfilerStep#1' 0 10; ran 1 2 4; range 'ProfilerStep#2' 10 20; ran 11 12 15; } >one
    kern-steps one | gpu-idle >out
    same "$(rows steps pid step dur_ns busy_ns idle_ns <out)" $'- 0 10 2 0\n- 1 10 3 8'
    { cat one; sed 's/"pid":1/"pid":2/; s/"device":0/"device":1/' one; } | span-sort | kern-steps |
        gpu-idle >out
    same "$(rows steps pid step dur_ns busy_ns <out)" $'1 0 10 2\n1 1 10 3\n2 0 10 2\n2 1 10 3'
}

@test "events pass unchanged, and a second run changes nothing" {
    prof-decode "$DATA/synthetic-baseline.json.gz" | kern-steps >in
    gpu-idle in >once
    same "$(grep -c launch_ns once)" "$(grep -c launch_ns in)"
    gpu-idle once | cmp - once
}

@test "work without a start, or that starts before its launch, is warned of" {
    { echo '{"kind":"kernel","dur_ns":5,"name":"k"}'; ran 0 1 2; ran 9 7 8; } | gpu-idle >out
    contains "$(records note text <out)" "left out of busy time: 1 record"
    contains "$(records note text <out)" "before its launch 1 time"
    same "$(rows idle_causes cause idle_ns <out)" "not launched yet 5"
}

@test "disorder is refused" {
    { ran 9 10 11; ran 1 2 3; } >in
    refuses span-sort gpu-idle in
}

# scatter SEED: crossing ranges on three threads, and overlapping work on one device or two.
scatter() {
    awk -v seed="$1" -v devices=$((1 + $1 % 2)) 'function pick(n) { seed = seed * 16807 % 2147483647; return int(seed / 7) % n }
    BEGIN {
        for (i = 0; i < 24; i++)
            printf "{\"kind\":\"range\",\"ts_ns\":%d,\"dur_ns\":%d,\"pid\":1,\"tid\":%d,\"name\":\"r%d\"}\n",
                pick(150), pick(30), pick(3), pick(5)
        for (i = 0; i < 20; i++) {
            launch = 8 * i + pick(8)
            printf "{\"kind\":\"kernel\",\"ts_ns\":%d,\"dur_ns\":%d,\"launch_ns\":%d,\"pid\":1,", \
                launch + pick(12), 1 + pick(14), launch
            printf "\"tid\":%d,\"device\":%d,\"class\":\"%s\"}\n", pick(3), pick(devices), \
                pick(3) ? "gemm" : "collective"
        }
    }' | span-sort
}

# One line for each nanosecond of each device's span, counted.
model() {
    jq -rs '
        def at($t): select(.ts_ns <= $t and $t < .ts_ns + .dur_ns);
        def innermost: max_by([.ts_ns, -.dur_ns]);
        map(select(.kind == "range")) as $ranges
        | map(select(.kind == "kernel")) | group_by(.device)[] | . as $work
        | range(map(.ts_ns) | min; map(.ts_ns + .dur_ns) | max) as $t
        | [$work[] | at($t) | .class] as $running
        | if $running != [] then "busy", (select($running | all(. == "collective")) | "exposed")
          else ($work | map(select(.ts_ns > $t)) | min_by([.ts_ns, .launch_ns])) as $next
            | [$ranges[] | at($t)] as $open
            | ((($open | map(select(.tid == $next.tid)) | innermost) // ($open | innermost)).name
               // "(no range)") as $name
            | "idle \($name)", (select($t < $next.launch_ns) | "late \($name)")
          end' | sort | uniq -c | awk '{ count = $1; $1 = ""; print substr($0, 2), count }'
}

@test "it agrees with a model that looks at every nanosecond" {
    for seed in $(seq 101 130); do
        scatter "$seed" >in
        same "$(gpu-idle in | jq -rs '
            (map(select(.table == "gpu")) | "busy \(map(.busy_ns) | add)",
                "exposed \(map(.exposed_ns) | add)"),
            (.[] | select(.table == "idle_ranges") | "idle \(.name) \(.idle_ns)",
                "late \(.name) \(.host_ns)")' | grep -v ' 0$' | sort)" "$(model <in | sort)"
    done
}

@test "the result does not depend on --memory" {
    prof-decode "$DATA/synthetic-training.sqlite.gz" | kern-class >in
    gpu-idle --memory 1K in | cmp - <(gpu-idle in)
}

@test "corpus: busy time and span are the oracle's, and idle time is conserved" {
    needs_corpus
    local file busy span
    while read -r file busy span; do
        trace-decode "$CORPUS/kineto/$file" | gpu-idle --no-events >out
        same "$file $(rows gpu busy_ns span_ns <out)" "$file $busy $span"
        same "$(jq -s 'map(select(.table == "idle_causes").idle_ns) | add' out)" $((span - busy))
    done < <(jq -r 'select(.busy_ns > 0 and .events < 40000) | "\(.file) \(.busy_ns) \(.span_ns)"' \
        "$CORPUS/kineto/expected.ndjson")
}

@test "corpus: a prefill that waits for launches" {
    needs_corpus
    trace-decode "$CORPUS/kineto/vllm_prefill_b200.json.gz" | gpu-idle --no-events >out
    same "$(rows gpu busy_ns span_ns idle_ns host_ns <out)" "11596482 84487178 72890696 63613365"
}

@test "corpus: training that waits for its loader" {
    needs_corpus
    nvtx-extract "$CORPUS/nsight/torch_emit_nvtx.sqlite.gz" | gpu-idle --no-events >out
    same "$(jq 'select(.table == "idle_ranges" and .name == "Data loading") | .under_ns / 1e7 | round' out)" 846
}
