#!/usr/bin/env bats
# No output shows a home folder that a profile names.

load helpers

# A trace with a range for each line of standard input.
trace_of_names() {
    jq -Rn '{traceEvents: [inputs | {ph: "X", cat: "user_annotation", name: ., pid: 1, tid: 1,
        ts: input_line_number, dur: 1}]}'
}

# page_data STREAM: all that its page holds.
page_data() {
    fmt-html --no-compress "$1" | sed -n 's|^<script type="application/.*">\(.*\)</script>$|\1|p' |
        base64 -d | tr -d '\0'
}

@test "a home folder of any system becomes ~, and other paths stay" {
    cat >cases <<'END'
/home/al/train.py(3): main|~/train.py(3): main
a;/home/al.b-c/x.py(1): f;/home/bo/y.py|a;~/x.py(1): f;~/y.py
cd /home/al && ls|cd ~ && ls
"/home/ål"|"~"
-I/home/al/include|-I/~/include
/mnt/nfs/home/al/home/views.py|/mnt/nfs/~/home/views.py
/data/users/al/x.py|/data/~/x.py
/home1/01234/al/x.py|~/x.py
/global/homes/a/al/x.py|/global/~/x.py
/Users/al/x.py|~/x.py
C:\Users\Al Bo\x.py|C:\~\x.py
/root/x.py|~/x.py
/home/users/al/x.py|~/x.py
/home/corp.com/al/x.py|~/x.py
/home/CORP\al/x.py|~/x.py
/home//al/x.py|~/x.py
/nethome/al/x.py /home_local/al/x.py /u/al/x.py|~/x.py ~/x.py ~/x.py
/data/home/al|/data/~
file:///home/al/x|file://~/x
tower/users/dense/x.py ranker/home/mlp/fwd|tower/users/dense/x.py ranker/home/mlp/fwd
GET /api/users/search/v2|GET /api/users/search/v2
/opt/root/x.py|/opt/root/x.py
/srv/app/home/views.py|/srv/app/home/views.py
/homework/al/x.py|/homework/al/x.py
GET /users/list|GET /users/list
GET /users/12/posts|GET /users/12/posts
/home/|/home/
END
    cut -d '|' -f 1 cases | trace_of_names >trace.json
    same "$(trace-decode trace.json | records range name)" "$(cut -d '|' -f 2 cases)"
}

@test "every decoder hides them" {
    gunzip <"$DATA/synthetic-polars.sqlite.gz" >run.sqlite
    sqlite3 run.sqlite "UPDATE StringIds SET value = '/home/alice/' || value"
    nvtx-extract run.sqlite >out
    contains "$(cat out)" '"name":"~/'
    lacks "$(cat out)" alice

    cp -R "$DATA/synthetic-operator" op
    printf 'code,call_count\n/home/alice/add.cpp:3,1\n' >op/Extra.csv
    msop-decode op >out
    contains "$(cat out)" '"~/add.cpp:3"'
    lacks "$(cat out)" alice
}

@test "every formatter hides those of a saved stream, and keeps the names that the user gave" {
    mkdir -p home/me/runs
    {
        range op 0 100 1 op '"stack":"/home/alice/train.py(3): main"'
        range '\/home\/alice\/data' 0 50
        work kernel 5 7
    } | framed /home/me/runs/a >home/me/runs/a
    cp-sweep home/me/runs/a -o swept
    for command in 'page_data swept' 'fmt-trace swept' 'fmt-table swept' \
        'fmt-table --format json swept' 'fmt-table --format ndjson swept'; do
        $command >out
        contains "$(cat out)" /home/me/runs/a
        grep -qE '(^|[ "])~.?/data' out
        lacks "$(cat out)" alice
    done
    profpipe compare home/me/runs/a home/me/runs/a --format json >out
    contains "$(cat out)" '"~/train.py(3): main'
    lacks "$(cat out)" alice
}

@test "real comparisons and pages show none" {
    needs_corpus
    profpipe compare "$CORPUS"/kineto/old2021_{resnet50_v100,array_resnet50}.json.gz -o out.json
    grep -q '"~/anaconda3/' out.json
    run -1 grep -c /home/ out.json
    prof-decode --python "$CORPUS/ascend/torch-npu/trace_view.json.gz" \
        "$CORPUS/ascend/fixture-sim-source" -o out
    run -1 grep -cP '(?<!"source":")/home/' out
}
