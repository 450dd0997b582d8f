#!/usr/bin/env bats
# shellcheck disable=SC2094 # A source is named after its file.

load helpers

WORK='{"kind":"table","id":"work","title":"Work","key":["name"],"sort":["ns"],"columns":[
{"name":"name"},{"name":"count","merge":"sum"},{"name":"ns","unit":"ns","merge":"sum"},
{"name":"least","merge":"min"},{"name":"most","merge":"max"},
{"name":"mean","merge":"ratio","of":["ns","count"]},{"name":"p99"}]}'
WORK=${WORK//$'\n'/}
GPU='{"kind":"table","id":"gpu","key":["device"],"columns":[{"name":"device"},
{"name":"idle_ns","unit":"ns"},{"name":"compute_ns","title":"Compute","unit":"ns","straggles":true}]}'
GPU=${GPU//$'\n'/}

# report SOURCE MEMBERS...: a source whose table `work` has a row for each.
report() {
    { echo "$WORK" && printf '{"kind":"row","table":"work",%s}\n' "${@:2}"; } | framed "$1"
}

# rank RANK WORLD_SIZE COMPUTE_NS...: a source with a device for each time.
rank() {
    local device=0 ns
    {
        echo "$GPU"
        for ns in "${@:3}"; do
            printf '{"kind":"row","table":"gpu","device":%s,"compute_ns":%s,"idle_ns":%s}\n' \
                $((device++)) "$ns" $((1000 - ns))
        done
        printf '{"kind":"profile","rank":%s,"world_size":%s}\n' "$1" "$2"
    } | framed "r$1"
}

# noted SOURCE LEVEL TEXT...
noted() {
    local text
    {
        echo "$WORK"
        for text in "${@:3}"; do
            printf '{"kind":"note","level":"%s","text":"%s"}\n' "$2" "$text"
        done
    } | framed "$1"
}

# random_sources SEED COUNT: files 0.in and up, in which tables, columns, cells, titles and ranks
# come and go, and names recur.
random_sources() {
    awk -v seed="$1" -v count="$2" -v work="$WORK" -v gpu="$GPU" '
    function random(limit) { seed = seed * 16807 % 2147483647; return int(seed / 7) % limit }
    function maybe(text) { return random(4) ? text : "" }
    function real() { return (random(3) ? "" : "-") random(1000) "." random(99999999) random(9999999) }
    function put(text) { if (text != "") print text >file }
    BEGIN {
        for (i = 0; i < count; i++) {
            file = i ".in"
            put("{\"kind\":\"begin\",\"source\":\"s" random(count) "\"}")
            put(maybe("{\"kind\":\"note\",\"level\":\"warning\",\"text\":\"lost " random(3) "\"}"))
            if (random(4)) {
                put(gpu)
                for (n = random(3); n; n--)
                    put("{\"kind\":\"row\",\"table\":\"gpu\",\"device\":" n ",\"compute_ns\":" random(5) "}")
            }
            put(work)
            for (n = random(6); n; n--)
                put("{\"kind\":\"row\",\"table\":\"work\"" maybe(",\"name\":\"k" random(4) "\"") \
                    maybe(",\"count\":" random(9)) maybe(",\"ns\":" random(1000000)) \
                    maybe(",\"least\":" real()) maybe(",\"most\":" real()) maybe(",\"p99\":" random(9)) \
                    (random(9) ? "" : ",\"stray" random(2) "\":true") "}")
            if (random(2)) {
                column = random(3)
                put("{\"kind\":\"table\",\"id\":\"odd\",\"title\":\"T" random(2) "\",\"key\":[\"rank\"]," \
                    "\"columns\":[" maybe("{\"name\":\"source\"},") "{\"name\":\"c" column "\"" \
                    maybe(",\"title\":\"C\"") (column ? ",\"merge\":\"sum\"" : "") "}]}")
                put("{\"kind\":\"row\",\"table\":\"odd\",\"rank\":" random(12) maybe(",\"source\":\"x\"") \
                    maybe(",\"c" column "\":" real()) "}")
            }
            put(maybe("{\"kind\":\"profile\",\"rank\":" random(2 * count) ",\"world_size\":32}"))
            put("{\"kind\":\"end\"}")
            close(file)
        }
    }'
}

# in_stages BY FILE...: merges runs of the files, at random, until one is left.
in_stages() {
    local by=$1 pool=("${@:2}") stage=0 at size
    while [ ${#pool[@]} -gt 1 ]; do
        at=$((RANDOM % ${#pool[@]})) size=$((1 + RANDOM % 5))
        table-merge --by "$by" -o "stage$((++stage))" "${pool[@]:at:size}" || return
        pool=("${pool[@]:at+size}" "stage$stage" "${pool[@]:0:at}")
    done
    cat "${pool[0]}"
}

@test "each column merges as it says, and the others are kept per source" {
    report a '"name":"x","count":1,"ns":10,"least":3,"most":3,"mean":10,"p99":7' '"name":"y","count":0,"ns":0' >a
    report b '"name":"\u0078","count":3,"ns":20,"least":-2,"most":2.5,"mean":6.7,"p99":8' >b
    table-merge b a >out
    same "$(rows work name count ns least most mean p99 <out)" $'x 4 30 -2 3 7.5 -\ny 0 0 - - - -'
    same "$(rows work_by_source source name p99 ns <out)" $'a x 7 -\nb x 8 -'
    same "$(grep -c '"kind":"begin"' out)" 1
    cat a b | table-merge | cmp - out
}

@test "sums are exact beyond 2^53 and in their fractions, and never wrap" {
    table-merge <(report a '"ns":"9007199254740993","count":0.1,"least":1e-3' '"ns":2,"count":0.2') >out
    contains "$(cat out)" '"count":0.3,"ns":"9007199254740995","least":0.001,'
    contains "$(report a '"count":-0.25' '"count":-1.5e1' '"count":0.125' | table-merge)" '"count":-15.125}'
    report a '"ns":"9223372036854775807"' '"ns":1' >big
    refuses "big: line 4: the sum of the column 'ns' of the table 'work' does not fit" table-merge big
}

@test "a ratio of columns that are not sums is kept per source" {
    printf '%s\n' '{"kind":"table","id":"t","key":[],"columns":[{"name":"a","merge":"sum"},{"name":"b"},
        {"name":"r","merge":"ratio","of":["a","b"]}]}' '{"kind":"row","table":"t","a":1,"b":2,"r":0.5}' |
        jq -c . >in
    table-merge <(framed a <in) <(framed b <in) >out
    same "$(rows t a b r <out)" "2 - -"
    same "$(rows t_by_source b r <out)" $'2 0.5\n2 0.5'
}

@test "--by source keeps every row, and names the worst source of each key" {
    for figures in "a 30 1" "b 10 4" "c 50 3" "d 20 2"; do
        read -r name x y <<<"$figures"
        report "$name" '"name":"x","ns":'"$x" '"name":"y","ns":'"$y"
    done | table-merge --by source >out
    same "$(rows work source name ns <out | paste -sd,)" "a x 30,a y 1,b x 10,b y 4,c x 50,c y 3,d x 20,d y 2"
    same "$(rows work_spread name samples min median max min_in max_in <out)" \
        $'x 4 10 25 50 b c\ny 4 1 2.5 4 a b'
    same "$(table-merge out | rows work name ns)" $'x 110\ny 10'
    table-merge out >sums
    refuses "give --by source at every stage" table-merge --by source sums
}

@test "a table's own source and rank do not clash with the merge's" {
    printf '%s\n' '{"kind":"table","id":"t","key":["rank"],"columns":[{"name":"source"}]}' \
        '{"kind":"row","table":"t","rank":7,"source":"mine"}' | framed a | table-merge | table-merge >out
    same "$(rows t_by_source source rank own_source own_rank <out)" "a - mine 7"
}

@test "the verdict has the missing ranks and the straggler, and the spread follows" {
    { rank 6 12 100 && rank 0 12 110 && rank 1 12 90 && rank 8 12 105 150; } | table-merge >out
    same "$(rows fleet sources ranks world_size missing_ranks straggler_source straggler_rank repeated <out)" \
        "4 4 12 2-5, 7, 9-11 r8 8 -"
    same "$(rows fleet straggler <out)" \
        "Rank 8, device 1: Compute is 150 ns against a median of 105 ns, or 42.9% more."
    same "$(rows spread column min median max min_in max_in <out)" \
        "compute_ns 90 105 150 rank 1 rank 8, device 1
idle_ns 850 895 910 rank 8, device 1 rank 1"
    same "$(records table id <out | first 2)" $'fleet\nspread'
}

@test "no straggler is named among equals, or among sources that are not one job" {
    verdict() {
        table-merge | rows fleet straggler_rank seen missing repeated straggler not_one_job
    }
    contains "$({ rank 0 2 100 && rank 1 2 104; } | verdict)" "- 2 sources: 2 of 2 ranks. - - None stands out"
    contains "$({ rank 0 2 100 && rank 1 4 200; } | verdict)" \
        "- 2 sources: 2 ranks of different jobs, whose sizes run from 2 to 4. - - - These are not the ranks of one job."
    contains "$({ rank 0 2 100 && rank 1 2 200 && rank 1 2 201; } | verdict)" \
        "- 3 sources: 2 of 2 ranks. - Rank 1. Each is counted. - These are several recordings of the same"
    contains "$({ report a '"ns":1' && report a '"ns":2'; } | verdict)" \
        "- 2 sources. - a. Each is counted. - These are not known to be one job"
    same "$(rank 0 2 100 | verdict)" "- 1 source: 1 of 2 ranks. Rank 1. - - -"
}

# recorded SOURCE ORIGIN NS [RECORD]: a source with a time on the recorder's clock.
recorded() {
    report "$1" '"name":"x","ns":'"$3" |
        sed '1a{"kind":"profile","origin_ns":'"$2"',"dur_ns":'"$2"'}'"${4:+\\n$4}"
}

# unhashed: the merge on standard input, as it is saved without the hashes of its sources.
unhashed() {
    jq -c 'del(.recording, .results)'
}

@test "a source counts once, in whatever merges it comes and in any order" {
    local inputs
    recorded a 100 1 >a
    recorded b 200 10 >b
    recorded c 300 100 >c
    recorded elsewhere/a 100 1 >moved
    table-merge a b -o ab
    table-merge b c -o bc
    table-merge ab c -o abc
    same "$(rows work ns <abc)" 111
    for inputs in 'a b c a' 'moved a b c' 'ab c a' 'a c ab' 'abc abc' 'ab abc bc' 'b bc ab abc a' 'ab bc c a'; do
        # shellcheck disable=SC2086 # It is a list of files.
        table-merge $inputs 2>err | cmp - abc
        contains "$(cat err)" 'counted once'
    done
    table-merge --by source a b | table-merge --by source b - a 2>err >rows
    same "$(rows work source ns <rows)" $'a 1\nb 10'
    refuses "both hold 'b', which cannot be taken out" table-merge ab bc -o out
    [ ! -e out ]
}

@test "equal names do not make one source, and nor do two selections of one recording" {
    local selection='{"kind":"table","id":"selection","key":["filter"]}\n{"kind":"row","table":"selection","filter":'
    same "$({ recorded t 100 1 && recorded t 200 1; } | table-merge | rows work ns)" 2
    same "$({ recorded t 100 1 "$selection 1}" && recorded t 100 2 "$selection 2}"; } | table-merge |
        rows work ns)" 3
}

@test "a repeat that has other results is refused" {
    recorded a 100 1 >a
    recorded a 100 2 >again
    refuses "the recording 'a' is in" table-merge a again
    table-merge --by source a again -o rows
    refuses 'would count twice' table-merge rows

    { sed '$d' a && rank 0 1 5 | sed 1d; } >two_tables
    recorded b 200 10 | table-merge --table work two_tables - -o narrow
    refuses "but without the table 'gpu'" table-merge narrow two_tables
    table-merge --table work narrow two_tables 2>err | cmp - narrow
}

@test "a merge without hashes knows its sources by file name, rank and length" {
    recorded runs/a 100 1 >a
    recorded b 200 10 >b
    recorded a 300 100 >other
    table-merge a b | unhashed >old
    table-merge b other -o new
    same "$(table-merge b old a other 2>err | rows work ns)" 111
    same "$(table-merge a b | table-merge old - old 2>err | rows work ns)" 11
    refuses 'both hold' table-merge old new
    report plain '"ns":1' | table-merge | unhashed >bare
    same "$(table-merge bare bare 2>err | rows work ns)" 1
}

@test "repeated notes are written once, and few are written" {
    { noted b warning "lost 12 kernels" && noted a warning "lost 1,500 kernels" &&
        noted c info same && noted d info same && framed e </dev/null; } | table-merge >out
    same "$(records note level merged text <out)" "warning 2 lost 1,500 kernels (a, and 1 more like it)
warning 1 no tables to merge; measure each profile first (e)
info 2 same (c, and 1 more)"
    same "$(rows notes count source text <out | grep -v tables)" \
        $'1 a lost 1,500 kernels\n1 b lost 12 kernels\n2 c same'
    noted a warning {a..j} | table-merge >out
    same "$(records note level text <out | tail -n +7)" "warning 4 more in the table 'notes'"
    same "$(rows notes text <out | paste -sd ' ')" "a b c d e f g h i j"
}

@test "any grouping, in any order, gives the same bytes, and the sums that jq gives" {
    for seed in 1 2 3 4 5 6; do
        RANDOM=$seed
        random_sources "$seed" 12
        table-merge ./*.in >whole
        same "$(rows work name ns <whole | grep -v ' -$' | sort)" "$(jq -rs 'map(select(.ns))
            | group_by(.name)[] | "\(.[0].name // "-") \(map(.ns) | add)"' ./*.in | sort)"
        in_stages key ./*.in | cmp - whole
        in_stages source ./*.in >rows
        table-merge --by source {11..0}.in | cmp - rows
        table-merge rows | cmp - whole
        fmt-table whole rows >/dev/null
    done
}

@test "a thousand sources open with a short answer" {
    awk -v gpu="$GPU" 'BEGIN {
        for (i = 0; i < 2000; i += 2)
            printf "{\"kind\":\"begin\",\"source\":\"r%d\"}\n%s\n" \
                "{\"kind\":\"profile\",\"rank\":%d,\"world_size\":2000}\n" \
                "{\"kind\":\"note\",\"level\":\"warning\",\"text\":\"lost %d\"}\n" \
                "{\"kind\":\"row\",\"table\":\"gpu\",\"device\":0,\"compute_ns\":%d}\n" \
                "{\"kind\":\"end\"}\n", i, gpu, i, i, i == 614 ? 900 : 500 + i % 7
    }' | table-merge | fmt-table --width 80 >out
    contains "$(cat out)" "Ranks 1, 3, 5, 7, 9, 11, 13, 15 and others, 1,000 in all."
    contains "$(cat out)" "Rank 614: Compute is 900 ns against a median of 503 ns"
    [ "$(wc -l <out)" -le 30 ]
}

@test "sources that contradict each other are refused, unless the table is left out" {
    report a '"ns":1' >a
    rank 0 1 5 >gpu
    report key '"ns":1' | sed 's/"key":\["name"\]/"key":["p99"]/' >key
    report other '"ns":1' | sed 's/"unit":"ns"/"unit":"bytes"/' >unit
    sed 's/"merge":"min"/"merge":"max"/' a >rule
    refuses "key: the table 'work' has another key than in a; leave one" table-merge a key
    cat a unit | refuses "other: the column 'ns' of the table 'work' has the unit \"bytes\", but \"ns\" in a; leave" \
        table-merge
    sed 's/"unit":"ns"/"unit":null/' a >bare
    refuses 'has the unit (none), but "ns" in' table-merge a bare
    refuses 'has the unit "ns", but (none) in' table-merge bare a
    refuses "the column 'least' of the table 'work' has another way to merge" table-merge rule a
    table-merge --table gpu a key gpu >out
    same "$(records table id <out | paste -sd ' ')" "fleet sources notes gpu_by_source"
    same "$(records note text <out)" "no table 'gpu' (a, and 1 more)"
    refuses "no source has the table 'gpus'" table-merge --table gpus gpu
}

@test "bad input leaves no report" {
    report a '"ns":"many"' >text
    refuses 'text: line 3: the column '\''ns'\'' of the table '\''work'\'' has "many"' table-merge text
    report a '"ns":1' >a
    grep -v '"kind":"table"' a >rows
    refuses "has no table record" table-merge rows
    table-merge a | fmt-table --table work --format ndjson >trimmed
    refuses "has lost its table 'sources'" table-merge trimmed
    head -3 a >short
    refuses "no end record" table-merge a short -o out
    [ ! -e out ]
    same "$(table-merge --partial a short | table-merge | records note incomplete)" true
}

@test "two ranks of a real job: 126 are missing, and the one that computes more is not blamed" {
    needs_corpus
    for rank in 0 1; do
        profpipe summary "$CORPUS/kineto/multirank_rank$rank.json.gz" -o "$rank.ndjson"
    done
    table-merge 1.ndjson 0.ndjson >out
    same "$(rows fleet ranks world_size missing_ranks straggler_rank <out)" "2 128 2-127 -"
    contains "$(rows spread column min max max_in <out)" "compute_ns 211623000 280555000 rank 1"
    same "$(rows ranges kernel_ns <out | total)" \
        "$(jq 'select(.file | startswith("multirank")) | .kernels[1]' "$CORPUS/kineto/expected.ndjson" | total)"
    table-merge 0.ndjson | table-merge 1.ndjson - | cmp - out
}

@test "a recording and a part of it are not added up" {
    local profile=$DATA/synthetic-baseline.json.gz
    prof-decode "$profile" | kern-stats --no-events -o whole
    prof-decode "$profile" | span-filter --to 10ms | kern-stats --no-events -o early
    prof-decode "$profile" | span-filter --from 10ms | kern-stats --no-events -o late
    refuses 'would count twice' table-merge whole early
    same "$(table-merge early late | rows kernels count | total)" "$(rows kernels count <whole | total)"

    table-merge early | jq -c 'del(.recording, .results)' >unhashed
    refuses 'does not say which part' table-merge unhashed late
}

@test "notes keep their codes through stages, and a finding is a note" {
    noted old warning 'mind this' >old
    noted new warning 'mind this' | sed -e 's/"level"/"code":"mind",&/' \
        -e '1a{"kind":"finding","topic":"cost","text":"It is dear."}' >new
    table-merge old new >out
    same "$(jq -c 'select(.kind == "note") | [.level, .code, .merged]' out)" '["warning","mind",2]
["info",null,1]'
    contains "$(cat out)" 'It is dear. (new)'
    table-merge <(table-merge new) <(table-merge old) | cmp - out
}

@test "of an even number, the median is the exact mean of the middle two" {
    table-merge <(rank 0 2 100 201) <(rank 1 2 202 900) >out
    same "$(rows spread column median <out)" "compute_ns 201.5
idle_ns 798.5"
}

@test "totals have a row's name where the sources agree on it" {
    for last in 8 9; do
        { range 'ProfilerStep#7' 0 10 && range "ProfilerStep#$last" 10 20; } |
            kern-steps --no-events >"$last.ndjson"
    done
    table-merge 8.ndjson 9.ndjson >merged
    same "$(rows steps step name dur_ns <merged | paste -sd,)" "0 ProfilerStep#7 20,1 - 20"
    table-merge merged | cmp - merged
}

# summary RANK WORLD_SIZE STEP_NS LIMIT CLASS=NS...: a report with a verdict, a step and classes.
summary() {
    local class
    {
        printf '{"kind":"profile","rank":%s,"world_size":%s,"dur_ns":%s}\n' "$1" "$2" $((2 * $3))
        echo '{"kind":"table","id":"verdict","key":[],"layout":"card","columns":[{"name":"finding"},{"name":"limit","detail":true}]}'
        printf '{"kind":"row","table":"verdict","finding":"It is %s.","limit":"%s"}\n' "$4" "$4"
        echo '{"kind":"table","id":"steps","title":"Steps","key":["step"],"columns":[{"name":"step"},{"name":"dur_ns","unit":"ns","merge":"sum","spread":true}]}'
        printf '{"kind":"row","table":"steps","step":0,"dur_ns":%s}\n' "$3"
        echo '{"kind":"table","id":"classes","title":"Classes","key":["class"],"sort":["ns"],"columns":[{"name":"class"},{"name":"ns","unit":"ns","merge":"sum","spread":true,"by_rank":true}]}'
        for class in "${@:5}"; do
            printf '{"kind":"row","table":"classes","class":"%s","ns":%s}\n' "${class%=*}" "${class#*=}"
        done
    } | framed "r$1-$3"
}

four_ranks() {
    summary 0 4 100 host gemm=10 copy=4 >0.in
    summary 1 4 111 host gemm=20 >1.in
    summary 2 4 120 host gemm=31 copy=6 >2.in
    summary 3 4 400 kernels gemm=90 copy=8 sort=7 >3.in
}

@test "a job shows its typical rank, in which a kernel that a rank lacks takes no time" {
    four_ranks
    table-merge ./*.in >out
    same "$(rows classes_typical class min median max min_in max_in <out)" "copy 0 5 8 rank 1 rank 3
gemm 10 25.5 90 rank 0 rank 3
sort 0 0 7 rank 0 rank 3"
    same "$(rows classes_by_rank class rank_{0..3} <out)" $'copy 4 - 6 8\ngemm 10 20 31 90\nsort - - - 7'
    same "$(rows fleet step_ns <out)" 115
    contains "$(rows fleet step <out)" "from 100 ns (rank 0) to 400 ns (rank 3)."
    same "$(rows fleet typical <out)" "It is host. That is on rank 1; 3 of the 4 ranks have this limit."
}

@test "the sums of a job are labelled, shown on request, and still there for scripts" {
    local format
    four_ranks
    table-merge ./*.in >out
    for format in text markdown; do
        fmt-table --format "$format" out >shown
        lacks "$(cat shown)" '731 ns'
        fmt-table --format "$format" --table steps out >shown
        contains "$(cat shown)" 'Steps, summed over ranks'
        contains "$(cat shown)" '731 ns'
    done
    fmt-table --format csv out >sums.csv 2>err
    same "$(tr -d '\r' <sums.csv)" $'class,ns\ngemm,151\ncopy,18\nsort,7'
}

@test "the typical rank survives stages, also where one source lacks the hint" {
    four_ranks
    for _ in with without; do
        table-merge ./*.in >whole
        for seed in 1 2 3 4; do
            RANDOM=$seed
            in_stages key {3..0}.in | cmp - whole
        done
        table-merge --by source ./*.in | table-merge | cmp - whole
        summary 1 4 111 host gemm=20 | sed 's/,"spread":true//' >1.in
    done
    lacks "$(records table id <whole)" _typical
    contains "$(fmt-table whole)" 'Classes, summed over ranks'
}

@test "of many ranks, those that stand out most get a column" {
    for rank in {0..19}; do
        summary "$rank" 20 100 host gemm=$((rank < 12 ? 50 : 50 + rank))
    done | table-merge >out
    same "$(rows classes_by_rank median rank_0 rank_11 rank_12 rank_19 <out)" "50 - - 62 69"
}

@test "unrelated profiles are listed side by side, without sums or a typical rank" {
    { summary 0 2 100 host gemm=1 && summary 1 8 300 kernels gemm=2; } | table-merge >out
    same "$(rows profiles source dur_ns step_ns limit finding <out)" "r0-100 200 100 host It is host.
r1-300 600 300 kernels It is kernels."
    same "$(rows fleet step straggler typical <out)" "- - -"
    same "$(jq -r 'select(.kind == "table" and (.detail | not)).id' out | paste -sd ' ')" "fleet profiles profile_findings"
}
